"""Learning a gate by gradient descent."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import nncore
from nncore import Network, Step
from thetalab.data.logic import ROWS

RATE = 3.0
MOST_STEPS = 1500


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
