"""Training is walking downhill on J. Each walk is a generator, so a caller can stop, look and go on."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_lambda
from nncore.learning import backpropagate, checked, cost_of
from nncore.network import Network, propagate


class Step:
    """Where a walk stands: the weights, their cost J, and whether they have reached the bottom.

    A walk that has no need of J itself passes a function, and J is worked out only for a caller who looks.
    """

    def __init__(self, thetas: Sequence[Array], cost: float | Callable[[], float], converged: bool = False) -> None:
        self.thetas, self._cost, self.converged = thetas, cost, converged

    @property
    def cost(self) -> float:
        if callable(self._cost):
            self._cost = self._cost()
        return self._cost

    @property
    def net(self) -> Network:
        return Network(self.thetas)


def gradient_descent(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Θ ← Θ − α ∂J/∂Θ, without end. The first step is the start itself."""
    X, Y = checked(net, X, y)
    thetas, lam = net.thetas, as_lambda(lam)
    while True:
        forward = propagate(thetas, X)
        yield Step(thetas, cost_of(thetas, forward, Y, lam))
        thetas = [t - rate * g for t, g in zip(thetas, backpropagate(thetas, forward, Y, lam), strict=True)]


def adam(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Gradient descent with a memory (Kingma and Ba, 2015), without end. The first step is the start itself.

    Each weight moves by α · mean(g) / √mean(g²), over its recent gradients g. So it keeps its pace
    on the long plateaus of sigmoid networks, where plain descent crawls.
    """
    X, Y = checked(net, X, y)
    thetas, lam = net.thetas, as_lambda(lam)
    means, squares = ([np.zeros_like(theta) for theta in thetas] for _ in range(2))
    for t in count(1):
        forward = propagate(thetas, X)
        yield Step(thetas, cost_of(thetas, forward, Y, lam))
        for mean, square, g in zip(means, squares, backpropagate(thetas, forward, Y, lam), strict=True):
            mean += 0.1 * (g - mean)
            square += 0.01 * (g * g - square)
        alpha = rate * (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)  # Both memories start at 0; this makes up for it.
        thetas = [theta - alpha * m / (np.sqrt(s) + 1e-8) for theta, m, s in zip(thetas, means, squares, strict=True)]
