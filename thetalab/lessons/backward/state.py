"""The state of the Backward page, and what each control does to it."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import islice

import nncore
from nncore import Array, Network
from thetalab.data.examples import EXAMPLES, Example
from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.engine.fields import Field
from thetalab.lessons.backward.bugs import BUGS
from thetalab.lessons.small_networks import BATCH, LIMIT, MOST_HIDDEN, MOST_UNITS, NO_HORIZON, SmallNetwork
from thetalab.locale import N_, _
from thetalab.views.plane import Plane

VIEWS = ("neuron", "network", "check", "twins")
PATH_STEPS, MOST_TAKEN, TWIN_STEPS = 30, 200, 600
WEIGHTS = Plane(-8, 8, ticks=(-6, 6))
HUGE = 1e6
COST = "cost"  # A cover.
# With the lecture's weights of 20, every unit is flat: each δ is 0.000, and there would be nothing to follow.
SOFT_XNOR = replace(EXAMPLES["xnor"], net=Network(theta / 5 for theta in EXAMPLES["xnor"].net.thetas))


def _descend(page: BackwardState, key: Hashable) -> list[nncore.Step]:
    """The steps taken on the example, and the next. It ends early where the weights grow without limit."""
    X, y = page.X[[page.example]], [page.labels[page.example]]
    steps: list[nncore.Step] = []
    for step in islice(nncore.gradient_descent(page.net, X, y, page.rate), page.taken + 2):
        if steps and max(abs(theta).max() for theta in step.net.thetas) > HUGE:
            break
        steps.append(step)
    return steps


class BackwardState(SmallNetwork):
    path = "backward"
    keys = {"← →": N_("step back and forward"), "Space": N_("play or pause the equal weights")}
    opening = {"sums": "0"}
    panels = {
        "landscape": "update",
        "update": "landscape",
        "network": "step",
        "step": "",
        "gradients": "bugs",
        "equal": "",
        "random": "",
    }
    panel_links = {
        "network": {"view": "network"},
        "step": {"view": "network"},
        "gradients": {"view": "check"},
        "equal": {"view": "twins"},
        "random": {"view": "twins"},
    }

    view = fields.choice(*VIEWS)
    step = looking(fields.whole(0, 0, TWIN_STEPS))
    # One neuron.
    gate = fields.choice("AND", "OR", "NOR", "NAND")
    start = fields.numbers(WEIGHTS.high, [3])  # Empty for the usual one.
    held = fields.whole(0, 0, 2)  # The weight that is not on an axis.
    alpha = fields.real(4, 0.1, 50)
    sums = looking(fields.flag(True))  # The arithmetic of a step is shown.
    # A network, and the check.
    y = fields.wholes((), 0, MOST_UNITS - 1, (0, BATCH))
    edge = looking(fields.wholes((1, 1, 1), 0, max(MOST_UNITS, MOST_HIDDEN + 1), [3]))  # Layer, unit and source.
    rate = fields.real(0.3, 0.001, 10)
    taken = fields.whole(0, 0, MOST_TAKEN)
    lam = fields.real(1, 0, 10)
    epsilon = fields.whole(4, 0, 14)  # ε is 10 to the minus this.
    bugs = Field[tuple[str, ...]](
        (), lambda text: fields.read_list(text, fields.choice(*BUGS).read, range(4)), ",".join
    )

    @property
    def base(self) -> Example:
        return SOFT_XNOR if self.preset == "xnor" else super().base

    @property
    def first_weights(self) -> tuple[float, ...]:
        """Where the neuron's path begins. A bias that is held still has the sign that its gate needs."""
        negated = self.gate in ("NOR", "NAND") and self.held == 0
        return self.start or (3.0 if negated else -3.0, -5.0, 6.5)

    @property
    def labels(self) -> list[int]:
        classes = max(self.sizes[-1], 2)
        return [label % classes for label in self.y or self.base.y]

    @property
    def Y(self) -> Array:
        return nncore.one_hot(self.labels, self.sizes[-1])

    @property
    def axes(self) -> list[int]:
        return [i for i in range(3) if i != self.held]

    @property
    def descent(self) -> list[nncore.Step]:
        return self.visitor.kept(_descend, self, (self.walk, self.taken))

    @property
    def walk(self) -> Hashable:
        """The settings that decide where gradient descent goes. When they change, its steps start again."""
        network = self.preset, self.layers, self.theta, self.activation, self.output
        return network, self.x, self.y, self.example, self.rate

    @property
    def horizon(self) -> int:
        return super().horizon if self.view == "network" else NO_HORIZON

    def error_step(self, j: int) -> int:
        """The step that finds δ⁽ʲ⁾. The gradient of Θ⁽ʲ⁻¹⁾ is the next."""
        return 2 * (len(self.sizes) - j) + 1

    @property
    def trained(self) -> Network:
        return self.descent[self.taken].net

    @property
    def last_step(self) -> int:
        """The last step of the part on show.

        A network's are the cost, then δ and the gradient for each Θ, then the update.
        """
        return {"neuron": PATH_STEPS - 1, "network": 2 * len(self.sizes) - 1, "check": 0, "twins": TWIN_STEPS}[
            self.view
        ]

    @property
    def layer(self) -> int:
        """The j of the Θ⁽ʲ⁾ that this step of a network belongs to."""
        return len(self.sizes) - (self.step + 1) // 2

    def settle(self) -> None:
        super().settle()
        layer, unit, source = self.edge
        layer = min(max(layer, 1), len(self.sizes) - 1)
        self.edge = layer, min(max(unit, 1), self.sizes[layer]), min(source, self.sizes[layer - 1])
        self.step = min(self.step, self.last_step)
        self.playing = self.playing and self.view == "twins" and self.step < TWIN_STEPS
        if self.taken and self.taken >= len(self.descent):
            self.taken = len(self.descent) - 1
            self.visitor.notify(_("The weights grow without limit, so the steps stop here. Choose a smaller α."))
        if self.zoom not in self.panels_on_show:
            self.zoom = ""

    @property
    def panels_on_show(self) -> tuple[str, ...]:
        return [("landscape", "update"), ("network", "step"), ("gradients",), ("equal", "random")][
            VIEWS.index(self.view)
        ]

    def handle(self, event: str, text: str) -> None:
        """Apply an event, and start the descent again if its network, example or α has changed."""
        walk = self.walk
        super().handle(event, text)
        if self.taken and self.walk != walk:
            self.taken = 0
            self.visitor.notices = [_("That changes the steps, so they start again from the first weights.")]

    def on_view(self, text: str) -> None:
        self.set("view", text)
        self.step = 0

    def on_preset(self, text: str) -> None:
        super().on_preset(text)
        self.y = ()

    def go_to(self, step: int) -> None:
        super().go_to(step)
        if self.view == "network" and 0 < self.step < self.last_step:  # The chosen weight keeps up with the layer.
            self.edge = (self.layer, *self.edge[1:])

    def on_place(self, text: str) -> None:
        moved = dict(zip(self.axes, WEIGHTS.at(*map(float, text.split(","))), strict=True))
        self.start = tuple(round(moved[i], 1) if i in moved else weight for i, weight in enumerate(self.first_weights))

    def on_start(self, index: str, text: str) -> None:
        typed = fields.read_number(text, WEIGHTS.low, WEIGHTS.high)
        self.start = tuple(typed if i == int(index) else weight for i, weight in enumerate(self.first_weights))

    def on_gate(self, text: str) -> None:
        self.set("gate", text)
        self.hold_a_useful_weight()

    def on_held(self, text: str) -> None:
        self.set("held", text)
        self.hold_a_useful_weight()

    def hold_a_useful_weight(self) -> None:
        """Give the weight that is held still the sign that the gate needs, or no path could learn it."""
        weights = list(self.first_weights)
        needed = nncore.GATES[self.gate].thetas[0][0, self.held]
        if weights[self.held] * needed <= 0:
            weights[self.held] = 3.0 if needed > 0 else -3.0
            self.start = tuple(weights)

    def on_pace(self, text: str) -> None:
        self.set("alpha", f"{min(10 ** fields.read_number(text, -1, 1.7), 50):.2g}")

    def on_label(self, text: str) -> None:
        self.set("y", ",".join(text if n == self.example else str(label) for n, label in enumerate(self.labels)))

    def on_wire(self, link: str, text: str) -> None:
        """Set a dragged weight. The weights on show are those after the steps taken, so they become the first ones."""
        if self.taken:
            self.hold(
                self.trained.with_thetas(theta.round(3).clip(-LIMIT, LIMIT) for theta in self.trained.thetas), self.X
            )
            self.taken = 0
        super().on_wire(link, text)
        self.set("edge", link)

    def on_take(self, text: str) -> None:
        self.taken = min(self.taken + 1, MOST_TAKEN)

    def on_bug(self, name: str, text: str) -> None:
        self.bugs = fields.switched(self.bugs, BUGS, name, text)

    def on_tick(self, text: str) -> None:
        self.step += 3 if self.playing else 0

    # Presenting.

    def question(self) -> Hashable:
        if self.view == "neuron":  # Once the path shows, it follows a drag.
            return self.view, self.gate
        return *(self.settings() | {"epsilon": None}).values(), self.step

    def answers(self) -> int:
        return int(self.view != "twins")

    def move_on(self, direction: int) -> bool:
        if self.view == "network" and self.step_by(direction):
            return True
        if self.view == "twins" and self.play_or_rewind(direction, self.step < TWIN_STEPS):
            return True
        place = VIEWS.index(self.view) + direction
        if not 0 <= place < len(VIEWS):
            return False
        self.on_view(VIEWS[place])
        self.step = self.last_step if direction < 0 and self.view == "network" else 0
        return True
