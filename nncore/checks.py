"""These functions check and convert arguments. What they cannot accept raises a ValueError that says what they can."""

import reprlib
from collections.abc import Collection, Iterable
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]

TEN = "The course's files write the digit 0 as 10: pass {name} % 10."
ENOUGH_LABELS = 30  # Fewer labels than this could be one more than their answers by chance.


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Return `values` as an array of finite floats. float32 stays float32, for speed; all else becomes float64."""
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
    """Return X as an (m, n) matrix with one example in each row. A vector is one example."""
    rows = np.atleast_2d(as_numbers(X, "X"))
    if rows.ndim != 2 or rows.size == 0 or n not in (None, rows.shape[1]):
        hint = ""
        if rows.size and rows.shape[1] - 1 == n and (rows[:, 0] == 1).all():
            hint = " Leave out the column of ones."
        elif len(rows) == n:
            hint = " Is it transposed?"
        raise ValueError(f"X must have shape (m, {n or 'n'}), one example in each row, but it has {np.shape(X)}.{hint}")
    return rows


def in_chunks(X: ArrayLike, n: int, size: int) -> list[Array]:
    """Split the examples X, (m, n), into chunks of `size` rows. An array of that shape is not copied or converted."""
    has_the_shape = isinstance(X, np.ndarray) and X.size and X.shape[1:] == (n,)
    rows = np.asanyarray(X) if has_the_shape else as_examples(X, n)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def as_labels(y: ArrayLike, m: int | None = None, classes: int | None = None, name: str = "y") -> Array:
    """Return y as (m,) class numbers from 0 to classes − 1. It may come as uint8, as floats or as a column."""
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


def paired(y: ArrayLike, answers: ArrayLike, classes: int | None = None) -> tuple[Array, Array]:
    """Return the labels and the answers, each (m,). Raise if one plainly counts classes from 1 and the other from 0."""
    labels = as_labels(y, classes=classes)
    given = as_labels(answers, len(labels), classes, "answers")
    for name, from_1, other, from_0 in [("y", labels, "answers", given), ("answers", given, "y", labels)]:
        if from_1.size and from_1.min() > 0 and from_0.min() == 0 and from_1.max() > from_0.max():
            if from_1.max() == 10:
                raise ValueError(f"{name} has the class 10 where {other} has 0. {TEN.format(name=name)}")
            mostly_one_more = np.mean(from_1 - 1 == from_0) > 0.5
            if not classes and len(from_1) >= ENOUGH_LABELS and from_1.max() > 2 and mostly_one_more:
                raise ValueError(f"{name} counts classes from 1, and {other} from 0: pass {name} - 1.")
    return labels, given


def as_thetas(thetas: Iterable[ArrayLike]) -> list[Array]:
    """Return a float64 copy of the Θ matrices, if each layer fits the one before. A vector is one unit."""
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
    """Return `choice` if it is one of `choices`. `name` is what the error calls the argument."""
    if not isinstance(choice, str) or choice not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, but it is {reprlib.repr(choice)}.")
    return choice


def as_amount(number: float, name: str, least: float = 0) -> float:
    """Return `number`, such as λ or α, as a float, if it is finite and at least `least`."""
    if not isinstance(number, Real) or not least <= number < np.inf:
        raise ValueError(f"{name} must be a finite number of at least {least}, but it is {reprlib.repr(number)}.")
    return float(number)


def as_whole(number: int, name: str, least: int = 1) -> int:
    """Return `number`, such as a count of units, as an int, if it is whole and at least `least`."""
    if not isinstance(number, Integral) or number < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, but it is {reprlib.repr(number)}.")
    return int(number)


def as_sizes(sizes: Iterable[int], name: str) -> list[int]:
    """Return the units of each layer as a list. A lone number is refused: it may well be λ in the wrong place."""
    if not np.iterable(sizes):
        raise ValueError(f"{name} must list each layer's units, as in (25,), not {sizes!r}. For λ, write lam=.")
    return [as_whole(units, f"Each layer in {name}") for units in sizes]


def unchecked_copy[T](original: T, **changes: object) -> T:
    """Return a copy of an object with some attributes changed, without running the checks in its `__init__`."""
    other = object.__new__(type(original))  # `copy.copy` would slow a gate's training by a twentieth.
    vars(other).update(vars(original), **changes)
    return other
