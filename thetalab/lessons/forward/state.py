"""The state of the Forward page: a small network, and how far through its forward pass the reader is."""

from collections.abc import Hashable

from nncore import Network
from thetalab.data import scored
from thetalab.data.digits import built_in_digits
from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.lessons.small_networks import BATCH, MOST_HIDDEN, MOST_UNITS, SmallNetwork
from thetalab.locale import N_, _

EXERCISE = "exercise"  # Among the presets.
SAMPLE, STRIDE = 1900, 1543  # The first digit that is followed, and the way to one of another class.
BIAS, SUM = 1, 2  # A step's number, modulo 3. The third applies g.


class ForwardState(SmallNetwork):
    path = "forward"
    keys = {"← →": N_("step back and forward")}
    panels = {"network": "step", "step": ""}
    opening = {"step": "0"}

    batch = looking(fields.flag())
    wb = looking(fields.flag())  # As the course's current edition writes a layer: a W + b, with examples as rows.
    step = looking(fields.whole(2, 0, 3 * MOST_HIDDEN + 4))  # The input; bias, z and a for each Θ; the answer.
    unit = looking(fields.wholes((2, 1), 1, MOST_UNITS, [2]))
    exercise = fields.flag()  # The exercise's network on its digits takes the small one's place.
    sample = fields.whole(SAMPLE, 0, 4999)  # The row that is followed.
    slip = fields.choice("", "bias", "transpose")
    loaded = fields.flag()  # The link was made with weights, which it cannot carry.

    @property
    def last_step(self) -> int:
        """The step that gives the answer.

        The exercise's network has one more, for its labels, and a slip stops it at the first product.
        """
        if self.exercise:
            return SUM if self.slip else 3 * len(self.exercise_net.sizes) - 1
        return 3 * len(self.sizes) - 2

    @property
    def own_net(self) -> Network | None:
        """The visitor's weights, if the steps would compute just what their model does."""
        model = None if self.borrowed else self.visitor.workspace.own_models.get("loaded")
        exact = model and (not model.own or model.own.is_ordinary)
        return model.net if model and exact and len(model.net.thetas) <= MOST_HIDDEN else None

    @property
    def exercise_net(self) -> Network:
        return self.own_net or scored.shipped("network").net

    def is_all_in_its_link(self) -> bool:
        return not self.loaded and super().is_all_in_its_link()

    @property
    def layer(self) -> int:
        """The j of the Θ⁽ʲ⁾ that this step belongs to."""
        return min((self.step + 2) // 3, len(self.sizes) - 1)

    @property
    def examples(self) -> list[int]:
        return list(range(BATCH)) if self.batch else [self.example]

    def known(self, layer: int) -> bool:
        """Whether the steps so far have computed this layer, for all to see."""
        return self.step - (self.answers() and self.covered(0)) >= 3 * (layer - 1)

    def settle(self) -> None:
        super().settle()
        if self.loaded and not self.own_net:
            self.visitor.notify(_("This link was made with someone’s own model, which a link cannot carry."))
        self.loaded = self.exercise and self.own_net is not None
        layer = min(max(self.unit[0], 2), len(self.sizes))
        self.unit = (layer, min(self.unit[1], self.sizes[layer - 1]))
        self.step = min(self.step, self.last_step)

    def on_preset(self, text: str) -> None:
        """Choose a network. The exercise's leaves the small one as it is, to come back to."""
        self.exercise = text == EXERCISE
        if not self.exercise:
            super().on_preset(text)
        self.go_to(self.last_step if self.classes and not self.exercise else 0)

    def on_slip(self, text: str) -> None:
        self.set("slip", text)
        self.step = SUM if self.slip else self.step

    def on_another(self, text: str) -> None:
        self.sample = (self.sample + STRIDE) % len(built_in_digits().y)

    def on_weight(self, layer: str, unit: str, source: str, text: str) -> None:
        super().on_weight(layer, unit, source, text)
        self.unit = (int(layer) + 1, int(unit))

    def on_flip(self, text: str) -> None:
        feature = int(text.split(",")[1]) - 1
        self.on_input(str(self.example), str(feature), str(1 - self.X[self.example, feature]))

    @looking
    def on_edge(self, text: str) -> None:
        layer, unit, _source = map(int, text.split(","))
        self.unit, self.step = (layer + 1, unit), 3 * layer - 1

    def go_to(self, step: int) -> None:
        super().go_to(step)
        self.unit = (max(self.layer, 1) + 1, self.unit[1])  # The selected unit keeps up with the layer being computed.

    def on_backward(self, text: str) -> None:
        """Open Backward with the same network and example."""
        names = ("preset", "layers", "theta", "x", "example", "activation", "output")
        self.visitor.go(
            "backward", view="network", **{name: self.link_fields()[name].write(getattr(self, name)) for name in names}
        )

    def question(self) -> Hashable:
        return *self.settings().values(), self.step, self.batch, self.wb

    def answers(self) -> int:
        computes = self.step > 0 and self.step % 3 != BIAS
        return int(not self.exercise and (computes or self.step == self.last_step))

    def move_on(self, direction: int) -> bool:
        return self.step_by(direction)
