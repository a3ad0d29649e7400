"""Far from the bottom, a few of the examples point downhill nearly as well as all of them, for far less work."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from nncore.checks import Array
from nncore.fast.curvature import network_guess
from nncore.fast.precondition import Whitening
from nncore.fast.storage import by_unit
from nncore.fast.training import cost_on
from nncore.fast.tuning import Tuning, tuning_of
from nncore.learning import backpropagate
from nncore.network import Network, propagate

SMALLEST_BATCH = 100
RATE = 0.1


def plan(tuning: Tuning, m: int, size: int, rng: np.random.Generator) -> Iterator[Iterable[tuple[Array, float]]]:
    """For each step, its batches: their rows, (size,), and the share of the walk that is left."""
    total, done = sum(tuning.schedule), 0
    if tuning.brief:
        order = np.resize(np.concatenate([rng.permutation(m) for _ in range(1 + total * size // m)]), (total, size))
    for batches in tuning.schedule:
        if tuning.brief:
            yield ((order[i], 1 - i / total) for i in range(done, done + batches))
        else:
            yield ((rows, 1 - done / total) for rows in np.resize(rng.permutation(m), (batches, size)))
        done += batches


def stochastic_walk(data: Whitening, Y: Array, net: Network, lam: float, rng: np.random.Generator) -> Iterator[Network]:
    """The network at the start, and after each step of a few random batches of the centred examples.

    With u = H⁻¹ ∂J/∂Θ on a batch, Nesterov's update is v ← μv + u and Θ ← Θ − α (μv + u).
    α falls evenly towards 0, so that the batches' noise dies away.
    """
    tuning = tuning_of(net)
    lam += tuning.decay * min(lam, 1)
    X, Y, m, guess, mu = data.centred, np.ascontiguousarray(Y), len(Y), network_guess(data, net, lam), tuning.momentum
    size = max(m // tuning.batches, min(m, SMALLEST_BATCH))
    watched = rng.permutation(m)[:size]
    rough_cost = partial(cost_on, X[watched], np.asfortranarray(Y[watched]), lam * size / m)
    J = rough_cost(net)
    yield net
    rate, velocities = RATE, [np.zeros_like(theta) for theta in net.thetas]
    for batches in plan(tuning, m, size, rng):
        new = net
        for rows, left in batches:
            forward = propagate(new, by_unit(X.take(rows, axis=0)))
            updates = guess(backpropagate(new, forward, np.asfortranarray(Y.take(rows, axis=0)), lam * size / m))
            velocities = [mu * v + u for v, u in zip(velocities, updates, strict=True)]
            moves = zip(new.thetas, velocities, updates, strict=True)
            new = net.sharing([theta - rate * left * (mu * v + u) for theta, v, u in moves])
        if (J_new := rough_cost(new)) < 1.3 * J:
            net, J = new, J_new
        else:  # A rise this large is overshooting, not noise: undo the step and slow down.
            rate, velocities = rate / 2, [0 * v for v in velocities]
        yield net
