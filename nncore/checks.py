"""What the mathematics accepts. Anything else raises a ValueError that says what was expected."""

import reprlib
from collections.abc import Collection, Iterable
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]

TEN = "The course's files write the digit 0 as 10: pass {name} % 10."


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
    rows = np.atleast_2d(as_numbers(X, "X"))
    if rows.ndim != 2 or rows.size == 0 or n not in (None, rows.shape[1]):
        ones = rows.size and rows.shape[1] - 1 == n and (rows[:, 0] == 1).all()
        hint = " Leave out the column of ones." if ones else " Is it transposed?" if len(rows) == n else ""
        raise ValueError(f"X must have shape (m, {n or 'n'}), one example in each row, but it has {np.shape(X)}.{hint}")
    return rows


def as_labels(y: ArrayLike, m: int | None = None, classes: int | None = None, name: str = "y") -> Array:
    """y as (m,) class numbers from 0 to classes − 1. It may come as uint8, as floats or as a column."""
    labels = as_numbers(y, name)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1 or m not in (None, len(labels)):
        raise ValueError(f"{name} must have shape ({m or 'm'},), one label for each example, not {np.shape(y)}.")
    wrong = labels[(labels != np.floor(labels)) | (labels < 0) | (labels >= (classes or 2**31))]
    if wrong.size:
        expected = f"from 0 to {classes - 1}" if classes else "from 0 up"
        hint = f" {TEN.format(name=name)}" if wrong[0] == classes == 10 else ""
        raise ValueError(f"{name} must hold whole class numbers {expected}, but it has {wrong[0]:g}.{hint}")
    return labels.astype(np.intp)


def as_thetas(thetas: Iterable[ArrayLike]) -> list[Array]:
    """A float64 copy of Θ matrices in which each layer fits the one before. A vector is one unit."""
    if isinstance(thetas, np.ndarray) and thetas.ndim == 2 and len(thetas) > 1:
        raise ValueError("Put the matrices in a list, as in Network([Theta]) or Network([Theta1, Theta2]).")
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
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, but it is {reprlib.repr(choice)}.")
    return choice


def as_amount(number: float, name: str, least: float = 0) -> float:
    """A finite float, such as λ or α."""
    if not isinstance(number, Real) or not least <= number < np.inf:
        raise ValueError(f"{name} must be a finite number of at least {least}, but it is {reprlib.repr(number)}.")
    return float(number)


def as_whole(number: int, name: str, least: int = 1) -> int:
    """An int, such as a number of units or classes."""
    if not isinstance(number, Integral) or number < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, but it is {reprlib.repr(number)}.")
    return int(number)


def as_sizes(sizes: Iterable[int], name: str) -> list[int]:
    """The units of each layer. A lone number is refused: it is as likely to be λ in the wrong place."""
    if not np.iterable(sizes):
        raise ValueError(f"{name} must list each layer's units, as in (25,), not {sizes!r}. For λ, write lam=.")
    return [as_whole(units, f"Each layer in {name}") for units in sizes]
