"""Fast training."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_labels, as_lambda
from nncore.descent import Step
from nncore.lbfgs import lbfgs
from nncore.learning import backpropagate, cost_of, one_hot
from nncore.network import Network, propagate, random_network
from nncore.precondition import Whitening, whiten


def prepare(X: ArrayLike | Whitening, y: ArrayLike, outputs: int | None) -> tuple[Whitening, Array]:
    data = X if isinstance(X, Whitening) else whiten(X)
    labels = as_labels(y, len(data.scores))
    return data, one_hot(labels, outputs or max(labels.max() + 1, 2)).astype(np.float32)


def walk(data: Whitening, Y: Array, start: list[Array], lam: float, limit: int) -> Iterator[Step]:
    ends = np.cumsum([t.size for t in start])[:-1]

    def unroll(x: Array) -> list[Array]:
        return [part.reshape(t.shape) for part, t in zip(np.split(x, ends), start, strict=True)]

    def f(x: Array) -> tuple[float, Array]:
        thetas = unroll(x)
        forward = propagate(thetas, data.scores)
        gradients = backpropagate(thetas, forward, Y, lam)
        return cost_of(thetas, forward, Y, lam), np.concatenate([g.ravel() for g in gradients])

    scales = [np.ones_like(t) for t in start]
    scales[0][:, 1:] = 1 / (data.variances + 0.02 * data.variances.max() + 1e-12)
    x, scale = (np.concatenate([t.ravel() for t in ts]).astype(np.float32) for ts in (start, scales))
    steps = 0
    for point, J in islice(lbfgs(f, x, scale), limit):
        steps += 1
        yield Step(data.to_pixels(unroll(point)), J)
    yield Step(data.to_pixels(unroll(point)), J, converged=steps < limit and lam > 0)


def one_vs_all_steps(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    lam: float = 1.0,
    *,
    outputs: int | None = None,
    start: Network | None = None,
) -> Iterator[Step]:
    """One logistic regression for each class, step by step."""
    data, Y = prepare(X, y, outputs)
    theta = start.thetas[0] if start else np.zeros((Y.shape[1], len(data.mean) + 1))
    return walk(data, Y, [data.from_pixels(theta)], as_lambda(lam), 300)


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
    """A network from a random start, step by step. With `quick=False` it goes on until it converges."""
    data, Y = prepare(X, y, outputs)
    first, *rest = random_network([len(data.mean), *hidden, Y.shape[1]], np.random.default_rng(seed)).thetas
    return walk(data, Y, [first, *rest], as_lambda(lam), 60 if quick else 2000)


def train_one_vs_all(X: ArrayLike | Whitening, y: ArrayLike, lam: float = 1.0) -> Network:
    """The last of `one_vs_all_steps`."""
    return deque(one_vs_all_steps(X, y, lam), maxlen=1)[0].net


def train_network(
    X: ArrayLike | Whitening, y: ArrayLike, hidden: Sequence[int] = (25,), lam: float = 1.0, seed: int = 0
) -> Network:
    """The last of `network_steps`."""
    return deque(network_steps(X, y, hidden, lam, seed), maxlen=1)[0].net
