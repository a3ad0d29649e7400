"""How wrong a network is (the cost J), and which way each weight should move to make it less so (the gradient)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples, as_labels, as_lambda
from nncore.network import Forward, Network, propagate


def one_hot(y: ArrayLike, outputs: int) -> Array:
    """Targets Y, (m, K): row i is 1 in column y[i] and 0 elsewhere. A single output's target is y itself."""
    labels = as_labels(y, classes=max(outputs, 2))[:, None]
    return (labels if outputs == 1 else labels == np.arange(outputs)).astype(np.float64)


def log_one_plus(x: Array) -> Array:
    """log(1 + x) for 0 ≤ x ≤ 1, plus what the sum lost to rounding. As exact as np.log1p, and twice as fast."""
    rounded = 1 + x
    return np.log(rounded) + (x - (rounded - 1)) / rounded


def log_loss(z: Array, Y: Array) -> Array:
    """−[y log h + (1 − y) log(1 − h)] with h = g(z), entry by entry.

    It is written in z, because h rounds to 1 once z > 37 and log(1 − h) would be log 0.
    """
    return np.maximum(z, 0) - Y * z + log_one_plus(np.exp(-np.abs(z)))


def penalty(theta: Array, lam: float) -> Array:
    """(λ/2) Σ θ² for each unit, that is each row of Θ, without its bias."""
    return lam / 2 * np.square(theta[:, 1:]).sum(axis=1, dtype=np.float64)


def cost_of(thetas: Sequence[Array], forward: Forward, Y: Array, lam: float) -> float:
    """J = (1/m) Σ log_loss + (λ/2m) Σ θ², where the last sum leaves out the biases."""
    return float(log_loss(forward.z[-1], Y).sum() + sum(penalty(theta, lam).sum() for theta in thetas)) / len(Y)


def backpropagate(thetas: Sequence[Array], forward: Forward, Y: Array, lam: float) -> list[Array]:
    """∂J/∂Θ⁽ʲ⁾ = (δ⁽ʲ⁺¹⁾ᵀ a⁽ʲ⁾ + λΘ⁽ʲ⁾) / m for each layer, with no λ on the biases.

    The error δ starts as h − y and flows back: δ⁽ʲ⁾ = δ⁽ʲ⁺¹⁾ Θ⁽ʲ⁾ · g′(z⁽ʲ⁾), where g′ = a (1 − a).
    """
    gradients = []
    delta = forward.output - Y
    for j in reversed(range(len(thetas))):
        weights, a = thetas[j][:, 1:], forward.a[j]
        gradients.append(np.column_stack([delta.sum(axis=0), (a.T @ delta).T + lam * weights]) / len(Y))
        if j > 0:
            delta = (weights.T @ delta.T).T * a * (1 - a)  # Transposed, it is stored unit by unit, as a is.
    return gradients[::-1]


def checked(net: Network, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Examples X (m, n) and targets Y (m, K) that fit the network."""
    examples = as_examples(X, net.sizes[0])
    return examples, one_hot(as_labels(y, len(examples)), net.sizes[-1])


def cost(net: Network, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> float:
    """The lecture's J for examples X (m, n) and class numbers y (m,)."""
    X, Y = checked(net, X, y)
    return cost_of(net.thetas, propagate(net.thetas, X), Y, as_lambda(lam))


def gradient(net: Network, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> list[Array]:
    """∂J/∂Θ: one matrix for each Θ, in its shape."""
    X, Y = checked(net, X, y)
    return backpropagate(net.thetas, propagate(net.thetas, X), Y, as_lambda(lam))
