"""One-vs-all: a logistic regression for each class. All K walk downhill together and share each matrix product."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from nncore.activations import sigmoid
from nncore.checks import Array, as_amount
from nncore.descent import Step, guarded
from nncore.fast import newton
from nncore.fast.curvature import classifier_guess
from nncore.fast.lbfgs import Move, direction, ratio, remember
from nncore.fast.precondition import Whitening, reduced, shift, too_far, turn
from nncore.fast.storage import by_unit
from nncore.fast.training import LOGISTIC, bottomless, finish, log_odds, prepare, settled, whitened
from nncore.learning import backpropagate, log_loss, penalty
from nncore.network import Forward, Network, weighted_sum

ROUGHLY = 0.1  # The walk leaves the leading axes when a step gains less than this share of J.
MOST_STEPS = 2000
PATIENCE = 30  # Steps to take before giving up on a J that has no minimum.
FAINT = 1e-3  # The λ that a walk without one starts with.


def z_of(theta: Array, X: Array) -> Array:
    """z, (m, K), stored classifier by classifier."""
    return np.asarray(weighted_sum(theta, by_unit(X)))


def costs_of(theta: Array, z: Array, Y: Array, lam: float) -> Array:
    """Each classifier's own J, (K,). They sum to the lecture's J."""
    return (log_loss(z, Y).sum(axis=0) + penalty(theta, lam)) / len(Y)


def walk(data: Whitening, Y: Array, theta: Array, lam: float) -> Iterator[tuple[Array, Array]]:
    """L-BFGS on the centred examples, without end: Θ, (K, n + 1), and each row's J, (K,), from the start on."""
    X, z = data.centred, z_of(theta, data.centred)
    J, J_at_guess = costs_of(theta, z, Y, lam), np.inf
    moves: list[Move] = []
    s = g = np.zeros_like(theta)
    for i in count():
        yield theta, J
        h = sigmoid(z)
        w = h * (1 - h) + 1e-12  # Where h has rounded to 1, a curvature of 0 would ask for an endless step.
        g_before, (g,) = g, backpropagate(LOGISTIC.sharing([theta]), Forward([z], [X, by_unit(h)]), Y, lam)
        moves = remember(moves, s, g - g_before)
        if J.sum() < J_at_guess / 2 or i % 12 == 0:
            guess, J_at_guess = classifier_guess(data, w, lam), J.sum()
        d = direction(g, moves, guess)

        # z is linear in Θ, so one product gives z at every distance t along d. Newton's t is −slope / curvature.
        dz = z_of(d, X)
        t = ratio(-len(Y) * np.vecdot(g, d), (w * dz * dz).sum(axis=0) + 2 * penalty(d, lam)).astype(np.float32)
        t[bottomless(J, len(Y), lam)] = 0
        for tries in count():
            s = t[:, None] * d
            J_new = costs_of(theta + s, z + t * dz, Y, lam)
            if not (overshot := ~(J_new <= J + 1e-7 * J.sum())).any():
                break
            t = np.where(overshot, t / 4 if tries < 30 else 0, t)
        theta, z, J = theta + s, z + t * dz, J_new


def careful_steps(data: Whitening, X: Array, Y: Array, start: Array, lam: float) -> Iterator[Step]:
    """The steps for centred examples X with far values. Each classifier walks alone, and waits where it ends."""
    if X.shape[1] > newton.MOST_INPUTS:
        raise too_far(data)
    walks = [newton.walk(X, Y[:, [k]].astype(float), start[[k]].astype(float), lam) for k in range(len(start))]
    latest = [next(each) for each in walks]
    while True:
        thetas, costs, level = zip(*latest, strict=True)
        endless = bottomless(np.array(costs), len(Y), lam).any()
        yield Step(LOGISTIC.sharing([shift(np.vstack(thetas), -data.mean)]), sum(costs), all(level) and not endless)
        following = [next(each, None) for each in walks]
        if not any(following):
            return
        latest = [new or old for new, old in zip(following, latest, strict=True)]


@guarded
def one_vs_all_steps(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    lam: float = 1.0,
    *,
    outputs: int | None = None,
    start: Network | None = None,
) -> Iterator[Step]:
    """The steps down to the minimum of J, for examples X (m, n), or `whiten(X)`, and class numbers y (m,).

    `outputs=1` trains one yes-or-no classifier on labels 0 and 1. With a `start`, such as θ = 0 or the result for
    a nearby λ, the first step is the start itself. Only the last step can be `converged`.
    """
    (data, Y), lam = prepare(X, y, outputs), as_amount(lam, "lam")
    (m, K), (n, k) = Y.shape, data.axes.shape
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
        yield from careful_steps(data, data.far, Y, theta, lam)
        return

    costs: list[float] = []
    if k < n and not theta[:, 1:].any():  # Most of the way down is cheaper to cover on the leading axes alone.
        for small, J in walk(reduced(data.scores), Y, turn(theta, data.axes), lam):
            theta, costs = turn(small, data.axes.T), [*costs, float(J.sum())]
            if settled(costs, ROUGHLY) or len(costs) == PATIENCE:
                break
            yield Step(LOGISTIC.sharing([shift(theta, -data.mean)]), costs[-1])

    costs = []
    for full, J in walk(data, Y, theta, lam):
        costs.append(float(J.sum()))
        endless, level = bottomless(J, m, lam).any(), settled(costs)
        yield Step(LOGISTIC.sharing([shift(full, -data.mean)]), costs[-1], converged=level and not endless)
        if level or len(costs) >= (PATIENCE if endless else MOST_STEPS):
            return


def train_one_vs_all(X: ArrayLike | Whitening, y: ArrayLike, lam: float = 1.0) -> Network:
    """The n-K network with the least J, for examples X (m, n) and class numbers y (m,).

    With λ > 0 there is a least J, and it raises rather than stop short of it.
    """
    data = whitened(X)
    last = finish(one_vs_all_steps(data, y, lam))
    if lam and not last.converged:
        raise too_far(data)
    return last.net
