"""A seed fixes the worksheet's questions, and `nncore` answers them."""

from dataclasses import dataclass

import numpy as np

import nncore
from nncore import Array, Network

TOPICS = ("tables", "weights", "forward", "backward")
CLEAR_Z = 0.2  # An output's z is further than this from 0, so that rounding by hand cannot change the answer.


@dataclass(frozen=True)
class Quiz:
    neurons: list[Network]  # Θ is given, and the table is asked for.
    tables: list[list[int]]  # The table is given, and Θ is asked for.
    net: Network  # A 2-2-1 network, to be run by hand on x.
    x: Array
    hidden: Array  # For a step of backpropagation: the hidden activations of another 2-2-1 network,
    last: Network  # its Θ⁽²⁾,
    y: int  # and the target.


def make_quiz(seed: int) -> Quiz:
    """Return the worksheet's questions for this seed."""
    rng = np.random.default_rng(seed)
    # The eight gates in which one row differs from the other three. Six of them, so that none is asked twice.
    gates = [(np.arange(4) == row) == odd for row in range(4) for odd in (True, False)]
    tables = [gates[k].astype(int).tolist() for k in rng.permutation(len(gates))[:6]]
    # Nudged by under 10 in all, so that the sums are new and each row stays on its side.
    neurons = [Network([nncore.build_gate(t).thetas[0] + rng.choice([-2, -1, 0, 1, 2], 3)]) for t in tables[:3]]
    while True:
        weights = rng.choice([-2, -1, 1, 2], (3, 3))
        x = rng.permutation([1.0, rng.choice([-1.0, 0.5, 2.0])])
        net = Network([weights[:2], weights[2:]])
        if abs(net.forward(x).z[-1][0, 0]) > CLEAR_Z:
            break
    hidden = rng.choice([0.2, 0.4, 0.5, 0.8], 2, replace=False)
    last = Network([[rng.choice([-2, -1, 1, 2], 3)]])
    return Quiz(neurons, tables[3:], net, x, hidden, last, y=1 - int(last.predict(hidden)[0]))
