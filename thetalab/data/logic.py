"""The 16 functions of two bits: their names, what a neuron makes of them, and learning one by gradient descent."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import nncore
from nncore import Array, Network, Step

ROWS = nncore.truth_inputs(2)
# By the outputs for 00, 01, 10 and 11, read as a binary number.
_NAMES = (
    "always 0", "AND", "{a} AND NOT {b}", "{a}", "{b} AND NOT {a}", "{b}", "XOR", "OR",
    "NOR", "XNOR", "NOT {b}", "{a} OR NOT {b}", "NOT {a}", "{b} OR NOT {a}", "NAND", "always 1",
)  # fmt: skip
UNDECIDED = "?"
RATE = 3.0
MOST_STEPS = 1500


def bits(z: Array) -> str:
    """The outputs for these z, such as "0001". Where z is 0, but for rounding, the output is UNDECIDED."""
    return "".join(UNDECIDED if abs(value) < 1e-9 else str(int(value > 0)) for value in z.tolist())


def gate_name(table: str, a: str = "x₁", b: str = "x₂") -> str:
    return "undecided" if UNDECIDED in table else _NAMES[int(table, 2)].format(a=a, b=b)


def neuron_name(theta: Array, a: str = "x₁", b: str = "x₂") -> str:
    """The gate that one neuron computes when its inputs are bits."""
    return gate_name(bits(nncore.add_bias(ROWS) @ theta), a, b)


@dataclass(frozen=True)
class Attempt:
    """Gradient descent from one random start, to where it has solved the table or stalled."""

    steps: list[Step]
    solved: bool


@lru_cache(maxsize=8)
def learn(table: str, hidden: bool, seed: int, start: int) -> Attempt:
    """Solved means a cost under 0.015. Stalled means that the last 150 steps gained under 1%, far above that."""
    net: Network = nncore.random_network((2, 2, 1) if hidden else (2, 1), np.random.default_rng([seed, start]))
    steps: list[Step] = []
    for step in nncore.gradient_descent(net, ROWS, [int(bit) for bit in table], RATE):
        steps.append(step)
        stalled = len(steps) > (400 if hidden else 150) and step.cost > 0.99 * steps[-150].cost
        if step.cost < 0.015 or stalled or len(steps) > MOST_STEPS:
            break
    return Attempt(steps, solved=steps[-1].cost < 0.015)
