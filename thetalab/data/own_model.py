"""A user's model as it was trained: on 28×28 images, or on pixels prepared in a way that no weights can hold."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from nncore import Array, Forward, Network, add_bias
from nncore.network import CHUNK, propagate
from thetalab.data.digits import PIXELS, Digits, built_in_digits
from thetalab.data.once import once

RIDGE = 0.1  # Keeps the weights of pixels that are hardly ever inked near 0.


def with_unit_length(images: Array, axes: tuple[int, ...]) -> Array:
    """Images (m, s, s) with length 1 along these axes, as `keras.utils.normalize` makes them. Blank stays blank."""
    if not axes:
        return images
    lengths = np.sqrt(np.square(images).sum(axes, keepdims=True))
    return images / np.where(lengths, lengths, 1)


def built_in_images(inputs: int, rows: slice = slice(None)) -> Array:
    """The built-in digits as images (m, s, s), with as many pixels as a model has inputs."""
    digits, side = built_in_digits(), isqrt(inputs)
    return np.reshape(digits.X[rows] if inputs == PIXELS else digits.originals(rows), (-1, side, side))


def chunks(digits: Digits) -> list[slice]:
    """A large set is taken a part at a time, so that it needs little memory."""
    return [slice(start, start + CHUNK) for start in range(0, len(digits.y), CHUNK)]


@once
def least_squares_terms() -> tuple[Array, Array]:
    """The built-in X with its bias unit, and XᵀX + ridge · I. Single precision is ample for a fit, and is faster."""
    X = add_bias(built_in_digits().X.astype(np.float32))
    return X, X.T @ X + RIDGE * np.eye(PIXELS + 1)


@dataclass(frozen=True, eq=False)
class OwnModel:
    """A network of 400 or 784 inputs, row by row, and the axes along which each image is first given length 1."""

    net: Network
    unit_axes: tuple[int, ...] = ()

    @property
    def inputs(self) -> int:
        return self.net.sizes[0]

    @property
    def is_ordinary(self) -> bool:
        """Whether `net` alone is the model, on the program's 400 pixels."""
        return self.inputs == PIXELS and not self.unit_axes

    def prepare(self, images: Array) -> Array:
        return with_unit_length(images, self.unit_axes).reshape(len(images), -1)

    def forward(self, X: Array, originals: Array | None) -> Forward | None:
        """Its pass over images that are given at both sizes, or None if it needs originals and there are none."""
        images, side = X if self.inputs == PIXELS else originals, isqrt(self.inputs)
        return None if images is None else self.net.forward(self.prepare(np.reshape(images, (-1, side, side))))

    def on_built_in_digits(self) -> tuple[Array, Network]:
        """Its answers, and the network of 400 inputs whose z⁽²⁾ comes nearest to its own there, by least squares."""
        digits, (first, *rest) = built_in_digits(), self.net.thetas
        if self.is_ordinary:
            return self.net.predict(digits.X), self.net
        X, moments = least_squares_terms()
        answers, products = [], np.zeros((PIXELS + 1, len(first)))
        for rows in chunks(digits):
            forward = propagate(self.net, self.prepare(built_in_images(self.inputs, rows)))
            answers.append(forward.answer)
            products += X[rows].T @ forward.z[0].astype(np.float32)
        return np.concatenate(answers), self.net.with_thetas([np.linalg.solve(moments, products).T, *rest])
