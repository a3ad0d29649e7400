"""Matrices side by side, as large as their room allows."""

import numpy as np
from markupsafe import Markup

from nncore import Array
from thetalab.views import tables
from thetalab.views.markup import Child, box, tag
from thetalab.views.tables import Cell, Shown
from thetalab.views.text import checks, value_of


def read(shown: Shown) -> Array:
    return np.array([[value_of(text) for text in row] for row in shown])


class Product:
    """It adds up the size of what it makes, in em, so that the style sheet can choose a size of type that fits."""

    def __init__(self) -> None:
        self.width = self.rows = 0.0

    def matrix(self, name: str, shown: Shown, cell: Cell | None = None) -> Markup:
        columns = sum(max(2.0, 0.5 * max(map(len, column)) + 0.7) for column in zip(*shown, strict=True))
        self.width += max(columns + 0.5, 0.45 * len(name) + 2) + 0.4
        self.rows = max(self.rows, len(shown))
        return tables.matrix(name, shown, cell)

    def sign(self, symbol: str) -> Markup:
        self.width += 0.7 * len(symbol) + 0.5
        return tag("i", symbol)

    def names(self, names: list[str]) -> Markup:
        """One for each row of the matrix that follows."""
        self.width += 0.5 * max(map(len, names)) + 0.4
        return box("row-names", [tag("span", name) for name in names])

    def equals(self, by_hand: Array, shown: Shown) -> Markup:
        """An equals sign only if every entry can be checked from the numbers on the page."""
        exact = all(checks(by_hand[i, k], text) for i, row in enumerate(shown) for k, text in enumerate(row))
        return self.sign("=" if exact else "≈")

    def draw(self, *operands: Child) -> Markup:
        """Where even the smallest type is too wide, the operands wrap."""
        style = f"--wide:{self.width:.1f};--tall:{1.5 * self.rows + 2.2:.1f}"
        product = tag("div", [box("operand", operand) for operand in operands if operand], css="product", style=style)
        return tag("div", product, css=("fitted", self.width > 36 and "dense"))
