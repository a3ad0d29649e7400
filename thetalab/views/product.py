"""Matrices side by side, as large as their room allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from nncore import Array
from thetalab.views import tables
from thetalab.views.markup import box, tag
from thetalab.views.tables import Cell, Shown
from thetalab.views.text import checks, value_of

type Operand = Markup | Sequence[Markup]  # What stays together when the line wraps.


class WorkedStep(NamedTuple):
    """One step of a computation by hand."""

    title: str
    words: str
    picture: Sequence[Operand]
    numpy: str


def read(shown: Shown) -> Array:
    return np.array([[value_of(text) for text in row] for row in shown])


class Product:
    """Lays out matrices and signs side by side.

    It notes their size, in em, so that the style sheet can choose a size of type that fits.
    """

    def __init__(self) -> None:
        self.sizes: dict[str, tuple[float, float]] = {}

    def sized(self, markup: Markup, width: float, rows: int = 1) -> Markup:
        self.sizes[markup] = width + 0.4, 1.5 * rows + 2.8
        return markup

    def matrix(self, name: str, shown: Shown, cell: Cell | None = None) -> Markup:
        columns = sum(max(2.0, 0.5 * max(map(len, column)) + 0.85) for column in zip(*shown, strict=True))
        return self.sized(tables.matrix(name, shown, cell), max(columns + 0.5, 0.5 * len(name) + 0.5), len(shown))

    def sign(self, symbol: str) -> Markup:
        return self.sized(tag("i", symbol), 0.45 * len(symbol) + 0.4)

    def names(self, names: list[str]) -> Markup:
        """A column of names, one for each row of the matrix that follows."""
        return self.sized(box("row-names", [tag("span", name) for name in names]), 0.5 * max(map(len, names)))

    def equals(self, by_hand: Array, shown: Shown) -> Markup:
        """The sign "=" if every entry can be checked from the numbers on the page, and else "≈"."""
        exact = all(checks(by_hand[i, k], text) for i, row in enumerate(shown) for k, text in enumerate(row))
        return self.sign("=" if exact else "≈")

    def extent(self, operands: Sequence[Operand]) -> tuple[float, float]:
        sizes = [
            self.sizes[piece] for operand in operands for piece in ([operand] if isinstance(operand, str) else operand)
        ]
        return sum(width for width, height in sizes), max((height for width, height in sizes), default=0)

    def draw(self, *operands: Operand) -> Markup:
        """The operands on one line, or with the result on a second if that makes them much larger."""
        (wide, tall) = self.extent(operands)
        first = self.extent(operands[:-1])
        last = self.extent(operands[-1:])
        sizes = {"wide": wide, "tall": tall, "wide-2": max(first[0], last[0]), "tall-2": first[1] + last[1]}
        style = ";".join(f"--{name}:{size:.1f}" for name, size in sizes.items())
        product = tag("div", [box("operand", operand) for operand in operands], css="product")
        return tag("div", product, css=("fitted", tall > 12 and wide > 30 and "dense"), style=style)
