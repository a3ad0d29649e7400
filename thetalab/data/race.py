"""One-vs-all and a network learning the same points side by side.

A race is a function of its start and of the changes made along the way, so a link can replay it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

import nncore
from nncore import Array, Network, Step
from thetalab.data.points import REACH, Points

LAST_STEP = 20_000
RUNAWAY = 8  # A cost this many times that of guessing ½ everywhere comes only from overshooting.


class Change(NamedTuple):
    """At `step`: "rate" or "lam" (value), "point" (x₁, x₂, class), or "weight" (layer, unit, source, value)."""

    step: int
    what: str
    values: tuple[float, ...]


@dataclass
class Runner:
    """One model in the race. Its inputs are the products of x₁ and x₂ up to `degree`, over `spread`."""

    net: Network
    degree: int = 1
    spread: Array | float = 1.0
    walk: Iterator[Step] | None = None

    def features(self, X: Array) -> Array:
        return nncore.polynomial_features(X, self.degree) / self.spread


def is_mark(step: int) -> bool:
    """Whether costs are noted, and a frame is shown, at this step: often at first, when most happens."""
    return step % (1 if step < 20 else 4 if step < 400 else 20) == 0


class Race:
    def __init__(
        self, points: Points, classes: int, hidden: tuple[int, ...], degree: int, seed: int, rate: float, lam: float
    ) -> None:
        outputs = 1 if classes == 2 else classes  # Two classes need one classifier.
        # Unscaled, x⁸ would be a million times x.
        spread = nncore.polynomial_features(np.random.default_rng(0).uniform(-REACH, REACH, (400, 2)), degree).std(
            axis=0
        )
        self.runners = (
            Runner(Network([np.zeros((outputs, len(spread) + 1))]), degree, spread),
            Runner(nncore.random_network((2, *hidden, outputs), np.random.default_rng(seed))),
        )
        self.points, self.rate, self.lam = points, rate, lam
        self.step = self.applied = 0
        self.diverged = False
        self.history: dict[int, list[float]] = {}  # By step: each runner's training and held-out cost.
        self._restart()

    def _restart(self) -> None:
        training = ~self.points.held_out
        for runner in self.runners:
            X = runner.features(self.points.X[training])
            runner.walk = nncore.adam(runner.net, X, self.points.y[training], self.rate, self.lam)
            next(runner.walk)
        groups = (training, self.points.held_out)
        self.sets = [[(r.features(self.points.X[mask]), self.points.y[mask]) for mask in groups] for r in self.runners]
        self._note_costs()

    def _note_costs(self) -> None:
        """Without the λ term, so that training and held-out cost can be compared."""
        self.costs = [
            nncore.cost(r.net, X, y) for r, sets in zip(self.runners, self.sets, strict=True) for X, y in sets
        ]
        if is_mark(self.step):
            self.history[self.step] = self.costs

    def apply(self, change: Change) -> None:
        if change.what == "point":
            self.points = self.points.plus(change.values[0], change.values[1], int(change.values[2]))
        elif change.what == "weight":
            layer, unit, source = map(int, change.values[:3])
            self.runners[1].net.thetas[layer - 1][unit - 1, source] = change.values[3]
        else:
            setattr(self, change.what, change.values[0])

    def catch_up(self, changes: tuple[Change, ...]) -> None:
        """Apply the changes that are due and not yet applied."""
        before = self.applied
        while self.applied < len(changes) and changes[self.applied].step <= self.step:
            self.apply(changes[self.applied])
            self.applied += 1
        if self.applied > before:
            self.diverged = False
            self._restart()

    def run(self, changes: tuple[Change, ...], until: int) -> None:
        """Train up to the next mark, the next change, or the step `until`, whichever comes first."""
        until = min([until, *(change.step for change in changes[self.applied : self.applied + 1])])
        while True:
            steps = [next(runner.walk) for runner in self.runners if runner.walk]
            self.step += 1
            if self.step >= until or is_mark(self.step):
                break
        for runner, step in zip(self.runners, steps, strict=True):
            runner.net = step.net
        self._note_costs()
        self.diverged = max(self.costs[::2]) > RUNAWAY * log(2) * self.runners[1].net.sizes[-1] and self.rate >= 1
        self.catch_up(changes)
