"""This reads the strokes on the drawing pad as digits. It needs numpy alone."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np

from nncore import Array
from thetalab.data.digits import SIDE, resize_matrix
from thetalab.data.handwriting.framing import Ink, resize
from thetalab.data.handwriting.grouping import REACH
from thetalab.data.handwriting.lines import arrange
from thetalab.data.handwriting.marks import gap, mark_of, marks_of, usual_height
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.writing import Found, Writing, digits_among, writing_of

SIZE = 256
PEN = 15  # The pen's width is odd, so that a stroke is centred on its points.
INKED = 63  # A pixel of the pad that is brighter than this, out of 255, has ink.
SMALL = 100  # The pen clogs the loops of a drawing smaller than this.
ALONE = 3.0  # The log odds for one digit: strokes that are close may be a digit that is not finished yet.
MOST_MARKS = 30  # More than this is a doodle, and no number.
BEGUN = 0.7  # Beside a mark, one with less than this share of its height may be a stroke that has only begun.
CROWDED = 1.3  # Strokes that together are this many times as wide as they are tall may be two digits,
LOWEST = 0.2  # unless they have less than this share of the pad's height.
ENLARGE = np.linalg.pinv(resize_matrix())  # This matrix undoes the exercise's resize, as far as that can be done.

type Stroke = Sequence[Sequence[int]]


def read(strokes: Sequence[Stroke], base: Array | None = None, original: Array | None = None) -> Writing | None:
    """Return the digits that the strokes make, or None for an empty pad. Over a copied sample they make one.

    `base` is that sample's 400 numbers, and `original` its 28×28 form if it has one.
    """
    if base is None and len(strokes) > 1 and (number := _number(strokes)):
        return number
    if (ink := draw(strokes, base, original)) is None:
        return None
    inked = ink.picture > INKED
    left, top, right, bottom = (side / SIZE for side in mark_of(inked).box) if inked.any() else (0.0, 0.0, 1.0, 1.0)
    crowded = len(strokes) > 1 and CROWDED * (bottom - top) < right - left and bottom - top > LOWEST
    return Writing(ink.picture, [[Found((left, top, right, bottom), ink, unsure=crowded)]])


def _number(strokes: Sequence[Stroke]) -> Writing | None:
    """Return the strokes read as several marks with a digit among them, or None if together they make one digit."""
    fine = dilate(_path(strokes, SIZE // 2, 2), 1)  # A fine pen keeps apart what the broad one runs together.
    marks = marks_of(fine.astype(np.float32), MOST_MARKS + 1)
    if not 1 < len(marks) <= MOST_MARKS:
        return None
    readings = arrange(marks, height := usual_height(marks), cutting=False, alone=ALONE)
    lines = [digits for line in readings if (digits := digits_among(line))]
    tall = [reading for reading in max(readings, key=len) if not reading.is_scrap(height)]
    if len(tall) < 2 or not lines:  # Strokes that are only above one another are parts of one digit.
        return None
    low, high = sorted((reading.mark for reading in tall[:2]), key=lambda mark: mark.height)
    unfinished = low.height < BEGUN * high.height or sum(map(len, lines)) == 1
    if len(tall) == 2 and unfinished and gap(low, high) < REACH * high.height:
        return None  # The second stroke of a 4, say, has only begun.
    return writing_of(255 * trace(strokes, SIZE, PEN // 2), fine.shape, lines, readings)


def draw(strokes: Sequence[Stroke], base: Array | None = None, original: Array | None = None) -> Ink | None:
    """Return the ink of strokes of (x, y) points from 0 to 255, over any copied sample, or None for an empty pad."""
    pen = trace(strokes, SIZE, PEN // 2)
    if base is None:
        return Ink(255 * pen, pen, _legible(strokes, pen).astype(np.float32)) if pen.any() else None
    sample = base.reshape(SIDE, SIDE)
    if original is None:
        original = ENLARGE @ sample @ ENLARGE.T
    ink = np.maximum(pen, resize(sample[None].astype(np.float32), SIZE)[0]).clip(0, 1)
    # Each of the sample's pixels gains ink by as much of it as the pen went over.
    sample, original = (image + resize(pen[None], len(image))[0] * (1 - image).clip(0) for image in (sample, original))
    return Ink((255 * ink).astype(np.uint8), ink, original, sample=sample.ravel())


def trace(strokes: Sequence[Stroke], size: int, radius: int) -> Array:
    """Return an image (size, size) that is 1 where a round pen passed. It thickens a fine path, which is cheap."""
    return dilate(_path(strokes, size), radius)


def _path(strokes: Sequence[Stroke], size: int, reduction: int = 1) -> Array:
    """Return an image (size, size) of lines, one pixel wide, from each point of a stroke to the next."""
    points = _points(list(chain.from_iterable(strokes))).T // reduction
    moves = points.take(np.arange(1, points.shape[1] + 1), axis=1, mode="clip") - points
    moves[:, [end - 1 for end in accumulate(map(len, strokes)) if end]] = 0  # The pen is lifted.
    steps = np.abs(moves).max(axis=0, initial=1)
    step = np.arange(steps.sum()) - (steps.cumsum() - steps).repeat(steps)
    along = (moves / steps * (1 + 1e-9)).repeat(steps, axis=1) * step  # Half a pixel rounds onwards.
    x, y = (points.repeat(steps, axis=1) + np.rint(along).astype(int)).clip(-1, size)
    path = np.zeros((size + 1, size + 1), np.uint8)  # What is outside lands in the last row or column.
    path[y, x] = 1
    return path[:size, :size]


def _legible(strokes: Sequence[Stroke], pen: Array) -> Array:
    """Return the drawing cropped to its ink. A small one is drawn again larger, with the same pen."""
    left, top, right, bottom = mark_of(pen).box
    if (size := max(right - left, bottom - top) - PEN) >= SMALL:
        return pen[top:bottom, left:right]
    corner, scale = np.array([left, top]), SMALL / max(size, PEN)
    larger = [np.rint((_points(stroke) - corner) * scale + PEN).tolist() for stroke in strokes]
    return trace(larger, SMALL + 2 * PEN + int(PEN * scale) + 1, PEN // 2)


def _points(stroke: Stroke) -> Array:
    return np.fromiter(chain.from_iterable(stroke), int).reshape(-1, 2)
