"""Newton's method in float64: the slow and sure way to a classifier's minimum, for examples with far values.

One far value makes a wall in J. Beside it the curvature is huge and each step gains next to nothing, so J looks level
long before the bottom. This walk therefore ends only when its steps no longer move the examples' z either.
"""

from collections.abc import Iterator

import numpy as np

from nncore.checks import Array
from nncore.fast.training import LOGISTIC, TOLERANCE, bottomless, cost_on
from nncore.learning import backpropagate
from nncore.network import add_bias, propagate

MOST_INPUTS = 2000  # The curvature has this many entries, squared.
MOST_STEPS = 200


def newton_step(X: Array, w: Array, g: Array, lam: float) -> Array:
    """−H⁻¹g, (1, n + 1), with m H = Σᵢ wᵢ xᵢ xᵢᵀ + λI."""
    x = add_bias(X[w > 0]) * np.sqrt(w[w > 0])[:, None]
    H = x.T @ x + np.diag(np.append(0, np.full(X.shape[1], lam)))
    units = np.sqrt(H.diagonal()) + 1e-100  # In these, H has 1 on its diagonal, and a little more keeps it regular.
    return -len(X) * np.linalg.solve(H / np.outer(units, units) + 1e-12 * np.eye(len(H)), g[0] / units)[None] / units


def walk(X: Array, y: Array, theta: Array, lam: float) -> Iterator[tuple[Array, float, bool]]:
    """θ (1, n + 1), its J, and whether that is the minimum, from the start on, for targets y (m, 1)."""
    m, net = len(X), LOGISTIC.sharing([theta])
    J, reach = cost_on(X, y, lam, net), np.abs(X).max(axis=1)
    for _ in range(MOST_STEPS):
        forward = propagate(net, X)
        (theta,), (g,), h = net.thetas, backpropagate(net, forward, y, lam), forward.output[:, 0]
        d = newton_step(X, h * (1 - h), g, lam)
        # A step that still moves the z of an example that pulls on θ is climbing down a wall, however little it gains.
        moves = np.abs(d[0, 0] + X @ d[0, 1:])
        pull = np.abs(h - y[:, 0]) * reach
        level = -(g * d).sum() <= TOLERANCE / 100 * J and not ((moves > 0.1) & (pull > 1e-9)).any()
        yield theta, J, bool(level)
        if level or bottomless(J, m, lam):
            return
        for t in 0.5 ** np.arange(60):
            tried = LOGISTIC.sharing([theta + t * d])
            if (J_new := cost_on(X, y, lam, tried)) <= J * (1 + 1e-14):
                net, J = tried, J_new
                break
        else:
            return
