"""Pieces of ink in, lines of digits out. Pictures and the pad share it."""

from dataclasses import replace

from thetalab.data.handwriting.cuts import slices
from thetalab.data.handwriting.grouping import group
from thetalab.data.handwriting.judge import DOUBT, Digit, judge
from thetalab.data.handwriting.lines import find_lines, tilt_of
from thetalab.data.handwriting.pieces import Piece, gap, join, usual_height

MOST_MARKS = 1000


class TooManyMarks(Exception):
    """More marks than a page of handwriting has."""


def arrange(pieces: list[Piece], cutting: bool, alone: float = 1.0) -> list[list[Digit]]:
    """The digits, line by line. `cutting` lets a piece be several, and `alone` is the log odds for a single digit."""
    rows = find_lines(_unstacked(pieces) if cutting else pieces)
    lines = [_upright(digits) for row in rows if (digits := group(row, cutting, alone if len(rows) == 1 else 0))]
    digits = [digit for line in lines for digit in line]
    return [judge([join(pieces)])] if len(digits) > 1 and _are_one(digits) else lines


def _unstacked(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with those cut in two in which a digit touches one in the next line."""
    least = 0.3 * usual_height(pieces)
    heights = sorted(piece.height for piece in pieces if piece.height > least)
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


def _upright(line: list[Digit]) -> list[Digit]:
    """On a slanted line, the sheet may be turned and the digits with it, or the hand may only have drifted."""
    if len(line) > 2 and abs(tilt := tilt_of([digit.piece for digit in line])) > 0.1:
        turned = judge([digit.piece.turned(tilt) for digit in line])
        if sum(digit.doubt for digit in turned) < sum(digit.doubt for digit in line):
            return [replace(a, tilt=tilt, answer=b.answer, doubt=b.doubt) for a, b in zip(line, turned, strict=True)]
    return line


def _are_one(digits: list[Digit]) -> bool:
    """Whether they are the dots, dashes or loops of one larger digit."""
    pieces = [digit.piece for digit in digits]
    whole = join(pieces)
    if whole.width > 1.3 * whole.height or min(piece.height for piece in pieces) > 0.6 * whole.height:
        return False
    apart = max(min(gap(p, q, whole.size / 3) for q in pieces if q is not p) for p in pieces[:12]) / whole.size
    firm = sum(digit.firm for digit in digits)
    if len(digits) == 2 and apart < 0.08:
        return firm < 2 or judge([whole])[0].firm
    return apart < 0.2 and firm < max(2, 0.4 * len(digits))
