"""Pictures with too little around the digit, and with too much: a snip with no margin, and a box drawn around it."""

import numpy as np
from PIL import Image, ImageOps

from nncore import Array
from thetalab.data.handwriting.plausibility import box_of, rim_of


def with_margin(picture: Image.Image) -> Image.Image | None:
    """The RGB picture with more paper around it, if most of its rim is of one plain colour."""
    rim = rim_of(np.asarray(picture))
    paper = np.median(rim, axis=0).astype(int)
    if np.mean(np.abs(rim - paper).max(axis=1) < 6) < 0.8:
        return None
    return ImageOps.expand(picture, min(picture.size) // 3 + 1, tuple(paper.tolist()))


def inside_frame(ink: Array) -> Array | None:
    """If the ink is an upright box or plate, too wide for a square 0: what lies inside, as left, top, right, bottom."""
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
    return np.r_[first + inset, last + 1 - inset]
