"""Newton's method in float64 is the slow and sure way to a classifier's minimum, for examples with far values.

One far value makes a wall in J. Beside it the curvature is huge and each step gains next to nothing, so J looks level
long before the bottom. This walk therefore ends only when its steps no longer move the examples' z either.
"""

from collections.abc import Iterator

import numpy as np

from nncore.checks import Array
from nncore.fast.far.values import no_minimum_error
from nncore.fast.precondition import Whitening, shift
from nncore.fast.training import LOGISTIC, TOLERANCE, bottomless, cost_on
from nncore.learning import backpropagate
from nncore.network import add_bias, propagate
from nncore.steps import Step

MOST_INPUTS = 2000  # The curvature has this many entries, squared.
MOST_STEPS = 200
MOST_HALVINGS = 60  # A step that raises J is halved, up to this many times.
STILL_MOVING = 0.1  # An example is still moving if a step changes its z by more than this.
STILL_PULLING = 1e-9  # It still pulls on θ if its error times its largest input is more than this.


def newton_step(X: Array, w: Array, g: Array, lam: float) -> Array:
    """Return Newton's step −H⁻¹g, (1, n + 1), where m H = Σᵢ wᵢ xᵢ xᵢᵀ + λI."""
    x = add_bias(X[w > 0]) * np.sqrt(w[w > 0])[:, None]
    H = x.T @ x + np.diag(np.append(0, np.full(X.shape[1], lam)))
    units = np.sqrt(H.diagonal()) + 1e-100
    scaled = H / np.outer(units, units) + 1e-12 * np.eye(len(H))  # Its diagonal is just over 1, so it has an inverse.
    return -len(X) * np.linalg.solve(scaled, g[0] / units)[None] / units


def walk(X: Array, y: Array, theta: Array, lam: float) -> Iterator[tuple[Array, float, bool]]:
    """Yield one classifier's θ (1, n + 1), its J, and whether that is the minimum, at the start and after each step."""
    m, net = len(X), LOGISTIC.sharing([theta])
    J, reach = cost_on(X, y, lam, net), np.abs(X).max(axis=1)
    for _ in range(MOST_STEPS):
        forward = propagate(net, X)
        theta, h = net.thetas[0], forward.output[:, 0]
        g = backpropagate(net, forward, y, lam)[0]
        d = newton_step(X, h * (1 - h), g, lam)
        # A step that still moves the z of an example that pulls on θ is climbing down a wall, however little it gains.
        moving = np.abs(d[0, 0] + X @ d[0, 1:]) > STILL_MOVING
        pulling = np.abs(h - y[:, 0]) * reach > STILL_PULLING
        expected_gain = -(g * d).sum()
        level = expected_gain <= TOLERANCE / 100 * J and not (moving & pulling).any()
        yield theta, J, bool(level)
        if level or bottomless(J, m, lam):
            return
        for t in 0.5 ** np.arange(MOST_HALVINGS):
            tried = LOGISTIC.sharing([theta + t * d])
            if (J_new := cost_on(X, y, lam, tried)) <= J * (1 + 1e-14):
                net, J = tried, J_new
                break
        else:
            return


def newton_steps(data: Whitening, Y: Array, start: Array, lam: float) -> Iterator[Step]:
    """Yield the steps of one-vs-all from Θ = `start`. Each classifier walks alone, and waits where its walk ends."""
    X = data.exact
    if X.shape[1] > MOST_INPUTS:
        raise no_minimum_error(X, data.mean)
    walks = [walk(X, Y[:, [k]].astype(float), start[[k]].astype(float), lam) for k in range(len(start))]
    latest = [next(each) for each in walks]
    while True:
        thetas, costs, level = zip(*latest, strict=True)
        endless = bottomless(np.array(costs), len(Y), lam).any()
        net = LOGISTIC.sharing([shift(np.vstack(thetas), -data.mean)])
        yield Step(net, sum(costs), converged=all(level) and not endless)
        following = [next(each, None) for each in walks]
        if not any(following):
            return
        latest = [new or old for new, old in zip(following, latest, strict=True)]
