"""Which of the marks on a page make up the digit: the most telling one, and those near enough to belong to it."""

import numpy as np
from scipy import ndimage

from nncore import Array
from thetalab.data.morphology import dilate


def pick_digit(contrast: Array, floor: float) -> Array | None:
    """The digit's ink from 0 to 1. None if no mark is darker than `floor`."""
    if contrast.max() <= floor:
        return None
    edges = sum(np.square(slope) for slope in np.gradient(contrast))
    # The first look learns how dark the pen is, so that the second can leave out what is much fainter.
    _, weights, levels, _ = _marks(contrast, edges, floor)
    if not weights.any():
        return None
    level = levels[weights.argmax()]
    threshold = max(0.27 * level, floor)
    labels, weights, _, boxes = _marks(contrast, edges, threshold)
    if not weights.any():
        return None
    chosen = _gather(weights, boxes)
    digit = dilate(np.r_[False, chosen][labels], 1)
    # Ink is measured against the darkest nearby, so a stroke stays whole where the pen or the light was weak.
    full = dilate(contrast * digit, 5).clip(0.5 * level, level)
    return (1.8 * contrast / full - 0.55).clip(0, 1) * digit


def _marks(contrast: Array, edges: Array, threshold: float) -> tuple[Array, Array, Array, Array]:
    """Number the connected marks, and give each a weight, a typical contrast and a box (top, left, bottom, right).

    The weight grows with the length, contrast and sharpness of a mark's outline, so a soft shadow has little.
    It is less towards the picture's rim, where table edges and neighbouring digits are.
    """
    marked = contrast > threshold
    labels, _ = ndimage.label(marked, np.ones((3, 3)))
    y, x = np.nonzero(marked)
    owner, values = labels[marked] - 1, contrast[marked]
    boxes = np.array([[r.start, c.start, r.stop, c.stop] for r, c in ndimage.find_objects(labels)])
    levels = np.bincount(owner, values**3) / np.bincount(owner, values**2)
    height, width = contrast.shape
    inset = np.minimum(0.5 - np.abs((y + 0.5) / height - 0.5), 0.5 - np.abs((x + 0.5) / width - 0.5))
    central = (np.bincount(owner, inset) / np.bincount(owner) / 0.25).clip(0.3, 1)
    weights = np.bincount(owner, edges[marked]) / np.sqrt(levels) * central
    # A table beyond the sheet has the picture's rim for much of its outline, and never reaches the middle.
    rim = (y == 0) | (y == height - 1) | (x == 0) | (x == width - 1)
    outline = np.bincount(owner, dilate(~marked, 1)[marked])
    outside = (np.bincount(owner, rim) > 0.25 * outline) & (np.bincount(owner, inset > 0.3) == 0)
    return labels, weights * ~outside, levels, boxes


def _gather(weights: Array, boxes: Array) -> Array:
    """The heaviest mark and its company, as a mask. A heavier mark may lie further off: a 5's bar, but no speck."""
    chosen = np.arange(len(weights)) == weights.argmax()
    reach = 0.4 * np.sqrt(weights / weights.max() * 4).clip(0, 1) - 0.08
    while True:
        start, stop = boxes[chosen, :2].min(axis=0), boxes[chosen, 2:].max(axis=0)
        gaps = np.maximum(start - boxes[:, 2:], boxes[:, :2] - stop).max(axis=1).clip(0)
        near = gaps <= reach * (stop - start).max()
        if not (near & ~chosen).any():
            return chosen
        chosen |= near
