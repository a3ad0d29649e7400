"""This trains one-vs-all in the exercise's own way, and times cost curves to compare that with other ways."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from nncore import Array, Network, Step, one_hot
from nncore.checks import as_amount, as_examples, as_labels
from nncore.fast.training import LOGISTIC
from nncore.learning import backpropagate, cost_of
from nncore.network import propagate


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve has the lecture's J after each iteration, the seconds that had passed by then, and the final model."""

    seconds: Array
    costs: Array
    net: Network


def classifier_cost(theta: Array, X: Array, Y: Array, lam: float) -> float:
    """Return J of one classifier, for θ (n + 1,) and targets Y (m, 1)."""
    net = LOGISTIC.sharing([theta[None]])
    return cost_of(net, propagate(net, X), Y, lam)


def classifier_gradient(theta: Array, X: Array, Y: Array, lam: float) -> Array:
    net = LOGISTIC.sharing([theta[None]])
    return backpropagate(net, propagate(net, X), Y, lam)[0][0]


def problems(X: ArrayLike, y: ArrayLike, lam: float, outputs: int | None) -> list[tuple[Array, Array, float]]:
    """Return (X, Y, λ) for each classifier, in float64. They are checked here, so that no iteration pays for it."""
    examples = as_examples(X).astype(np.float64, copy=False)
    labels = as_labels(y, len(examples))
    Y = one_hot(labels, outputs or max(labels.max() + 1, 2))
    return [(examples, column[:, None].copy(), as_amount(lam, "lam")) for column in Y.T]


def minimise(problem: tuple[Array, Array, float], watch: Callable[[Array], None] | None = None) -> Array:
    """Return the θ that SciPy's TNC finds from θ = 0. `watch` is called with the θ of each iteration."""
    from scipy.optimize import minimize

    start = np.zeros(problem[0].shape[1] + 1)
    return minimize(classifier_cost, start, problem, "TNC", jac=classifier_gradient, callback=watch).x


def train_recipe(X: ArrayLike, y: ArrayLike, lam: float = 1.0, *, outputs: int | None = None) -> Network:
    """Return one-vs-all trained as the exercise does it: one classifier after another."""
    return Network([[minimise(problem) for problem in problems(X, y, lam, outputs)]])


def recipe_curve(X: ArrayLike, y: ArrayLike, lam: float = 1.0, *, outputs: int | None = None) -> Curve:
    """Return the cost curve of `train_recipe`. J is that of all classifiers, so it falls in one stair for each.

    The curve's costs are worked out afterwards, and their time is not counted.
    """
    import scipy.optimize  # noqa: F401  # The first import is slow, and is no part of training.

    each = problems(X, y, lam, outputs)
    visits: list[tuple[float, int, Array]] = []

    def visit(k: int, theta: Array) -> None:
        visits.append((perf_counter() - began, k, theta.copy()))

    began = perf_counter()
    net = Network([[minimise(problem, partial(visit, k)) for k, problem in enumerate(each)]])
    costs = [classifier_cost(np.zeros(net.sizes[0] + 1), *problem) for problem in each]
    points = [(0.0, sum(costs))]
    for seconds, k, theta in visits:
        costs[k] = classifier_cost(theta, *each[k])
        points.append((seconds, sum(costs)))
    times, totals = np.transpose(points)
    return Curve(times, totals, net)


def steps_curve(steps: Iterable[Step], seconds: float = np.inf) -> Curve:
    """Run an nncore trainer that has not begun, to its end or until just after `seconds`, and return its curve."""
    points, began = [], perf_counter()
    for step in steps:
        points.append((perf_counter() - began, step.cost))
        if points[-1][0] >= seconds:
            break
    times, costs = np.transpose(points)
    return Curve(times, costs, step.net)
