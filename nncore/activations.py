"""A unit bends its weighted sum z into its activation a = g(z). Without a bend, any depth draws a straight line.

Each g stands beside its slope g′(z), written in a, because the forward pass has already worked a out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array


def sigmoid(z: ArrayLike) -> Array:
    """g(z) = 1 / (1 + e^(−z)), entry by entry."""
    with np.errstate(over="ignore"):  # Far to the left e^(−z) is ∞, and 1 / ∞ = 0 is the right answer.
        return 1 / (1 + np.exp(-1.0 * np.asarray(z)))


def sigmoid_slope(a: Array) -> Array:
    """g′(z) = a (1 − a)."""
    return a * (1 - a)


def tanh(z: ArrayLike) -> Array:
    """g(z) = (e^z − e^(−z)) / (e^z + e^(−z)): the sigmoid's shape, from −1 to 1."""
    return np.tanh(np.asarray(z))


def tanh_slope(a: Array) -> Array:
    """g′(z) = 1 − a²."""
    return 1 - a * a


def relu(z: ArrayLike) -> Array:
    """g(z) = max(0, z)."""
    return np.maximum(z, 0.0)


def relu_slope(a: Array) -> Array:
    """g′(z) = 1 where z > 0, and 0 elsewhere."""
    return np.greater(a, 0).astype(np.result_type(a))


def linear(z: ArrayLike) -> Array:
    """g(z) = z: no bend at all."""
    return 1.0 * np.asarray(z)


def linear_slope(a: Array) -> Array:
    """g′(z) = 1."""
    return np.ones_like(a)


def softmax(z: ArrayLike) -> Array:
    """hₖ = e^zₖ / Σⱼ e^zⱼ, for a vector or for each row: positive scores that sum to 1."""
    z = 1.0 * np.asarray(z)
    if z.shape[-1:] in [(), (1,)]:
        raise ValueError(f"softmax needs a vector, or rows, of two numbers or more, but z has shape {z.shape}.")
    powers = np.exp(z - z.max(axis=-1, keepdims=True))  # The largest z cancels in the fraction, and none overflows.
    return powers / powers.sum(axis=-1, keepdims=True)


class Activation(NamedTuple):
    g: Callable[[ArrayLike], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(tanh, tanh_slope),
    "relu": Activation(relu, relu_slope),
    "linear": Activation(linear, linear_slope),
}
OUTPUTS = {"sigmoid": sigmoid, "softmax": softmax}
