"""A model was trained in some conventions. Knowing them turns its weights into a model in ours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nncore import Array, Network
from thetalab.data.digits import transposed
from thetalab.data.files.course import convert_thetas
from thetalab.data.files.networks.chain import on_scaled_input
from thetalab.data.once import once
from thetalab.data.own_model import OwnModel, built_in_images, with_unit_length
from thetalab.locale import N_

MNIST_MEAN, MNIST_DEVIATION = 0.1307, 0.3081
LEAST_DEVIATION = 0.01  # A pixel that hardly varies is standardised as if it had this deviation.


class Conventions(NamedTuple):
    """These are all the things that a file of weights may leave unsaid. The defaults are the program's own."""

    layers: int = 0  # The index of the chain that is meant, among those that the file may be.
    activation: str = "sigmoid"
    output: str = "sigmoid"
    scaling: str = "0-1"
    by_columns: bool = False  # Whether an image is flattened column by column.
    zero_last: bool = False  # Whether the last output is the digit 0.


class Scaling(NamedTuple):
    """A scaling turns our pixel x into the model's: factor · x + shift, or length 1 along `unit_axes`."""

    label: str
    factor: Array | float = 1.0
    shift: Array | float = 0.0
    unit_axes: tuple[int, ...] = ()


SCALINGS = {
    "0-1": Scaling(N_("0 to 1")),
    "0.01-1": Scaling(N_("0.01 to 1"), 0.99, 0.01),
    "0-255": Scaling(N_("0 to 255"), 255.0),
    "signed": Scaling(N_("−1 to 1"), 2.0, -1.0),
    "centred": Scaling(N_("−0.5 to 0.5"), 1.0, -0.5),
    "mnist": Scaling(N_("(x − 0.1307) / 0.3081"), 1 / MNIST_DEVIATION, -MNIST_MEAN / MNIST_DEVIATION),
    "each": Scaling(N_("each pixel standardised")),  # Its numbers come from the digits: see `scaling_of`.
    "inverted": Scaling(N_("1 to 0, dark ink"), -1.0, 1.0),
    "unit-columns": Scaling(N_("each column has length 1"), unit_axes=(1,)),
    "unit-rows": Scaling(N_("each row has length 1"), unit_axes=(2,)),
    "unit-image": Scaling(N_("each image has length 1"), unit_axes=(1, 2)),
}


@once
def scaling_of(name: str, inputs: int) -> Scaling:
    """Return the scaling of this name. For "each", its numbers come from the built-in digits with `inputs` pixels."""
    if name != "each":
        return SCALINGS[name]
    X = built_in_images(inputs).reshape(-1, inputs)
    mean = X.mean(axis=0)
    variance = np.einsum("ij,ij->j", X, X) / len(X) - mean**2
    factor = 1 / np.sqrt(variance.clip(LEAST_DEVIATION**2))
    return SCALINGS[name]._replace(factor=factor, shift=-factor * mean)


def as_trained(images: Array, scaling: str, by_columns: bool) -> Array:
    """Return upright images (m, s, s) as the rows that a model in these conventions was trained on."""
    _label, factor, shift, unit_axes = scaling_of(scaling, images[0].size)
    X = np.multiply(with_unit_length(images, unit_axes).reshape(len(images), -1), factor, dtype=images.dtype)
    X += shift
    return transposed(X) if by_columns else X


def model_of(thetas: Sequence[Array], conventions: Conventions) -> OwnModel:
    """Return a file's Θ matrices as a model that takes our pixels, row by row, and whose output k is the digit k."""
    first, *rest = convert_thetas(thetas, conventions.by_columns, int(conventions.zero_last))
    scaling = scaling_of(conventions.scaling, first.shape[1] - 1)
    first = on_scaled_input(first, scaling.factor, scaling.shift)
    return OwnModel(Network([first, *rest], conventions.activation, conventions.output), scaling.unit_axes)
