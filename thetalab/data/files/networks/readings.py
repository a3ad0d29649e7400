"""The conventions that a model was trained in, and how they fold into its weights to give a network in ours."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from nncore import Array, Network
from thetalab.data.digits import PIXELS, SIDE, built_in_digits, load_originals, resize_matrix
from thetalab.data.files.course import convert_thetas
from thetalab.data.files.networks.candidates import on_scaled_input
from thetalab.data.once import once
from thetalab.locale import N_

SAMPLE = slice(None, None, 5)
MNIST_MEAN, MNIST_DEVIATION = 0.1307, 0.3081
LEAST_DEVIATION = 0.01
RIDGE = 1e-10  # Keeps the system solvable where whole corners have no say.
# The model's pixel is factor · x + shift, where x is ours. Each has its label, its factor and its shift.
SCALINGS = {
    "0-1": (N_("0 to 1"), 1.0, 0.0),
    "0-255": (N_("0 to 255"), 255.0, 0.0),
    "signed": (N_("−1 to 1"), 2.0, -1.0),
    "centred": (N_("−0.5 to 0.5"), 1.0, -0.5),
    "mnist": (N_("(x − 0.1307) / 0.3081"), 1 / MNIST_DEVIATION, -MNIST_MEAN / MNIST_DEVIATION),
    "each": (N_("each pixel standardised"), np.nan, np.nan),  # See `scaling_of`.
    "inverted": (N_("1 to 0, dark ink"), -1.0, 1.0),
}


class Reading(NamedTuple):
    """Everything that a file may leave unsaid. The defaults are the program's own conventions."""

    layers: int = 0  # Which of the file's candidates.
    activation: str = "sigmoid"
    output: str = "sigmoid"
    scaling: str = "0-1"
    by_columns: bool = False
    zero_last: bool = False


class Pixels(NamedTuple):
    """The built-in digits at one size: a sample of the images, and each pixel's mean and deviation in all of them."""

    sample: Array
    mean: Array
    deviation: Array


@once
def upright_pixels(side: int) -> Pixels:
    X = built_in_digits().X if side == SIDE else load_originals()[0].reshape(-1, side**2) / 255
    mean = X.mean(axis=0)
    deviation = np.sqrt((np.einsum("ij,ij->j", X, X) / len(X) - mean**2).clip(0))
    return Pixels(*(part.reshape(*part.shape[:-1], side, side) for part in (X[SAMPLE].copy(), mean, deviation)))


@once
def pixels(inputs: int, by_columns: bool) -> Pixels:
    """Flattened as a model with so many inputs takes them."""
    parts = (part.swapaxes(-1, -2) if by_columns else part for part in upright_pixels(isqrt(inputs)))
    return Pixels(*(part.reshape(*part.shape[:-2], inputs) for part in parts))


def scaling_of(name: str, digits: Pixels) -> tuple[Array | float, Array | float]:
    if name != "each":
        return SCALINGS[name][1:]
    factor = 1 / digits.deviation.clip(LEAST_DEVIATION)
    return factor, -factor * digits.mean


def on_small_images(theta: Array) -> Array:
    """A first layer for 28×28 images as one for 20×20. The resize is x₂₀ = R x₂₈, so W becomes W R⁺.

    R⁺ brings an image back with faint ripples. A model that standardises each pixel magnifies those at the edge a
    million times, so the pseudo-inverse is weighted: it keeps the ripples away from pixels with large weights.
    """
    weights, R = theta[:, 1:], np.kron(resize_matrix(), resize_matrix())
    sizes = np.square(weights).sum(axis=0)
    typical = np.median(sizes) or 1.0
    weighted = R * (typical / sizes.clip(typical))
    folded = np.linalg.solve(weighted @ R.T + RIDGE * np.eye(PIXELS), weighted @ weights.T)
    return np.column_stack([theta[:, 0], folded.T])


def network_of(thetas: Sequence[Array], reading: Reading) -> Network:
    """A file's Θ matrices as a network in the program's conventions."""
    first, inputs = thetas[0], thetas[0].shape[1] - 1
    if reading.scaling != "0-1":
        first = on_scaled_input(first, *scaling_of(reading.scaling, pixels(inputs, reading.by_columns)))
    if inputs != PIXELS:
        first = on_small_images(first)
    converted = convert_thetas([first, *thetas[1:]], reading.by_columns, int(reading.zero_last))
    return Network(converted, reading.activation, reading.output)
