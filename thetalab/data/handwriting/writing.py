"""What was found in a picture or on the pad: lines of digits, each with its place and its ink."""

from dataclasses import dataclass

import numpy as np

from nncore import Array
from thetalab.data.handwriting.framing import Ink
from thetalab.data.handwriting.judge import Digit

type Box = tuple[float, float, float, float]
WHOLE: Box = (0, 0, 1, 1)
COARSE = 128  # A digit's ink where it lies in the picture is kept at about this size.


@dataclass(frozen=True, eq=False)
class Found:
    """One digit."""

    box: Box  # Left, top, right, bottom, as shares of the picture.
    ink: Ink
    unsure: bool  # It may be two digits that touch, or part of one.


@dataclass(frozen=True, eq=False)
class Writing:
    """A picture to show (uint8, grey or RGB), and its digits: lines from the top, each from the left. None is empty."""

    picture: Array
    lines: list[list[Found]]


@dataclass(frozen=True, eq=False)
class Page:
    """Lines of digits in a grid of pixels, which covers an area of the picture."""

    lines: list[list[Digit]]
    shape: tuple[int, ...]
    area: Box = WHOLE

    @property
    def digits(self) -> list[Digit]:
        return [digit for line in self.lines for digit in line]

    def writing(self, picture: Array) -> Writing:
        return Writing(picture, [[self._found(digit, picture) for digit in line] for line in self.lines])

    def _found(self, digit: Digit, picture: Array) -> Found:
        piece, cell = digit.piece, max(max(self.shape) // COARSE, 1)
        height, width = (-(-side // cell) for side in self.shape)
        whole = np.bincount(piece.y // cell * width + piece.x // cell, piece.ink / cell**2, height * width)
        upright = piece.turned(digit.tilt) if digit.tilt else piece
        ink = Ink(picture, whole.reshape(height, width).astype(np.float32), upright.image)
        box = within(self.area, np.divide(piece.box, self.shape[::-1] * 2))
        return Found(tuple(np.clip(box, 0, 1).tolist()), ink, digit.unsure)


def within(area: Box, part: Array) -> Box:
    """The box of a part of an area, which is given in shares of that area."""
    corner, size = np.array(area[:2]), np.subtract(area[2:], area[:2])
    return tuple((corner + part.reshape(2, 2) * size).ravel().tolist())
