"""This decides which readings are digits, by their shape, their neighbours and their look."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from nncore import Array
from thetalab.data.handwriting.framing import Ink
from thetalab.data.handwriting.judge import LETTER, LOW, OTHER, PAIR, SURE, Reading
from thetalab.data.handwriting.marks import Mark, gap, join, usual_height
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.paper import CLEAN, Sheet, around

type Lines = list[list[Reading]]
type Box = tuple[float, float, float, float]  # Left, top, right, bottom, as shares of the picture.
WIDER = 1.6  # A gap that is this many times the line's usual one is a space,
SPACE = 0.35, 1  # within these bounds, in heights of the line.
FOREIGN_SIGN, FOREIGN_LETTER = 0.9, 0.97  # A mark this surely a sign, or a letter, is left out.
TEXT = 0.25  # A word with this share of letters is text.
UNLIKE_LETTERS, CERTAIN, LONG_RUN = {2, 3, 4, 7}, 0.99, 4  # In text, a number needs one such digit, or a long run.
# In a photo, the log odds of a mark's shape speak for a digit, and its trouble, also in log odds, against.
MOST_ODDS, BAR_ODDS, PAIR_ODDS = 8, 2, -1  # The most odds for any shape, for a straight bar, and for touching digits.
BENEFIT, FREE = 3, 2  # Each mark gains BENEFIT, less whatever trouble it has beyond FREE.
MISFIT, CLUTTER, EDGE, BAR_EDGE = 24, 30, 2, 8  # Trouble for poor fit, for clutter, and for each edge touched.
UNREAD, CROWD = 3, 1.3  # Trouble for the logarithms of the unread ink, and of the marks that are no writing.
FAINT, PALEST = 14, 0.07  # A mark with less contrast than PALEST has up to FAINT trouble.
TINY, LOWEST = 8, 18  # A mark of fewer than LOWEST pixels in height, such as a screen's print, has TINY trouble.
COMPANY, SHADED = 3, 0.55  # Beside sure digits, a mark may have COMPANY more trouble, and a fit as low as SHADED.
ONE, TALL_BAR = (0.7, 1.4), 1.2  # A plain 1's height, in the lead's. A bar over TALL_BAR of its line's is suspect.
SNIP = 315  # A view smaller than this is a snip of a digit, with no room for anything else.
ROD, STRETCHES, STEADY = (9, 40), 12, 0.012  # A pen on the page: its length in breadths, and how little its parts turn.
COARSE = 128  # A digit's ink where it lies in the picture is kept at about this size.


@dataclass(frozen=True, eq=False)
class Found:
    """This is one digit that was found in a picture or on the pad."""

    box: Box
    ink: Ink
    unsure: bool  # Whether this may be two digits that touch, part of one, or no digit.


@dataclass(frozen=True, eq=False)
class Writing:
    """This is a picture to show (uint8) and its digits: lines from the top, each from the left, and none empty."""

    picture: Array
    lines: list[list[Found]]
    left_out: list[Box] = field(default_factory=list)


def digits_among(line: list[Reading]) -> list[Reading]:
    """Return the digits of a line, without its letters, signs and scraps."""
    height = usual_height([reading.mark for reading in line])
    gaps = [(right.mark.box[0] - left.mark.box[2]) / height for left, right in pairwise(line)]
    spaces = [i for i, room in enumerate(gaps, 1) if room > min(max(WIDER * median(gaps), SPACE[0]), SPACE[1])]
    words = [[r for r in line[i:j] if not r.is_scrap(height)] for i, j in pairwise([0, *spaces, len(line)])]
    return [reading for word in words for reading in _digits_of(word, height)]


def _digits_of(word: list[Reading], height: float) -> list[Reading]:
    """Return a word's digits. Among letters, where O, l and S abound, only a long run or a number at one end counts."""
    if sum(reading.letter for reading in word) < max(FOREIGN_LETTER, TEXT * len(word)):
        return [r for r in word if r.letter + r.other < (FOREIGN_LETTER if r.answer == LETTER else FOREIGN_SIGN)]
    digits = []
    for run in (list(run) for is_digit, run in groupby(word, lambda reading: reading.answer < LETTER) if is_digit):
        certain = [r.answer for r in run if r.digit > CERTAIN and r.mark.height > SURE * height]
        if len(certain) >= LONG_RUN or (UNLIKE_LETTERS & set(certain) and (word[0] in run or word[-1] in run)):
            digits += run
    return digits


def written(lines: Lines, sheet: Sheet, lead: Mark) -> Lines:
    """Return the digits of a photo that look like ink on paper, line by line. A line needs one that surely does."""
    crowd = sum(reading.answer == OTHER for line in lines for reading in line)
    read = sum(len(reading.mark.x) for line in lines for reading in line if reading.answer != OTHER)
    busy = min(UNREAD * np.log(np.count_nonzero(sheet.ink) / (read + 1)), UNREAD) + CROWD * np.log1p(crowd)
    kept, level = [], sheet.view.level
    for line in lines:
        mask, digits = join([reading.mark for reading in line]).mask(sheet.ink.shape), digits_among(line)
        troubles = {digit: _trouble(digit.mark, sheet, mask) for digit in digits}
        margins = [_margin(digit, sheet, troubles[digit] + busy) for digit in digits]
        firm = [digit for digit, margin in zip(digits, margins, strict=True) if margin > 0]
        shaped = [digit for digit in firm if not digit.mark.straight]
        ones = [d for d in firm if ONE[0] < d.mark.height / lead.height < ONE[1] and not _is_pen(d.mark, sheet)]
        anchors = shaped or [digit for digit in ones if level(digit.mark) > ONE[0] * level(lead)]
        if anchors and (2 * len(firm) > len(digits) or any(gap(digit.mark, lead) < 1 for digit in anchors)):
            height = median(digit.mark.height for digit in anchors)
            limit = median(troubles[digit] for digit in anchors) + COMPANY
            others = [d for d in (digits if len(anchors) > 1 else firm) if troubles[d] < limit]
            kept.append([d for d in digits if d in anchors or (d in others and _in_step(d.mark, height, sheet))])
    return kept


def _in_step(mark: Mark, height: float, sheet: Sheet) -> bool:
    """Tell whether a mark is about `height` tall and fits its paper. A tall bar, maybe of a box, must fit well."""
    least_fit = CLEAN if mark.straight and mark.height > TALL_BAR * height else SHADED
    return LOW < mark.height / height < 1 / LOW and sheet.fit(mark) > least_fit


def _trouble(mark: Mark, sheet: Sheet, line: Array) -> float:
    """Return the log odds against a mark for lying among clutter, or for running off the picture as a ruling does."""
    bare = ~dilate(line[around(mark)], round(min(mark.pen, mark.size) / 3) + 2)
    clutter = sheet.contrast[around(mark)][bare].sum() / (bare.sum() + 1) / sheet.view.level(mark)
    bar = mark.straight and max(sheet.ink.shape) > SNIP
    return CLUTTER * clutter + (BAR_EDGE if bar else EDGE) * sheet.edges_touched(mark)


def _margin(digit: Reading, sheet: Sheet, trouble: float) -> float:
    """Return the log odds that a reading is a written digit: those of its shape, less the trouble with its look."""
    mark = digit.mark
    trouble += min(MISFIT * (1 - sheet.fit(mark)), MOST_ODDS) + FAINT * max(1 - sheet.view.level(mark) / PALEST, 0)
    trouble += TINY * (mark.height < LOWEST and max(sheet.ink.shape) > SNIP)
    most = PAIR_ODDS if digit.answer == PAIR else BAR_ODDS if mark.straight else MOST_ODDS
    odds = np.log((digit.digit + digit.pair / 10) / (digit.letter + digit.other))
    return min(odds, most) + min(BENEFIT, BENEFIT + FREE - trouble)


def _is_pen(bar: Mark, sheet: Sheet) -> bool:
    """Tell whether a bar is a pen that lies in the photo: a long rod, straighter than a hand can write."""
    side, (along, aside) = max(sheet.ink.shape), bar.axes
    if side < SNIP or bar.size < side / 3 or not sheet.view.noise or not ROD[0] < bar.size**2 / len(along) < ROD[1]:
        return False
    stretch = (STRETCHES * (along - along.min()) / (np.ptp(along) + 1)).astype(int)
    drifts = np.diff(np.bincount(stretch, aside) / np.bincount(stretch).clip(1))[1:-1] * STRETCHES / np.ptp(along)
    return bool(np.median(np.abs(drifts - np.median(drifts))) < STEADY)


def writing_of(picture: Array, shape: tuple[int, ...], lines: Lines, among: Lines) -> Writing:
    """Return the Writing whose digits are `lines`, with the rest of `among` left out. `shape` is the marks' grid."""
    kept = {reading.mark for line in lines for reading in line}
    left_out = [_box(reading.mark, shape) for line in among for reading in line if reading.mark not in kept]
    return Writing(picture, [[_found(reading, picture, shape) for reading in line] for line in lines], left_out)


def _found(reading: Reading, picture: Array, shape: tuple[int, ...]) -> Found:
    mark, cell = reading.mark, max(max(shape) // COARSE, 1)
    height, width = (-(-side // cell) for side in shape)
    whole = np.bincount(mark.y // cell * width + mark.x // cell, mark.ink / cell**2, height * width)
    upright = mark.turned(reading.tilt) if reading.tilt else mark
    ink = Ink(picture, whole.reshape(height, width).astype(np.float32), upright.image)
    return Found(_box(mark, shape), ink, bool(reading.cut or reading.digit < SURE))


def _box(mark: Mark, shape: tuple[int, ...]) -> Box:
    return tuple(np.divide(mark.box, shape[::-1] * 2).tolist())
