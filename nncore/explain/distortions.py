"""A small shift or turn leaves a digit the same to us. A model copes only with those that it saw in training."""

from math import isqrt

import numpy as np

from nncore.checks import Array


def distort(X: Array, shift: float = 0, degrees: float = 0) -> Array:
    """Return the square images (m, n), turned clockwise and then moved `shift` pixels to the right.

    Each new pixel is read from where it was before, as a blend of the four pixels around that place.
    """
    side, angle = isqrt(X.shape[1]), np.radians(degrees)
    down, across = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2 - [[0], [shift]]
    rows = np.cos(angle) * down - np.sin(angle) * across + (side - 1) / 2
    columns = np.sin(angle) * down + np.cos(angle) * across + (side - 1) / 2
    near_row, near_column = (np.maximum(1 - np.abs(place[:, None] - np.arange(side)), 0) for place in (rows, columns))
    blend = (near_row[:, :, None] * near_column[:, None, :]).reshape(side**2, -1)
    return X @ blend.T.astype(X.dtype)
