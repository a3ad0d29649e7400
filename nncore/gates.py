"""With large weights the sigmoid is nearly a step, so a neuron is a logic gate, and layers of them are any circuit."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from nncore.checks import Array
from nncore.network import Network, add_bias

AND = [-30, 20, 20]
OR = [-10, 20, 20]
NOR = [10, -20, -20]
NAND = [30, -20, -20]

GATES = {
    "AND": Network([[AND]]),
    "OR": Network([[OR]]),
    "NOR": Network([[NOR]]),
    "XNOR": Network([[AND, NOR], [OR]]),
    "NAND": Network([[NAND]]),
    "XOR": Network([[OR, NAND], [AND]]),
    "NOT": Network([[[10, -20, 0]]]),  # NOT x₁; it ignores x₂.
}


def truth_inputs(n: int = 2) -> Array:
    """Return every row of n bits, counting up (00, 01, 10, 11): (2ⁿ, n)."""
    return np.array(list(product([0.0, 1.0], repeat=n)))


def single_neuron(table: Array) -> Array | None:
    """Return the smallest round θ that computes the table with |z| ≥ 10, or None if no one neuron can.

    Up to three inputs, weights of 0, ±20 and ±40 reach every table that one neuron can compute, so all are tried.
    """
    n = len(table).bit_length() - 1
    candidates = np.array(list(product(range(-90, 91, 20), *[range(-40, 41, 20)] * n)))
    fits = candidates[((candidates @ add_bias(truth_inputs(n)).T > 0) == table).all(axis=1)]
    return fits[np.abs(fits).sum(axis=1).argmin()] if len(fits) else None


def build_gate(table: Sequence[int] | Array) -> Network:
    """A network for the truth table of one, two or three inputs, whose rows count up: 00, 01, 10, 11.

    It is one neuron where one is enough. Otherwise each row that should give 1 gets a hidden unit
    that fires for that row alone, and the output is their OR: the lecture's recipe for XNOR.
    """
    outputs = np.asarray(table)
    if outputs.shape not in [(2,), (4,), (8,)] or not np.isin(outputs, [0, 1]).all():
        raise ValueError(f"A truth table must be 2, 4 or 8 outputs, each 0 or 1, but got {table!r}.")
    if (theta := single_neuron(outputs)) is not None:
        return Network([[theta]])
    rows = truth_inputs(len(outputs).bit_length() - 1)[outputs == 1][::-1]
    detectors = np.column_stack([10 - 20 * rows.sum(axis=1), 40 * rows - 20])
    return Network([detectors, [[-10] + [20] * len(rows)]])
