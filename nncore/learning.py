"""The cost J says how wrong a network is, and the gradient says which way each weight should move to lower J."""

import numpy as np
from numpy.typing import ArrayLike

from nncore.activations import ACTIVATIONS
from nncore.checks import Array, as_amount, as_examples, as_labels, as_whole
from nncore.network import Forward, Network, propagate


def one_hot(y: ArrayLike, outputs: int) -> Array:
    """Targets Y, (m, K): row i is 1 in column y[i] and 0 elsewhere. A single output's target is y itself."""
    labels = as_labels(y, classes=max(as_whole(outputs, "outputs"), 2))[:, None]
    return (labels if outputs == 1 else labels == np.arange(outputs)).astype(np.float64)


def log_loss(z: Array, Y: Array) -> Array:
    """−[y log h + (1 − y) log(1 − h)] with h = g(z), entry by entry.

    It is written in z, because h rounds to 1 once z > 37 and log(1 − h) would be log 0.
    """
    return np.maximum(z, 0) - Y * z + np.log1p(np.exp(-np.abs(z)))


def softmax_loss(z: Array, Y: Array) -> Array:
    """−log h_y = log Σₖ e^zₖ − z_y with h = softmax(z), for each row: (m, K) → (m,)."""
    z = z - z.max(axis=1, keepdims=True)  # This changes no h, and keeps e^z finite.
    return np.log(np.exp(z).sum(axis=1)) - (Y * z).sum(axis=1)


def losses(net: Network, forward: Forward, Y: Array) -> Array:
    """Return how wrong the network is on each example: (m,). Each kind of output has the loss whose δ is h − y."""
    z = forward.z[-1]
    return softmax_loss(z, Y) if net.output == "softmax" else log_loss(z, Y).sum(axis=1)


def penalty(theta: Array, lam: float) -> Array:
    """Return (λ/2) Σ θ² for each unit, that is each row of Θ, without its bias."""
    return lam / 2 * np.square(theta[:, 1:]).sum(axis=1, dtype=np.float64)


def cost_of(net: Network, forward: Forward, Y: Array, lam: float) -> float:
    """J = (1/m) Σ loss + (λ/2m) Σ θ², where the last sum leaves out the biases."""
    return float(losses(net, forward, Y).sum() + sum(penalty(theta, lam).sum() for theta in net.thetas)) / len(Y)


def deltas(net: Network, forward: Forward, Y: Array) -> list[Array]:
    """[δ⁽²⁾, …, δ⁽ᴸ⁾]: each unit's error ∂loss/∂z, with a row for each example.

    It starts as δ⁽ᴸ⁾ = h − y and flows back: δ⁽ʲ⁾ = δ⁽ʲ⁺¹⁾ Θ⁽ʲ⁾ · g′(z⁽ʲ⁾), without the biases' column of Θ.
    """
    slope = ACTIVATIONS[net.activation].slope
    delta = [forward.output - Y]
    for j in reversed(range(1, len(net.thetas))):
        delta.insert(0, (delta[0] @ net.thetas[j][:, 1:]) * slope(forward.a[j]))
    return delta


def backpropagate(net: Network, forward: Forward, Y: Array, lam: float) -> list[Array]:
    """∂J/∂Θ⁽ʲ⁾ = (δ⁽ʲ⁺¹⁾ᵀ a⁽ʲ⁾ + λΘ⁽ʲ⁾) / m for each layer. A bias has a₀ = 1, and no λ."""
    gradients = []
    for theta, a, delta in zip(net.thetas, forward.a[:-1], deltas(net, forward, Y), strict=True):
        biases, weights = delta.sum(axis=0), delta.T @ a + lam * theta[:, 1:]
        gradients.append(np.column_stack([biases, weights]) / len(Y))
    return gradients


def checked(net: Network, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return the examples X (m, n) and the one-hot targets Y (m, K). Raise a ValueError if they do not fit `net`."""
    if not isinstance(net, Network):
        raise ValueError(f"net must be a Network, as in Network([Theta1, Theta2]), not a {type(net).__name__}.")
    examples = as_examples(X, net.sizes[0])
    return examples, one_hot(as_labels(y, len(examples)), net.sizes[-1])


def cost(net: Network, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> float:
    """Return the lecture's J for examples X (m, n) and class numbers y (m,)."""
    X, Y = checked(net, X, y)
    return cost_of(net, propagate(net, X), Y, as_amount(lam, "lam"))


def gradient(net: Network, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> list[Array]:
    """Return ∂J/∂Θ: one matrix for each Θ, in its shape."""
    X, Y = checked(net, X, y)
    return backpropagate(net, propagate(net, X), Y, as_amount(lam, "lam"))


def numerical_gradient(
    net: Network, X: ArrayLike, y: ArrayLike, lam: float = 0.0, epsilon: float = 1e-4
) -> list[Array]:
    """∂J/∂θ ≈ (J(θ + ε) − J(θ − ε)) / 2ε, one weight at a time: too slow to train with, and too plain to be wrong."""
    X, Y = checked(net, X, y)
    lam, epsilon = as_amount(lam, "lam"), as_amount(epsilon, "epsilon", 1e-300)

    def cost_after(j: int, index: tuple[int, ...], nudge: float) -> float:
        nudged = net.with_thetas(net.thetas)
        nudged.thetas[j][index] += nudge
        return cost_of(nudged, propagate(nudged, X), Y, lam)

    gradients = [np.zeros_like(theta) for theta in net.thetas]
    for j, slopes in enumerate(gradients):
        for index in np.ndindex(slopes.shape):
            slopes[index] = (cost_after(j, index, epsilon) - cost_after(j, index, -epsilon)) / (2 * epsilon)
    return gradients
