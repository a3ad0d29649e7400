"""The drawing pad: strokes in, digits out."""

from collections.abc import Sequence
from itertools import chain
from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from nncore import Array
from thetalab.data.digits import SIDE
from thetalab.data.handwriting.framing import Ink, resize
from thetalab.data.handwriting.grouping import REACH
from thetalab.data.handwriting.layout import arrange
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.pieces import gap, pieces_of
from thetalab.data.handwriting.writing import Found, Page, Writing

SIZE = 256
PEN = 15  # Odd, so that a stroke is centred on its points.
SMALL = 100  # The pen clogs the loops of a drawing smaller than this.
ALONE = 3.0  # The log odds for one digit: strokes that are close may be a digit that is not finished yet.
MOST_PIECES = 30  # More than this is a doodle, and no number.

type Stroke = Sequence[Sequence[int]]


def read(strokes: Sequence[Stroke], base: Array | None = None) -> Writing | None:
    """The digits that the strokes make. Over a copied sample they make one. None for an empty pad."""
    if base is None and len(strokes) > 1 and (page := _number(strokes)):
        return page.writing(255 * trace(strokes, SIZE, PEN // 2))
    if (ink := draw(strokes, base)) is None:
        return None
    box = Image.fromarray(ink.picture > 63).getbbox() or (0, 0, SIZE, SIZE)
    left, top, right, bottom = (side / SIZE for side in box)
    crowded = len(strokes) > 1 and 1.3 * (bottom - top) < right - left and bottom - top > 0.2
    return Writing(ink.picture, [[Found((left, top, right, bottom), ink, unsure=crowded)]])


def _number(strokes: Sequence[Stroke]) -> Page | None:
    """The strokes as several digits, if they are. A fine pen keeps apart what the broad one runs together."""
    fine = trace([(_points(stroke) // 2).tolist() for stroke in strokes], SIZE // 2, 1)
    pieces = pieces_of(fine.astype(np.float32))
    if not 1 < len(pieces) <= MOST_PIECES:
        return None
    page = Page(arrange(pieces, cutting=False, alone=ALONE), fine.shape)
    if len(page.digits) == 2:
        low, tall = sorted((digit.piece for digit in page.digits), key=lambda piece: piece.height)
        if low.height < 0.7 * tall.height and gap(low, tall, reach=0) < REACH * tall.height:
            return None  # The second stroke of a 4, say, which has only begun.
    # Strokes that are only above one another are parts of one digit.
    return page if any(len(line) > 1 for line in page.lines) else None


def draw(strokes: Sequence[Stroke], base: Array | None = None) -> Ink | None:
    """The ink of strokes of (x, y) points from 0 to 255, over a copied sample if any. None for an empty pad."""
    pen = trace(strokes, SIZE, PEN // 2)
    if base is None:
        return Ink(255 * pen, pen, _legible(strokes, pen).astype(np.float32)) if pen.any() else None
    sample = Image.fromarray(base.reshape(SIDE, SIDE).astype(np.float32))
    ink = np.maximum(pen, np.asarray(sample.resize((SIZE, SIZE), Image.Resampling.BICUBIC))).clip(0, 1)
    covered = resize(pen[None], SIDE).ravel()  # How much of each of the sample's pixels the pen went over.
    return Ink((255 * ink).astype(np.uint8), ink, ink, sample=base + covered * (1 - base).clip(0))


def trace(strokes: Sequence[Stroke], size: int, radius: int) -> Array:
    """Where a round pen passed, as 0 or 1: (size, size).

    The path is drawn one pixel wide and then thickened, so a long scribble costs hardly more than a short one.
    """
    path = Image.new("L", (size, size))
    pencil = ImageDraw.Draw(path)
    for stroke in strokes:
        if len(stroke):
            pencil.line([*map(tuple, stroke), tuple(stroke[-1])], fill=1)  # The repeated point makes a dot a line.
    return dilate(np.asarray(path), radius)


def _legible(strokes: Sequence[Stroke], pen: Array) -> Array:
    """The drawing without the paper around it. If it is small, the same path written larger with the same pen."""
    left, top, right, bottom = Image.fromarray(pen).getbbox() or (0, 0, SIZE, SIZE)
    if (size := max(right - left, bottom - top) - PEN) >= SMALL:
        return pen[top:bottom, left:right]
    corner, scale = np.array([left, top]), SMALL / max(size, PEN)
    larger = [np.rint((_points(stroke) - corner) * scale + PEN).tolist() for stroke in strokes]
    return trace(larger, SMALL + 2 * PEN + ceil(PEN * scale), PEN // 2)


def _points(stroke: Stroke) -> Array:
    return np.fromiter(chain.from_iterable(stroke), float).reshape(-1, 2)
