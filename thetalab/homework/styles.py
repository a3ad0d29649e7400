"""A style is one usual way to pass numbers into a function and out of it. A function is right if it keeps to one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import Any, Literal

import numpy as np

import nncore
from nncore import Array
from thetalab.homework.cases import Sizes
from thetalab.locale import N_


@dataclass(frozen=True)
class Style:
    """A style says how arguments and results are written. `a + b` has what either changes from the plain style."""

    notes: tuple[str, ...] = ()  # What a verdict says about a function in this style.
    labels: Callable[[Array, int], Array] = lambda y, K: y  # How classes from 0 to K − 1 are written.
    order: Literal["C", "F"] = "C"  # How matrices are unrolled.
    ones: bool = False  # Whether X comes with its column of ones.
    columns: tuple[str, ...] = ()  # The roles whose vectors are passed as columns.
    rows: tuple[str, ...] = ()  # The roles whose vectors are passed as rows.
    matrices: bool = False  # Whether arrays are passed as np.matrix.
    kind: tuple[str, ...] = ()  # The activation and the output that are fixed inside the function.
    sizes: Sizes = Sizes.ANY
    last_resort: bool = False  # Such a style would hide a slip of shapes, so it counts only if flat vectors fail.

    @property
    def is_flat(self) -> bool:
        """Tell whether every vector is passed with one axis."""
        return not (self.columns or self.rows)

    def unrolled(self, matrices: list[Array]) -> Array:
        """Return the matrices as one vector, by rows or by columns as this style has it."""
        return np.concatenate([np.ravel(matrix, self.order) for matrix in matrices])

    def shaped(self, role: str, value: Any) -> Any:
        """Return an argument in this style, as a copy that the student's function is free to spoil."""
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim == 1 and role in self.columns + self.rows:
            value = value[:, None] if role in self.columns else value[None]
        return np.atleast_2d(value).copy().view(np.matrix) if self.matrices else value.copy()

    def __add__(self, other: Style) -> Style:
        changes = {key: value for key, value in vars(other).items() if value != getattr(PLAIN, key)}
        changes["notes"] = self.notes + other.notes
        return replace(self, **changes)


def noted(note: str, **changes: Any) -> Style:
    """Return the plain style with these changes, and with a note for the verdict."""
    return Style((note,), **changes)


def every(*choices: list[Style]) -> list[Style]:
    """Return every sum of one style from each list. The first list changes slowest; each begins with its plainest."""
    return [reduce(Style.__add__, chosen) for chosen in product(*choices)]


PLAIN = Style()

FROM_ONE = noted(N_("It counts classes from 1."), labels=lambda y, K: y + 1)
TEN_IS_ZERO = noted(N_("It counts classes from 1, and answers 0 for 10."), labels=lambda y, K: (y + 1) % 10)
ZERO_IS_LAST = noted(N_("Its first classifier is for the largest label."), labels=lambda y, K: np.where(y == 0, K, y))
ZERO_IS_TEN = noted(N_("It answers 10 for the first classifier."), labels=lambda y, K: np.where(y == 0, 10, y))
ONE_HOT = noted(N_("It needs y as one-hot rows."), labels=nncore.one_hot)

ORDERS = [PLAIN, noted(N_("It unrolls column by column."), order="F")]

GIVEN_ONES = [Style(ones=True), PLAIN]
ADDS_ONES = [PLAIN, Style(ones=True)]

WEIGHTS = ("theta", "w", "params", "start")
Y_COLUMN = noted(N_("It needs y as a column, (m, 1): with y of shape (m,) it goes wrong."), columns=("y",))
COLUMNS = noted(N_("It needs its vectors as columns."), columns=("y", "z", *WEIGHTS), last_resort=True)
ROWS = noted(
    N_("It needs its inputs or weights as rows, (1, n), and not as flat vectors."),
    columns=("y",),
    rows=("z", "a_in", "b", "b1", "b2", "b3", "b4", *WEIGHTS),
    last_resort=True,
)
MATRICES = noted(
    N_("It needs its arguments as np.matrix, for which * is the matrix product. For plain arrays, write @."),
    columns=("y",),
    matrices=True,
    last_resort=True,
)
SHAPES = [PLAIN, Y_COLUMN, COLUMNS, ROWS, MATRICES]

SIZES = [
    PLAIN,
    noted(N_("It is right only for the exercise’s sizes, such as 400 pixels and ten classes."), sizes=Sizes.LAYERS),
    noted(N_("It is right only for the exercise’s sizes, and for 5000 examples."), sizes=Sizes.LAYERS_AND_EXAMPLES),
]

SIGMOIDS = Style(kind=("sigmoid", "sigmoid"))
KINDS = [
    SIGMOIDS,
    noted(N_("Its last layer uses softmax."), kind=("sigmoid", "softmax")),
    noted(N_("Its hidden layers use ReLU."), kind=("relu", "sigmoid")),
    noted(N_("Its hidden layers use ReLU, and its last layer uses softmax."), kind=("relu", "softmax")),
]
