"""The lines of lined and squared paper.

Before the digits' size is known, a ruling is a nearly straight mark that crosses most of the picture. Afterwards it
is any straight mark that is much longer than a digit.
"""

import numpy as np

from nncore import Array
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.paper import View

SLOPES = np.linspace(-1, 1, 101)
PROBES = 32  # Places at which a line is tested.


def find_rulings(darkness: Array, faintest: float) -> Array:
    """How dark the rulings are, in each colour, on and just beside them: two maps shaped as `darkness`, (3, h, w).

    The first leaves out lone lines, which may be the strokes of a closely cropped digit.
    """
    spread = dilate(darkness, 2)[:, ::2, ::2]  # Widened, so that a straight line stays on a slightly bent ruling.
    rulings = np.maximum(_level_rulings(spread, faintest), _level_rulings(spread.mT, faintest).mT)
    return rulings.repeat(2, axis=2).repeat(2, axis=3)[..., : darkness.shape[1], : darkness.shape[2]]


def _level_rulings(darkness: Array, faintest: float) -> Array:
    """The rulings within 45° of level."""
    _, height, width = darkness.shape
    grey = darkness.mean(axis=0)
    everywhere, mostly = _strengths(grey, gaps=[0.07, 0.3])
    # A lone line may be a large digit's stroke, so it counts only if it runs from rim to rim. The darker a line
    # is, the more company it needs not to be lone.
    dark = mostly > 0.4 * np.quantile(grey, 0.998)
    lone = (dilate(dark, 3) & (_most_parallel(dark) < 5)) | (_most_parallel(mostly > faintest) < 3)
    mostly[lone & (everywhere < 0.5 * mostly + faintest / 2)] = 0
    rulings, x = np.zeros((2, *darkness.shape), darkness.dtype), np.arange(width)
    for row in np.flatnonzero(mostly.max(axis=0) > faintest):
        best = mostly[:, row].argmax()
        fan = SLOPES[best] + np.array([[0], [-0.02], [0.02]])  # A bent ruling strays most at its ends.
        y = np.rint(row + fan * (x - width / 2)).astype(int)
        inside = (y[0] >= 0) & (y[0] < height)
        colour = np.sort(darkness[:, y[0, inside], x[inside]])[:, int(0.6 * inside.sum()), None, None]
        line = np.s_[int(lone[best, row]) :, :, y[:, inside].clip(0, height - 1), x[inside]]
        rulings[line] = np.maximum(rulings[line], colour * min(1, 1.5 * mostly[best, row] / (colour.mean() + 1e-6)))
    return rulings


def _most_parallel(lines: Array) -> int:
    """The largest number of separate lines that share a slope, from a mask (slopes, rows)."""
    return int((lines[:, 2:] & ~lines[:, 1:-1] & ~lines[:, :-2]).sum(axis=1).max(initial=0))


def _strengths(grey: Array, gaps: list[float]) -> Array:
    """The darkness that a line keeps for all but a share of its length: (gaps, slopes, rows of its middle)."""
    height, width = grey.shape
    x = np.linspace(0, width - 1, PROBES).astype(int)
    rises = np.rint(SLOPES[:, None, None] * (x - width / 2)).astype(int)
    probed = np.pad(grey[:, x], ((width, width), (0, 0)), constant_values=np.inf)
    lines = np.sort(probed.take((width + np.arange(height)[:, None]) * PROBES + (rises * PROBES + np.arange(PROBES))))
    inside = np.isfinite(lines).sum(axis=2, keepdims=True)
    strengths = np.take_along_axis(lines, (inside * gaps).astype(int), axis=2)
    return np.where(inside >= PROBES / 2, strengths, 0).transpose(2, 0, 1)


def without_long_lines(view: View, height: float, margin: float) -> Array:
    """The view's contrast, without the straight lines that are too long for digits of this height.

    They are rulings, however these bend further on, underlines, the sides of boxes and the edges of the sheet.
    Ink on one is kept if it is darker by `margin` in some colour.
    """
    rows, columns = view.contrast.shape
    levels = np.pad((255 * view.darkness).astype(np.uint8), [(0, 0), (0, rows % 2), (0, columns % 2)])
    levels = np.maximum(levels[:, ::2], levels[:, 1::2])  # Half the size is enough.
    levels = np.maximum(levels[:, :, ::2], levels[:, :, 1::2])
    lines = np.maximum(_level_lines(levels, height / 2, view.faint), _level_lines(levels.mT, height / 2, view.faint).mT)
    limits = lines * np.float32(1.25 / 255) + np.float32(margin) * lines.any(axis=0)
    return view.without(limits.repeat(2, axis=1).repeat(2, axis=2)[:, :rows, :columns])


def _level_lines(levels: Array, height: float, faintest: float) -> Array:
    """How dark the long lines within 45° of level are, on and just beside them."""
    length = int(max(np.clip(0.75 * levels.shape[2], 1.4 * height, 2.2 * height), 20))
    if length > min(levels.shape[2], 200):
        return np.zeros_like(levels)
    levels = np.pad(np.ascontiguousarray(levels), [(0, 0), (length + 2,) * 2, (0, length)])
    levels[:, 1:-1] = np.maximum(np.maximum(levels[:, :-2], levels[:, 2:]), levels[:, 1:-1])
    # Where a line is paler for a few pixels, it counts as dark as beside them. A gap stays a gap.
    levels = np.minimum(_along(_along(levels, 0, 4, np.maximum), 0, 4, np.minimum), 2 * levels.clip(0, 127))
    grey, lines = levels.max(axis=0), np.zeros_like(levels)
    slopes = np.linspace(-1, 1, 2 * length // 3 | 1)
    found = np.array([np.count_nonzero(_along(grey, slope, length, np.minimum) > 255 * faintest) for slope in slopes])
    for slope in slopes[np.argsort(-found)[: min(np.count_nonzero(found), 12)]]:  # A grey-level opening along each.
        lines = np.maximum(lines, _along(_along(levels, slope, length, np.minimum), slope, length, np.maximum))
    return lines[:, length + 2 : -length - 2, :-length]


def _along(images: Array, slope: float, length: int, extreme: np.ufunc) -> Array:
    """The least of the `length` pixels ahead of each on a slope, or the largest of those behind it."""
    flat, covered = images.flatten(), 1
    while covered < length:
        step = min(covered, length - covered)
        shift = (step + round(slope * step) * images.shape[-1]) * (1 if extreme is np.minimum else -1)
        near, far = (np.s_[:-shift], np.s_[shift:]) if shift > 0 else (np.s_[-shift:], np.s_[:shift])
        flat[near] = extreme(flat[near], flat[far])
        covered += step
    return flat.reshape(images.shape)
