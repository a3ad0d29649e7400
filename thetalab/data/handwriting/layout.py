"""Pieces of ink in, lines of digits out. Pictures and the pad share it."""

from dataclasses import replace
from math import inf

from thetalab.data.handwriting.grouping import group
from thetalab.data.handwriting.judge import Digit, judge
from thetalab.data.handwriting.lines import find_lines, tilt_of
from thetalab.data.handwriting.pieces import Piece, gap, join, usual_height
from thetalab.data.handwriting.stacks import mended, unstacked

MOST_MARKS = 1000


class TooManyMarks(Exception):
    """More marks than a page of handwriting has."""


def arrange(pieces: list[Piece], cutting: bool, alone: float = 1.0, tallest: float = inf) -> list[list[Digit]]:
    """The digits, line by line.

    `cutting` lets a piece be several digits. `alone` is the log odds, beforehand, that there is only one digit.
    `tallest` bounds the digits' usual height, where something is known of it.
    """

    def height() -> float:
        return usual_height([piece for piece in pieces if piece.height < tallest] or pieces)

    pieces = mended(pieces, height())
    rows = find_lines(unstacked(pieces, height()) if cutting else pieces, height())
    lines = [_upright(digits) for row in rows if (digits := group(row, cutting, alone if len(rows) == 1 else 0))]
    digits = [digit for line in lines for digit in line]
    if len(digits) > 1 and _are_one(digits, tallest):
        return [judge([join([piece for row in rows for piece in row])])]
    return lines


def _upright(line: list[Digit]) -> list[Digit]:
    """On a slanted line, the sheet may be turned and the digits with it, or the hand may only have drifted."""
    if len(line) > 2 and abs(tilt := tilt_of([digit.piece for digit in line])) > 0.1:
        turned = judge([digit.piece.turned(tilt) for digit in line])
        if sum(digit.doubt for digit in turned) < sum(digit.doubt for digit in line):
            return [replace(a, tilt=tilt, answer=b.answer, doubt=b.doubt) for a, b in zip(line, turned, strict=True)]
    return line


def _are_one(digits: list[Digit], tallest: float) -> bool:
    """Whether they are the dots, dashes or loops of one larger digit."""
    pieces = [digit.piece for digit in digits]
    whole = join(pieces)
    if not whole.width / 1.3 < whole.height < tallest or min(piece.height for piece in pieces) > 0.6 * whole.height:
        return False
    apart = max(min(gap(p, q, whole.size / 3) for q in pieces if q is not p) for p in pieces[:12]) / whole.size
    firm = sum(digit.firm for digit in digits)
    if len(digits) == 2 and apart < 0.08:
        return firm < 2 or judge([whole])[0].firm
    return apart < 0.2 and firm < max(2, 0.4 * len(digits))
