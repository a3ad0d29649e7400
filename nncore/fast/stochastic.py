"""Far from the bottom, a few of the examples point downhill nearly as well as all of them, for far less work."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nncore.checks import Array
from nncore.fast.curvature import network_guess
from nncore.fast.precondition import Whitening
from nncore.fast.storage import by_unit
from nncore.fast.training import cost_on
from nncore.fast.tuning import tuning_of
from nncore.learning import backpropagate
from nncore.network import Network, propagate

SMALLEST_BATCH = 100
RATE = 0.1
OVERSHOOT = 1.3  # Noise does not multiply J by this much in one step, so a step that does is undone.


def stochastic_walk(data: Whitening, Y: Array, net: Network, lam: float, rng: np.random.Generator) -> Iterator[Network]:
    """Yield the network at the start, and after each step of a few random batches of the centred examples.

    With u = H⁻¹ ∂J/∂Θ on a batch, Nesterov's update is v ← μv + u and Θ ← Θ − α (μv + u).
    α falls evenly towards 0, so that the batches' noise dies away.
    """
    tuning = tuning_of(net)
    lam += tuning.decay * min(lam, 1)
    X, Y, m = data.centred, np.ascontiguousarray(Y), len(Y)
    guess = network_guess(data, net, lam)
    schedule = tuning.schedule
    mu = schedule.momentum
    size = max(m // schedule.batches_in_a_pass, min(m, SMALLEST_BATCH))
    batch_lam = lam * size / m
    watched = rng.permutation(m)[:size]
    rough_cost = partial(cost_on, X[watched], np.asfortranarray(Y[watched]), batch_lam)
    J = rough_cost(net)
    yield net
    rate, velocities = RATE, [np.zeros_like(theta) for theta in net.thetas]
    for batches in schedule.steps(m, size, rng):
        new = net
        for rows, left in batches:
            forward = propagate(new, by_unit(X.take(rows, axis=0)))
            targets = np.asfortranarray(Y.take(rows, axis=0))
            updates = guess(backpropagate(new, forward, targets, batch_lam))
            velocities = [mu * v + u for v, u in zip(velocities, updates, strict=True)]
            moves = zip(new.thetas, velocities, updates, strict=True)
            new = net.sharing([theta - rate * left * (mu * v + u) for theta, v, u in moves])
        if (J_new := rough_cost(new)) < OVERSHOOT * J:
            net, J = new, J_new
        else:
            rate, velocities = rate / 2, [0 * v for v in velocities]
        yield net
