"""The two fast trainers, one_vs_all and multilayer, begin a run in the same way, and judge alike when it is over."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import TEN, Array, as_labels, as_whole
from nncore.fast.precondition import Whitening, whiten
from nncore.fast.storage import by_unit
from nncore.learning import cost_of, one_hot
from nncore.network import Network, propagate
from nncore.steps import Step

TOLERANCE = 1e-5  # J is level once it falls by less than this share of itself.
MOST_CLASSES = 1000
LOGISTIC = Network([[0, 0]])  # `LOGISTIC.sharing([theta])` is a logistic regression with those weights.

type Descent = Iterator[tuple[Network, float, bool]]  # After each step: the network, J, and whether it has converged.


def whitened(X: ArrayLike | Whitening) -> Whitening:
    """Return `whiten(X)`, or X itself if it is whitened already."""
    return X if isinstance(X, Whitening) else whiten(X)


def prepare(X: ArrayLike | Whitening, y: ArrayLike, outputs: int | None) -> tuple[Whitening, Array]:
    """Return the whitened examples and their targets Y, (m, K).

    By default each class up to the largest has an output.
    """
    data = whitened(X)
    labels = as_labels(y, len(data.scores), MOST_CLASSES if outputs is None else None)
    if outputs is None and labels.max() == 10 and labels.min() > 0:
        raise ValueError(f"y has the class 10 and no class 0. {TEN.format(name='y')}")
    K = max(labels.max() + 1, 2) if outputs is None else as_whole(outputs, "outputs")
    return data, np.asfortranarray(one_hot(labels, K), np.float32)


def cost_on(X: Array, Y: Array, lam: float, net: Network) -> float:
    """Return J on these examples. With a share of the examples and the same share of λ, it estimates J on all."""
    return cost_of(net, propagate(net, by_unit(X)), Y, lam)


def log_odds(Y: Array) -> Array:
    """Return the biases, (K,), of a model that ignores x and answers with how common each class is."""
    yes = Y.sum(axis=0)
    return np.log((yes + 0.5) / (len(Y) - yes + 0.5))


def settled(costs: Sequence[float], tolerance: float = TOLERANCE) -> bool:
    """Tell whether J fell by less than `tolerance` of itself over the last step, or the last sixth of a long walk.

    A long walk is one that makes small steps, so it has to stay level for longer.
    """
    window = max(1, len(costs) // 6 - 1)
    return len(costs) > window and costs[-1 - window] - costs[-1] <= tolerance * costs[-1]


def bottomless(J: Array | float, m: int, lam: float) -> Array:
    """Tell whether J is sure to have no minimum, because larger weights would always lower it.

    A wrong answer costs at least log 2, so below that every example is right. Only λ then holds the weights back.
    """
    return (lam == 0) & (m * np.asarray(J) < np.log(2))


def finish(steps: Iterator[Step]) -> Step:
    """Run a trainer to its end, and return its last step."""
    return deque(steps, maxlen=1)[0]
