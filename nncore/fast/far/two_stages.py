"""A network learns examples with far values in two stages: with those values pulled in, and then with them restored."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nncore.checks import Array
from nncore.fast.far.values import no_minimum_error
from nncore.fast.precondition import Whitening
from nncore.fast.training import Descent, cost_on
from nncore.network import Network

# The second stage may multiply J on the ordinary examples by this, and add this. Beyond that their fit is spoilt.
ALLOWED_FACTOR, ALLOWED_RISE = 1.5, 0.05


def ordinary_rows(data: Whitening) -> Array:
    """Return a mask, (m,), of the examples in which no value was pulled in."""
    if data.far is None:
        return np.full(len(data.centred), True)
    return np.all(np.isclose(data.far, data.centred), axis=1)


def descend_in_two_stages(
    data: Whitening, Y: Array, lam: float, net: Network, descend: Callable[[Array, Network, float], Descent]
) -> Descent:
    """Yield the steps of training on the pulled-in examples, and then those of training on the true ones.

    `descend(X, start, J)` runs one stage. The J that is yielded is always that of the true examples.
    Raise a ValueError if the second stage spoils the fit to the examples that have no far value.
    """
    ordinary = ordinary_rows(data)
    if not ordinary.any():
        raise no_minimum_error(data.exact, data.mean)
    true_cost = partial(cost_on, data.exact, Y, lam)
    ordinary_cost = partial(cost_on, data.centred[ordinary], Y[ordinary], lam * ordinary.mean())

    for moved, _, _ in descend(data.centred, net, cost_on(data.centred, Y, lam, net)):
        net = moved
        yield net, true_cost(net), False

    allowed = ALLOWED_FACTOR * ordinary_cost(net) + ALLOWED_RISE
    for moved, J, converged in descend(data.exact, net, true_cost(net)):
        net = moved
        if converged and ordinary_cost(net) > allowed:
            break
        yield net, J, converged
    if ordinary_cost(net) > allowed:
        raise no_minimum_error(data.exact, data.mean)
