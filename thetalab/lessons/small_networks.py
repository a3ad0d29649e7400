"""What the pages that follow a small network by hand share: its layers, weights and examples, all editable."""

from collections.abc import Hashable, Mapping
from itertools import pairwise

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Array, Network
from thetalab.data.examples import EXAMPLES, Example, refit, resized
from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.engine.spotlight import Value
from thetalab.engine.stepping import Stepping
from thetalab.lessons.activations import Activations
from thetalab.locale import N_, _, ngettext
from thetalab.views.text import total

MOST_UNITS, MOST_HIDDEN, BATCH, LIMIT = 8, 4, 4, 1000
NO_HORIZON = 10**6
WRONG_SIGN = N_("The size is right, but check the signs.")


def _flat(*arrays: Array) -> tuple[float, ...]:
    return tuple(float(f"{value:.10g}") for value in np.concatenate(arrays, axis=None).tolist())


def z_value(net: Network, x: Array, layer: int, unit: int, cover: Hashable) -> Value:
    """One unit's weighted sum, for a guide."""
    z = float(net.forward(x).z[layer - 2][0, unit - 1])
    bias = float(net.thetas[layer - 2][unit - 1, 0])
    slips = (z - bias, N_("That leaves out the bias, which is always added.")), (-z, WRONG_SIGN)
    return Value(z, cover, slips, _("z is {z} now.", z=total(z)))


class SmallNetwork(Activations, Stepping):
    """A page with a small, editable network. `layers`, `theta` and `x` are empty while they are the preset's."""

    preset = fields.choice(*EXAMPLES)
    layers = fields.wholes((), 1, MOST_UNITS, range(2, MOST_HIDDEN + 3))
    theta = fields.numbers(LIMIT, range(2, 361))  # Every Θ, row by row.
    x = fields.numbers(LIMIT, range(BATCH, BATCH * MOST_UNITS + 1))  # Four examples, one after the other.
    example = fields.whole(0, 0, BATCH - 1)

    # What was there before units or layers were taken away, so that adding them again brings it back.
    earlier: Mapping[tuple[str | int, int, int], float] = {}
    earlier_hidden: tuple[int, ...] = ()

    @property
    def base(self) -> Example:
        return EXAMPLES[self.preset]

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.layers or self.base.net.sizes

    @property
    def net(self) -> Network:
        if not self.theta:
            return Network(resized(self.base.net, self.sizes).thetas, *self.kind(self.sizes[-1]))
        weights = iter(self.theta)
        thetas = [np.fromiter(weights, float, t * (s + 1)).reshape(t, -1) for s, t in pairwise(self.sizes)]
        return Network(thetas, *self.kind(self.sizes[-1]))

    @property
    def X(self) -> Array:
        return np.reshape(self.x, (BATCH, -1)) if self.x else refit(self.base.X, (BATCH, self.sizes[0]), 0)

    @property
    def classes(self) -> list[str]:
        """The preset's class names, while there is an output for each."""
        return [_(name) for name in self.base.classes if len(self.base.classes) == self.sizes[-1]]

    def preset_chips(self) -> Markup:
        presets = {name: _(example.title) for name, example in EXAMPLES.items()}
        return c.chips(_("Network"), "preset", presets, None if self.layers else self.preset)

    def depth_stepper(self) -> Markup:
        depth = len(self.sizes) - 2
        text = ngettext("{n} hidden layer", "{n} hidden layers", depth)
        return c.stepper(text, "depth", depth, (0, MOST_HIDDEN), _("Fewer layers"), _("More layers"))

    def settle(self) -> None:
        for name, count in (("theta", nncore.count_weights(self.sizes)), ("x", BATCH * self.sizes[0])):
            if len(getattr(self, name)) not in (0, count):
                self.reject(name, _("It must be {count} numbers for these layers.", count=count))

    # A value's cover is the step that works it out. While it is asked for, the page goes no further.

    @property
    def horizon(self) -> int:
        steps = [cover for cover in self.spotlight.covers if isinstance(cover, int)]
        return min(steps) if steps and self.spotlight.predicting else NO_HORIZON

    @property
    def covering(self) -> bool:
        return super().covering or self.horizon < NO_HORIZON

    def covered(self, answer: int) -> bool:
        return super().covered(answer) or self.step >= self.horizon

    def work(self) -> None:
        self.step = min(self.step, self.horizon)

    def step_chips(self, names: list[str]) -> Markup:
        return c.chips(_("Step"), "step", dict(enumerate(names[: self.horizon + 1])), self.step, "steps")

    def settings(self) -> dict[str, object]:
        """The work on the page. Each Θ is a setting of its own, so that a task can be about one layer."""
        thetas = {f"theta{j}": _flat(theta) for j, theta in enumerate(self.net.thetas, 1)}
        others = {name: value for name, value in super().settings().items() if name != "theta"}
        return others | thetas | {"layers": self.sizes, "x": _flat(self.X)}

    def hold(self, net: Network, X: Array) -> None:
        """Put this network and these examples in the fields, leaving empty those that the preset gives anyway."""
        self.layers = () if net.sizes == self.base.net.sizes else net.sizes
        self.theta, self.x = (), ()
        if _flat(*net.thetas) != _flat(*self.net.thetas):
            self.theta = _flat(*net.thetas)
        if _flat(X) != _flat(self.X):
            self.x = _flat(X)

    def reshape(self, sizes: list[int]) -> None:
        def named(net: Network, X: Array) -> dict[str | int, Array]:
            return {"x": X, "output": net.thetas[-1]} | dict(enumerate(net.thetas[:-1]))

        now = {
            (name, i, k): value
            for name, matrix in named(self.net, self.X).items()
            for (i, k), value in np.ndenumerate(matrix)
        }
        self.earlier = {**self.earlier, **now}
        net = resized(Network(self.net.thetas, *self.kind(1)), tuple(sizes))
        X = refit(self.X, (BATCH, sizes[0]), 0)
        for name, matrix in named(net, X).items():
            for i, k in np.ndindex(matrix.shape):
                matrix[i, k] = self.earlier.get((name, i, k), matrix[i, k])
        self.hold(net, X)

    def on_preset(self, text: str) -> None:
        self.set("preset", text)
        self.layers = ()
        self.theta = ()
        self.x = ()
        self.earlier = {}
        self.earlier_hidden = ()

    def on_size(self, layer: str, text: str) -> None:
        self.reshape(
            [fields.stepped(n, text, (1, MOST_UNITS)) if j == int(layer) else n for j, n in enumerate(self.sizes)]
        )

    def on_depth(self, text: str) -> None:
        first, *hidden, last = self.sizes
        self.earlier_hidden = (*hidden, *self.earlier_hidden[len(hidden) :])
        depth = fields.stepped(len(hidden), text, (0, MOST_HIDDEN))
        self.reshape([first, *[*self.earlier_hidden, 3][:depth], last])

    def on_weight(self, layer: str, unit: str, source: str, text: str) -> None:
        net = self.net
        net.thetas[int(layer) - 1][int(unit) - 1, int(source)] = fields.read_number(text, -LIMIT, LIMIT)
        self.hold(net, self.X)

    def on_wire(self, link: str, text: str) -> None:
        layer, unit, source = link.split(",")
        self.on_weight(layer, unit, source, text)

    def on_input(self, example: str, feature: str, text: str) -> None:
        X = self.X
        X[int(example), int(feature)] = fields.read_number(text, -LIMIT, LIMIT)
        self.hold(self.net, X)
