"""Telling a digit's ink from the paper, its shadows, its rulings and whatever else is in a picture.

The paper is what is left when everything narrower than some window is wiped away, and marks are what was wiped.
Neither the pen's width nor whether it is darker than the paper is known. So each of a few windows is tried, on the
picture and on its negative, and the marks that are most like handwriting win.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.likeness import box_of, likeness
from thetalab.data.marks import pick_digit
from thetalab.data.morphology import close
from thetalab.data.rulings import find_rulings

SEARCH = 320  # The longer side at which a picture is searched.
WINDOWS = (11, 25, 61)  # Wider than a ballpoint, a felt pen and a marker. Half the picture is tried as well.
FAINTEST = 0.02  # The least contrast that counts as a mark.


@dataclass(frozen=True, eq=False)
class Reading:
    """One guess at a picture's ink, and how like a written digit it is."""

    ink: Array
    score: float


def find_ink(picture: Image.Image) -> tuple[Array, Array] | None:
    """The ink in the whole of an RGB picture, and a sharp view of the digit. None if nothing stands out."""
    whole = _search(picture)
    if whole is None:
        return None
    box = box_of(whole.ink)
    size = (box[2:] - box[:2]).max()
    if size > SEARCH / 6 or max(picture.size) <= SEARCH:
        return whole.ink, whole.ink
    around = (box + max(1.5 * size, 20) * np.array([-1, -1, 1, 1])) * max(picture.size) / SEARCH
    closer = _search(picture.crop(tuple(around.clip(0, picture.size * 2))))
    return whole.ink, (closer or whole).ink


def _search(picture: Image.Image) -> Reading | None:
    scale = min(SEARCH / max(picture.size), 2)
    width, height = (max(round(side * scale), 4) for side in picture.size)
    pixels = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)).transpose(2, 0, 1).copy()
    return max(filter(None, [_read(pixels), _read(255 - pixels)]), key=lambda reading: reading.score, default=None)


def _read(pixels: Array) -> Reading | None:
    """The best reading of pixels (3, h, w) as dark ink on lighter paper."""
    widest = max(pixels.shape) // 2 | 1
    best, rulings = None, None
    for window in [*(window for window in WINDOWS if window < widest), widest]:
        # Darkness along the rim is taken to go on outside, as a table does. The widest window alone takes it to
        # end there, as the strokes of a closely cropped digit do.
        paper = _paper(pixels, window, "symmetric" if window == widest else "edge")
        darkness = (paper - pixels) / (paper + np.float32(32))
        darkness = (darkness - _quantile(darkness, 0.25)).clip(0)
        contrast = np.sqrt(np.square(darkness).mean(axis=0))
        if rulings is None:
            noise = _quantile(contrast, 0.6).item()
            rulings = find_rulings(darkness, max(FAINTEST / 2, 2.5 * noise))
        if window < widest and rulings.any():  # Closing mends the strokes where a ruling crossed them.
            contrast = np.minimum(contrast, close(contrast * (darkness > 1.3 * rulings).any(axis=0), 3))
        ink = pick_digit(contrast, max(FAINTEST, 5 * noise))
        if ink is not None:
            reading = Reading(ink, likeness(ink, pixels, paper, cropped=window == widest))
            if best is None or reading.score > best.score:
                best = reading
    return best


def _quantile(images: Array, share: float) -> Array:
    """A quantile of each image, from a sample of its pixels."""
    return np.quantile(images[..., ::4, ::4], share, axis=(-2, -1), keepdims=True, method="lower")


def _paper(pixels: Array, window: int, beyond: Literal["edge", "symmetric"]) -> Array:
    """The picture with everything dark that is narrower than `window` wiped away: a grey-level closing."""
    paper = np.pad(pixels, ((0, 0), (window - 1, window - 1), (window - 1, window - 1)), beyond)
    for extreme in (np.maximum, np.minimum):
        covered = 1
        while covered < window:  # Each round doubles the square that a pixel speaks for.
            step = min(covered, window - covered)
            paper = extreme(paper[:, step:], paper[:, :-step])
            paper = extreme(paper[:, :, step:], paper[:, :, :-step])
            covered += step
    return paper
