"""One-vs-all and a network learning the same points side by side.

A run is a function of its start and of the changes made along the way, so a link can replay it.
"""

from functools import lru_cache
from itertools import count, islice
from math import log
from typing import NamedTuple

import numpy as np

import nncore
from nncore import Array, Network
from thetalab.data.points import REACH, Points, make_points

LAST_STEP = 20_000
RUNAWAY = 8  # A cost this many times that of guessing ½ everywhere comes only from overshooting.


class Change(NamedTuple):
    """At `step`: "rate" or "lam" (value), "point" (x₁, x₂, class), or "weight" (layer, unit, source, value)."""

    step: int
    what: str
    values: tuple[float, ...]


class Setup(NamedTuple):
    pattern: str
    classes: int
    noise: float
    held_out: float
    seed: int
    degree: int
    hidden: tuple[int, ...]
    rate: float
    lam: float
    activation: str = "sigmoid"
    output: str = "sigmoid"


@lru_cache(maxsize=8)
def _spread(degree: int) -> Array:
    return nncore.polynomial_features(np.random.default_rng(0).uniform(-REACH, REACH, (400, 2)), degree).std(axis=0)


def features(X: Array, degree: int) -> Array:
    """One-vs-all's inputs: the products of x₁ and x₂ up to `degree`. Unscaled, x⁸ would be a million times x."""
    return nncore.polynomial_features(X, degree) / _spread(degree)


def is_mark(step: int) -> bool:
    """Whether costs are noted, and a frame is shown, at this step: often at first, when most happens."""
    return step % (1 if step < 20 else 4 if step < 400 else 20) == 0


class Stretch:
    """The part of a run between two changes: one-vs-all and the network, each walking on the same points."""

    def __init__(self, nets: list[Network], points: Points, degree: int, rate: float, lam: float) -> None:
        self.nets, self.points, self.degree, self.rate, self.lam = nets, points, degree, rate, lam
        masks = (~points.held_out, points.held_out)
        self.sets = [[(X[mask], points.y[mask]) for mask in masks] for X in (features(points.X, degree), points.X)]
        self.walks = [nncore.adam(net, *sets[0], rate, lam) for net, sets in zip(nets, self.sets, strict=True)]
        self.advance(1)  # A walk's first step is its start.

    def advance(self, steps: int) -> None:
        self.nets = [next(islice(walk, steps - 1, None)).net for walk in self.walks]
        # Each one's training and held-out cost, without the λ term so that they can be compared.
        self.costs = [nncore.cost(net, X, y) for net, sets in zip(self.nets, self.sets, strict=True) for X, y in sets]

    def after(self, changes: tuple[Change, ...]) -> "Stretch":
        linear, network = self.nets
        network, points, settings = network.with_thetas(network.thetas), self.points, [self.rate, self.lam]
        for _step, what, values in changes:
            if what == "point":
                points = points.plus(values[0], values[1], int(values[2]))
            elif what == "weight":
                layer, unit, source = map(int, values[:3])
                network.thetas[layer - 1][unit - 1, source] = values[3]
            else:
                settings[what == "lam"] = values[0]
        return Stretch([linear, network], points, self.degree, *settings)


class PlaneRun:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.restart()

    def restart(self) -> None:
        pattern, classes, noise, held_out, seed, degree, hidden, rate, lam, activation, output = self.setup
        outputs = 1 if classes == 2 else classes  # Two classes need one classifier.
        linear = Network([np.zeros((outputs, len(_spread(degree)) + 1))])
        network = nncore.random_network((2, *hidden, outputs), np.random.default_rng(seed), 1, activation, output)
        # `now` is `before` with the changes of this very step, which are therefore free to take back.
        self.now = self.before = Stretch(
            [linear, network], make_points(pattern, classes, noise, held_out, seed), degree, rate, lam
        )
        self.past: tuple[Change, ...] = ()
        self.present: tuple[Change, ...] = ()
        self.step = 0
        self.history: dict[int, list[float]] = {}  # The costs at each mark before this step.

    def aim(self, changes: tuple[Change, ...], step: int) -> None:
        """Get onto the way to this step of the run with these changes, from the start again if need be."""
        if step < self.step or self.past != tuple(change for change in changes if change.step < self.step):
            self.restart()
        if self.present != (present := tuple(change for change in changes if change.step == self.step)):
            self.present, self.now = present, self.before.after(present) if present else self.before

    def run(self, changes: tuple[Change, ...], until: int) -> None:
        """Train up to the next mark, the next change, or the step `until`, whichever comes first."""
        if is_mark(self.step):
            self.history[self.step] = self.now.costs
        until = min([until, *(change.step for change in changes if change.step > self.step)])
        until = next(step for step in count(self.step + 1) if step >= until or is_mark(step))
        self.now.advance(until - self.step)
        self.step, self.before, self.past, self.present = until, self.now, self.past + self.present, ()
        self.aim(changes, until)

    @property
    def diverged(self) -> bool:
        guessing = log(2) * self.now.nets[1].sizes[-1]
        return self.step > 0 and self.now.rate >= 1 and max(self.now.costs[::2]) > RUNAWAY * guessing
