"""This tells ink from the paper, its shadows and its rulings.

The paper is what is left when everything narrower than some window is wiped away, and ink is what was wiped.
"""

from dataclasses import dataclass

import numpy as np

from nncore import Array
from thetalab.data.handwriting.marks import Mark, label, mark_of, rim_of
from thetalab.data.handwriting.morphology import close, dilate, sweep

FAINTEST = 0.012  # The least contrast that counts as ink: three or four grey levels.
GLOOM = np.float32(32)  # This is added to the paper's brightness, so that noise in a black area is no contrast.
SHEET = 0.6  # Where the background has less than this share of its greatest brightness, it may be a desk.
SAMPLE = np.s_[..., ::4, ::4]  # The pixels that are enough for a quantile.
RULING_LENGTHS = 1.4, 2.2  # In heights of a digit, the least length of a ruling in a narrow picture and in a wide one.
CROSSING = 0.75  # Between those, a ruling crosses this share of the picture.
RULING_NOISE = 2.5  # A ruling has this many times the contrast of bare paper.
DARKER = 1.3  # Ink on a ruling is this many times as dark as the ruling, in some colour.
RIM = 4  # A margin of this many blank pixels stops a sweep before it wraps round.
MOST_SLOPES = 8  # Rulings are sought at this many slopes, as they fan out in a photo taken from one side.
NOISE = 4  # Ink has this many times the contrast of bare paper.
EDGE = 0.3, 0.86  # Between these shares of a stroke's contrast, ink rises from 0 to 1.
HAZE = 0.22  # What has less than this share of a mark's contrast is no part of it.
SNUG = 0.7  # A digit fills this share of a picture that is cropped around it.
CLEAN = 0.9  # The fit of ink on plain paper is above this.
COMPARED = 32  # A mark is compared with the picture at about this size, where the grain of chalk no longer shows.


class View:
    """A view is a picture (3, h, w) with dark ink, measured against its paper. Ink is narrower than `window`.

    Darkness along the rim is taken to go on outside, as a table does. In a `cropped` view it is taken to end there,
    as the strokes of a closely cropped digit do.
    """

    def __init__(self, pixels: Array, window: int, cropped: bool = False) -> None:
        self.pixels, self.cropped = pixels, cropped
        paper = np.pad(pixels, [(0, 0), *[(window - 1,) * 2] * 2], "symmetric" if cropped else "edge")
        for extreme in (np.maximum, np.minimum):  # A grey-level closing.
            paper = sweep(sweep(paper, (0, 1), window, extreme), (1, 0), window, extreme)
        paper = paper[:, : pixels.shape[1], : pixels.shape[2]]
        light = paper[SAMPLE].sum(axis=0)
        bright = light >= SHEET * _quantile(light.ravel(), 0.92)
        darkness = (paper - pixels) / (paper + GLOOM)  # It is a share, as a shadow dims ink and paper alike.
        darkness -= _quantile(darkness[SAMPLE][:, bright], 0.25)[:, None, None]
        self.darkness = np.maximum(darkness, 0, out=darkness)  # In each colour,
        self.contrast = np.sqrt(np.einsum("chw,chw->hw", darkness, darkness) / 3)  # and in the three together.
        self.noise = float(_quantile(self.contrast[SAMPLE][bright], 0.6))  # The contrast of bare paper.

    def level(self, mark: Mark) -> float:
        """Return the mark's typical contrast, which is that of its middle and not of its edges. It is never quite 0."""
        contrasts = self.contrast[mark.y, mark.x] + 1e-6
        return float((contrasts**3).sum() / (contrasts**2).sum())

    def rulings(self, height: float) -> Array:
        """Return the darkness, (3, h, w), of the straight lines that are too long for digits of this height.

        They are rulings, underlines, the sides of boxes and the edges of the sheet. They are sought at half the size.
        """
        levels = (255 * self.darkness).astype(np.uint8)
        levels = sweep(sweep(levels, (0, 1), 2, np.maximum), (1, 0), 2, np.maximum)[:, ::2, ::2]
        faintest = 255 * max(FAINTEST, RULING_NOISE * self.noise)
        lines = np.maximum(_level_lines(levels, height / 2, faintest), _level_lines(levels.mT, height / 2, faintest).mT)
        limits = lines * np.float32(DARKER / 255) + np.float32(faintest / 255) * lines.any(axis=0)
        return limits.repeat(2, axis=1).repeat(2, axis=2)[:, : self.pixels.shape[1], : self.pixels.shape[2]]

    def sheet(self, noise: float, rulings: Array | None = None, level: float | None = None) -> Sheet:
        """Return the view with the ink of a pen whose contrast is `level`. With none, each mark sets its own level."""
        contrast, floor = self.contrast, max(min(NOISE * noise, HAZE * (2 * level if level else 1)), FAINTEST)
        if rulings is not None and rulings.any():  # Closing mends the strokes that a ruling crossed.
            contrast = np.minimum(contrast, close(contrast * (self.darkness > rulings).any(axis=0), 3))
        levels = np.full_like(contrast, level or 1)
        if not level:
            marked = mark_of(contrast * (contrast > floor))
            own, labels = marked.ink, label(marked)
            levels[marked.y, marked.x] = (np.bincount(labels, own**3) / np.bincount(labels, own**2))[labels]
        # Ink is measured against the darkest nearby, so that a stroke stays whole where the pen was weak.
        shares = contrast / np.minimum(np.maximum(dilate(contrast, 5), levels / 2), levels)
        ink = ((shares - EDGE[0]) / (EDGE[1] - EDGE[0])).clip(0, 1)
        return Sheet(self, contrast, ink * (contrast > np.maximum(np.float32(floor), HAZE * levels)))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sheet is a view with the ink that was found in it. It tells how a mark looks, apart from its shape."""

    view: View
    contrast: Array  # The view's, without the rulings.
    ink: Array

    def edges_touched(self, mark: Mark) -> int:
        """Count the picture's edges that the mark touches. They count as one if the picture is cropped around it."""
        (left, top, right, bottom), (height, width) = mark.box, self.ink.shape
        touched = sum(room <= 1 for room in (left, top, width - right, height - bottom))
        snug = min(mark.height / height, mark.width / width) > SNUG and np.mean(rim_of(mark.image) > 0) < 1 - SNUG
        return min(touched, 1) if snug else touched

    def fit(self, mark: Mark) -> float:
        """Return how well the ink explains the picture around the mark, from 0 to 1: the correlation of their edges."""
        near, cell = around(mark), max(mark.size // COMPARED, 1)
        seen = np.tensordot(self._hue(mark), self.view.pixels[:, *near], 1)
        if not mark.straight:  # Rulings are lifted off, except beside a bar, which may be one of them.
            seen += (self.view.contrast[near] - self.contrast[near]) * (seen + GLOOM)
        drawn = self.ink[near] * (self.contrast[near] > HAZE * self.view.level(mark))
        a, b = _edges(drawn, cell), _edges(-seen, cell)
        return max(float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9)), 0)

    def ground(self, mark: Mark) -> tuple[Array, float]:
        """Return the log of each colour of the paper around the mark, and the share of that paper that is lighter."""
        hue, ground = self._hue(mark), rim_of(self.view.pixels[:, *around(mark)])
        own = hue @ self.view.pixels[:, mark.y, mark.x] @ mark.ink / mark.ink.sum()
        lighter = np.mean(hue @ ground > own + 3 * FAINTEST * (own + GLOOM))
        return np.log(_quantile(ground, 0.7) + GLOOM / 2), float(lighter)

    def _hue(self, mark: Mark) -> Array:
        """Return each colour's share in the mark's darkness."""
        darkness = self.view.darkness[:, mark.y, mark.x] @ mark.ink + 1e-6
        return darkness / darkness.sum()


def _quantile(values: Array, share: float) -> Array:
    return np.sort(values)[..., int(share * values.shape[-1])]


def around(mark: Mark) -> tuple[slice, slice]:
    """Return the rows and the columns of a mark's box, with a margin."""
    (left, top, right, bottom), room = mark.box, mark.size // 5 + 2
    return np.s_[max(top - room, 0) : bottom + room, max(left - room, 0) : right + room]


def _edges(image: Array, cell: int) -> Array:
    """Return an image's changes downwards and across, between squares of `cell` pixels, as one vector."""
    height, width = len(image) // cell, image.shape[1] // cell
    image = image[: height * cell, : width * cell].reshape(height, cell, width, cell).sum(axis=1).sum(axis=2)
    return np.r_[(image[2:] - image[:-2]).ravel(), (image[:, 2:] - image[:, :-2]).ravel()]


def _level_lines(levels: Array, height: float, faintest: float) -> Array:
    """Return the darkness of the long lines within 45° of level, by a grey-level opening along each slope."""
    length = max(int(np.clip(CROSSING * levels.shape[2], *np.multiply(RULING_LENGTHS, height))), 20)
    if length > levels.shape[2]:
        return np.zeros_like(levels)
    levels = np.pad(np.ascontiguousarray(levels), [(0, 0), (RIM, RIM), (RIM, RIM)])
    levels = np.roll(sweep(levels, (1, 0), 3, np.maximum), 1, axis=1)  # A straight line then stays on a bent ruling.
    # Where a line is paler for a few pixels, it counts as dark as beside them. A gap stays a gap.
    levels = np.minimum(sweep(sweep(levels, (0, -1), 4, np.maximum), (0, 1), 4, np.minimum), 2 * levels.clip(0, 127))
    grey, lines = levels.max(axis=0), np.zeros_like(levels)
    slopes = np.linspace(-1, 1, 2 * length // 3 | 1)
    found = np.array([np.count_nonzero(sweep(grey, (slope, 1), length, np.minimum) > faintest) for slope in slopes])
    for slope in slopes[np.argsort(-found)[: min(np.count_nonzero(found), MOST_SLOPES)]]:
        starts = sweep(levels, (slope, 1), length, np.minimum)
        lines = np.maximum(lines, sweep(starts, (-slope, -1), length, np.maximum))
    return lines[:, RIM:-RIM, RIM:-RIM]
