"""Which marks belong to the writing. One hand with one pen makes marks that look alike, and puts them in lines."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from nncore import Array
from thetalab.data.handwriting.judge import DOUBT, Digit
from thetalab.data.handwriting.marks import level_of
from thetalab.data.handwriting.objects import SCENE, is_object, stands_clear
from thetalab.data.handwriting.paper import View
from thetalab.data.handwriting.pieces import Piece
from thetalab.data.handwriting.plausibility import DOUBTFUL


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

    def resembles(self, other: Look) -> bool:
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
    flat = piece.height < 0.5 * hand.height and piece.width > max(1.2 * hand.height, 8 * piece.height)
    if flat or piece.height > 4 * hand.height:
        return False
    look = look_of(piece, view)
    longest = 2.4 if not look.at_rim else 1.5 if piece.height > 1.5 * piece.width else 0.6
    if piece.size > longest * hand.height and piece.straight:  # A pen, or a ruling that clips a corner.
        return False
    light = np.log(look.paper / hand.paper)
    inked = look.level > 0.3 * hand.level and look.crispness > 0.5 * hand.crispness and look.pen < 3 * hand.pen + 2
    return bool(inked and np.ptp(light) < 0.35 and light.mean() > -1.4)


def without_strays(line: list[Digit], view: View, hand: Look) -> list[Digit]:
    """The digits that can be trusted, and the others that keep them company."""
    looks = {digit: look_of(digit.piece, view) for digit in line}
    if sum(digit.firm for digit in line) < 2:  # Beside a single digit, a finer and paler mark is left of a ruling.
        line = [d for d in line if d.firm or looks[d].pen > 0.45 * hand.pen or looks[d].level > 0.75 * hand.level]
    if not line or not (kept := _trusted({digit: looks[digit] for digit in line}, view, hand)):
        return []
    height = float(np.median([digit.piece.height for digit in kept]))

    def distance(one: Digit, other: Digit) -> float:
        return max(one.piece.box[0] - other.piece.box[2], other.piece.box[0] - one.piece.box[2]) / height

    spacing = 0.3 + min((distance(*pair) for pair in pairwise(kept)), default=0)
    for digit in sorted((d for d in line if d not in kept), key=lambda d: min(distance(d, other) for other in kept)):
        look, nearest = looks[digit], min(kept, key=partial(distance, digit))
        alike, clear = look.resembles(looks[nearest]) or look.resembles(hand), digit.doubt < DOUBT
        if look.at_rim:  # It may be a ruling or a binding, and a snip of one digit may show half of the next.
            whole = digit.doubt < (1 if len(kept) > 1 or hand.at_rim else 0.05)
            plain = digit.piece.straight or look.height < 4 * look.pen
            factor, reach = 1.45, -np.inf if not (alike and whole) else spacing if plain else 3
        elif alike:
            factor, reach = 2.1, 8 if clear else 2
        else:
            factor, reach = 1.5, 3 if digit.firm else 1.5 if clear else 0.8
        if _within(factor, look.height, height) and distance(digit, nearest) < reach:
            kept.append(digit)
    return [digit for digit in line if digit in kept]


def _trusted(looks: dict[Digit, Look], view: View, hand: Look) -> list[Digit]:
    """A line's firm digits, or else its plain 1s. A line of words or scraps has neither."""
    line = list(looks)
    firm = [digit for digit in line if digit.firm and not looks[digit].at_rim]
    if not firm and len(line) > 1:  # The picture may be cropped closely around the line.
        firm = [digit for digit in line if digit.firm and _within(1.25, digit.piece.height, hand.height)]
    usual = [digit for digit in line if looks[digit].resembles(hand) and _within(1.8, digit.piece.height, hand.height)]
    clear = float(np.mean([digit.doubt < DOUBT for digit in line]))
    if unusual := 2 * len(usual) < len(line):  # Another pen or another size has more to prove.
        proven = len(firm) > 1 or any(d.doubt < 0.1 and _within(2, d.piece.height, hand.height) for d in firm)
        firm = firm if proven and clear > 0.7 else []
    kept = firm or [digit for digit in usual if digit.doubt < 1 and (hand.at_rim or not looks[digit].at_rim)]
    if not kept or (len(line) > 3 and clear < 0.4) or _is_print(line, view, clear):
        return []
    elsewhere = np.median([np.abs(np.log(looks[digit].paper / hand.paper)).max() for digit in kept]) > 0.3
    suspect = not firm or (elsewhere and (unusual or 2 * len(firm) < len(line)))
    return [] if suspect and np.mean([stands_clear(digit.piece, view) for digit in kept]) < 0.5 else kept


def is_writing(digits: list[Digit], view: View, score: float) -> bool:
    """Firm digits speak for themselves. Anything else, and so a plain 1, must not be a thing or a scrap of one."""
    side, firm = max(view.contrast.shape), any(digit.firm for digit in digits)
    piece = max((digit.piece for digit in digits), key=lambda piece: piece.size)
    if side < SCENE or (firm and len(digits) > 2):
        return True
    if piece.height < (0.045 * side if view.drawn else 0):  # A letter or an icon on a screen.
        return False
    if firm:
        return score > DOUBTFUL or stands_clear(piece, view)
    if is_object(piece, view) or score < 1.5 * DOUBTFUL:
        return False
    if view.canvas:
        return True
    look, stoutness = look_of(piece, view), len(piece.x) / piece.height**2
    shadow = look.level < 0.5 and (stoutness > 0.22 or (piece.pen > 10 and look.crispness < 0.25))
    if piece.straight and (shadow or stoutness > 0.4):
        return False
    fine = piece.height > max(12 * piece.pen, 0.1 * side)  # That is no scrap, and a shadow may well cross it.
    return (fine and piece.straight) or stands_clear(piece, view)


def _is_print(line: list[Digit], view: View, clear: float) -> bool:
    """Whether it is the words of a window's title or buttons: small, closely set, and not all like digits."""
    boxes = np.array([digit.piece.box for digit in line])
    height = np.median(boxes[:, 3] - boxes[:, 1])
    if not view.drawn or height > 0.045 * max(view.contrast.shape):
        return False
    return height < 16 or (len(line) > 2 and clear < 0.85 and np.median(boxes[1:, 0] - boxes[:-1, 2]) < 0.25 * height)


def _within(factor: float, one: float, other: float) -> bool:
    return one < factor * other and other < factor * one
