"""These are the exercise's 5000 digits. An image is upright, flattened row by row, with background 0 and ink near 1."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from math import isqrt

import numpy as np

from nncore import Array
from thetalab.data.once import once
from thetalab.locations import asset

SIDE = 20
PIXELS = SIDE * SIDE
MNIST_SIDE = 28
CLASSES = 10


@dataclass(frozen=True, eq=False)
class Digits:
    """A set of digits has images X (m, 400), their labels y (m,), and a mask of those that training leaves out."""

    X: Array
    y: Array
    held_out: Array

    def originals(self, rows: slice | Sequence[int] | Array = slice(None)) -> Array | None:
        """Return these images as (m, 28, 28), for a model with 784 inputs, or None if they exist only at 20×20."""
        return None


@dataclass(frozen=True, eq=False)
class MnistDigits(Digits):
    mnist: Array = field(repr=False)  # The images as MNIST has them, from 0 to 255.

    def originals(self, rows: slice | Sequence[int] | Array = slice(None)) -> Array:
        return self.mnist[rows] / 255


@cache
def resize_matrix() -> Array:
    """Return W, (20, 28), such that W I Wᵀ is the antialiased bicubic resize that made the exercise's data."""
    scale = MNIST_SIDE / SIDE
    sources = np.arange(-4, MNIST_SIDE + 4)
    d = np.abs(scale * (np.arange(SIDE)[:, None] + 0.5) - 0.5 - sources) / scale
    keys_cubic = np.select([d <= 1, d < 2], [(1.5 * d - 2.5) * d**2 + 1, ((-0.5 * d + 2.5) * d - 4) * d + 2])
    fold_onto_edges = np.eye(MNIST_SIDE)[sources.clip(0, MNIST_SIDE - 1)]
    return keys_cubic / keys_cubic.sum(axis=1, keepdims=True) @ fold_onto_edges


def shrink(images: Array) -> Array:
    """Resize images as the exercise did: (…, 28, 28) → (…, 400). Unclipped, values overshoot 0 and 1 a little."""
    W = resize_matrix()
    return (W @ images @ W.T).reshape(*images.shape[:-2], PIXELS)


def load_originals() -> tuple[Array, Array]:
    """The digits as MNIST has them: images (5000, 28, 28) from 0 to 255, and labels (5000,)."""
    with np.load(asset("digits")) as file:
        return file["images"], file["labels"].astype(np.int64)


def load_digits() -> MnistDigits:
    """Return the 5000 digits, sorted by class, with the last 100 of each class held out."""
    images, y = load_originals()
    X = np.vstack([shrink(part / 255) for part in np.split(images, CLASSES)])  # In parts, it needs half the memory.
    return MnistDigits(X, y, held_out=np.arange(len(y)) % 500 >= 400, mnist=images)


@once
def built_in_digits() -> MnistDigits:
    """Return the one read-only copy of the 5000 digits, which every visitor and every reader shares."""
    digits = load_digits()
    digits.X.flags.writeable = False
    return digits


def transposed(X: Array) -> Array:
    """Return each image mirrored about its diagonal, (…, s²): row by row becomes column by column, and back."""
    side = isqrt(X.shape[-1])
    return X.reshape(*X.shape[:-1], side, side).swapaxes(-1, -2).reshape(X.shape)
