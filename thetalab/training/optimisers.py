"""This times three ways to minimise the one-vs-all cost from θ = 0."""

import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from math import ceil
from threading import Lock

import numpy as np

import nncore
from nncore import Array
from thetalab.data.digits import CLASSES
from thetalab.data.recipe import Curve, recipe_curve, steps_curve
from thetalab.training.digit_runs import TrainingSet

MOST_EXAMPLES = 5000
DESCENT_SECONDS = 2
_WORKER = ThreadPoolExecutor(1)  # SciPy's optimiser cannot pause, so optimisers run beside the page, one at a time.


def zeros(X: Array) -> nncore.Network:
    return nncore.Network([np.zeros((CLASSES, X.shape[1] + 1))])


def descent(X: Array, y: Array, lam: float) -> Curve:
    """Return the cost curve of gradient descent. A large λ gets a smaller rate, or the penalty would overshoot."""
    return steps_curve(nncore.gradient_descent(zeros(X), X, y, 1 / (1 + lam / len(y)), lam), DESCENT_SECONDS)


def lbfgs(X: Array, y: Array, lam: float) -> Curve:
    def steps() -> Iterator[nncore.Step]:  # A generator, so that the whitening is timed too.
        yield from nncore.one_vs_all_steps(X, y, lam, outputs=CLASSES, start=zeros(X))

    return steps_curve(steps())


OPTIMISERS: dict[str, Callable[[Array, Array, float], Curve]] = {
    "descent": descent,
    "tnc": partial(recipe_curve, outputs=CLASSES),
    "lbfgs": lbfgs,
}


class Comparison:
    """A comparison runs the optimisers one after another in a thread, and collects their curves.

    Each starts only when `advance` finds the one before done, so a comparison that nobody watches soon stops.
    """

    def __init__(self, source: TrainingSet, lam: float) -> None:
        rows = np.flatnonzero(source.seen)
        self.source, self.lam = source, lam
        self.rows = rows[:: ceil(len(rows) / MOST_EXAMPLES)]
        self.curves: dict[str, Curve] = {}
        self._running: Future[Curve] | None = None
        self._lock = Lock()

    @property
    def next(self) -> str | None:
        return next((name for name in OPTIMISERS if name not in self.curves), None)

    def advance(self) -> None:
        with self._lock:
            if self.next and self._running and self._running.done():
                self.curves[self.next], self._running = self._running.result(), None
            if self.next and not self._running:
                self._running = _WORKER.submit(_run, weakref.ref(self), self.next)


def compare(source: TrainingSet, lam: float) -> Comparison:
    return source.shelf.get(("comparison", lam), lambda: Comparison(source, lam))


def _run(comparison: weakref.ref[Comparison], name: str) -> Curve:
    if (wanted := comparison()) is None:
        raise CancelledError
    digits = wanted.source.digits
    return OPTIMISERS[name](digits.X[wanted.rows], digits.y[wanted.rows], wanted.lam)
