"""One-vs-all is a logistic regression for each class. All K walk downhill together and share each product."""

from collections.abc import Generator, Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from nncore.activations import sigmoid
from nncore.checks import Array, as_amount
from nncore.fast.curvature import classifier_guess
from nncore.fast.far.newton import newton_steps
from nncore.fast.far.values import no_minimum_error
from nncore.fast.lbfgs import Move, direction, ratio, remember
from nncore.fast.precondition import Whitening, reduced, shift, turn
from nncore.fast.storage import by_unit
from nncore.fast.training import LOGISTIC, bottomless, finish, log_odds, prepare, settled, whitened
from nncore.learning import backpropagate, log_loss, penalty
from nncore.network import Forward, Network, weighted_sum
from nncore.steps import Step, raises_if_diverged

ROUGHLY = 0.1  # The walk leaves the leading axes when a step gains less than this share of J.
MOST_STEPS = 2000
PATIENCE = 30  # Steps to take before giving up on a J that has no minimum.
FAINT = 1e-3  # The λ that a walk without one starts with.
GUESS_LASTS = 12  # The curvature is guessed anew after this many steps, or sooner if J has halved.
COST_NOISE = 1e-7  # Rounding in float32 can raise J by this share of the total.
MOST_SHORTENINGS = 30  # A classifier whose step still raises J after this many stays where it is.


def z_of(theta: Array, X: Array) -> Array:
    """Return the weighted sums z, (m, K), stored classifier by classifier."""
    return np.asarray(weighted_sum(theta, by_unit(X)))


def costs_of(theta: Array, z: Array, Y: Array, lam: float) -> Array:
    """Return each classifier's own J, (K,). They sum to the lecture's J."""
    return (log_loss(z, Y).sum(axis=0) + penalty(theta, lam)) / len(Y)


def walk(data: Whitening, Y: Array, theta: Array, lam: float) -> Iterator[tuple[Array, Array]]:
    """Yield Θ, (K, n + 1), and each row's J, (K,), at the start and after each step of L-BFGS, without end."""
    X, z = data.centred, z_of(theta, data.centred)
    J, J_at_guess = costs_of(theta, z, Y, lam), np.inf
    moves: list[Move] = []
    s = g = np.zeros_like(theta)
    for i in count():
        yield theta, J
        h = sigmoid(z)
        w = h * (1 - h) + 1e-12  # Where h has rounded to 1, a curvature of 0 would ask for an endless step.
        g_before = g
        g = backpropagate(LOGISTIC.sharing([theta]), Forward([z], [X, by_unit(h)]), Y, lam)[0]
        moves = remember(moves, s, g - g_before)
        if J.sum() < J_at_guess / 2 or i % GUESS_LASTS == 0:
            guess, J_at_guess = classifier_guess(data, w, lam), J.sum()
        d = direction(g, moves, guess)

        # z is linear in Θ, so one product gives z at every distance t along d. Newton's t is −slope / curvature.
        dz = z_of(d, X)
        slope = len(Y) * np.vecdot(g, d)
        curvature = (w * dz * dz).sum(axis=0) + 2 * penalty(d, lam)
        t = ratio(-slope, curvature).astype(np.float32)
        t[bottomless(J, len(Y), lam)] = 0
        for tries in count():
            s = t[:, None] * d
            J_new = costs_of(theta + s, z + t * dz, Y, lam)
            overshot = ~(J_new <= J + COST_NOISE * J.sum())  # Written so, NaN counts as an overshoot.
            if not overshot.any():
                break
            t = np.where(overshot, t / 4 if tries < MOST_SHORTENINGS else 0, t)
        theta, z, J = theta + s, z + t * dz, J_new


def rough_steps(data: Whitening, Y: Array, theta: Array, lam: float) -> Generator[Step, None, Array]:
    """Yield steps on the leading axes alone, where they are cheap, and return the Θ at which they stop gaining much."""
    costs = []
    for small, J in walk(reduced(data.scores), Y, turn(theta, data.axes), lam):
        theta = turn(small, data.axes.T)
        costs.append(float(J.sum()))
        if settled(costs, ROUGHLY) or len(costs) == PATIENCE:
            break
        yield Step(LOGISTIC.sharing([shift(theta, -data.mean)]), costs[-1])
    return theta


def full_steps(data: Whitening, Y: Array, start: Array, lam: float) -> Iterator[Step]:
    """Yield steps on all inputs, until J is level or the steps run out."""
    costs = []
    for theta, J in walk(data, Y, start, lam):
        costs.append(float(J.sum()))
        endless, level = bottomless(J, len(Y), lam).any(), settled(costs)
        yield Step(LOGISTIC.sharing([shift(theta, -data.mean)]), costs[-1], converged=level and not endless)
        if level or len(costs) >= (PATIENCE if endless else MOST_STEPS):
            return


@raises_if_diverged
def one_vs_all_steps(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    lam: float = 1.0,
    *,
    outputs: int | None = None,
    start: Network | None = None,
) -> Iterator[Step]:
    """Yield the steps down to the minimum of J, for examples X (m, n), or `whiten(X)`, and class numbers y (m,).

    `outputs=1` trains one yes-or-no classifier on labels 0 and 1. With a `start`, such as θ = 0 or the result for
    a nearby λ, the first step is the start itself. Only the last step can be `converged`.
    """
    data, Y = prepare(X, y, outputs)
    lam = as_amount(lam, "lam")
    m, K = Y.shape
    n, k = data.axes.shape
    theta = np.column_stack([log_odds(Y), np.zeros((K, n), np.float32)])
    if not lam and start is None and data.far is None:
        # Where a plane separates the classes, J has no minimum to choose among the many planes that do. A faint λ
        # chooses one that keeps clear of the examples, and the first that a walk comes across does much worse.
        for step in one_vs_all_steps(data, y, FAINT, outputs=K):
            start = step.net
            yield Step(start, step.cost - float(penalty(start.thetas[0], FAINT).sum()) / m)
    if start is not None:
        if (start.sizes, start.output) != ((n, K), "sigmoid"):
            raise ValueError(f"start must be a {n}-{K} network of sigmoids, but it is {start!r}.")
        warm = shift(start.thetas[0], data.mean).astype(np.float32)
        J = costs_of(warm, z_of(warm, data.exact), Y, lam)
        better = costs_of(theta, theta[:, 0], Y, lam) > J
        if not better.all():  # A classifier that is worse than knowing nothing forgets it all in its first step.
            yield Step(start, float(J.sum()))
        theta = np.where(better[:, None], warm, theta)

    if data.far is not None:
        yield from newton_steps(data, Y, theta, lam)
        return
    if k < n and not theta[:, 1:].any():
        theta = yield from rough_steps(data, Y, theta, lam)
    yield from full_steps(data, Y, theta, lam)


def train_one_vs_all(X: ArrayLike | Whitening, y: ArrayLike, lam: float = 1.0) -> Network:
    """Return the n-K network with the least J, for examples X (m, n) and class numbers y (m,).

    With λ > 0 there is a least J, and it raises rather than stop short of it.
    """
    data = whitened(X)
    last = finish(one_vs_all_steps(data, y, lam))
    if lam and not last.converged:
        raise no_minimum_error(data.exact, data.mean)
    return last.net
