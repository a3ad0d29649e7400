"""These runs train on digits in slices of time, so that a page can answer between them."""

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

EVERYTHING = -1  # As a number of examples, this means all the digits, even the held-out ones.
CURVE = [10 ** (k / 2) for k in range(6, -7, -1)]  # The λ of the curve, from 1000 down to 0.001.
CURVE_ASSET = "curve"  # Only the site has it.


class Job:
    """A job is a run of training that goes on only while `work` is called, by any of the visitors who share it."""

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
        """Take steps for this many seconds, or until training ends, and return the job."""
        deadline = time.perf_counter() + seconds
        while not self.done and time.perf_counter() < deadline:
            self.advance()
        return self


@dataclass(frozen=True)
class Fit:
    net: Network
    accuracies: dict[str, float]


class TrainingSet:
    """This is a choice of training digits, with what runs on them share: their whitening, and the curve over λ."""

    def __init__(self, digits: Digits, examples: int) -> None:
        """Choose `examples` of the training digits, from each class in turn. 0 means all of them."""
        self.digits = digits
        order = np.random.default_rng(0).permutation(np.flatnonzero(~digits.held_out | (examples == EVERYTHING)))
        turn = np.empty(len(order))
        for k in range(CLASSES):
            members = digits.y[order] == k
            turn[members] = np.arange(members.sum())
        self.seen = np.zeros(len(digits.y), bool)
        in_turns = order[np.argsort(turn, kind="stable")]
        self.seen[in_turns[:examples] if examples > 0 else in_turns] = True
        self.y = digits.y[self.seen]
        self.whitening = nncore.whiten(digits.X[self.seen])
        self.curve: dict[float, Fit] = {}
        self.shelf = Shelf()

    def model(self, title: str, net: Network, about: str = "", **places: object) -> Model:
        return trained(title, net, self.digits, self.seen, about, **places)

    def one_classifier(self, digit: int) -> Job:
        """Return the shared job that trains one classifier to tell this digit from the rest."""
        return self.shelf.get(
            ("classifier", digit), lambda: Job(nncore.one_vs_all_steps(self.whitening, self.y == digit, outputs=1))
        )

    def start_for(self, lam: float) -> Network | None:
        """Return the network of the curve's nearest λ, as a start for training at `lam`, or None if it is not known.

        The choice depends on λ alone, so every visitor gets the same result.
        """
        if not lam:
            return None
        nearest = min(CURVE, key=lambda other: abs(np.log(other / lam)))
        fit = self.curve.get(nearest)
        return fit.net if fit else None

    def one_vs_all(self, lam: float, start: Network | None) -> Job:
        """Return the shared job that trains one-vs-all with this λ from this start."""
        return self.shelf.get(
            ("one-vs-all", lam, start),
            lambda: Job(nncore.one_vs_all_steps(self.whitening, self.y, lam, outputs=CLASSES, start=start)),
        )

    def curve_job(self, lam: float) -> Job:
        """Return the job that trains the curve's point at this λ, starting from the point before it."""
        place = CURVE.index(lam)
        return self.one_vs_all(lam, self.curve[CURVE[place - 1]].net if place else None)

    def add_to_curve(self, lam: float, net: Network) -> None:
        self.curve.setdefault(lam, Fit(net, self.model("", net).accuracies(self.digits)))

    @property
    def next_on_curve(self) -> float | None:
        """Return the first λ of the curve that has not been trained yet, or None if all have."""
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
    """Return the training set of this many of the digits. Those of the built-in digits are shared by everyone."""
    return _built_in(examples) if digits is built_in_digits() else TrainingSet(digits, examples)


@dataclass(frozen=True, eq=False)
class Snapshot:
    net: Network  # In float32, which is what it was trained in.
    cost: float
    accuracies: dict[str, float]


class _Record:
    """A record keeps every step of a network's training, as far as any visitor has taken it."""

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
        accuracies = self.source.model("", small).accuracies(self.source.digits)
        self.steps.append(Snapshot(small, self.job.last.cost, accuracies))

    def extend(self, step: int) -> None:
        """Train one step more, unless another visitor has got to `step` meanwhile."""
        with self.lock:
            if self.job.count < step and not self.ended:
                self.job.advance()
                if not self.job.done:
                    self._keep()


class NetworkRun:
    """This is one visitor's way through a network's training. It shows only the steps that they have reached."""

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
        """Return the last step that can be reached if the weights of all steps must fit in `size` bytes."""
        return size // sum(theta.nbytes for theta in self.steps[0].net.thetas)

    def catch_up(self, step: int) -> None:
        """Go towards this step as far as it has been computed."""
        if step > self.count:
            self.steps = self._record.steps[: step + 1]

    def reach(self, step: int, seconds: float) -> None:
        """Train until the run reaches `step`, ends or has used `seconds`.

        If any is left, some is done however short the time.
        """
        deadline = time.perf_counter() + seconds
        while self.count < step and not self.ended:
            self._record.extend(step)
            self.catch_up(step)
            if time.perf_counter() > deadline:
                break
