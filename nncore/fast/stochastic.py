"""Far from the bottom, a tenth of the examples point downhill nearly as well as all of them, for a tenth the work."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nncore.checks import Array
from nncore.fast.curvature import network_guess
from nncore.fast.precondition import Whitening
from nncore.fast.storage import by_unit
from nncore.learning import backpropagate, cost_of
from nncore.network import Network, propagate

SCHEDULE = [1, 1, 1, 2, 2, 3, 4, 6, *[10] * 11]  # Batches in each step: few at first, while Θ changes fast.
SMALLEST_BATCH = 100
RATE, MOMENTUM = 0.1, 0.9


def cost_on(X: Array, Y: Array, lam: float, net: Network) -> float:
    """J on these examples. With a share of the examples and the same share of λ, it estimates J on all."""
    return cost_of(net, propagate(net, by_unit(X)), Y, lam)


def stochastic_walk(data: Whitening, Y: Array, net: Network, lam: float, rng: np.random.Generator) -> Iterator[Network]:
    """The network at the start, and after each step of a few random batches of the centred examples.

    With u = H⁻¹ ∂J/∂Θ on a batch, Nesterov's update is v ← μv + u and Θ ← Θ − α (μv + u).
    α falls evenly towards 0, so that the batches' noise dies away.
    """
    X, m, guess = data.centred, len(Y), network_guess(data, net, lam)
    size = max(m // 10, min(m, SMALLEST_BATCH))
    watched = rng.permutation(m)[:size]
    rough_cost = partial(cost_on, X[watched], Y[watched], lam * size / m)
    J = rough_cost(net)
    yield net
    rate, velocities = RATE, [np.zeros_like(theta) for theta in net.thetas]
    for i, batches in enumerate(SCHEDULE):
        new, alpha = net, rate * sum(SCHEDULE[i:]) / sum(SCHEDULE)
        for batch in np.resize(rng.permutation(m), (batches, size)):
            updates = guess(backpropagate(new, propagate(new, by_unit(X[batch])), Y[batch], lam * size / m))
            velocities = [MOMENTUM * v + u for v, u in zip(velocities, updates, strict=True)]
            moves = zip(new.thetas, velocities, updates, strict=True)
            new = net.sharing([theta - alpha * (MOMENTUM * v + u) for theta, v, u in moves])
        if (J_new := rough_cost(new)) < 1.3 * J:
            net, J = new, J_new
        else:  # A rise this large is overshooting, not noise: undo the step and slow down.
            rate, velocities = rate / 2, [0 * v for v in velocities]
        yield net
