"""Which marks belong to the writing. One hand with one pen makes marks that look alike, and puts them in lines."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nncore import Array
from thetalab.data.handwriting.judge import DOUBT, Digit
from thetalab.data.handwriting.marks import level_of
from thetalab.data.handwriting.objects import stands_clear
from thetalab.data.handwriting.paper import View
from thetalab.data.handwriting.pieces import Piece


@dataclass(frozen=True, eq=False)
class Look:
    """How a mark looks, apart from its shape."""

    level: float  # Its typical contrast,
    hue: Array  # the colour of that, of length 1,
    crispness: float  # and how much of it is lost within two pixels.
    paper: Array  # The colour behind it.
    pen: float
    height: float
    at_rim: bool

    def resembles(self, other: "Look") -> bool:
        """Whether it could be the same pen."""
        hue = float(np.linalg.norm(self.hue - other.hue))
        return hue < 0.25 and _within(2, self.level, other.level) and _within(2.5, self.pen, other.pen)


def look_of(piece: Piece, view: View) -> Look:
    height, width = view.contrast.shape
    x, y, (left, top, right, bottom) = piece.x, piece.y, piece.box
    values = view.contrast[y, x]
    beside = view.contrast[[y, np.minimum(y + 2, height - 1)], [np.minimum(x + 2, width - 1), x]]
    level, hue = level_of(values), view.darkness[:, y, x] @ values
    crispness = level_of(np.abs(values - beside).max(axis=0)) / level
    paper = view.paper[:, y, x].mean(axis=1) + 16
    at_rim = min(left, top, width - right, height - bottom) == 0
    return Look(level, hue / np.linalg.norm(hue), crispness, paper, piece.pen, piece.height, at_rim)


def could_be_writing(piece: Piece, view: View, hand: Look) -> bool:
    """Not if it is much fainter, softer, broader or larger than the known digit, or lies on another surface."""
    if piece.size < 0.15 * hand.height:
        return len(piece.x) > 2  # It counts only if it lies against a digit.
    if piece.height > 4 * hand.height or piece.width > max(1.2 * hand.height, 8 * piece.height) and piece.height < 0.5 * hand.height:
        return False
    look = look_of(piece, view)
    longest = 2.4 if not look.at_rim else 1.5 if piece.height > 1.5 * piece.width else 0.6
    if piece.size > longest * hand.height and piece.straight:  # A pen, or a ruling that clips a corner.
        return False
    light = np.log(look.paper / hand.paper)
    inked = look.level > 0.3 * hand.level and look.crispness > 0.5 * hand.crispness and look.pen < 3 * hand.pen + 2
    return bool(inked and np.ptp(light) < 0.35 and light.mean() > -1.4)


def without_strays(line: list[Digit], view: View, hand: Look) -> list[Digit]:
    """The line's firm digits, and the others that keep them company. A line of words or scraps has none."""
    looks = {digit: look_of(digit.piece, view) for digit in line}
    firm = [digit for digit in line if digit.firm and not looks[digit].at_rim]
    if not firm and len(line) > 1:  # The picture may be cropped closely around the line.
        firm = [digit for digit in line if digit.firm and _within(1.25, digit.piece.height, hand.height)]
    usual = [digit for digit in line if looks[digit].resembles(hand) and _within(1.8, digit.piece.height, hand.height)]
    clear = np.mean([digit.doubt < DOUBT for digit in line])
    if 2 * len(usual) < len(line):  # Another pen or another size has more to prove.
        firm = [d for d in firm if clear > 0.7 and (len(firm) > 1 or (d.doubt < 0.1 and _within(2, d.piece.height, hand.height)))]
    elif len(line) > 3 and clear < 0.4:
        return []
    kept = firm + [d for d in usual if not firm and d.doubt < 1 and (hand.at_rim or not looks[d].at_rim)]
    if not kept or _is_print(line, view, clear):
        return []
    elsewhere = np.median([np.abs(np.log(looks[digit].paper / hand.paper)).max() for digit in kept]) > 0.3
    if len(firm) < (0.5 * len(line) if elsewhere else 1) and np.mean([stands_clear(digit.piece, view) for digit in kept]) < 0.5:
        return []

    def distance(digit: Digit, other: Digit) -> float:
        return (abs(digit.piece.centre[0] - other.piece.centre[0]) - (digit.piece.width + other.piece.width) / 2) / height

    height = float(np.median([digit.piece.height for digit in kept]))
    spacing = 0.3 + min((distance(*pair) for pair in pairwise(kept)), default=0)
    for digit in sorted((d for d in line if d not in kept), key=lambda d: min(distance(d, other) for other in kept)):
        look, nearest = looks[digit], min(kept, key=lambda other: distance(digit, other))
        apart, alike = distance(digit, nearest), look.resembles(looks[nearest]) or look.resembles(hand)
        if look.at_rim:
            room = spacing if digit.piece.straight or digit.piece.height < 4 * look.pen else 3
            whole = digit.doubt < (1 if len(kept) > 1 or hand.at_rim else 0.05)  # A snip of one digit may show half of the next.
            belongs = alike and whole and _within(1.45, look.height, height) and apart < room
        elif alike:
            belongs = _within(2.1, look.height, height) and apart < (8 if digit.doubt < DOUBT else 2)
        else:
            belongs = _within(1.5, look.height, height) and apart < (3 if digit.firm else 1.5 if digit.doubt < DOUBT else 0.8)
        if belongs:
            kept.append(digit)
    return [digit for digit in line if digit in kept]


def _is_print(line: list[Digit], view: View, clear: float) -> bool:
    """Whether it is the words of a window's title or buttons: small, closely set, and not all like digits."""
    boxes = np.array([digit.piece.box for digit in line])
    height = np.median(boxes[:, 3] - boxes[:, 1])
    if not view.drawn or height > 0.045 * max(view.contrast.shape):
        return False
    return height < 16 or (len(line) > 2 and clear < 0.85 and np.median(boxes[1:, 0] - boxes[:-1, 2]) < 0.25 * height)


def _within(factor: float, one: float, other: float) -> bool:
    return one < factor * other and other < factor * one
