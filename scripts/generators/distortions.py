"""Random changes that leave a digit the same digit, so that 4000 images teach as much as many more."""

import numpy as np

from nncore import Array
from thetalab.data.digits import MNIST_SIDE
from thetalab.data.handwriting.morphology import dilate

AXIS = np.arange(MNIST_SIDE, dtype=np.float32) - (MNIST_SIDE - 1) / 2
# How far each term of the affine map strays: rows give y and x, columns multiply y, x and 1.
AFFINE = np.array([[0.06, 0.10, 0.6], [0.15, 0.13, 0.6]], np.float32)
TURN = 0.08  # Radians.
ELASTIC = 1.4  # Pixels.
KNOTS = 6  # The elastic field bends at this many places along each axis.


def distort(images: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Each float32 image (m, 28, 28) slanted, stretched, turned, moved, bent like rubber and given another pen."""
    m = len(images)
    affine = AFFINE * rng.standard_normal((m, 2, 3), np.float32)
    affine[:, :, :2] += TURN * rng.standard_normal((m, 1, 1), np.float32) * np.array([[0, 1], [-1, 0]], np.float32)
    grid = np.stack(np.broadcast_arrays(AXIS[:, None], AXIS, np.float32(1))).reshape(3, -1)
    bumps = np.exp(-0.5 * ((AXIS[:, None] - np.linspace(-14, 14, KNOTS, dtype=np.float32)) / 4) ** 2)
    bumps /= np.linalg.norm(bumps, axis=1, keepdims=True)
    bends = rng.standard_normal((m, 2, KNOTS**2), np.float32) * ELASTIC
    moves = np.concatenate([affine, bends], axis=2).reshape(2 * m, -1) @ np.vstack([grid, np.kron(bumps, bumps).T])
    places = strength * moves.reshape(m, 2, -1) + grid[:2] - AXIS[0]
    return _change_pen(_look_up(images, places[:, 0], places[:, 1]).reshape(images.shape), rng)


def _look_up(images: Array, y: Array, x: Array) -> Array:
    """Each image read between its pixels at (y, x), by bilinear interpolation. Outside it there is no ink."""
    side = MNIST_SIDE + 3
    flat = np.pad(images, ((0, 0), (1, 2), (1, 2))).ravel()
    y, x = (y + 1).clip(0, side - 2), (x + 1).clip(0, side - 2)
    row, column = np.floor(y), np.floor(x)
    at = (row * side + column).astype(np.intp) + side * side * np.arange(len(images))[:, None]
    a, b, c, d = (flat[offset:].take(at) for offset in (0, 1, side, side + 1))
    upper, lower = a + (x - column) * (b - a), c + (x - column) * (d - c)
    return upper + (y - row) * (lower - upper)


def _change_pen(images: Array, rng: np.random.Generator) -> Array:
    """Make strokes up to a pixel thinner or thicker, by moving the grey level that counts as their edge."""
    soft = 0.75 * images + 0.25 * dilate(images, 1)
    edge = rng.uniform(0.3, 0.65, (len(images), 1, 1)).astype(np.float32)
    return (0.5 + (soft - edge) * (0.5 / np.minimum(edge, 1 - edge))).clip(0, 1)
