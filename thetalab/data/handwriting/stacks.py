"""Pieces above one another: the halves of a digit that a ruling has broken, and digits that touch across lines."""

import numpy as np

from thetalab.data.handwriting.cuts import slices
from thetalab.data.handwriting.judge import DOUBT, judge
from thetalab.data.handwriting.pieces import Piece, gap, join


def mended(pieces: list[Piece], usual: float) -> list[Piece]:
    """The pieces, with the halves of broken digits joined. Where all are broken, the usual height is half a digit's."""
    halves = [piece for piece in pieces if 0.4 * usual < piece.height < 1.3 * usual]
    left, top, right, bottom = np.reshape([half.box for half in halves], (-1, 4)).T
    shared = np.minimum(right, right[:, None]) - np.maximum(left, left[:, None])
    narrower, height = np.minimum(right - left, (right - left)[:, None]), bottom - top[:, None]
    stacked = (shared > 0.5 * narrower) & (top - bottom[:, None] < 0.08 * height) & (height > 1.35 * usual)
    for pair in ([halves[i], halves[j]] for i, j in np.argwhere(stacked)):
        both = join(pair)
        if set(pair) <= set(pieces) and both.width > 0.38 * both.height and gap(pair[0], pair[1]) < 0.1 * both.height:
            (digit,) = judge([both])
            if digit.answer != 1 and digit.doubt < min(0.2, 5 * _doubt(pair)):
                pieces = [*(piece for piece in pieces if piece not in pair), both]
    return pieces


def unstacked(pieces: list[Piece], usual: float) -> list[Piece]:
    """The pieces, with those cut in two in which a digit touches one in the next line."""
    heights = sorted(piece.height for piece in pieces if piece.height > 0.3 * usual)
    if len(heights) < 5:
        return pieces
    height, result = heights[len(heights) // 3], []
    for piece in pieces:
        options = []
        if 1.7 * height < piece.height < 2.9 * height and not piece.straight:
            parts = [Piece(part.y, part.x, part.ink) for part, _ in slices(Piece(piece.y, piece.x, piece.ink), height)]
            halves = ([join(parts[:i]), join(parts[i:])] for i in range(1, len(parts)))
            options = [pair for pair in halves if all(0.7 < half.height / height < 1.6 for half in pair)]
        best = min(options, key=_doubt, default=None)
        result += best if best and _doubt(best) < min(DOUBT, 20 * _doubt([piece])) else [piece]
    return result


def _doubt(pieces: list[Piece]) -> float:
    return max(digit.doubt for digit in judge(pieces))
