"""Which pieces of a line make which digit.

A digit may be several pieces, and a piece may be several digits. So wide pieces are sliced, and every run of
neighbouring parts is a candidate. A candidate costs more the less it has a digit's proportions and the more the wide
model doubts it. A boundary costs more the closer the parts beside it are. The cheapest way along the line wins.
"""

from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from nncore import Array
from thetalab.data.handwriting.cuts import slices
from thetalab.data.handwriting.judge import Digit, judge
from thetalab.data.handwriting.pieces import Piece, gap, join, usual_height

# Lengths are in heights of the line's digits. Costs are log odds, fitted to made-up lines.
REACH = 0.33  # Parts further apart than this are never one digit.
WIDEST = 1.7  # Nor are parts that together are wider than this.
SLICED = 0.65  # A piece that is wider than this may be two digits.
MOST_PARTS = 8  # Of one digit.
SURE = 0.8  # A digit with a smaller share of the odds is marked unsure.


@dataclass(frozen=True, eq=False)
class Part:
    """A piece, or a slice of one."""

    piece: Piece
    whole: Piece
    crossed: float  # How many strokes were cut on its left.


def group(line: list[Piece], cutting: bool, alone: float) -> list[Digit]:
    """The line's digits from left to right. `alone` is the log odds, beforehand, that all of it is one digit."""
    height = usual_height(line)
    pieces = _without_crumbs(line, height)
    parts = _parts(pieces, height, cutting)
    gaps, cut, boundaries = _boundaries(parts, height)
    candidates = _candidates(parts, gaps, height)
    widths = [piece.width for piece in pieces if piece.height > 0.6 * height and piece.width > 0.35 * height]
    width = min(median([*widths, 0.7 * height, 0.7 * height]), 0.9 * height)
    costs = np.full((len(parts) + 1,) * 2, np.inf)
    for (i, j), digit in list(candidates.items()):
        if not (cut[i] or cut[j]) and _is_scrap(digit, height):
            costs[i, j] = 0.5 + 1.5 * digit.piece.size / height
            del candidates[i, j]
        else:
            costs[i, j] = _cost(digit, height, width)
    costs[0, -1] -= alone
    digits = []
    for span, chance in _cheapest_way(costs + boundaries):
        if found := candidates.get(span):
            unsure = chance < SURE or _may_be_two(found, height, width, bool(cut[list(span)].any()))
            digits.append(replace(found, unsure=bool(unsure)))
    return digits


def _may_be_two(digit: Digit, height: float, width: float, cut: bool) -> bool:
    """It is too wide or has too much stroke for one digit, or it is doubted where digits seem to touch."""
    piece = digit.piece
    wide = piece.width / max(height, piece.height)
    touching = cut or (wide > 0.85 and piece.width > 1.25 * width) or piece.height > 1.6 * height
    long = piece.length / piece.size > (4.7 if digit.answer == 8 else 3.9)
    return wide > 1.3 or long or (touching and digit.doubt > 0.03)


def _is_scrap(digit: Digit, height: float) -> bool:
    """Whether it is a dash, a comma or the like, which may be left out. A small or flat digit is not."""
    piece = digit.piece
    if 0.33 < piece.height / height < 0.5:
        return not digit.firm and (piece.width < 0.6 * height or piece.straight)
    return piece.height < 0.5 * height


def _cost(digit: Digit, height: float, width: float) -> float:
    """It is doubted, wider than its neighbours, low, or has more stroke than one digit needs."""
    piece = digit.piece
    length = piece.length / height
    wide, low, long = max(piece.width / width - 1.2, 0), max(0.8 - piece.height / height, 0), max(length - 3, 0)
    return 1.5 + 0.52 * np.log(digit.doubt + 1e-4) + 3.2 * wide + 7 * low + 1.4 * long


def _parts(pieces: list[Piece], height: float, cutting: bool) -> list[Part]:
    parts = []
    for piece in pieces:
        sliced = cutting and piece.width > SLICED * height and piece.height > 0.6 * height
        parts += [Part(part, piece, crossed) for part, crossed in (slices(piece, height) if sliced else [(piece, 0)])]
    return sorted(parts, key=lambda part: part.piece.x.mean())


def _boundaries(parts: list[Part], height: float) -> tuple[Array, Array, Array]:
    """Before each part and after the last: the gap, whether ink is cut there, and the cost of ending a digit."""
    gaps, overlaps, crossed = (np.full(len(parts) + 1, start) for start in (1.0, 0.0, -1.0))
    for i, one in enumerate(parts):
        for j, other in enumerate(parts[i + 1 : i + 4], i + 1):
            between = np.s_[i + 1 : j + 1]
            if one.whole is not other.whole:
                gaps[between] = np.minimum(gaps[between], gap(one.piece, other.piece, REACH * height) / height)
                overlaps[between] = np.maximum(overlaps[between], (one.piece.box[2] - other.piece.box[0]) / height)
            elif all(part.whole is not one.whole for part in parts[i + 1 : j]):
                gaps[between], crossed[between] = 0, np.maximum(crossed[between], other.crossed)
    cut = crossed >= 0
    usual = min(median([*gaps[1:-1][~cut[1:-1]], 0.25]), 0.6)  # Where digits stand far apart, few touch.
    parting = 3.7 * (REACH - gaps).clip(0) + 2.2 * (1 - gaps / max(usual, 0.01)).clip(0) + 8 * overlaps
    return gaps, cut, np.where(cut, 2.2 + 1.3 * crossed + 7.7 * usual, parting)


def _candidates(parts: list[Part], gaps: Array, height: float) -> dict[tuple[int, int], Digit]:
    """Each run of parts that could be a digit, by where it starts and stops."""
    runs = {}
    for i in range(len(parts)):
        for j in range(i + 1, min(i + MOST_PARTS, len(parts)) + 1):
            if j > i + 1 and gaps[j - 1] > REACH:
                break
            run = join([part.piece for part in parts[i:j]])
            if j == i + 1 or run.width <= WIDEST * height:
                runs[i, j] = run
    return dict(zip(runs, judge(list(runs.values())), strict=True))


def _cheapest_way(costs: Array) -> list[tuple[tuple[int, int], float]]:
    """The steps from the first boundary to the last, where costs[i, j] is that of a step from i to j.

    Each comes with its chance: the share of all ways that take it, each weighted by e to the minus its cost.
    """
    n = len(costs) - 1
    least, before, after, back = np.zeros(n + 1), np.zeros(n + 1), np.zeros(n + 1), [0]
    for j in range(1, n + 1):
        back.append(int((least[:j] + costs[:j, j]).argmin()))
        least[j] = least[back[j]] + costs[back[j], j]
        before[j] = np.logaddexp.reduce(before[:j] - costs[:j, j])
        after[n - j] = np.logaddexp.reduce(after[n - j + 1 :] - costs[n - j, n - j + 1 :])
    steps, j = [], n
    while j:
        i = back[j]
        steps.append(((i, j), np.exp(before[i] - costs[i, j] + after[j] - before[n])))
        j = i
    return steps[::-1]


def _without_crumbs(line: list[Piece], height: float) -> list[Piece]:
    """Each crumb joins the piece beside it, or is left out as a speck. So does a low piece within another's width."""
    pieces = sorted(line, key=lambda piece: -piece.size)
    kept = pieces[:1]
    for piece in pieces[1:]:
        if piece.height > 0.55 * height:
            kept.append(piece)
            continue
        gaps = [gap(piece, other, REACH * height) / height for other in kept]
        other = kept[nearest := int(np.argmin(gaps))]
        shared = (min(piece.box[2], other.box[2]) - max(piece.box[0], other.box[0])) / piece.width
        both, crumb = join([other, piece]), piece.size < 0.22 * height
        attached = crumb and gaps[nearest] < (0.2 if both.box == other.box else 0.1)
        if attached or (shared > 0.8 and gaps[nearest] < 0.2 and both.height < 1.25 * height):
            kept[nearest] = both
        elif not crumb:
            kept.append(piece)
    return kept
