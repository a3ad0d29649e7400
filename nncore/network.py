"""A network is a list of Θ matrices, and it computes by repeating one step: a ← g(Θa).

A logic gate, the ten one-vs-all classifiers and the digit network differ only in that list.
Examples are rows here, as in the exercise's code, so the lecture's Θa is written a Θᵀ.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples, as_numbers


def sigmoid(z: ArrayLike) -> Array:
    """g(z) = 1 / (1 + e^(−z)), entry by entry."""
    with np.errstate(over="ignore"):  # Far to the left e^(−z) is ∞, and 1 / ∞ = 0 is the right answer.
        return 1 / (1 + np.exp(np.multiply(z, -1.0)))


def add_bias(a: Array) -> Array:
    """Put the bias unit a₀ = 1 in front of each row: (m, s) → (m, s + 1)."""
    return np.hstack([np.ones((len(a), 1), a.dtype), a])


def weighted_sum(theta: Array, a: Array) -> Array:
    """z = add_bias(a) Θᵀ, with Θ (s′, s + 1), a (m, s) and z (m, s′).

    The bias unit is always 1, so its column of Θ is simply added. That saves a copy of a.
    The product is the lecture's Θ Xᵀ, which stores z unit by unit: numpy is faster along m examples.
    """
    return (theta[:, 1:] @ a.T).T + theta[:, 0]


@dataclass(frozen=True)
class Forward:
    """Everything that one forward pass computed, with a row for each example.

    Python counts from 0: `a` is [a⁽¹⁾, a⁽²⁾, …] without bias units, and `z` is [z⁽²⁾, z⁽³⁾, …].
    """

    z: list[Array]
    a: list[Array]

    @property
    def output(self) -> Array:
        """h(x), the last layer's activations: (m, K)."""
        return self.a[-1]

    @property
    def answer(self) -> Array:
        """The class of the largest output: (m,). A single output answers 1 where h ≥ 0.5, which is z ≥ 0."""
        z = self.z[-1]  # g keeps the order, and z still differs where h has rounded to 1.
        return (z[:, 0] >= 0).astype(np.intp) if z.shape[1] == 1 else z.argmax(axis=1)


def propagate(thetas: Sequence[Array], X: Array) -> Forward:
    """Forward propagation: a⁽¹⁾ = x, then z⁽ʲ⁺¹⁾ = Θ⁽ʲ⁾ a⁽ʲ⁾ and a⁽ʲ⁺¹⁾ = g(z⁽ʲ⁺¹⁾), layer by layer."""
    z, a = [], [X]
    for theta in thetas:
        z.append(weighted_sum(theta, a[-1]))
        a.append(sigmoid(z[-1]))
    return Forward(z, a)


class Network:
    """Θ⁽¹⁾, Θ⁽²⁾, …, where Θ⁽ʲ⁾ has shape s_{j+1} × (s_j + 1) and column 0 holds the biases."""

    def __init__(self, thetas: Iterable[ArrayLike]) -> None:
        self.thetas = [np.array(as_numbers(t, f"Θ{j}"), np.float64, ndmin=2) for j, t in enumerate(thetas, 1)]
        shapes = [theta.shape for theta in self.thetas]
        if not shapes or any(len(shape) != 2 or shape[0] < 1 or shape[1] < 2 for shape in shapes):
            raise ValueError(f"A network needs a list of matrices, each (units, inputs + 1), but got {shapes}.")
        for j, ((units, _), (_, columns)) in enumerate(pairwise(shapes), 1):
            if columns != units + 1:
                raise ValueError(
                    f"Θ{j + 1} must have {units + 1} columns, one for the bias and one for each row of Θ{j}, "
                    f"but its shape is {shapes[j]}."
                )

    @property
    def sizes(self) -> tuple[int, ...]:
        """The units in each layer, without bias units: (400, 25, 10) for the exercise's network."""
        return (self.thetas[0].shape[1] - 1, *(len(theta) for theta in self.thetas))

    def forward(self, X: ArrayLike) -> Forward:
        """Every z and a for the examples X, (m, n)."""
        return propagate(self.thetas, as_examples(X, self.sizes[0]))

    def predict(self, X: ArrayLike) -> Array:
        """The class of each example: (m,)."""
        return self.forward(X).answer

    def __repr__(self) -> str:
        return f"<Network {'-'.join(map(str, self.sizes))}>"


def random_network(sizes: Sequence[int], rng: np.random.Generator, gain: float = 1.0) -> Network:
    """Weights drawn evenly from ±gain·√(6 / (s + s′)). Equal weights would make all units learn the same."""
    return Network(gain * np.sqrt(6 / (s + t)) * rng.uniform(-1, 1, (t, s + 1)) for s, t in pairwise(sizes))


def count_weights(sizes: Sequence[int]) -> int:
    """Σ s_{j+1} (s_j + 1): how many weights a network of these layer sizes has, biases included."""
    return sum(t * (s + 1) for s, t in pairwise(sizes))
