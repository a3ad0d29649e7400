"""Newton's step divides the gradient by the curvature H of the cost. A cheap guess at H gets most of the gain.

For one unit, m H = Σᵢ wᵢ xᵢ xᵢᵀ + λI. At an output w = h (1 − h): only examples near the boundary bend J.
A guess is a map g ↦ H⁻¹g. It decides how fast training arrives, never where J has its minimum.
"""

from collections.abc import Callable

import numpy as np

from nncore.checks import Array
from nncore.fast.precondition import Whitening, shift, variances_of
from nncore.fast.tuning import tuning_of
from nncore.network import Network, add_bias

type Map = Callable[[Array], Array]

SAMPLE = 512  # This many examples, or one in 20, stand in for a larger set.


def weighted_squares(scores: Array, w: Array) -> Array:
    """Return σᵢ wᵢ xᵢ xᵢᵀ, (k + 1, k + 1), where xᵢ is row i of the scores with its bias unit.

    In a large set a sample stands in for the sum, each example drawn in proportion to its w.
    """
    size = max(SAMPLE, len(w) // 20)
    if len(w) <= size:
        x = add_bias(scores) * np.sqrt(w)[:, None]
        return x.T @ x
    running = w.cumsum()
    share = running[-1] / size
    drawn = running.searchsorted(share * np.arange(0.5, size, dtype=w.dtype))
    x = add_bias(scores.take(drawn, axis=0))
    return x.T @ x * share


def in_two_parts(axes: Array, along: Map, across: Array) -> Map:
    """Return a map of gradients, (s, n + 1), that treats their two parts differently.

    `along` maps the bias and the part that lies along the axes. The rest is multiplied by `across`.
    """
    n, k = axes.shape
    if k == n and np.array_equal(axes, np.eye(n)):
        return along
    V = np.zeros((n + 1, k + 1), axes.dtype)
    V[0, 0], V[1:, 1:] = 1, axes
    across = add_bias(across)  # For the shape alone: the rest has no bias.

    def apply(g: Array) -> Array:
        turned = g @ V
        if k == n:
            return along(turned) @ V.T
        rest = across * (g - turned @ V.T)
        return rest + (along(turned) - rest @ V) @ V.T

    return apply


def classifier_guess(data: Whitening, w: Array, lam: float) -> Map:
    """Return a guess at the map g ↦ H⁻¹g, on (K, n + 1), for K classifiers whose h (1 − h) is w, (m, K).

    Along the leading axes each classifier gets a small full matrix. Across them a diagonal will do.
    """
    m, k = data.scores.shape
    total = w.sum(axis=0)[:, None] + 1e-6
    typical = total * data.variances.mean()  # Where λ = 0, a little of this holds back weights that no example uses.
    H = np.stack([weighted_squares(data.scores, column) for column in w.T])
    H[:, range(k + 1), range(k + 1)] *= 1 + 1e-5  # Rounding must not make H singular.
    H[:, range(1, k + 1), range(1, k + 1)] += lam or 1e-6 * typical
    inverse = m * np.linalg.inv(H)
    leftover = 2.5 * data.leftover + 0.3 * np.median(data.leftover)  # Examples near a boundary vary more than most.
    across = m / (total * leftover + (lam or 0.01 * typical))
    return in_two_parts(data.axes, lambda part: (inverse @ part[:, :, None])[:, :, 0], across)


def network_guess(data: Whitening, net: Network, lam: float) -> Callable[[list[Array]], list[Array]]:
    """Return a guess at the map g ↦ H⁻¹g for a network, taking H as diagonal for centred and turned inputs."""
    tuning = tuning_of(net)
    w_first, w_later, w_output = tuning.w
    w = [w_first if j == 0 else w_later for j in range(len(net.thetas) - 1)] + [w_output]
    variances, ridge = variances_of(data.scores), lam / len(data.scores)
    floor = tuning.floor * variances.mean()
    H = np.append(np.float32(tuning.bias * w[0]), w[0] * (variances + floor) + ridge)
    across = np.full((1, len(data.axes)), 1 / (w[0] * floor + ridge))
    first = in_two_parts(data.axes, lambda part: part / H, across)
    inverses = []
    for theta, w_j in zip(net.thetas[1:], w[1:], strict=True):
        units = theta.shape[1] - 1
        variance = tuning.spread * (units + 5) / 100  # Units move together, so their largest variance grows with them.
        change = from_middle(np.eye(units + 1, dtype=np.float32), tuning.middle)
        diagonal = np.array([w_j] + [w_j * variance + ridge] * units, np.float32)
        inverses.append(change.T / diagonal @ change)
    return lambda gs: [first(gs[0]), *(g @ inverse for g, inverse in zip(gs[1:], inverses, strict=True))]


def from_middle(theta: Array, middle: float) -> Array:
    """Return the Θ that acts on a as `theta` acts on a − middle, the centred activations of a hidden layer."""
    return shift(theta, np.full(theta.shape[1] - 1, -middle, theta.dtype))
