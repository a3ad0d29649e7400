"""Things that stand out from the paper and were not written: a pen, the edge of a desk, a shadow, a frame."""

import numpy as np

from nncore import Array
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.paper import View
from thetalab.data.handwriting.pieces import Piece
from thetalab.data.handwriting.plausibility import widen

SCENE = 315  # A view smaller than this is a snip of a digit, with no room for anything else.
STRETCHES = 12


def is_object(piece: Piece, view: View) -> bool:
    """Whether a mark is long and straight in a way that a written 1 is not."""
    height, width = view.contrast.shape
    side = max(height, width)
    if side < SCENE or piece.size < 0.2 * side or not piece.straight:
        return False
    along, aside = piece.axes
    length = np.ptp(along)
    if np.ptp(piece.y) < 0.72 * length:  # It lies nearer to level than to upright.
        return piece.size > 0.3 * side and piece.pen < length / 6
    if piece.height >= height - 1 and piece.pen < 0.4 * width:  # It crosses the whole picture.
        return True
    if view.drawn or length < 0.35 * side or not 7 < length**2 / len(along) < 35:
        return False  # It was drawn on a screen, or it is too short, fine or fat for a pen.
    stretch = ((along - along.min()) / length * (STRETCHES - 0.01)).astype(int)
    counts = np.bincount(stretch).clip(1)
    middle, *colours = ((np.bincount(stretch, v) / counts)[1:-1] for v in (aside, *view.darkness[:, piece.y, piece.x]))
    turns = np.abs(np.diff(middle) - np.median(np.diff(middle))) * STRETCHES / length
    hues = np.array(colours) / (np.mean(colours, axis=0) + 1e-6)
    return bool(np.median(turns) < 0.012 or np.ptp(hues, axis=1).max() > 0.3 or counts[2:-2].min() > 2.2 * counts[[0, -1]].min())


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
        return all(y in (0, len(ruled) - 1) or ruled[max(y - 4, 0) : y + 5, max(x - 8, 0) : x + 9].any() for x, y in ends)

    pieces = [piece for piece in pieces if not holds(piece)]
    bars = {piece for piece in pieces if piece.height > 4 * piece.width and spans(piece)}
    rest = [piece.height for piece in pieces if piece not in bars and any(piece.height > bar.height / 3 for bar in bars)]
    return [piece for piece in pieces if piece not in bars or not rest or piece.height < 1.15 * np.median(rest)]
