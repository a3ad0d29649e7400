"""Pieces of ink, kept as lists of pixels so that they are easy to join, cut and measure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.framing import stroke_width


@dataclass(frozen=True, eq=False)
class Piece:
    """Some inked pixels."""

    x: Array
    y: Array
    ink: Array

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right, bottom."""
        return int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    @cached_property
    def image(self) -> Array:
        """The ink in its box."""
        image = np.zeros((self.height, self.width), np.float32)
        image[self.y - self.box[1], self.x - self.box[0]] = self.ink
        return image

    @cached_property
    def pen(self) -> float:
        """The mean width of its strokes."""
        framed = np.zeros((1, self.height + 3, self.width + 3), np.float32)
        framed[0, 2:-1, 2:-1] = self.image
        return float(stroke_width(framed / self.ink.max())[0])

    @property
    def length(self) -> float:
        """The length of all its strokes."""
        return float(self.ink.sum() / self.ink.max() / self.pen)

    @cached_property
    def axes(self) -> tuple[Array, Array]:
        """Each pixel's place along the piece's longest direction, and aside from it, from its middle."""
        points = self.x + 1j * self.y
        points -= points.mean()
        points *= np.exp(-0.5j * np.angle((points**2).sum()))
        return points.real, points.imag

    @cached_property
    def straight(self) -> bool:
        """Whether it is a bar or a blob, with no bend, branch or loop."""
        along, aside = self.axes
        long = np.ptp(along) + 1
        broad = len(along) / long
        if broad > 0.3 * long and self.length > 1.15 * (long + broad):  # A bold 8 has more outline than a blob.
            return False
        return bool(aside.std() < 0.36 * broad + 0.02 * long)

    def part(self, chosen: Array) -> Piece:
        return Piece(self.x[chosen], self.y[chosen], self.ink[chosen])

    def turned(self, angle: float) -> Piece:
        """The piece turned about the origin, so that what ran at `angle` runs level."""
        image = np.asarray(Image.fromarray(self.image).rotate(np.degrees(angle), Image.Resampling.BILINEAR, True))
        if not image.any():
            image = self.image
        y, x = np.nonzero(image)
        corner = complex(*self.centre) * np.exp(-1j * angle) - complex(*image.shape[::-1]) / 2
        return Piece(x + round(corner.real), y + round(corner.imag), image[y, x])


def piece_of(ink: Array) -> Piece:
    """All of the ink (h, w), as one piece."""
    y, x = np.nonzero(ink > 0)
    return Piece(x, y, ink[y, x])


def pieces_of(ink: Array) -> list[Piece]:
    """The connected pieces of ink (h, w)."""
    from scipy import ndimage  # It is slow to import, and the pages that read no handwriting never need it.

    labels, _ = ndimage.label(ink > 0, np.ones((3, 3)))
    pieces = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        y, x = np.nonzero(labels[rows, columns] == label)
        pieces.append(Piece(x + columns.start, y + rows.start, ink[rows, columns][y, x]))
    return pieces


def join(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    return Piece(*map(np.concatenate, zip(*((piece.x, piece.y, piece.ink) for piece in pieces), strict=True)))


def gap(one: Piece, other: Piece, reach: float = np.inf) -> float:
    """The least distance between two pieces. Beyond `reach`, that between their boxes serves."""
    a, b = one.box, other.box
    if (apart := max(a[0] - b[2], a[1] - b[3], b[0] - a[2], b[1] - a[3])) > reach:
        return apart
    first, second = (np.s_[:: len(piece.x) // 150 | 1] for piece in (one, other))  # A sample of the pixels is enough.
    across, down = one.x[first, None] - other.x[second], one.y[first, None] - other.y[second]
    return float(np.sqrt((across * across + down * down).min()))


def usual_height(pieces: Sequence[Piece]) -> float:
    """The height of a digit among pieces, of which many may be small parts and specks."""
    heights = np.sort([piece.height for piece in pieces])
    shares = np.cumsum(heights**2.0)
    return float(heights[np.searchsorted(shares, 0.5 * shares[-1])])
