"""Training on digits in slices of time, so that a page can answer between them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import nncore
from nncore import Array, Network, Step
from thetalab.data.digits import CLASSES, Digits, built_in_digits
from thetalab.data.once import once
from thetalab.data.shelf import Model, trained

EVERYTHING = -1  # As a number of examples: the held-out digits too.
CURVE = [10 ** (k / 2) for k in range(6, -7, -1)]  # The λ of the curve, from 1000 down to 0.001.


class Job:
    """A run of training that goes on only while `work` is called."""

    def __init__(self, steps: Iterator[Step]) -> None:
        self._steps = steps
        self.last = next(steps)
        self.count = 0
        self.done = False

    def advance(self) -> None:
        if (step := next(self._steps, None)) is None:
            self.done = True
        else:
            self.last, self.count = step, self.count + 1

    def work(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while not self.done and time.perf_counter() < deadline:
            self.advance()


@dataclass(frozen=True)
class Fit:
    net: Network
    accuracies: dict[str, float]


class Study:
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

    def model(self, title: str, net: Network, about: str = "") -> Model:
        return trained(title, net, self.digits, self.seen, about)

    def one_classifier(self, digit: int) -> Job:
        return Job(nncore.one_vs_all_steps(self.whitening, self.y == digit, outputs=1))

    def one_vs_all(self, lam: float) -> Job:
        """It starts from the nearest point of the curve. With λ > 0 there is one optimum, so only the time differs."""
        known = list(self.curve) if lam else []
        start = self.curve[min(known, key=lambda other: abs(np.log(other / lam)))].net if known else None
        return Job(nncore.one_vs_all_steps(self.whitening, self.y, lam, outputs=CLASSES, start=start))

    def network(self, hidden: tuple[int, ...], lam: float, seed: int) -> Job:
        return Job(nncore.network_steps(self.whitening, self.y, hidden, lam, seed, outputs=CLASSES, quick=False))

    @property
    def next_on_curve(self) -> float | None:
        return next((lam for lam in CURVE if lam not in self.curve), None)


@once
def _built_in(examples: int) -> Study:
    return Study(built_in_digits(), examples)


def study(digits: Digits, examples: int) -> Study:
    """Studies of the built-in digits are the same for everyone, so they are made once."""
    return _built_in(examples) if digits is built_in_digits() else Study(digits, examples)


@dataclass(frozen=True)
class Snapshot:
    thetas: list[Array]
    cost: float
    accuracies: dict[str, float]


class Film:
    """A network's run, kept at every step at first and at every fifth later, so that it can be wound back."""

    LAST_STEP = 200

    def __init__(self, source: Study, hidden: tuple[int, ...], lam: float, seed: int) -> None:
        self.source, self.job = source, source.network(hidden, lam, seed)
        self.frames: dict[int, Snapshot] = {}
        self._keep()

    @property
    def ended(self) -> bool:
        return self.job.done or self.job.count >= self.LAST_STEP

    def _keep(self) -> None:
        net = self.job.last.net
        small = [theta.astype(np.float32) for theta in net.thetas]
        self.frames[self.job.count] = Snapshot(
            small, self.job.last.cost, self.source.model("", net).accuracies(self.source.digits)
        )

    def extend(self) -> None:
        """Train one step."""
        self.job.advance()
        if self.job.count <= 40 or self.job.count % 5 == 0 or self.ended:
            self._keep()
