"""What the mathematics accepts. Anything else raises a ValueError that says what was expected."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_numbers(values: ArrayLike, name: str) -> Array:
    """`values` as finite floats. float32 stays float32, for speed; all else becomes float64."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(array.dtype)
        if array.dtype != np.float32:
            array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers.") from error
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must hold finite numbers, but it has NaN or infinity.")
    return array


def as_examples(X: ArrayLike, n: int | None = None) -> Array:
    """X as an (m, n) matrix with one example in each row. A vector is one example."""
    examples = np.atleast_2d(as_numbers(X, "X"))
    if examples.ndim != 2 or examples.size == 0 or n not in (None, examples.shape[1]):
        raise ValueError(f"X must have shape (m, {n or 'n'}), one example in each row, but it has {np.shape(X)}.")
    return examples


def as_labels(y: ArrayLike, m: int | None = None, classes: int | None = None, name: str = "y") -> Array:
    """y as (m,) class numbers from 0 to classes − 1. It may come as uint8, as floats or as a column."""
    labels = as_numbers(y, name)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1 or m not in (None, len(labels)):
        raise ValueError(f"{name} must have shape ({m or 'm'},), one label for each example, not {np.shape(y)}.")
    wrong = (labels != np.floor(labels)) | (labels < 0) | (labels >= (classes or 2**31))
    if wrong.any():
        expected = f"from 0 to {classes - 1}" if classes else "from 0 up"
        raise ValueError(f"{name} must hold whole class numbers {expected}, but it has {labels[wrong][0]:g}.")
    return labels.astype(np.intp)


def as_thetas(thetas: Iterable[ArrayLike]) -> list[Array]:
    """A float64 copy of Θ matrices in which each layer fits the one before. A vector is one unit."""
    matrices = [np.array(as_numbers(theta, f"Θ{j}"), np.float64, ndmin=2) for j, theta in enumerate(thetas, 1)]
    shapes = [theta.shape for theta in matrices]
    if not shapes or any(len(shape) != 2 or shape[0] < 1 or shape[1] < 2 for shape in shapes):
        raise ValueError(f"A network needs a list of matrices, each (units, inputs + 1), but got {shapes}.")
    for j, ((units, _), (_, columns)) in enumerate(pairwise(shapes), 1):
        if columns != units + 1:
            raise ValueError(
                f"Θ{j + 1} must have {units + 1} columns, one for the bias and one for each row of Θ{j}, "
                f"but its shape is {shapes[j]}."
            )
    return matrices


def as_choice(choice: str, choices: Collection[str], name: str) -> str:
    """One of these names."""
    if not isinstance(choice, str) or choice not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, but it is {choice!r}.")
    return choice


def as_positive(number: float, name: str) -> float:
    """A finite float above 0."""
    if not 0 < number < np.inf:
        raise ValueError(f"{name} must be a finite number above 0, but it is {number}.")
    return float(number)


def as_lambda(lam: float) -> float:
    """λ as a finite float of at least 0."""
    if not 0 <= lam < np.inf:
        raise ValueError(f"lam must be a finite number of at least 0, but it is {lam}.")
    return float(lam)


def as_size(units: int, name: str) -> int:
    """A number of units or classes, as an int of at least 1."""
    if not isinstance(units, int | np.integer) or units < 1:
        raise ValueError(f"{name} must be a whole number, at least 1, but it is {units!r}.")
    return int(units)
