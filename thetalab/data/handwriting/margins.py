"""Pictures with too little around the digits, or too much: a snip with no margin, and a box or window around it."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from nncore import Array
from thetalab.data.handwriting.plausibility import box_of, gaps_of, rim_of, widen

GRID = 256  # A canvas is looked for among this many rows and columns.


def with_margin(picture: Image.Image) -> Image.Image | None:
    """The RGB picture with more paper around it, if most of its rim is of one plain colour."""
    rim = rim_of(np.asarray(picture))
    paper = np.median(rim, axis=0).astype(int)
    if np.mean(np.abs(rim - paper).max(axis=1) < 6) < 0.8:
        return None
    return ImageOps.expand(picture, min(picture.size) // 3 + 1, tuple(paper.tolist()))


def inside_frame(ink: Array) -> Array | None:
    """If the ink is an upright box or plate, too wide for a square 0: what lies inside, in shares of the picture."""
    inked, box = ink > 0.3, box_of(ink)
    lengths = inked.sum(axis=0), inked.sum(axis=1)
    columns, rows = (np.flatnonzero(along >= 0.9 * along.max()) for along in lengths)  # The longest straight lines.
    first, last = np.array([columns[0], rows[0]]), np.array([columns[-1], rows[-1]])
    width, height = size = last - first
    if (size < 0.7 * (box[2:] - box[:2])).any() or width < 0.75 * height or height < 30:
        return None
    if rim_of(inked[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]).mean() < 0.98:
        return None
    inset = min(np.sum(rows < rows[0] + height / 2), height // 25) + 2
    return np.r_[first + inset, last + 1 - inset] / (ink.shape[::-1] * 2)


def canvas_of(picture: Image.Image) -> Array | None:
    """In a screenshot, the one large rectangle of flat colour: left, top, right, bottom, in shares of the picture."""
    if min(picture.size) < 150:
        return None
    grey = np.asarray(picture.resize((GRID, GRID), Image.Resampling.NEAREST).convert("L")).astype(np.int16)
    flat = np.ones(grey.shape, bool)
    flat[1:] &= np.abs(np.diff(grey, axis=0)) < 4
    flat[:, 1:] &= np.abs(np.diff(grey, axis=1)) < 4
    regions, _ = ndimage.label(flat)
    areas = np.bincount(regions.ravel())[1:]
    found = []
    for region in np.argsort(-areas)[: min(np.count_nonzero(areas > 0.04 * GRID**2), 4)]:
        inside = regions == region + 1
        left, top, right, bottom = box = box_of(inside)
        if min(right - left, bottom - top) < 8 or np.count_nonzero(gaps_of(inside) == 0) > 2:
            continue  # It is a line, or what surrounds a window.
        closed = rim_of(inside[top + 2 : bottom - 2, left + 2 : right - 2]).mean() > 0.9
        if closed and inside[top:bottom, left:right].mean() > 0.7 and grey[inside].std() < 1.5:
            found.append((areas[region], box))
    # One of several boxes is no canvas, and nor is the strip between two rulings.
    if not found or found[0][0] < 0.15 * GRID**2 or (len(found) > 1 and found[1][0] > 0.5 * found[0][0]):
        return None
    box = found[0][1]
    width, height = (box[2:] - box[:2]) / GRID * picture.size
    return widen(box, -1) / GRID if width > 0.7 * height and height > 100 else None
