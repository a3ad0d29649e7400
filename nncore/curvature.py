"""Newton's step divides the gradient by the curvature H of the cost. A cheap guess at H gets most of the gain.

For one unit, m H = Σᵢ wᵢ xᵢ xᵢᵀ + λI. At an output w = h (1 − h): only examples near the boundary bend J.
A guess is a map g ↦ H⁻¹g. It decides how fast training arrives, never where J has its minimum.
"""

from collections.abc import Callable

import numpy as np

from nncore.checks import Array
from nncore.network import add_bias
from nncore.precondition import Whitening, shift, turn, variances_of

SAMPLE = 512

OUTPUT_W, HIDDEN_W = 0.03, 0.002  # Typical w at an output and at a hidden unit, in a network that is half trained.


def weighted_squares(scores: Array, w: Array) -> Array:
    """Σᵢ wᵢ xᵢ xᵢᵀ, (k + 1, k + 1), where xᵢ is row i of the scores with its bias unit.

    In a large set a sample stands in for the sum, each example drawn in proportion to its w.
    """
    size = max(SAMPLE, len(w) // 10)
    if len(w) <= size:
        x = add_bias(scores) * np.sqrt(w)[:, None]
        return x.T @ x
    running = w.cumsum()
    share = running[-1] / size
    x = add_bias(scores[running.searchsorted(share * np.arange(0.5, size, dtype=w.dtype))])
    return x.T @ x * share


def in_two_parts(g: Array, axes: Array, along: Callable[[Array], Array], across: Array) -> Array:
    """Map the part of g, (s, n + 1), that lies along the axes with `along`, and multiply the rest by `across`."""
    turned = turn(g, axes)
    step = turn(along(turned), axes.T)
    if axes.shape[1] < len(axes):
        rest = across * (g[:, 1:] - turned[:, 1:] @ axes.T)
        step[:, 1:] += rest - rest @ axes @ axes.T
    return step


def classifier_guess(data: Whitening, w: Array, lam: float) -> Callable[[Array], Array]:
    """g ↦ H⁻¹g, on (K, n + 1), for K classifiers whose h (1 − h) is w, (m, K).

    Along the leading axes each classifier gets a small full matrix. Across them a diagonal will do.
    """
    m, k = data.scores.shape
    total = w.sum(axis=0)[:, None] + 1e-6
    H = np.stack([weighted_squares(data.scores, column) for column in w.T])
    floor = 1e-5 * total * np.append(1, data.variances @ data.axes**2)  # It keeps H invertible where λ = 0.
    H[:, range(k + 1), range(k + 1)] += floor + np.append(0, np.full(k, lam))
    inverse = m * np.linalg.inv(H)
    # Examples near a boundary are odd ones and vary more. The floor keeps rarely inked pixels from running away.
    across = m / (total * (2.5 * data.leftover + 0.3 * np.median(data.leftover)) + lam + 1e-26)
    return lambda g: in_two_parts(g, data.axes, lambda part: (inverse @ part[:, :, None])[:, :, 0], across)


def network_guess(data: Whitening, lam: float) -> Callable[[list[Array]], list[Array]]:
    """g ↦ H⁻¹g, layer by layer, taking H as diagonal once each layer's inputs are centred and turned."""
    variances, ridge = variances_of(data.scores), lam / len(data.scores)
    floor = 2 * variances.mean()  # Without it the faintest axes, which are mostly noise, would learn first.

    def guess(gradients: list[Array]) -> list[Array]:
        w = [HIDDEN_W] * (len(gradients) - 1) + [OUTPUT_W]
        H = np.append(np.float32(w[0]), w[0] * (variances + floor) + ridge)
        steps = [in_two_parts(gradients[0], data.axes, lambda part: part / H, 1 / (w[0] * floor + ridge))]
        for g, w_j in zip(gradients[1:], w[1:], strict=True):
            # Hidden units average about ½, so the variables are the weights on a − ½.
            # They also move together, so their largest variance grows with their number.
            weights = (g[:, 1:] - g[:, :1] / 2) / (w_j * (g.shape[1] + 4) / 100 + ridge)
            steps.append(from_half(np.column_stack([g[:, 0] / w_j, weights])))
        return steps

    return guess


def from_half(theta: Array) -> Array:
    """Θ for a, given Θ for a − ½."""
    return shift(theta, np.full(theta.shape[1] - 1, -0.5, theta.dtype))
