"""A mark is some inked pixels. It is kept as a list of them, so that it is easy to join, cut and measure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nncore import Array
from thetalab.data.handwriting.framing import stroke_width
from thetalab.data.handwriting.morphology import dilate

BAR = 0.36  # A solid bar's pixels stray from its axis by less than this share of its breadth,
BOW = 0.02  # and a written one's by this share of its length more.
BOX_WIDTH, BOX_RIM = 0.75, 0.85  # A box is at least this wide for its height, and has this share of its rim inked.
SAMPLED = 150  # About this many of a mark's pixels are enough to measure a gap.


@dataclass(frozen=True, eq=False)
class Mark:
    """A mark lists the column, the row and the amount of ink of each of its pixels."""

    x: Array
    y: Array
    ink: Array

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Return the left, top, right and bottom of the mark."""
        return int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    @cached_property
    def image(self) -> Array:
        """Return the mark's ink as an image of its box."""
        image = np.zeros((self.height, self.width), np.float32)
        image[self.y - self.box[1], self.x - self.box[0]] = self.ink
        return image

    @cached_property
    def pen(self) -> float:
        """Return the mean width of the mark's strokes."""
        return float(stroke_width(np.pad(self.image, (2, 1))[None] / self.ink.max())[0])

    @cached_property
    def axes(self) -> tuple[Array, Array]:
        """Return each pixel's distance from the mark's middle: along its longest direction, and across that."""
        points = self.x + 1j * self.y
        points -= points.mean()
        points *= np.exp(-0.5j * np.angle((points**2).sum()))
        return points.real, points.imag

    @cached_property
    def straight(self) -> bool:
        """Tell whether the mark is a bar, with no bend, branch or loop."""
        along, aside = self.axes
        length = np.ptp(along) + 1
        return bool(aside.std() < BAR * min(len(along) / length, 1.5 * self.pen) + BOW * length)

    @property
    def boxed(self) -> bool:
        """Tell whether the mark is an upright box or plate with ruled sides, and too wide for a square 0."""
        wide = self.width > max(BOX_WIDTH * self.height, 20)
        return wide and bool(np.mean(rim_of(dilate(self.image, 1)) > 0) > BOX_RIM)

    def mask(self, shape: tuple[int, ...]) -> Array:
        """Return an image of this shape that is True at the mark's pixels."""
        mask = np.zeros(shape, bool)
        mask[self.y, self.x] = True
        return mask

    def part(self, chosen: Array) -> Mark:
        return Mark(self.x[chosen], self.y[chosen], self.ink[chosen])

    def turned(self, angle: float) -> Mark:
        """Return the mark turned so that what ran at `angle` runs level. It no longer has its place in the picture."""
        axis = np.arange(-self.size, self.size + 1)
        sources = (axis + 1j * axis[:, None]) * np.exp(1j * angle) + complex(self.width // 2, self.height // 2)
        rows = np.rint(sources.imag).astype(int).clip(-1, self.height)
        columns = np.rint(sources.real).astype(int).clip(-1, self.width)
        ink = np.pad(self.image, (0, 1))[rows, columns]
        return mark_of(ink) if ink.any() else self


def mark_of(ink: Array) -> Mark:
    """Return all of the ink (h, w), as one mark."""
    y, x = np.divmod(np.flatnonzero(ink > 0), ink.shape[1])
    return Mark(x, y, ink[y, x])


def marks_of(ink: Array, most: int, weights: Array | None = None) -> list[Mark]:
    """Return the connected marks of ink (h, w): the `most` largest, or the heaviest by each pixel's `weights`."""
    everything = mark_of(ink)
    labels = label(everything)
    counts, pixels = np.bincount(labels), np.argsort(labels, kind="stable")
    stops = counts.cumsum()
    totals = counts if weights is None else np.bincount(labels, weights[everything.y, everything.x])
    chosen = np.argsort(-totals, kind="stable")[:most]
    return [everything.part(pixels[stops[i] - counts[i] : stops[i]]) for i in chosen]


def label(ink: Mark) -> Array:
    """Return a number from 0 for each pixel, the same for connected ones. The pixels must be listed row by row."""
    stride = ink.x.max(initial=0) + 3
    places = ink.y * stride + ink.x
    starts = np.diff(places, prepend=-2) > 1  # A run is a row of pixels with no gap.
    first, last = places[starts], places[np.roll(starts, -1)]
    # Each run is linked to the first run that it touches in the row below, and to the first in the row above.
    links = []
    for shift in (stride, -stride):
        other = np.searchsorted(last, first + shift - 1).clip(max=len(last) - 1)
        touching = (first[other] <= last + shift + 1) & (last[other] >= first + shift - 1)
        links.append([np.flatnonzero(touching), other[touching]])
    ends, roots = np.hstack(links), np.arange(len(first))
    while np.not_equal(*(pairs := roots[ends])).any():
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while (roots != (further := roots[roots])).any():
            roots = further
    numbers = np.cumsum(roots == np.arange(len(roots))) - 1
    return numbers[roots].repeat(last - first + 1)


def join(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    return Mark(*map(np.concatenate, zip(*((mark.x, mark.y, mark.ink) for mark in marks), strict=True)))


def gap(one: Mark, other: Mark, reach: float = 0) -> float:
    """Return the least distance between two marks, or that between their boxes if it is more than `reach`."""
    a, b = one.box, other.box
    if (apart := max(a[0] - b[2], a[1] - b[3], b[0] - a[2], b[1] - a[3])) > reach:
        return apart
    first, second = (np.s_[:: len(mark.x) // SAMPLED | 1] for mark in (one, other))
    across, down = one.x[first, None] - other.x[second], one.y[first, None] - other.y[second]
    return float(np.sqrt((across * across + down * down).min()))


def rim_of(images: Array) -> Array:
    """Return the outermost pixels of each image."""
    return np.concatenate([images[..., 0, :], images[..., -1, :], images[..., 0], images[..., -1]], axis=-1)


def usual_height(marks: Sequence[Mark]) -> float:
    """Return the height of a digit among these marks, of which many may be small parts and specks."""
    heights = np.sort([mark.height for mark in marks])
    shares = np.cumsum(heights**2.0)
    tall = heights[heights > 0.4 * heights[np.searchsorted(shares, shares[-1] / 2)]]
    return float(tall[2 * len(tall) // 3])
