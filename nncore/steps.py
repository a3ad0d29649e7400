"""Every trainer yields Steps, and raises Diverged when its numbers overflow. None of this is the lecture's."""

from collections.abc import Callable, Iterator
from functools import wraps

import numpy as np

from nncore.network import Network


class Step:
    """A Step is one moment of training: the network, its cost J, and whether it has reached a minimum.

    A trainer that does not need J itself may pass a function as `cost`. It is called when `.cost` is first read.
    """

    def __init__(self, net: Network, cost: float | Callable[[], float], converged: bool = False) -> None:
        self._net = net
        self._cost = cost
        self.converged = converged

    @property
    def cost(self) -> float:
        """Return J for this step's network."""
        if callable(self._cost):
            self._cost = self._cost()
        return self._cost

    @property
    def net(self) -> Network:
        """Return a copy of the network, so that changing the copy does not change the training."""
        return self._net.with_thetas(self._net.thetas)

    @property
    def finite(self) -> bool:
        """Tell whether the weights, and J if it is known yet, are free of infinity and NaN."""
        cost_is_finite = callable(self._cost) or abs(self._cost) < np.inf
        return cost_is_finite and all(np.isfinite(theta).all() for theta in self._net.thetas)


class Diverged(ValueError):
    """Training overshot further and further, until its numbers overflowed. `last` is its last finite Step."""

    def __init__(self, last: Step) -> None:
        super().__init__("Training diverged: the weights grew without limit. Use a smaller rate, or smaller inputs.")
        self.last = last


def raises_if_diverged[**P](trainer: Callable[P, Iterator[Step]]) -> Callable[P, Iterator[Step]]:
    """Make a trainer raise Diverged where it would have gone on with infinity or NaN."""

    @wraps(trainer)
    def finite_steps(*arguments: P.args, **options: P.kwargs) -> Iterator[Step]:
        steps = trainer(*arguments, **options)
        next_without_warnings = np.errstate(all="ignore")(next)
        last = None
        while step := next_without_warnings(steps, None):
            if not step.finite:
                raise Diverged(last or step)
            last = step
            yield step

    return finite_steps
