"""Three ways to minimise the one-vs-all cost from θ = 0, each timed."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import nncore
from nncore import Array
from thetalab.data.digits import CLASSES
from thetalab.data.recipe import Curve, recipe_curve, steps_curve


def descent(X: Array, y: Array, lam: float) -> Curve:
    """For two seconds. A large λ needs a smaller rate, or the penalty alone would overshoot."""
    start = nncore.Network([np.zeros((CLASSES, X.shape[1] + 1))])
    return steps_curve(nncore.gradient_descent(start, X, y, 1 / (1 + lam / len(y)), lam), seconds=2)


def default(X: Array, y: Array, lam: float) -> Curve:
    def steps() -> Iterator[nncore.Step]:  # A generator, so that the whitening is timed too.
        yield from nncore.one_vs_all_steps(X, y, lam, outputs=CLASSES)

    return steps_curve(steps())


OPTIMISERS: dict[str, Callable[[Array, Array, float], Curve]] = {
    "Gradient descent": descent,
    "The exercise’s TNC": partial(recipe_curve, outputs=CLASSES),
    "ThetaLab’s L-BFGS": default,
}
