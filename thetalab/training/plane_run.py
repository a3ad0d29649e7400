"""One-vs-all and a network learning the same points side by side.

A run is a function of its start and of the changes made along the way, so a link can replay it. And a replay can
start from wherever another visitor's run has got to on the same way.
"""

import copy
from collections.abc import Iterator
from itertools import accumulate, count, islice, repeat, tee
from math import log, nan
from threading import Lock
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

import nncore
from nncore import Array, Network
from nncore.descent import Step
from thetalab.data.measured import Measured
from thetalab.data.points import Points, make_points
from thetalab.training.plane_inputs import Inputs, pattern_inputs, standardised_inputs

LAST_STEP = 20_000
POINTS_PER_FRAME = 20_000  # Points times steps. A large set takes fewer steps at a time, so that Pause is heard.
RUNAWAY = 8  # A cost this many times that of guessing ½ everywhere comes only from overshooting.


class Change(NamedTuple):
    """At `step`: "rate" or "lam" (value), "point" (x₁, x₂, class), or "weight" (layer, unit, source, value)."""

    step: int
    what: str
    values: tuple[float, ...]


class Setup(NamedTuple):
    source: str | Measured  # A pattern's name, or the points themselves.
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


def is_mark(step: int) -> bool:
    """Whether costs are noted, and a frame is shown, at this step: often at first, when most happens."""
    return step % (1 if step < 20 else 4 if step < 400 else 20) == 0


def _walk(net: Network, X: Array, y: Array, rate: float, lam: float) -> Iterator[Step]:
    """Adam's steps. With no points to learn from, the network stays as it is."""
    return nncore.adam(net, X, y, rate, lam) if len(y) else repeat(Step(net, 0))


def _best_so_far(walk: Iterator[Step]) -> Iterator[Step]:
    """For each step, the one with the lowest J until then. Adam circles a minimum, and this comes to rest in it."""
    return accumulate(walk, lambda best, step: step if step.cost < best.cost else best)


class Stretch:
    """The part of a run between two changes: one-vs-all and the network, each walking on the same points."""

    def __init__(self, nets: list[Network], points: Points, inputs: Inputs, rate: float, lam: float) -> None:
        self.nets = nets
        self.points = points
        self.inputs = inputs
        self.rate = rate
        self.lam = lam
        masks = (~points.held_out, points.held_out)
        self.sets = [[(X[mask], points.y[mask]) for mask in masks] for X in inputs.of(points.X)]
        walks = [_walk(net, *sets[0], rate, lam) for net, sets in zip(nets, self.sets, strict=True)]
        if inputs.standardised:  # Measured points have a known right answer. Patterns' links keep their exact runs.
            walks[0] = _best_so_far(walks[0])
        self.walks, self._lock = [tee(walk)[1] for walk in walks], Lock()
        self._advance(1)  # A walk's first step is its start.
        self.first_costs = self.costs

    def later(self, steps: int) -> Stretch:
        """A copy of this stretch, that many steps on. The two share their walks, so each step is computed once."""
        stretch = copy.copy(self)
        stretch._advance(steps)
        return stretch

    def _advance(self, steps: int) -> None:
        with self._lock:
            self.walks = [tee(walk)[1] for walk in self.walks]
            self.nets = [next(islice(walk, steps - 1, None)).net for walk in self.walks]
        # Each one's training and held-out cost, without the λ term so that they can be compared. No points have none.
        pairs = zip(self.nets, self.sets, strict=True)
        self.costs = [nncore.cost(net, X, y) if len(y) else nan for net, sets in pairs for X, y in sets]

    def after(self, changes: tuple[Change, ...]) -> Stretch:
        linear, network = self.nets
        network = network.with_thetas(network.thetas)  # A copy, whose weights may be edited.
        points, settings = self.points, {"rate": self.rate, "lam": self.lam}
        for _step, what, values in changes:
            if what == "point":
                points = points.plus(values[0], values[1], int(values[2]))
            elif what == "weight":
                layer, unit, source = map(int, values[:3])
                network.thetas[layer - 1][unit - 1, source] = values[3]
            else:
                settings[what] = values[0]
        return Stretch([linear, network], points, self.inputs, **settings)


class Place(NamedTuple):
    """Where a run has got to. Nothing in it is changed afterwards, so any visitor's run can go on from it."""

    step: int
    before: Stretch  # Without the changes of this very step, which are therefore free to take back.
    past: tuple[Change, ...]
    history: dict[int, list[float]]  # The costs at each mark before this step.

    def leads_to(self, changes: tuple[Change, ...], step: int) -> bool:
        return self.step <= step and self.past == tuple(change for change in changes if change.step < self.step)


_RUNS: WeakSet[PlaneRun] = WeakSet()
_RUNS_LOCK = Lock()


class PlaneRun:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.restart()
        with _RUNS_LOCK:
            _RUNS.add(self)

    @property
    def step(self) -> int:
        return self.place.step

    @property
    def history(self) -> dict[int, list[float]]:
        return self.place.history

    def _move(self, place: Place) -> None:
        self.place, self.now = place, place.before  # `now` also has the changes of this step, the `present` ones.
        self.present: tuple[Change, ...] = ()

    def restart(self) -> None:
        source, classes, noise, held_out, seed, degree, hidden, rate, lam, activation, output = self.setup
        outputs = 1 if classes == 2 else classes  # Two classes need one classifier.
        if isinstance(source, Measured):
            points = source.in_the_plane(held_out, seed)
            inputs = standardised_inputs(points.X[~points.held_out], degree)
        else:
            points = make_points(source, classes, noise, held_out, seed)
            inputs = pattern_inputs(degree)
        linear = Network([np.zeros((outputs, inputs.terms + 1))])
        network = nncore.random_network((2, *hidden, outputs), np.random.default_rng(seed), 1, activation, output)
        self._move(Place(0, Stretch([linear, network], points, inputs, rate, lam), (), {}))

    def aim(self, changes: tuple[Change, ...], step: int) -> None:
        """Get onto the way to this step of the run with these changes, from the start again if need be."""
        if not self.place.leads_to(changes, step):
            self.restart()
        if self.present != (present := tuple(change for change in changes if change.step == self.step)):
            self.present, self.now = present, self.place.before.after(present) if present else self.place.before

    def catch_up(self, changes: tuple[Change, ...], step: int) -> None:
        """Skip to the furthest place on the way that any run has reached."""
        if self.step >= step:
            return
        with _RUNS_LOCK:
            places = [run.place for run in _RUNS if run.setup == self.setup]
        ahead = sorted((place for place in places if place.step > self.step), key=lambda place: -place.step)
        if furthest := next((place for place in ahead if place.leads_to(changes, step)), None):
            self._move(furthest)
            self.aim(changes, step)

    def run(self, changes: tuple[Change, ...], until: int) -> None:
        """Train up to the next mark, the next change, or the step `until`, whichever comes first."""
        history = self.history | {self.step: self.now.costs} if is_mark(self.step) else self.history
        stride = max(POINTS_PER_FRAME // (len(self.now.points.y) or 1), 1)
        until = min([until, self.step + stride, *(change.step for change in changes if change.step > self.step)])
        until = next(step for step in count(self.step + 1) if step >= until or is_mark(step))
        self._move(Place(until, self.now.later(until - self.step), self.place.past + self.present, history))
        self.aim(changes, until)

    @property
    def diverged(self) -> bool:
        """Whether the rate has sent a training cost far up. One that an edit made high is not the rate's fault."""
        now, guessing = self.now, log(2) * self.now.nets[1].sizes[-1]
        pairs = zip(now.costs[::2], now.first_costs[::2], strict=True)
        return now.rate >= 1 and any(cost > max(RUNAWAY * guessing, 2 * first) for cost, first in pairs)
