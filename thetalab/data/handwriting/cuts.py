"""Where digits that touch could be parted: along paths from top to bottom that cross little ink."""

import numpy as np

from nncore import Array
from thetalab.data.handwriting.pieces import Piece

ROWS = 40  # A larger piece is looked at on a coarser grid.
SIDESTEP = 0.06  # What a path pays for a step aside, where crossing an inked cell costs 1.


def slices(piece: Piece, height: float) -> list[tuple[Piece, float]]:
    """The piece in slices from left to right, each with the ink that was cut on its left, in widths of the pen."""
    cell = max(round(height / ROWS), 1)
    y, x = (piece.y - piece.box[1]) // cell, (piece.x - piece.box[0]) // cell
    ink = np.zeros((y.max() + 1, x.max() + 1))
    np.add.at(ink, (y, x), piece.ink / cell**2)
    parts, rest, before = [], np.ones(len(x), bool), 0.0
    least = 0.27 * height * piece.pen  # About a quarter of the ink of a 1.
    apart, walls = max(round(0.12 * height / cell), 1), _walls(ink > 0.3, piece.pen / cell)
    paths = [cut for cut in _paths(ink, apart) if all(abs(cut[0].mean() - wall) > apart / 2 for wall in walls)]
    paths += [(np.full(len(ink), wall), piece.pen / cell) for wall in walls]
    for path, crossed in sorted(paths, key=lambda cut: cut[0].mean()):
        left = rest & (x < path[y])
        crossed *= cell / piece.pen
        if crossed < 4 and min(piece.ink[left].sum(), piece.ink[rest & ~left].sum()) > least:
            parts.append((piece.part(left), before))
            rest, before = rest & ~left, crossed
    return [*parts, (piece.part(rest), before)]


def _walls(inked: Array, pen: float) -> list[int]:
    """The columns in which two round digits, such as 00, share a stroke: a solid waist between taller parts."""
    spans = (len(inked) - inked.argmax(axis=0) - inked[::-1].argmax(axis=0)) * inked.any(axis=0)
    beside = np.minimum(np.maximum.accumulate(spans), np.maximum.accumulate(spans[::-1])[::-1])
    waists = np.flatnonzero((inked.sum(axis=0) == spans) & (spans > 2 * pen) & (spans < 0.7 * beside))
    runs = np.split(waists, np.flatnonzero(np.diff(waists) > 1) + 1)
    return [int(np.ceil(run.mean())) for run in runs if 0 < len(run) <= 2 * pen]


def _paths(ink: Array, apart: int) -> list[tuple[Array, float]]:
    """The cheapest path through each of the best places on the middle row: its column in each row, and its ink."""
    middle, width = len(ink) // 2, ink.shape[1]
    (above, up), (below, down) = _cheapest(ink[: middle + 1]), _cheapest(ink[middle:][::-1])
    paths = np.vstack([up, down[-2::-1]])
    costs = above + below - ink[middle]
    # A path that slips round the end of the piece parts nothing.
    shares = np.take_along_axis(ink.cumsum(axis=1), paths, axis=1).sum(axis=0) / ink.sum()
    costs[np.minimum(shares, 1 - shares) * width < apart] = np.inf
    chosen: list[int] = []
    for column in np.argsort(costs)[: np.isfinite(costs).sum()]:
        if all(np.abs(paths[:, column] - paths[:, other]).mean() >= apart for other in chosen):
            chosen.append(column)
    return [(paths[:, column], ink[np.arange(len(ink)), paths[:, column]].sum()) for column in sorted(chosen)]


def _cheapest(ink: Array) -> tuple[Array, Array]:
    """For each cell of the last row, the least cost of a path from the first row, and that path: (w,), (h, w)."""
    columns = np.arange(ink.shape[1])
    sources = (columns + np.array([[0], [-1], [1]])).clip(0, len(columns) - 1)
    costs, steps = ink[0], []
    for row in ink[1:]:
        options = costs[sources] + [[0], [SIDESTEP], [SIDESTEP]]
        steps.append(sources[options.argmin(axis=0), columns])
        costs = row + options.min(axis=0)
    path = [columns]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return costs, np.array(path[::-1])
