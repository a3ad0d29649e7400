"""This decides which marks of a line make which digit.

A digit may be several marks, and a mark may be several digits. So wide marks are sliced, and every run of
neighbouring parts is a candidate. A candidate costs more the less it has a digit's proportions and the more the judge
doubts it. A boundary costs more the closer the parts beside it are. The cheapest way along the line wins.
"""

from dataclasses import replace
from statistics import median

import numpy as np

from nncore import Array
from thetalab.data.handwriting.judge import LEAST_DOUBT, Reading, judge
from thetalab.data.handwriting.marks import Mark, gap, join, usual_height

# Lengths are in heights of the line's digits.
REACH = 0.33  # Parts further apart than this are never one digit.
WIDEST = 1.7  # Nor are parts that together are wider than this,
MOST_PARTS = 8  # or more than this many.
WIDTH, SPACING = 0.7, 0.25  # A digit's usual width, and the usual gap after it.
USUAL = 1.2, 0.8  # A digit is odd if it has over 1.2 times its neighbours' width, or under 0.8 of their height.
CRUMB, NEAR = 0.22, 0.12  # A mark smaller than CRUMB is part of a digit within NEAR of it, or else a speck.
SLICED = 0.65  # A mark that is wider and taller than this may be two digits.
NARROWEST = 0.14  # No slice is narrower than this.
LEANS = np.array([0, 0.15, -0.15, 0.3, 0.45])  # A cut may have these slants.
MOST_CROSSED, SHARED = 4, 1.5  # A cut crosses fewer than 4 strokes. Splitting a shared one counts as 1.5.
# Costs are log odds, fitted to made-up lines.
DIGIT, DOUBT, WIDE, LOW = 1.5, 0.52, 3.2, 7  # For a digit, and for each unit of log doubt, extra width, lost height.
TWO = 4  # For the chance that a candidate is two digits that touch.
FOREIGN, SCRAP = 2.5, 1.5  # For a letter or sign, and for each unit of the size of a dash or comma.
CLOSE, OVERLAP = 6, 5  # For a boundary with a small gap, or an overlap.
CUT, CROSSED, SPACED = 1, 1.3, 7.7  # For a cut, each stroke that it crosses, and the line's usual gap.


def group(line: list[Mark], cutting: bool, alone: float) -> list[Reading]:
    """Return the line's readings from left to right. `alone` is the prior log odds that it is all one digit."""
    columns = [join([other for other in line if other.box[0] <= mark.centre[0] <= other.box[2]]) for mark in line]
    height = usual_height(columns)  # A ruling may have broken every digit in two.
    marks = sorted(_without_crumbs(line, height), key=lambda mark: mark.x.mean())
    slices = [part for mark in marks for part in (_slices(mark, height) if cutting else [(mark, 0)])]
    parts, crossed = [part for part, _ in slices], np.array([strokes for _, strokes in slices] + [0])
    cut, (gaps, parting) = crossed > 0, _gaps(parts, height)
    spacing = min(median([*gaps[1:-1][~cut[1:-1]], SPACING]), 2 * REACH)  # Where digits stand far apart, few touch.
    width = median([WIDTH, WIDTH, *(mark.width / height for mark in marks if REACH < mark.width / height < 1)])
    candidates, costs = _candidates(parts, gaps, height), np.full((len(parts) + 1,) * 2, np.inf)
    for (i, j), reading in candidates.items():
        wide, low = reading.mark.width / height / width - USUAL[0], USUAL[1] - reading.mark.height / height
        odd = TWO * reading.pair + WIDE * max(wide, 0) + LOW * max(low, 0)
        costs[i, j] = DIGIT + DOUBT * np.log(reading.doubt) + odd
        if not (cut[i] or cut[j]) and reading.is_scrap(height):
            costs[i, j] = SCRAP * (REACH + reading.mark.size / height)
        elif not (cut[i] or cut[j]) and all(cut[i + 1 : j]):  # A whole mark may be a letter or a sign.
            doubt = LEAST_DOUBT - np.log(reading.letter + reading.other)
            costs[i, j] = min(costs[i, j], FOREIGN + DOUBT * np.log(doubt) + TWO * doubt)
    costs[0, -1] -= alone
    costs += np.where(cut, CUT + CROSSED * crossed + SPACED * spacing, parting)
    return [replace(candidates[i, j], cut=bool(cut[i] or cut[j])) for i, j in _cheapest_way(costs)]


def _without_crumbs(line: list[Mark], height: float) -> list[Mark]:
    """Return the line's marks, with each tiny one joined to a mark beside it, or else dropped as a speck."""
    marks = [mark for mark in line if mark.size >= CRUMB * height] or [join(line)]
    for crumb in (mark for mark in line if mark.size < CRUMB * height):
        gaps = [gap(crumb, mark, NEAR * height) for mark in marks]
        if gaps[nearest := int(np.argmin(gaps))] < NEAR * height:
            marks[nearest] = join([marks[nearest], crumb])
    return marks


def _slices(mark: Mark, height: float) -> list[tuple[Mark, float]]:
    """Cut a wide mark where a line crosses little ink. Return each slice, and the strokes cut on its left."""
    if min(mark.width, mark.height) < SLICED * height:
        return [(mark, 0)]
    columns = np.rint(mark.x + LEANS[:, None] * (mark.y - mark.centre[1])).astype(int) - mark.box[0] + mark.height
    inks = np.array([np.bincount(row, mark.ink, columns.max() + 1) for row in columns]) / mark.pen
    before, least = inks.cumsum(axis=1), 2 * NARROWEST * height
    fewest = int(mark.width / height / WIDTH)  # Round digits such as 00 may share a whole stroke.
    even = [mark.height + i * mark.width // count for count in (fewest, max(fewest + 1, 2)) for i in range(1, count)]
    inks[0, even] = np.minimum(inks[0, even], SHARED)
    costs = np.where((before > least) & (before < before[:, -1:] - least), inks + np.abs(LEANS[:, None]), np.inf)
    cuts, apart = [], int(NARROWEST * height) + 1
    while costs.min() < MOST_CROSSED:
        lean, column = np.unravel_index(costs.argmin(), costs.shape)
        cuts.append((column, lean))
        costs[:, max(column - apart, 0) : column + apart] = np.inf
    parts, rest, crossed = [], np.ones(len(mark.x), bool), 0.0
    for column, lean in sorted(cuts):
        left = rest & (columns[lean] < column)
        if min(mark.ink[left].sum(), mark.ink[rest & ~left].sum()) > least * mark.pen:
            parts.append((mark.part(left), crossed))
            rest, crossed = rest & ~left, inks[lean, column] + 1e-6
    return [*parts, (mark.part(rest), crossed)]


def _gaps(parts: list[Mark], height: float) -> tuple[Array, Array]:
    """Return the gap before each part and after the last, and the cost of ending a digit at each of those gaps."""
    gaps, overlaps = np.ones(len(parts) + 1), np.zeros(len(parts) + 1)
    for i in range(1, len(parts)):
        before, after = join(parts[max(i - 2, 0) : i]), join(parts[i : i + 2])
        gaps[i], overlaps[i] = gap(before, after, REACH * height) / height, (before.box[2] - after.box[0]) / height
    return gaps, CLOSE * (REACH - gaps).clip(0) + OVERLAP * overlaps.clip(0)


def _candidates(parts: list[Mark], gaps: Array, height: float) -> dict[tuple[int, int], Reading]:
    """Return a reading of each run parts[i:j] that could be a digit, under the key (i, j)."""
    runs = {}
    for i in range(len(parts)):
        for j in range(i + 1, min(i + MOST_PARTS, len(parts)) + 1):
            if j > i + 1 and (gaps[j - 1] > REACH or parts[j - 1].box[2] - parts[i].box[0] > WIDEST * height):
                break
            runs[i, j] = join(parts[i:j])
    return dict(zip(runs, judge(list(runs.values())), strict=True))


def _cheapest_way(costs: Array) -> list[tuple[int, int]]:
    """Return the cheapest steps (i, j) from the first boundary to the last, where costs[i, j] is a step's cost."""
    least = np.zeros(len(costs))
    ways: list[list[tuple[int, int]]] = [[]]
    for j in range(1, len(costs)):
        i = int((least[:j] + costs[:j, j]).argmin())
        least[j] = least[i] + costs[i, j]
        ways.append([*ways[i], (i, j)])
    return ways[-1]
