"""Training is walking downhill on J. Each walk is a generator, so a caller can stop, look and go on."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_amount
from nncore.learning import backpropagate, checked, cost_of
from nncore.network import Network, propagate
from nncore.steps import Step, raises_if_diverged


@raises_if_diverged
def gradient_descent(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Θ ← Θ − α ∂J/∂Θ, without end. The first step is the start itself."""
    X, Y = checked(net, X, y)
    rate, lam = as_amount(rate, "rate"), as_amount(lam, "lam")
    while True:
        forward = propagate(net, X)
        yield Step(net, cost_of(net, forward, Y, lam))
        gradients = backpropagate(net, forward, Y, lam)
        net = net.sharing([theta - rate * g for theta, g in zip(net.thetas, gradients, strict=True)])


class Moments:
    """Adam's memory: for each weight, the mean and the mean square of its recent gradients g."""

    def __init__(self, net: Network, forgetting: float = 0.01, floor: float = 1e-8) -> None:
        self.means = [np.zeros_like(theta) for theta in net.thetas]
        self.squares = [np.zeros_like(theta) for theta in net.thetas]
        self.forgetting, self.floor = forgetting, floor

    def directions(self, gradients: list[Array]) -> list[Array]:
        """Take in these gradients, and give mean(g) / √mean(g²) for each Θ."""
        for mean, square, g in zip(self.means, self.squares, gradients, strict=True):
            mean += 0.1 * (g - mean)
            square += self.forgetting * (g * g - square)
        return [mean / (np.sqrt(square) + self.floor) for mean, square in zip(self.means, self.squares, strict=True)]


@raises_if_diverged
def adam(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Gradient descent with a memory (Kingma and Ba, 2015), without end. The first step is the start itself.

    Each weight moves by α · mean(g) / √mean(g²), over its recent gradients g. So it keeps its pace
    on the long plateaus of sigmoid networks, where plain descent crawls.
    """
    X, Y = checked(net, X, y)
    rate, lam = as_amount(rate, "rate"), as_amount(lam, "lam")
    moments = Moments(net)
    for t in count(1):
        forward = propagate(net, X)
        yield Step(net, cost_of(net, forward, Y, lam))
        directions = moments.directions(backpropagate(net, forward, Y, lam))
        alpha = rate * (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)  # Both means start at 0; this makes up for it.
        net = net.sharing([theta - alpha * d for theta, d in zip(net.thetas, directions, strict=True)])
