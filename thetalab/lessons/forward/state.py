"""The state of the Forward page: a small network, and how far through its forward pass the reader is."""

from collections.abc import Hashable

from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.lessons.small_networks import BATCH, MOST_HIDDEN, MOST_UNITS, SmallNetwork
from thetalab.locale import N_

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

    @property
    def last_step(self) -> int:
        return 3 * len(self.sizes) - 2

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
        layer = min(max(self.unit[0], 2), len(self.sizes))
        self.unit = (layer, min(self.unit[1], self.sizes[layer - 1]))
        self.step = min(self.step, self.last_step)

    def on_preset(self, text: str) -> None:
        super().on_preset(text)
        self.on_step(str(self.last_step if self.classes else 0))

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

    def on_step(self, text: str) -> None:
        self.set("step", text)
        self.unit = (max(self.layer, 1) + 1, self.unit[1])  # The selected unit keeps up with the layer being computed.

    def on_backward(self, text: str) -> None:
        """The same network and example, on the next page."""
        names = ("preset", "layers", "theta", "x", "example", "activation", "output")
        self.visitor.go(
            "backward", view="network", **{name: self.link_fields()[name].write(getattr(self, name)) for name in names}
        )

    @looking
    def on_move(self, text: str) -> None:
        self.move_on(int(text))

    def question(self) -> Hashable:
        return *self.settings().values(), self.step, self.batch, self.wb

    def answers(self) -> int:
        return int(self.step == self.last_step or (self.step > 0 and self.step % 3 != BIAS))

    def move_on(self, direction: int) -> bool:
        if can := 0 <= self.step + direction <= self.last_step:
            self.on_step(str(self.step + direction))
        return can
