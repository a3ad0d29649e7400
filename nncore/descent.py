"""Training is walking downhill on J. Each walk is a generator, so a caller can stop, look and go on."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_amount
from nncore.learning import backpropagate, checked, cost_of
from nncore.network import Network, propagate


class Step:
    """Where a walk stands: the network, its cost J, and whether it has reached the bottom.

    A walk that has no need of J itself passes a function, and J is worked out only for a caller who looks.
    """

    def __init__(self, net: Network, cost: float | Callable[[], float], converged: bool = False) -> None:
        self._net, self._cost, self.converged = net, cost, converged
        self.finite = all(np.isfinite(theta).all() for theta in net.thetas) and (callable(cost) or abs(cost) < np.inf)

    @property
    def cost(self) -> float:
        if callable(self._cost):
            self._cost = self._cost()
        return self._cost

    @property
    def net(self) -> Network:
        """A copy, so that changing it does not change the walk."""
        return self._net.with_thetas(self._net.thetas)


class Diverged(ValueError):
    """A walk overshot further and further. `last` is its last finite Step."""

    def __init__(self, last: Step) -> None:
        super().__init__("Training diverged: the weights grew without limit. Use a smaller rate, or smaller inputs.")
        self.last = last


def guarded[**Arguments](walk: Callable[Arguments, Iterator[Step]]) -> Callable[Arguments, Iterator[Step]]:
    """The same walk, but it raises Diverged where it would have gone on with infinity or NaN."""

    @wraps(walk)
    def finite_steps(*arguments: Arguments.args, **options: Arguments.kwargs) -> Iterator[Step]:
        steps, last, quietly_next = walk(*arguments, **options), None, np.errstate(all="ignore")(next)
        while step := quietly_next(steps, None):
            if not step.finite:
                raise Diverged(last or step)
            yield (last := step)

    return finite_steps


@guarded
def gradient_descent(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Θ ← Θ − α ∂J/∂Θ, without end. The first step is the start itself."""
    (X, Y), rate, lam = checked(net, X, y), as_amount(rate, "rate"), as_amount(lam, "lam")
    while True:
        forward = propagate(net, X)
        yield Step(net, cost_of(net, forward, Y, lam))
        gradients = backpropagate(net, forward, Y, lam)
        net = net.sharing([theta - rate * g for theta, g in zip(net.thetas, gradients, strict=True)])


class Moments:
    """Adam's memory: for each weight, the mean and the mean square of its recent gradients g."""

    def __init__(self, net: Network, forgetting: float = 0.01, floor: float = 1e-8) -> None:
        self.means, self.squares = ([np.zeros_like(theta) for theta in net.thetas] for _ in range(2))
        self.forgetting, self.floor = forgetting, floor

    def directions(self, gradients: list[Array]) -> list[Array]:
        """Take in these gradients, and give mean(g) / √mean(g²) for each Θ."""
        for mean, square, g in zip(self.means, self.squares, gradients, strict=True):
            mean += 0.1 * (g - mean)
            square += self.forgetting * (g * g - square)
        return [mean / (np.sqrt(square) + self.floor) for mean, square in zip(self.means, self.squares, strict=True)]


@guarded
def adam(net: Network, X: ArrayLike, y: ArrayLike, rate: float, lam: float = 0.0) -> Iterator[Step]:
    """Gradient descent with a memory (Kingma and Ba, 2015), without end. The first step is the start itself.

    Each weight moves by α · mean(g) / √mean(g²), over its recent gradients g. So it keeps its pace
    on the long plateaus of sigmoid networks, where plain descent crawls.
    """
    (X, Y), rate, lam, moments = checked(net, X, y), as_amount(rate, "rate"), as_amount(lam, "lam"), Moments(net)
    for t in count(1):
        forward = propagate(net, X)
        yield Step(net, cost_of(net, forward, Y, lam))
        directions = moments.directions(backpropagate(net, forward, Y, lam))
        alpha = rate * (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)  # Both means start at 0; this makes up for it.
        net = net.sharing([theta - alpha * d for theta, d in zip(net.thetas, directions, strict=True)])
