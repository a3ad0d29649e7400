"""This reads what a student's function gave as numbers, and takes it apart into the parts of an answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from nncore import Array
from thetalab.homework.cases import Case
from thetalab.homework.exercises import RIGHT
from thetalab.homework.styles import Style

MOST_NUMBERS = 1_000_000  # No answer is nearly so large, and a larger result is never copied.
MOST_AXES = 4  # Nested lists are measured to this depth.
MOST_RESULTS = 8  # Only this many entries of a tuple or list are looked at.


def count(value: Any, axes: int = MOST_AXES) -> int:
    """Estimate how many entries a value has, from its first few along each axis."""
    match value:
        case np.ndarray():
            return value.size
        case range() | str():
            return len(value[: MOST_NUMBERS + 1])  # A longer range may be too long for `len`.
        case list() | tuple() if value and axes:
            return len(value) * max(count(entry, axes - 1) for entry in value[:MOST_RESULTS])
    return 1


def numbers(value: Any) -> Array | None:
    """Return the value as an array of floats, or None if it is huge or does not hold real numbers."""
    if count(value) > MOST_NUMBERS:
        return None
    try:
        array = np.asarray(value)
    except TypeError, ValueError, RuntimeError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def is_number(value: Any) -> bool:
    return count(value) == 1 and numbers(value) is not None


def parts_of(result: Any, part: str, case: Case, style: Style, bias_apart: bool) -> dict[str, Any]:
    """Split a function's result into its parts, by their keys in RIGHT. `part` is the one that it must give.

    Further results are ignored, but a gradient that comes with J is a part too. `bias_apart` says that the function
    takes w and b apart.
    """
    if isinstance(result, OptimizeResult):
        return {part: result.x}
    if not isinstance(result, tuple | list) or not result or is_one_array(result, part, case):
        return {part: result}
    if part not in ("J", "gradient"):
        return {part: result[0]}
    if part == "gradient" and bias_apart and len(result) == 2:
        return {part: gradient_in(result, case, style, bias_apart)}
    first, *rest = result[:MOST_RESULTS]
    if not is_number(first):
        J = {"J": next(filter(is_number, rest), first)} if part == "J" else {}
        return {**J, "gradient": gradient_in(result, case, style, bias_apart)}
    if part == "J" and (not rest or is_by_product(rest[0], case)):
        return {"J": first}
    return {part: None, "J": first, "gradient": gradient_in(rest or result, case, style, bias_apart)}


def is_one_array(result: Sequence[Any], part: str, case: Case) -> bool:
    """Tell whether a list or tuple is the answer itself, entry by entry or row by row, and not several results."""
    if part == "J" or (whole := numbers(result)) is None:
        return False
    if part == "gradient":
        return whole.size == len(result)
    return whole.size <= np.size(case.answer(RIGHT[part])) or isinstance(result, list)


def is_by_product(value: Any, case: Case) -> bool:
    """Tell whether a result after J is plainly not meant as its gradient: it is h, a term of J, a dict or text."""
    if isinstance(value, dict | str):
        return True
    got = numbers(value)
    loss = RIGHT["J"](replace(case, lam=0.0))
    penalty = case.answer(RIGHT["J"]) - loss
    others = [np.ravel(other) for other in (case.answer(RIGHT["h"]), loss, penalty)]
    return got is not None and any(got.size == other.size and np.allclose(got.ravel(), other) for other in others)


def gradient_in(results: Sequence[Any], case: Case, style: Style, bias_apart: bool) -> Any:
    """Return the gradient with which these results begin, unrolled into one vector if it comes in pieces.

    The pieces may be a matrix for each Θ, or the gradients of b and w in either order.
    """
    first, thetas = results[0], case.net.thetas
    if count(first) == sum(theta.size for theta in thetas) and numbers(first) is not None:
        return first
    given = first if isinstance(first, tuple | list) and not bias_apart else results
    pieces = [piece for piece in map(numbers, given[: len(thetas) + bias_apart]) if piece is not None]
    if len(pieces) < 2:
        return first
    return style.unrolled(sorted(pieces, key=np.size) if bias_apart else pieces)
