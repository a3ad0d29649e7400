"""Matrices that are too large to print, as blocks: each a picture of its numbers, with its name and shape."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from markupsafe import Markup

from nncore import Array
from thetalab.locale import _
from thetalab.views import raster, svg
from thetalab.views.markup import Child

MOST_ROWS = 100  # In a picture. They are spread evenly over the matrix.
FOOT, GAP, LEAST_ROOM = 48, 34, 84  # For a name and a shape, for a sign, and for the words under a thin block.


class Block(NamedTuple):
    name: str
    shape: tuple[int, ...]
    picture: str
    has_examples: bool  # Its rows are examples, so one of them can be marked.

    @classmethod
    def of(cls, name: str, values: Array, signed: bool = False, rows: bool = True) -> Self:
        """The block that pictures a matrix: signed numbers in blue and orange, and others from black to white."""
        shown = values.reshape(len(values), -1)[:: -(-len(values) // MOST_ROWS) if rows else 1]
        scale = float(np.percentile(np.abs(shown), 98)) or 1
        picture = raster.signed(shown, scale) if signed else raster.ink(shown / max(scale, 1))
        return cls(name, values.shape, picture, rows)


def _length(count: int) -> float:
    """How long a side with this many entries is drawn. A power below 1 lets 10 be seen beside 5000."""
    return float(count**0.4)


def blocks(items: Sequence[Block | str], marked: float, size: tuple[float, float]) -> Markup:
    """Blocks and the signs between them. `marked` is how far down the followed example lies, from 0 to 1."""
    width, height = size
    matrices = [item for item in items if isinstance(item, Block)]
    columns = [_length(block.shape[1] if len(block.shape) > 1 else 1) for block in matrices]
    free = width - GAP * (len(items) - len(matrices))
    scale = (height - FOOT) / max(_length(block.shape[0]) for block in matrices)
    across = min(
        1.6 * scale, max(free - LEAST_ROOM * (len(matrices) - 1), LEAST_ROOM) / max(columns), free / sum(columns)
    )
    rooms = [max(across * length, LEAST_ROOM) for length in columns]
    squeeze = min(free / sum(rooms), 1)
    x = (free - squeeze * sum(rooms)) / 2
    middle = (height - FOOT) / 2
    places = iter(zip(columns, rooms, strict=True))
    body: list[Child] = []
    for item in items:
        if isinstance(item, str):
            body.append(svg.text(x + GAP / 2, middle, item, "large strong"))
            x += GAP
            continue
        length, room = next(places)
        wide = squeeze * across * length
        tall = scale * _length(item.shape[0])
        centre = x + squeeze * room / 2
        place = centre - wide / 2, middle - tall / 2, wide, tall
        body += [
            svg.rect(*place, "backing"),
            svg.image(*place, item.picture),
            svg.rect(*place, "frame"),
            item.has_examples and svg.rect(place[0] - 3, place[1] + marked * tall - 2, wide + 6, 4, "marker"),
            svg.text(centre, middle + tall / 2 + 15, item.name, "strong"),
            svg.text(centre, middle + tall / 2 + 36, str(item.shape), "muted shape"),
        ]
        x += squeeze * room
    said = " ".join(item if isinstance(item, str) else f"{item.name} {item.shape}" for item in items)
    return svg.figure(width, height, said, body)


def strip(row: Array | None) -> Markup:
    """A picture of one row of a matrix, or of its empty place."""
    picture = row is not None and svg.image(0, 0, 400, 30, raster.ink(row[None] / max(float(row.max()), 1)))
    return svg.figure(400, 30, _("One row"), svg.rect(0, 0, 400, 30, "track"), picture, css="one-row")
