"""Which of the marks on a page make up the digit: the most telling one, and those near enough to belong to it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from nncore import Array
from thetalab.data.handwriting.morphology import dilate


@dataclass(frozen=True, eq=False)
class Marks:
    """The connected marks of a picture."""

    labels: Array  # (h, w): 0 for paper, and i + 1 for mark i.
    weights: Array  # How telling each mark is. It is 0 for one that cannot be part of a digit.
    levels: Array  # Its typical contrast.
    starts: Array  # The (y, x) at which its box starts,
    stops: Array  # and at which it stops.


def find_marks(contrast: Array, floor: float, light: Array) -> Marks | None:
    """The marks of the most telling pen. None if no likely mark has more contrast than `floor`."""
    edges = np.square(np.gradient(contrast)).sum(axis=0) * light**2  # The grain of a dark desk counts for little.
    # The first look learns how dark the pen is, so that the second can leave out what is much fainter.
    if (marks := _find_marks(contrast, edges, floor)) is None:
        return None
    least = 0.27 * marks.levels[marks.weights.argmax()]
    return _find_marks(contrast, edges, least) if least > floor else marks


def lone_digit(marks: Marks, contrast: Array) -> Array:
    """The ink of the heaviest mark and its company."""
    return _ink(marks, _gather(marks), contrast)


def one_of_many(marks: Marks, contrast: Array) -> tuple[Array, int]:
    """The ink of a mark that has peers of its height and darkness beside it, and how many they are with it."""
    best = np.argsort(-marks.weights)[:100]
    (heights, widths), weights = (marks.stops - marks.starts)[best].T, marks.weights[best]
    y, x = (marks.starts + marks.stops)[best].T / 2
    peers = np.abs(y - y[:, None]) < 0.6 * np.abs(x - x[:, None]) + 1e-3
    for measure, ratio in [(heights, 1.5), (marks.levels[best], 1.7), (weights + 1e-9, 5)]:
        peers &= (measure < ratio * measure[:, None]) & (measure[:, None] < ratio * measure)
    counts = peers.sum(axis=1)
    votes = (peers @ weights + 2 * weights) * (counts > 1) * (heights > 5) / np.maximum(widths / heights, 1) ** 2
    chosen = np.arange(len(marks.weights)) == best[votes.argmax()]
    return _ink(marks, chosen, contrast), counts[votes.argmax()] if votes.any() else 1


def level_of(contrasts: Array) -> float:
    """The typical contrast of a mark: that of its middle, and not of its edges. It is never quite 0."""
    return float((contrasts**3).sum() / ((contrasts**2).sum() + 1e-12)) + 1e-6


def as_ink(contrast: Array, level: float) -> Array:
    """Ink from 0 to 1. It is measured against the darkest nearby, so a stroke stays whole where the pen was weak."""
    return (1.8 * contrast / dilate(contrast, 5).clip(0.5 * level, level) - 0.55).clip(0, 1).astype(np.float32)


def _ink(marks: Marks, chosen: Array, contrast: Array) -> Array:
    level = marks.levels[(marks.weights * chosen).argmax()]
    return as_ink(contrast * dilate(np.r_[False, chosen][marks.labels], 1), level)


def _find_marks(contrast: Array, edges: Array, threshold: float) -> Marks | None:
    """A mark's weight grows with the length, contrast and sharpness of its outline, so a soft shadow has little.

    It is less towards the picture's rim, where table edges and neighbouring digits are.
    """
    marked = contrast > threshold
    labels, count = ndimage.label(marked, np.ones((3, 3)))
    if count == 0:
        return None
    pixels = np.flatnonzero(marked)
    places = np.array(np.divmod(pixels, contrast.shape[1]))
    owner, values = labels.take(pixels) - 1, contrast.take(pixels)
    boxes = np.array([[y.start, x.start, y.stop, x.stop] for y, x in ndimage.find_objects(labels)])
    starts, stops = boxes[:, :2], boxes[:, 2:]

    def total(amounts: Array) -> Array:
        return np.bincount(owner, amounts)

    levels = total(values**3) / total(values**2)
    shape = np.array(contrast.shape)[:, None]
    inset = _inset(places, shape)
    weights = total(edges.take(pixels)) / np.sqrt(levels) * (4 * total(inset) / np.bincount(owner)).clip(0.3, 1)
    # A table beyond the sheet has the picture's rim for much of its outline, and never reaches the middle.
    rim = ((places == 0) | (places == shape - 1)).any(axis=0)
    weights[(total(rim) > 0.25 * total(dilate(~marked, 1).take(pixels))) & (total(inset > 0.3) == 0)] = 0
    # A ruling that clips a corner is too short to be known as one. It is a long mark that keeps close to the rim.
    sizes = stops - starts
    weights[(total(rim) > 0) & (total(inset > 0.12) == 0) & (sizes > 0.25 * shape.T).any(axis=1)] = 0
    # A box or a ring drawn around the digit keeps to its own edges, and holds a tall mark.
    for i in np.argsort(-weights)[:2]:
        held = ((starts > starts[i]) & (stops < stops[i])).all(axis=1) & (sizes[:, 0] > 0.35 * sizes[i, 0])
        if (weights[held] > 0.1 * weights[i]).any():
            weights[i] *= _inset(places[:, owner == i] - starts[i, :, None], sizes[i, :, None]).max() > 0.2
    # A line to write on is flat, and a tall mark stands over it that is much narrower.
    for i in np.argsort(-weights)[:3]:
        over = (stops[:, 0] <= starts[i, 0]) & (starts[:, 1] > starts[i, 1]) & (stops[:, 1] < stops[i, 1])
        over &= (sizes[:, 0] > 0.35 * sizes[i, 1]) & (sizes[:, 1] < 0.75 * sizes[i, 1])
        if sizes[i, 0] < 0.12 * sizes[i, 1] and (weights[over] > 0.3 * weights[i]).any():
            weights[i] = 0
    return Marks(labels, weights, levels, starts, stops) if weights.any() else None


def _inset(places: Array, size: Array) -> Array:
    """How far inside a box of `size` each of the places (2, n) is: from 0 on its edge to 0.5 in its middle."""
    return 0.5 - np.abs((places + 0.5) / size - 0.5).max(axis=0)


def _gather(marks: Marks) -> Array:
    """The heaviest mark and its company, as a mask. A heavier mark may lie further off: a 5's bar, but no speck."""
    main = marks.weights.argmax()
    cut = ((marks.starts == 0) | (marks.stops == marks.labels.shape)).any(axis=1)
    unlike = (cut > cut[main]) | (marks.levels < 0.4 * marks.levels[main])  # Cut off by the rim, or much fainter.
    shares = marks.weights / marks.weights[main] / np.where(unlike, 15, 1)
    reach = 0.4 * np.sqrt(4 * shares).clip(0, 1) - 0.08
    chosen = np.arange(len(shares)) == main
    while True:
        start, stop = marks.starts[chosen].min(axis=0), marks.stops[chosen].max(axis=0)
        gaps = np.maximum(start - marks.stops, marks.starts - stop).max(axis=1).clip(0)
        near = gaps <= reach * (stop - start).max()
        if not (near & ~chosen).any():
            return chosen
        chosen |= near
