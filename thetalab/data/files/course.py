"""The course has two conventions: images are flattened column by column, and the digit 0 is class 10, the last."""

from collections.abc import Sequence

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, transposed

FITS = 0.3  # A reading that scores less is too near guessing (0.1) to tell us anything.


def convert_thetas(thetas: Sequence[Array], transpose: bool, roll: int) -> list[Array]:
    """Return the Θs with each output moved `roll` places on, and with the pixel order swapped if `transpose`."""
    converted = list(thetas)
    if transpose:
        converted[0] = np.column_stack([converted[0][:, 0], transposed(converted[0][:, 1:])])
    converted[-1] = np.roll(converted[-1], roll, axis=0)
    return converted


def course_labels(y: Array) -> Array:
    return np.where(y == 0, CLASSES, y)
