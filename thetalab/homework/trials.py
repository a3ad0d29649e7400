"""One call of a student's function, and how its result compares with the right one."""

import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from nncore import Array
from thetalab.homework.cases import Case
from thetalab.homework.exercises import RIGHT, Exercise, Style


def numbers(value: Any) -> Array | None:
    """Anything that holds real numbers, as an array. Otherwise None."""
    try:
        array = np.asarray(value)
    except TypeError, ValueError, RuntimeError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def parts_of(result: Any, part: str, style: Style) -> dict[str, Any]:
    """The result by part. Where J and the gradient come together, the gradient may be one matrix for each Θ."""
    if part in ("J", "gradient") and isinstance(result, tuple | list) and len(result) > 1:
        J, *rest = result
        pieces = [numbers(piece) for piece in (rest[0] if isinstance(rest[0], tuple | list) else rest)]
        arrays = [piece for piece in pieces if piece is not None]
        if len(arrays) == len(pieces) and sum(array.size for array in arrays) >= len(result):
            return {"J": J, "gradient": style.unrolled(arrays)}
    return {part: result}


class Trial:
    """`part` is the first part of the result that is wrong, if any is."""

    def __init__(self, exercise: Exercise, function: Callable[..., Any], case: Case, style: Style) -> None:
        self.exercise, self.case, self.style = exercise, case, style
        self.arguments = {name: style.shaped(name, value) for name, value in exercise.arguments(case, style).items()}
        passed = {name: style.shaped(name, value) for name, value in self.arguments.items()}
        self.error: Exception | None = None
        self.result = None
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), redirect_stdout(StringIO()):
                self.result = function(*passed.values())
        except Exception as error:
            self.error = error
        self.got = parts_of(self.result, exercise.part, style)
        self.changed = {name: now for name, now in passed.items() if not np.array_equal(now, self.arguments[name])}
        self.part = next((part for part in self.got if not self.gave(part, RIGHT[part](case))), None)

    @property
    def passed(self) -> bool:
        return self.part is None and not self.changed

    def expected(self, part: str) -> Array:
        return self.style.written(part, RIGHT[part](self.case), self.case)

    def gave(self, part: str, value: Any, share: float = 1.0) -> bool:
        """Whether that part of the result is this value, in this share of its entries. Rows and columns are alike."""
        got, wanted = numbers(self.got.get(part)), self.style.written(part, value, self.case).squeeze()
        if got is None or got.squeeze().shape != wanted.shape:
            return False
        return np.isclose(got.squeeze(), wanted, rtol=1e-4, atol=self.exercise.tolerance).mean() >= share
