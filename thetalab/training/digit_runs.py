"""Training on digits in slices of time, so that a page can answer between them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from threading import Lock

import numpy as np

import nncore
from nncore import Array, Network, Step
from thetalab.data.digits import CLASSES, Digits, built_in_digits
from thetalab.data.once import once
from thetalab.data.scored import Model, trained
from thetalab.locations import IN_BROWSER, asset
from thetalab.training.sharing import Shelf

EVERYTHING = -1  # As a number of examples: the held-out digits too.
CURVE = [10 ** (k / 2) for k in range(6, -7, -1)]  # The λ of the curve, from 1000 down to 0.001.
CURVE_ASSET = "curve"  # Only the site has it.


class Job:
    """A run of training that goes on only while `work` is called, by any of the visitors who share it."""

    def __init__(self, steps: Iterator[Step]) -> None:
        self._steps, self._lock = steps, Lock()
        self.last = next(steps)
        self.count = 0
        self.done = self.diverged = False

    def advance(self) -> None:
        with self._lock:
            try:
                self.last, self.count = next(self._steps), self.count + 1
            except nncore.Diverged:
                self.diverged = self.done = True
            except StopIteration:
                self.done = True

    def work(self, seconds: float) -> Job:
        deadline = time.perf_counter() + seconds
        while not self.done and time.perf_counter() < deadline:
            self.advance()
        return self


@dataclass(frozen=True)
class Fit:
    net: Network
    accuracies: dict[str, float]


class TrainingSet:
    """A choice of training examples, with what is worth keeping between runs on them."""

    def __init__(self, digits: Digits, examples: int) -> None:
        """`examples` of the training digits, taken from each class in turn; 0 means all of them."""
        self.digits = digits
        order = np.random.default_rng(0).permutation(np.flatnonzero(~digits.held_out | (examples == EVERYTHING)))
        turn = np.empty(len(order))
        for k in range(CLASSES):
            members = digits.y[order] == k
            turn[members] = np.arange(members.sum())
        self.seen = np.zeros(len(digits.y), bool)
        self.seen[order[np.argsort(turn, kind="stable")][: examples if examples > 0 else None]] = True
        self.y = digits.y[self.seen]
        self.whitening = nncore.whiten(digits.X[self.seen])
        self.curve: dict[float, Fit] = {}
        self.shelf = Shelf()

    def model(self, title: str, net: Network, about: str = "", **places: object) -> Model:
        return trained(title, net, self.digits, self.seen, about, **places)

    def one_classifier(self, digit: int) -> Job:
        return self.shelf.get(
            ("classifier", digit), lambda: Job(nncore.one_vs_all_steps(self.whitening, self.y == digit, outputs=1))
        )

    def start_for(self, lam: float) -> Network | None:
        """The nearest point of the curve, once it is known. It depends on λ alone, so every visitor gets one result."""
        fit = lam and self.curve.get(min(CURVE, key=lambda other: abs(np.log(other / lam))))
        return fit.net if fit else None

    def one_vs_all(self, lam: float, start: Network | None) -> Job:
        return self.shelf.get(
            ("one-vs-all", lam, start),
            lambda: Job(nncore.one_vs_all_steps(self.whitening, self.y, lam, outputs=CLASSES, start=start)),
        )

    def curve_job(self, lam: float) -> Job:
        """Each point of the curve starts from the one before."""
        place = CURVE.index(lam)
        return self.one_vs_all(lam, self.curve[CURVE[place - 1]].net if place else None)

    def add_to_curve(self, lam: float, net: Network) -> None:
        self.curve.setdefault(lam, Fit(net, self.model("", net).accuracies(self.digits)))

    @property
    def next_on_curve(self) -> float | None:
        return next((lam for lam in CURVE if lam not in self.curve), None)


@once
def _built_in(examples: int) -> TrainingSet:
    source = TrainingSet(built_in_digits(), examples)
    if IN_BROWSER and not examples:
        with np.load(asset(CURVE_ASSET)) as file:
            for lam, theta in zip(CURVE, file["thetas"], strict=True):
                source.add_to_curve(lam, Network([theta]))
    return source


def curve_thetas() -> Array:
    """The weights at each λ of the built-in digits' curve. The site's build trains them: a browser is far slower."""
    source = TrainingSet(built_in_digits(), 0)
    for lam in CURVE:
        source.add_to_curve(lam, source.curve_job(lam).work(inf).last.net)
    return np.array([fit.net.thetas[0] for fit in source.curve.values()], np.float32)


def training_set(digits: Digits, examples: int) -> TrainingSet:
    """Choices of the built-in digits are the same for everyone, so they are made once."""
    return _built_in(examples) if digits is built_in_digits() else TrainingSet(digits, examples)


@dataclass(frozen=True, eq=False)
class Snapshot:
    net: Network  # In float32, which is what it was trained in.
    cost: float
    accuracies: dict[str, float]


class _Record:
    """A network's training, kept at every step, as far as any visitor has taken it."""

    def __init__(
        self, source: TrainingSet, hidden: tuple[int, ...], lam: float, seed: int, activation: str, output: str
    ) -> None:
        self.source = source
        self.job = Job(
            nncore.network_steps(
                source.whitening,
                source.y,
                hidden,
                lam,
                seed,
                activation=activation,
                output=output,
                outputs=CLASSES,
                quick=False,
            )
        )
        self.steps: list[Snapshot] = []
        self.lock = Lock()
        self._keep()

    @property
    def ended(self) -> bool:
        return self.job.done or self.job.last.converged or self.job.count >= NetworkRun.LAST_STEP

    def _keep(self) -> None:
        net = self.job.last.net
        small = net.sharing([theta.astype(np.float32) for theta in net.thetas])
        self.steps.append(
            Snapshot(small, self.job.last.cost, self.source.model("", small).accuracies(self.source.digits))
        )

    def extend(self, step: int) -> None:
        """One step more, unless another visitor has got to `step` meanwhile."""
        with self.lock:
            if self.job.count < step and not self.ended:
                self.job.advance()
                if not self.job.done:
                    self._keep()


class NetworkRun:
    """One visitor's way through a network's training. It shows only the steps that this visitor has reached."""

    LAST_STEP = 200

    def __init__(
        self, source: TrainingSet, hidden: tuple[int, ...], lam: float, seed: int, activation: str, output: str
    ) -> None:
        setup = hidden, lam, seed, activation, output
        self._record = source.shelf.get(("network", setup), lambda: _Record(source, *setup))
        self.source, self.job, self.steps = source, self._record.job, self._record.steps[:1]

    @property
    def count(self) -> int:
        return len(self.steps) - 1

    @property
    def ended(self) -> bool:
        return self._record.ended and self.count == self.job.count

    def steps_within(self, size: int) -> int:
        """The last step that can be reached when all those before it must be kept in this many bytes."""
        return size // sum(theta.nbytes for theta in self.steps[0].net.thetas)

    def catch_up(self, step: int) -> None:
        """Go towards this step as far as it has been computed."""
        if step > self.count:
            self.steps = self._record.steps[: step + 1]

    def reach(self, step: int, seconds: float) -> None:
        """Train towards this step: once at least, and then until the time is up."""
        deadline = time.perf_counter() + seconds
        while self.count < step and not self.ended:
            self._record.extend(step)
            self.catch_up(step)
            if time.perf_counter() > deadline:
                break
