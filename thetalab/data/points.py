"""Points in the plane, in patterns that need a straight, a bent or a wound boundary."""

from dataclasses import dataclass

import numpy as np

from nncore import Array
from thetalab.locale import N_

REACH = 6.0  # Every point lies within ±REACH.
COUNT = 400
MOST_CLASSES = 4  # Each needs a colour and a shape that can be told from the others.
PATTERNS = {
    "blobs": N_("Blobs"),
    "xor": "XOR",
    "circle": N_("Circle"),
    "spiral": N_("Spiral"),
    "vehicles": N_("Vehicles"),
}
EMPTY = "empty"  # The pattern that has only the points that are added to it.
VEHICLES = (N_("pedestrian"), N_("car"), N_("motorcycle"), N_("truck"))


@dataclass(frozen=True, eq=False)
class Points:
    """Examples in the plane's own units, with a mask of those that are left out of training."""

    X: Array
    y: Array
    held_out: Array

    def plus(self, x1: float, x2: float, k: int) -> Points:
        """These points with one more training point, of class k."""
        return Points(np.vstack([self.X, [x1, x2]]), np.append(self.y, k), np.append(self.held_out, False))


def _polar(radius: Array | float, turns: Array) -> Array:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def make_points(pattern: str, classes: int, noise: float, held_out: float, seed: int) -> Points:
    """COUNT points whose classes do not touch until `noise`, a standard deviation, shakes them.

    The share `held_out` of each class is left out of training.
    """
    if pattern == EMPTY:
        return Points(np.empty((0, 2)), np.empty(0, int), np.empty(0, bool))
    rng = np.random.default_rng(seed)
    y = np.arange(COUNT) % classes
    u, v = rng.random((2, COUNT))
    disc = _polar(np.sqrt(u), v)
    if pattern == "blobs":
        X = _polar(3.4, y / classes + 0.625) + 2.0 * disc
    elif pattern == "xor":  # Each class has two opposite slices of the plane.
        X = _polar(1.2 + 4.3 * np.sqrt(u), (y + 0.1 + 0.8 * v) / (2 * classes) + rng.integers(2, size=COUNT) / 2)
    elif pattern == "circle":
        X = _polar(5.5 * (classes - 1 - y + 0.6 * np.sqrt(u)) / (classes - 0.4), v)
    elif pattern == "spiral":
        along = np.arange(COUNT) / COUNT
        X = _polar(0.5 + 5 * along, 1.5 * along + y / classes)
    else:  # Size across and speed up. The car lies between the others, so no line cuts it from the rest.
        centres = np.array([[-4.2, -4.0], [-0.2, 1.9], [-4.0, 3.4], [3.8, 0.6]])
        X = centres[y] + disc * np.array([[1.0, 1.2], [1.6, 2.2], [1.2, 2.0], [1.7, 2.2]])[y]
    X = (X + noise * rng.standard_normal(X.shape)).clip(-0.98 * REACH, 0.98 * REACH)
    # Evenly spaced, so that no stretch of a spiral's arm is left without training points.
    turn = np.arange(COUNT) // classes + rng.random()
    return Points(X, y, np.floor((turn + 1) * held_out) > np.floor(turn * held_out))
