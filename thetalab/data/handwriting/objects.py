"""Things that stand out from the paper and were not written: a pen, the edge of a desk, a shadow, a frame."""

import numpy as np

from nncore import Array
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.paper import View
from thetalab.data.handwriting.pieces import Piece, usual_height
from thetalab.data.handwriting.plausibility import widen

SCENE = 315  # A view smaller than this is a snip of a digit, with no room for anything else.
STRETCHES = 12


def is_object(piece: Piece, view: View) -> bool:
    """Whether a mark is a frame, or is long and straight in a way that a written 1 is not."""
    height, width = view.contrast.shape
    side = max(height, width)
    if side < SCENE or piece.size < 0.2 * side:
        return False
    if not piece.straight:
        return min(piece.width / width, piece.height / height) > 0.55 and _is_frame(piece)
    length = np.ptp(piece.axes[0])
    if piece.height < 0.72 * length:  # It lies nearer to level than to upright.
        return piece.size > 0.3 * side and piece.pen < length / 6
    if piece.height >= height - 1 and piece.pen < 0.4 * width:  # It crosses the whole picture.
        return True
    return length > 0.35 * side and 7 < length**2 / len(piece.x) < 35 and _is_pen(piece, view)


def _is_frame(piece: Piece) -> bool:
    """Fine lines that are exactly level and upright."""
    inked = piece.image > 0.3 * piece.ink.max()
    lines = (inked.mean(axis=0) > 0.8) | (inked.mean(axis=1, keepdims=True) > 0.8)
    return piece.pen < 0.04 * piece.size and bool(lines[inked].mean() > 0.9)


def _is_pen(piece: Piece, view: View) -> bool:
    """A rod that changes colour, or ends in a point, or is straighter than a hand can write."""
    along, aside = piece.axes
    stretch = ((along - along.min()) / np.ptp(along) * (STRETCHES - 0.01)).astype(int)
    counts = np.bincount(stretch).clip(1)
    middle, *colours = ((np.bincount(stretch, v) / counts)[1:-1] for v in (aside, *view.darkness[:, piece.y, piece.x]))
    if np.ptp(colours / (np.mean(colours, axis=0) + 1e-6), axis=1).max() > 0.3:
        return True
    if view.canvas:  # A paint program draws straight lines too.
        return False
    turns = np.abs(np.diff(middle) - np.median(np.diff(middle))) * STRETCHES / np.ptp(along)
    return bool(np.median(turns) < 0.012 or counts[2:-2].min() > 2.2 * counts[[0, -1]].min())


def stands_clear(piece: Piece, view: View) -> bool:
    """Whether there is even paper all around a mark. A corner, a glint or the tip of something larger has none."""
    reach = round(0.3 * min(piece.pen, piece.size)) + 2
    left, top, right, bottom = widen(np.array(piece.box), 3 * reach).clip(0)
    pixels = view.pixels[:, top:bottom, left:right]
    inked = np.zeros(pixels.shape[1:], bool)
    inked[piece.y - top, piece.x - left] = True
    around = dilate(inked, 3 * reach) & ~dilate(inked, reach)
    if not around.any():
        return True
    paper = np.median(pixels[:, around], axis=1, keepdims=True)
    uneven, depth = (np.linalg.norm(pixels[:, mask] - paper, axis=0) for mask in (around, inked))
    return bool(np.quantile(uneven, 0.88) < 0.45 * np.quantile(depth, 0.7))


def without_boxes(pieces: list[Piece], ruled: Array) -> list[Piece]:
    """Leave out the boxes and rings around digits, and the bars that join one of the `ruled` lines to another."""
    boxes = np.array([piece.box for piece in pieces])
    heights = boxes[:, 3] - boxes[:, 1]

    def holds(piece: Piece) -> bool:
        held = (boxes[:, :2] > piece.box[:2]).all(axis=1) & (boxes[:, 2:] < piece.box[2:]).all(axis=1)
        if not (held & (heights > 0.35 * piece.height)).any():
            return False
        x, y = (piece.x - piece.centre[0]) / piece.width, (piece.y - piece.centre[1]) / piece.height
        return bool(np.hypot(x, y).min() > 0.33 and np.histogram(np.arctan2(y, x), 12, (-np.pi, np.pi))[0].all())

    def spans(piece: Piece) -> bool:
        ends = ((piece.x[i], piece.y[i]) for i in (piece.y.argmin(), piece.y.argmax()))
        rim = (0, len(ruled) - 1)
        return all(y in rim or ruled[max(y - 4, 0) : y + 5, max(x - 8, 0) : x + 9].any() for x, y in ends)

    pieces = [piece for piece in pieces if not holds(piece)]
    bars = {piece for piece in pieces if piece.height > 4 * piece.width and spans(piece)}
    rest = [piece for piece in pieces if piece not in bars]
    if len(bars) < 2 or not rest:
        return pieces
    tall = 1.25 * usual_height(rest)  # A 1 on ruled paper may span two rulings, but is no taller than its neighbours.
    return [piece for piece in pieces if piece not in bars or piece.height < tall]
