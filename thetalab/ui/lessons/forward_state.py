"""The state of the Forward page, and what each control does to it."""

from itertools import pairwise

import numpy as np

import nncore
from nncore import Array, Network
from thetalab.data.examples import EXAMPLES, Example, refit, resized
from thetalab.ui import fields
from thetalab.ui.lesson import Lesson

MOST_UNITS, MOST_HIDDEN, BATCH, LIMIT = 8, 4, 4, 1000


class ForwardState(Lesson):
    """`layers`, `theta` and `x` are empty for as long as they are the preset's."""

    path = "forward"
    keys = (("← →", "step back and forward"),)

    preset = fields.choice(*EXAMPLES)
    layers = fields.wholes((), 1, MOST_UNITS, range(2, MOST_HIDDEN + 3))
    theta = fields.numbers(LIMIT, range(2, 361))  # Every Θ, row by row.
    x = fields.numbers(LIMIT, range(BATCH, BATCH * MOST_UNITS + 1))  # Four examples, one after the other.
    example = fields.whole(0, 0, BATCH - 1)
    batch = fields.flag()
    step = fields.whole(2, 0, 3 * MOST_HIDDEN + 4)  # The input; bias, z and a for each Θ; the answer.
    unit = fields.wholes((2, 1), 1, MOST_UNITS, [2])

    @property
    def base(self) -> Example:
        return EXAMPLES[self.preset]

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.layers or self.base.net.sizes

    @property
    def net(self) -> Network:
        if not self.theta:
            return resized(self.base.net, self.sizes)
        weights = iter(self.theta)
        return Network(np.fromiter(weights, float, t * (s + 1)).reshape(t, -1) for s, t in pairwise(self.sizes))

    @property
    def X(self) -> Array:
        return np.reshape(self.x, (BATCH, -1)) if self.x else refit(self.base.X, (BATCH, self.sizes[0]), 0)

    @property
    def classes(self) -> tuple[str, ...]:
        """The preset's class names, while there is an output for each."""
        return self.base.classes if len(self.base.classes) == self.sizes[-1] else ()

    @property
    def last_step(self) -> int:
        return 3 * len(self.sizes) - 2

    def settle(self) -> None:
        for name, count in (("theta", nncore.count_weights(self.sizes)), ("x", BATCH * self.sizes[0])):
            if len(getattr(self, name)) not in (0, count):
                self.reject(name, f"{count} numbers for these layers")
        layer = min(max(self.unit[0], 2), len(self.sizes))
        self.unit = (layer, min(self.unit[1], self.sizes[layer - 1]))
        self.step = min(self.step, self.last_step)

    def hold(self, net: Network) -> None:
        self.layers = () if net.sizes == self.base.net.sizes else net.sizes
        weights, usual = (np.concatenate(n.thetas, axis=None) for n in (net, resized(self.base.net, net.sizes)))
        self.theta = () if np.array_equal(weights, usual) else tuple(weights.tolist())

    def reshape(self, sizes: list[int]) -> None:
        X = refit(self.X, (BATCH, sizes[0]), 0)
        self.hold(resized(self.net, tuple(sizes)))
        self.x = tuple(X.ravel().tolist()) if self.x else ()

    def on_preset(self, text: str) -> None:
        self.set("preset", text)
        self.layers, self.theta, self.x = (), (), ()
        self.step = self.last_step if self.classes else ForwardState.step.default

    def on_size(self, layer: str, text: str) -> None:
        sizes = list(self.sizes)
        sizes[int(layer)] = fields.read_whole(text, 1, MOST_UNITS)
        self.reshape(sizes)

    def on_depth(self, text: str) -> None:
        first, *hidden, last = self.sizes
        self.reshape([first, *[*hidden, *[3] * MOST_HIDDEN][: fields.read_whole(text, 0, MOST_HIDDEN)], last])

    def on_weight(self, layer: str, unit: str, source: str, text: str) -> None:
        net = self.net
        net.thetas[int(layer) - 1][int(unit) - 1, int(source)] = fields.read_number(text, -LIMIT, LIMIT)
        self.unit = (int(layer) + 1, int(unit))
        self.hold(net)

    def on_input(self, example: str, feature: str, text: str) -> None:
        X = self.X
        X[int(example), int(feature)] = fields.read_number(text, -LIMIT, LIMIT)
        self.x = tuple(X.ravel().tolist())

    def on_edge(self, text: str) -> None:
        layer, unit, _ = map(int, text.split(","))
        self.unit, self.step = (layer + 1, unit), 3 * layer - 1

    def on_step(self, text: str) -> None:
        self.set("step", text)
        self.shown = 0
        if self.step:  # The selected unit keeps up with the layer that is being computed.
            self.unit = ((self.step + 2) // 3 + 1, self.unit[1])

    def on_move(self, text: str) -> None:
        self.move_on(int(text))

    def move_on(self, direction: int) -> None:
        if 0 <= self.step + direction <= self.last_step:
            self.on_step(str(self.step + direction))
