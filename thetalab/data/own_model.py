"""This runs a user's model as it was trained: on 28×28 images, or on pixels prepared as no weights can imitate."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from nncore import Array, Forward, Network, add_bias
from nncore.network import CHUNK, propagate
from thetalab.data.digits import PIXELS, Digits, built_in_digits
from thetalab.data.once import once

RIDGE = 0.1  # This penalty keeps the weights of pixels that are hardly ever inked near 0.


def with_unit_length(images: Array, axes: tuple[int, ...]) -> Array:
    """Return images (m, s, s) with length 1 along these axes, as `keras.utils.normalize` does. Blank stays blank."""
    if not axes:
        return images
    lengths = np.sqrt(np.square(images).sum(axes, keepdims=True))
    return images / np.where(lengths, lengths, 1)


def built_in_images(inputs: int, rows: slice = slice(None)) -> Array:
    """Return the built-in digits as images (m, s, s), with as many pixels as a model has inputs."""
    digits, side = built_in_digits(), isqrt(inputs)
    return np.reshape(digits.X[rows] if inputs == PIXELS else digits.originals(rows), (-1, side, side))


def chunks(digits: Digits) -> list[slice]:
    """Return slices that take a set of digits a part at a time, so that a large set needs little memory."""
    return [slice(start, start + CHUNK) for start in range(0, len(digits.y), CHUNK)]


@once
def least_squares_terms() -> tuple[Array, Array]:
    """Return the built-in X with its bias unit, and XᵀX + ridge · I. float32 is ample for a fit, and faster."""
    X = add_bias(built_in_digits().X.astype(np.float32))
    return X, X.T @ X + RIDGE * np.eye(PIXELS + 1)


@dataclass(frozen=True, eq=False)
class OwnModel:
    """This is a network of 400 or 784 inputs, row by row, whose images first get length 1 along `unit_axes`."""

    net: Network
    unit_axes: tuple[int, ...] = ()

    @property
    def inputs(self) -> int:
        return self.net.sizes[0]

    @property
    def is_ordinary(self) -> bool:
        """Tell whether `net` alone is the model, on the program's 400 pixels."""
        return self.inputs == PIXELS and not self.unit_axes

    def prepare(self, images: Array) -> Array:
        return with_unit_length(images, self.unit_axes).reshape(len(images), -1)

    def forward(self, X: Array, originals: Array | None) -> Forward | None:
        """Return the forward pass over images given at both sizes, or None if the model needs missing `originals`."""
        images = X if self.inputs == PIXELS else originals
        if images is None:
            return None
        side = isqrt(self.inputs)
        return self.net.forward(self.prepare(np.reshape(images, (-1, side, side))))

    def on_built_in_digits(self) -> tuple[Array, Network]:
        """Return the model's answers on the built-in digits, and the nearest network with 400 inputs.

        That is the one whose z⁽²⁾ on those digits is nearest to the model's, by least squares.
        """
        digits = built_in_digits()
        first, *rest = self.net.thetas
        if self.is_ordinary:
            return self.net.predict(digits.X), self.net
        X, moments = least_squares_terms()
        answers, products = [], np.zeros((PIXELS + 1, len(first)))
        for rows in chunks(digits):
            forward = propagate(self.net, self.prepare(built_in_images(self.inputs, rows)))
            answers.append(forward.answer)
            products += X[rows].T @ forward.z[0].astype(np.float32)
        return np.concatenate(answers), self.net.with_thetas([np.linalg.solve(moments, products).T, *rest])
