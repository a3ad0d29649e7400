"""A network is a list of Θ matrices, and it computes by repeating one step: a ← g(Θa).

A logic gate, the ten one-vs-all classifiers and the digit network differ only in that list.
Examples are rows here, as in the exercise's code, so the lecture's Θa is written a Θᵀ.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from nncore import tables
from nncore.activations import ACTIVATIONS, OUTPUTS
from nncore.checks import Array, as_choice, as_examples, as_sizes, as_thetas, in_chunks, unchecked_copy

ROUNDING = 1e-9  # A computer makes −0.8 + 0.1 + 0.7 a little less than 0. A z this near to 0 is 0.
CHUNK = 1000  # `predict` takes this many examples in one forward pass.


def add_bias(a: Array) -> Array:
    """Put the bias unit a₀ = 1 in front of each row: (m, s) → (m, s + 1)."""
    return np.insert(a, 0, 1, axis=-1)


def weighted_sum(theta: Array, a: Array) -> Array:
    """z = add_bias(a) Θᵀ, with Θ (s′, s + 1), a (m, s) and z (m, s′). As a₀ = 1, column 0 of Θ is simply added."""
    return theta[:, 0] + a @ theta[:, 1:].T


def fires(z: ArrayLike) -> Array:
    """Tell whether a single output answers 1: where h ≥ 0.5, which is z ≥ 0."""
    return np.asarray(z) > -ROUNDING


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
        return fires(z[:, 0]).astype(np.intp) if z.shape[1] == 1 else z.argmax(axis=1)


def propagate(net: Network, X: Array) -> Forward:
    """Forward propagation: a⁽¹⁾ = x, then z⁽ʲ⁺¹⁾ = Θ⁽ʲ⁾ a⁽ʲ⁾ and a⁽ʲ⁺¹⁾ = g(z⁽ʲ⁺¹⁾), layer by layer."""
    z, a = [], [X]
    for j, theta in enumerate(net.thetas, 1):
        g = ACTIVATIONS[net.activation].g if j < len(net.thetas) else OUTPUTS[net.output]
        z.append(weighted_sum(theta, a[-1]))
        a.append(g(z[-1]))
    return Forward(z, a)


class Network:
    """A network holds Θ⁽¹⁾, Θ⁽²⁾, …, where Θ⁽ʲ⁾ has shape s_{j+1} × (s_j + 1) and column 0 holds the biases.

    `activation` names the g of the hidden layers, and `output` that of the last. Together they are its kind.
    """

    def __init__(self, thetas: Iterable[ArrayLike], activation: str = "sigmoid", output: str = "sigmoid") -> None:
        self.thetas = as_thetas(thetas)
        self.activation = as_choice(activation, ACTIVATIONS, "activation")
        self.output = as_choice(output, OUTPUTS, "output")
        if output == "softmax" and self.sizes[-1] == 1:
            raise ValueError('Softmax needs two outputs or more: one alone is always 1. Use output="sigmoid".')

    @property
    def sizes(self) -> tuple[int, ...]:
        """Return the units in each layer, without bias units: (400, 25, 10) for the exercise's network."""
        return (self.thetas[0].shape[1] - 1, *(len(theta) for theta in self.thetas))

    def forward(self, X: ArrayLike) -> Forward:
        """Return every z and a for the examples X, (m, n)."""
        return propagate(self, as_examples(X, self.sizes[0]))

    def predict(self, X: ArrayLike) -> Array:
        """Return the class of each example: (m,). It takes a chunk at a time, so a large set needs little memory."""
        return np.concatenate([self.forward(chunk).answer for chunk in in_chunks(X, self.sizes[0], CHUNK)])

    def with_thetas(self, thetas: Iterable[ArrayLike]) -> Network:
        """Return a network with the same activation and output, and a copy of these weights."""
        return Network(thetas, self.activation, self.output)

    def sharing(self, thetas: list[Array]) -> Network:
        """Return what `with_thetas` does, but with these very arrays, unchecked, which saves a training loop time."""
        return unchecked_copy(self, thetas=thetas)

    def after(self, j: int) -> Network:
        """Return the network that is left without the first j matrices. Its input is a⁽ʲ⁺¹⁾."""
        return self.with_thetas(self.thetas[j:])

    def __repr__(self) -> str:
        return tables.network_label(self)

    def __str__(self) -> str:
        return tables.network_table(self, count_weights(self.sizes))

    _repr_markdown_ = __str__


def random_network(
    sizes: Sequence[int],
    rng: np.random.Generator | int,
    gain: float = 1.0,
    activation: str = "sigmoid",
    output: str = "sigmoid",
) -> Network:
    """Return a network with weights drawn evenly from ±gain·√(6 / (s + s′)), between layers of s and s′ units.

    Equal weights would make all units learn the same.
    """
    sizes, rng = as_sizes(sizes, "sizes"), np.random.default_rng(rng)
    thetas = [gain * np.sqrt(6 / (s + t)) * rng.uniform(-1, 1, (t, s + 1)) for s, t in pairwise(sizes)]
    return Network(thetas, activation, output)


def count_weights(sizes: Sequence[int]) -> int:
    """Count the weights of a network with these layer sizes, biases included: Σ s_{j+1} (s_j + 1)."""
    return sum(t * (s + 1) for s, t in pairwise(sizes))
