"""L-BFGS (Nocedal, 1980) learns the curvature H of the cost from how the gradient changed in the last few steps.

Each row of an array here is a problem of its own, so ten classifiers can walk in lockstep.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nncore.checks import Array

MEMORY = 10  # This many of the latest steps are remembered.


def dot(u: Array, v: Array) -> Array:
    """Return u · v for each row: (K, p) → (K, 1)."""
    return np.vecdot(u, v)[..., None]


def ratio(top: Array | float, bottom: Array) -> Array:
    """Return top / bottom, but 0 for a row whose bottom is not positive, as when it has stopped moving."""
    return top / np.where(bottom > 1e-30, bottom, np.inf)


class Move(NamedTuple):
    """A move is a step s, the change y that it made in the gradient, and ρ = 1 / (s · y). It says that H s = y."""

    s: Array
    y: Array
    rho: Array


def remember(moves: list[Move], s: Array, y: Array) -> list[Move]:
    """Return the latest moves, with (s, y) added. Where J curves downward, ρ is 0 and the move has no effect."""
    return [*moves, Move(s, y, ratio(1.0, dot(s, y)))][-MEMORY:]


def direction(g: Array, moves: list[Move], guess: Callable[[Array], Array]) -> Array:
    """Return d = −H⁻¹g, where H⁻¹ is the map `guess`, resized to the last move and corrected to agree with each."""
    d, alphas = -g, []
    for s, y, rho in reversed(moves):
        alphas.append(rho * dot(s, d))
        d = d - alphas[-1] * y
    d = guess(d)
    if moves:
        _, y, rho = moves[-1]
        size = ratio(1.0, rho * dot(y, guess(y)))
        d = d * np.where(size > 0, size, 1)
    for s, y, rho in moves:
        d = d + (alphas.pop() - rho * dot(y, d)) * s
    return d
