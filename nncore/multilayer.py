"""Training with hidden layers. J now has many valleys, so the random start decides which one a walk ends in."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_lambda, as_size
from nncore.curvature import from_half, network_guess
from nncore.descent import Step
from nncore.lbfgs import Move, direction, remember
from nncore.learning import backpropagate, cost_of
from nncore.network import Network, propagate, random_network
from nncore.precondition import Whitening, reduced, shift, turn
from nncore.stochastic import cost_on, stochastic_walk
from nncore.training import bottomless, finish, log_odds, prepare, settled

QUICK_AXES = 48
GOOD_FIT = 0.2  # A quick run stops once J is below this share of where it began.
MOST_QUICK_STEPS, MOST_STEPS = 200, 5000


def unroll(thetas: Sequence[Array]) -> Array:
    """All weights as one vector, as in the exercise."""
    return np.concatenate([theta.ravel() for theta in thetas], dtype=np.float32)


def walk(data: Whitening, Y: Array, start: list[Array], lam: float) -> Iterator[tuple[list[Array], float]]:
    """L-BFGS on the centred examples, without end: the Θs and their J, from the start on."""
    ends, guess = np.cumsum([theta.size for theta in start]), network_guess(data, start, lam)

    def roll(x: Array) -> list[Array]:
        return [x[end - theta.size : end].reshape(theta.shape) for theta, end in zip(start, ends, strict=True)]

    def evaluate(x: Array) -> tuple[float, Array]:
        thetas = roll(x)
        forward = propagate(thetas, data.centred)
        return cost_of(thetas, forward, Y, lam), unroll(backpropagate(thetas, forward, Y, lam))

    x = unroll(start)
    J, g = evaluate(x)
    moves: list[Move] = []
    while True:
        yield roll(x), J
        d = direction(g, moves, lambda v: unroll(guess(roll(v))))
        for s in (d / 3**tries for tries in range(10)):
            J_new, g_new = evaluate(x + s)
            if J_new < J:
                x, J, g, moves = x + s, J_new, g_new, remember(moves, s, g_new - g)
                break
        else:
            moves = []  # Nothing along d was lower, so what was learnt of the curvature no longer holds.


def random_start(data: Whitening, Y: Array, hidden: Sequence[int], rng: np.random.Generator) -> list[Array]:
    """Random Θs for the centred examples, sized so that z⁽²⁾ is about ±2 whatever the units of x."""
    middle = [as_size(units, "Each hidden layer") for units in np.atleast_1d(hidden).tolist()]
    sizes = [len(data.mean), *middle, Y.shape[1]]
    first, *rest = thetas = [theta.astype(np.float32) for theta in random_network(sizes, rng).thetas]
    first[:, 1:] *= 2 / np.sqrt(np.mean(first[:, 1:] ** 2) * max(data.variances.sum(), 1.0))
    thetas[-1][:, 0] = log_odds(Y)
    return [first, *map(from_half, rest)]


def network_steps(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    hidden: Sequence[int] = (25,),
    lam: float = 1.0,
    seed: int = 0,
    *,
    outputs: int | None = None,
    quick: bool = True,
) -> Iterator[Step]:
    """The steps down from a random start, for examples X (m, n), or `whiten(X)`, and class numbers y (m,).

    A stochastic walk comes first, on the leading axes and the directions that the start points in. L-BFGS follows,
    on all inputs. A quick run stops early, and so not `converged`, as soon as it fits well.
    `quick=False` goes on along the same path to a minimum.
    """
    (data, Y), lam, rng = prepare(X, y, outputs), as_lambda(lam), np.random.default_rng(seed)
    first, *rest = random_start(data, Y, hidden, rng)
    axes = np.linalg.qr(np.hstack([data.axes[:, :QUICK_AXES], first[:, 1:].T])).Q
    small, start = reduced(data.centred @ axes), [turn(first, axes), *rest]
    cost = partial(cost_on, small.centred, Y, lam)
    for thetas in stochastic_walk(small, Y, start, lam, rng):
        first, rest = turn(thetas[0], axes.T), thetas[1:]
        yield Step([shift(first, -data.mean), *rest], partial(cost, thetas))

    costs = [cost(thetas)]
    good_fit = GOOD_FIT * cost(start) if quick else 0
    if costs[-1] < good_fit:
        return
    steps = islice(walk(data, Y, [first, *rest], lam), 1, 1 + (MOST_QUICK_STEPS if quick else MOST_STEPS))
    for (full, *later), J in steps:
        costs.append(J)
        endless, level = bool(bottomless(J, len(Y), lam)), settled(costs)
        yield Step([shift(full, -data.mean), *later], J, converged=level and not endless)
        if level or endless or costs[-1] < good_fit:
            return


def train_network(
    X: ArrayLike | Whitening, y: ArrayLike, hidden: Sequence[int] = (25,), lam: float = 1.0, seed: int = 0
) -> Network:
    """A network with these hidden layers, from a quick run on examples X (m, n) and class numbers y (m,)."""
    return finish(network_steps(X, y, hidden, lam, seed))
