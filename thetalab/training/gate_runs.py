"""This learns a gate by gradient descent."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import nncore
from nncore import Network, Step
from thetalab.data.logic import ROWS

RATE = 3.0
MOST_STEPS = 1500
SOLVED = 0.015  # A cost below this has solved the table.
WINDOW, STALLED = 150, 0.99  # A run has stalled if J is still above this share of what it was so many steps ago.
HIDDEN_PATIENCE = 400  # A hidden layer starts on a plateau, so its run cannot stall within this many steps.


@dataclass(frozen=True)
class Attempt:
    """An attempt is gradient descent from one random start, until it has solved the table or stalled."""

    steps: list[Step]
    solved: bool


@lru_cache(maxsize=8)
def learn(table: str, hidden: bool, seed: int, start: int) -> Attempt:
    """Return an attempt to learn a truth table such as "0110", from the weights that `seed` and `start` draw."""
    net: Network = nncore.random_network((2, 2, 1) if hidden else (2, 1), np.random.default_rng([seed, start]))
    patience = HIDDEN_PATIENCE if hidden else WINDOW
    steps: list[Step] = []
    for step in nncore.gradient_descent(net, ROWS, [int(bit) for bit in table], RATE):
        steps.append(step)
        stalled = len(steps) > patience and step.cost > STALLED * steps[-WINDOW].cost
        if step.cost < SOLVED or stalled or len(steps) > MOST_STEPS:
            break
    return Attempt(steps, solved=steps[-1].cost < SOLVED)
