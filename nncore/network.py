"""A network is a list of Θ matrices, and it computes by repeating one step: a ← g(Θa).

A logic gate, the ten one-vs-all classifiers and the digit network differ only in that list.
Examples are rows here, as in the exercise's code, so the lecture's Θa is written a Θᵀ.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from nncore.activations import ACTIVATIONS, OUTPUTS
from nncore.checks import Array, as_choice, as_examples, as_sizes, as_thetas
from nncore.tables import table

ROUNDING = 1e-9  # A computer makes −0.8 + 0.1 + 0.7 a little less than 0. A z this near to 0 is 0.
CHUNK = 1000  # Examples in one forward pass of `predict`.


def add_bias(a: Array) -> Array:
    """Put the bias unit a₀ = 1 in front of each row: (m, s) → (m, s + 1)."""
    return np.insert(a, 0, 1, axis=-1)


def weighted_sum(theta: Array, a: Array) -> Array:
    """z = add_bias(a) Θᵀ, with Θ (s′, s + 1), a (m, s) and z (m, s′). As a₀ = 1, column 0 of Θ is simply added."""
    return theta[:, 0] + a @ theta[:, 1:].T


def fires(z: ArrayLike) -> Array:
    """Whether a single output answers 1: where h ≥ 0.5, which is z ≥ 0."""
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
    """Θ⁽¹⁾, Θ⁽²⁾, …, where Θ⁽ʲ⁾ has shape s_{j+1} × (s_j + 1) and column 0 holds the biases.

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
        """The units in each layer, without bias units: (400, 25, 10) for the exercise's network."""
        return (self.thetas[0].shape[1] - 1, *(len(theta) for theta in self.thetas))

    def forward(self, X: ArrayLike) -> Forward:
        """Every z and a for the examples X, (m, n)."""
        return propagate(self, as_examples(X, self.sizes[0]))

    def predict(self, X: ArrayLike) -> Array:
        """The class of each example: (m,). It takes a chunk at a time, so that a large set needs little memory."""
        n = self.sizes[0]
        rows = X if isinstance(X, np.ndarray) and X.size and X.shape[1:] == (n,) else as_examples(X, n)
        return np.concatenate([self.forward(rows[i : i + CHUNK]).answer for i in range(0, len(rows), CHUNK)])

    def with_thetas(self, thetas: Iterable[ArrayLike]) -> Network:
        """A network of the same kind, with a copy of these weights."""
        return Network(thetas, self.activation, self.output)

    def sharing(self, thetas: list[Array]) -> Network:
        """The same for a training loop: these very arrays, neither copied nor checked, in their own precision."""
        other = object.__new__(Network)
        vars(other).update(vars(self), thetas=thetas)
        return other

    def after(self, j: int) -> Network:
        """What is left after the first j matrices. Its input is a⁽ʲ⁺¹⁾."""
        return self.with_thetas(self.thetas[j:])

    def __repr__(self) -> str:
        hidden = f", {self.activation}" if self.activation != "sigmoid" and len(self.thetas) > 1 else ""
        output = f", {self.output}" if self.output != "sigmoid" else ""
        return f"<Network {'-'.join(map(str, self.sizes))}{hidden}{output}>"

    def __str__(self) -> str:
        rows = []
        for j, theta in enumerate(self.thetas, 1):
            weights = theta.round(3).tolist() if theta.size <= 12 else f"from {theta.min():.3g} to {theta.max():.3g}"
            g = self.activation if j < len(self.thetas) else self.output
            rows.append([f"Θ{j}", "{} × {}".format(*theta.shape), g, weights])
        title = f"Network {'-'.join(map(str, self.sizes))}, with {count_weights(self.sizes):,} weights"
        return f"{title}\n\n{table(['matrix', 'shape', 'then g', 'weights'], rows)}"

    _repr_markdown_ = __str__


def random_network(
    sizes: Sequence[int],
    rng: np.random.Generator | int,
    gain: float = 1.0,
    activation: str = "sigmoid",
    output: str = "sigmoid",
) -> Network:
    """Weights drawn evenly from ±gain·√(6 / (s + s′)). Equal weights would make all units learn the same."""
    sizes, rng = as_sizes(sizes, "sizes"), np.random.default_rng(rng)
    thetas = [gain * np.sqrt(6 / (s + t)) * rng.uniform(-1, 1, (t, s + 1)) for s, t in pairwise(sizes)]
    return Network(thetas, activation, output)


def count_weights(sizes: Sequence[int]) -> int:
    """Σ s_{j+1} (s_j + 1): how many weights a network of these layer sizes has, biases included."""
    return sum(t * (s + 1) for s, t in pairwise(sizes))
