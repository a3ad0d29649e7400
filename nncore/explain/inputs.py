"""Backpropagation can go one layer further, to the pixels. That says which of them count, and how to change them."""

import numpy as np

from nncore.checks import Array
from nncore.learning import checked, deltas
from nncore.network import Forward, Network, propagate


def to_pixels(net: Network, forward: Forward, Y: Array) -> Array:
    """Return ∂J/∂x = δ⁽²⁾ Θ⁽¹⁾, without the biases' column, for each example on its own: (m, n)."""
    return deltas(net, forward, Y)[0] @ net.thetas[0][:, 1:]


def input_gradient(net: Network, x: Array, k: int) -> Array:
    """Return ∂J/∂x for one example, (n,), if its class were k. Moving x against it brings the answer towards k."""
    X, Y = checked(net, x, [k])
    return to_pixels(net, propagate(net, X), Y)[0]


def lead_gradient(net: Network, X: Array, first: int | Array, second: int | Array) -> Array:
    """Return ∂(z_first − z_second)/∂x for each example: (m, n). Y is chosen so that δ at the output is 1 and −1."""
    forward, classes = propagate(net, X), np.eye(net.sizes[-1])
    return to_pixels(net, forward, forward.output - classes[first] + classes[second])


def evidence(net: Network, x: Array, first: int, second: int, steps: int = 32) -> Array:
    """What each pixel adds to z_first − z_second, (n,). They sum to that lead, less a blank image's.

    It is x times the mean gradient as x fades in from blank (Sundararajan, Taly and Yan, 2017).
    With no hidden layer that is exactly (θ_first − θ_second) x.
    """
    fading_in = np.outer((np.arange(steps) + 0.5) / steps, x)
    return x * lead_gradient(net, fading_in, first, second).mean(axis=0)


def nudge(X: Array, change: Array) -> Array:
    """Return X + change, with no pixel pushed below 0 or above 1."""
    return np.clip(X + change, np.minimum(X, 0), np.maximum(X, 1))


def fool(net: Network, x: Array, k: int, size: float, steps: int = 10) -> Array:
    """The image that the network most takes for class k, with no pixel further than `size` from x's: (n,).

    Each step moves every pixel a little against the sign of ∂J/∂x (Kurakin, Goodfellow and Bengio, 2017).
    Many images, (m, n), are each changed on their own.
    """
    X, Y = checked(net, x, np.full(len(np.atleast_2d(x)), k))
    fooling = X
    for _ in range(steps):
        moved = fooling - 2 * size / steps * np.sign(to_pixels(net, propagate(net, fooling), Y))
        fooling = nudge(X, np.clip(moved - X, -size, size))
    return fooling.reshape(np.shape(x))


def nearest(X: Array, x: Array, count: int) -> Array:
    """Return the numbers of the `count` rows of X with the least Σ (X − x)², the nearest first."""
    return np.argsort(np.einsum("ij,ij->i", X, X) - 2 * (X @ x.astype(X.dtype)), kind="stable")[:count]
