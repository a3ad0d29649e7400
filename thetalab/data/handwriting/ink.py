"""Telling a digit's ink from the paper, its shadows, its rulings and whatever else is in a picture.

The paper is what is left when everything narrower than some window is wiped away, and marks are what was wiped.
Neither the pen's width nor whether it is darker than the paper is known. So each of a few windows is tried, on the
picture and on its negative, and the marks that are most like handwriting win.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.framing import stroke_width
from thetalab.data.handwriting.margins import inside_frame, with_margin
from thetalab.data.handwriting.marks import pick_digit
from thetalab.data.handwriting.morphology import close
from thetalab.data.handwriting.plausibility import box_of, gaps_of, plausibility, size_of, widen
from thetalab.data.handwriting.rulings import find_rulings

SEARCH = 320  # The longer side at which a picture is searched.
SNIP = 120  # In a picture this small, strokes that reach across it are no rulings.
WINDOWS = (11, 25, 61)  # Wider than a ballpoint, a felt pen and a marker. Half the picture is tried as well.
FAINTEST = 0.012  # The least contrast that counts as a mark: three or four grey levels.
# Plain handwriting has a plausibility of about 90, and faint pencil among rulings about 10.
BLANK = 2.0  # Less than this is no digit.
BLANK_AT_RIM = 8.0  # Scraps of rulings and shadows touch the rim, so more is asked of ink that does.
CONVINCING = 70.0  # With more than this, the negative is not tried.


@dataclass(frozen=True, eq=False)
class Reading:
    """One guess at a picture's ink, and how like a written digit it is."""

    ink: Array
    score: float


def find_ink(picture: Image.Image) -> tuple[Array, Array] | None:
    """The ink in the whole of an RGB picture, and a sharp view of the digit. None if nothing stands out."""
    whole = _search(picture)
    nothing = whole is None or whole.score < BLANK_AT_RIM
    if nothing and max(picture.size) < SNIP and (roomy := with_margin(picture)):
        picture, whole = roomy, _search(roomy)
    if whole is not None and (inside := inside_frame(whole.ink)) is not None:
        picture = picture.crop(tuple((inside * picture.width / whole.ink.shape[1]).tolist()))
        whole = _search(picture)
    if whole is None:
        return None
    best, size = whole, size_of(whole.ink)
    if size < SEARCH / 6 and max(picture.size) > SEARCH:  # A small digit deserves a closer look.
        around = widen(box_of(whole.ink), max(1.5 * size, 20)) * max(picture.size) / SEARCH
        closer = _search(picture.crop(tuple(around.clip(0, picture.size * 2).tolist())))
        # Ink that now fills the view is the rulings, which from so close look like strokes.
        if closer and closer.score > whole.score and size_of(closer.ink) < 0.8 * max(closer.ink.shape):
            best = closer
    clear = gaps_of(whole.ink).min() > WINDOWS[0] // 2
    return (whole.ink, best.ink) if best.score >= (BLANK if clear else BLANK_AT_RIM) else None


def _search(picture: Image.Image) -> Reading | None:
    scale = min(SEARCH / max(picture.size), 2)
    width, height = (max(round(side * scale), 4) for side in picture.size)
    pixels = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)).transpose(2, 0, 1).copy()
    if pixels.mean() > _quantile(pixels, 0.5).mean():  # Ink is usually the long tail of a picture's brightness.
        pixels = 255 - pixels
    best, rival = None, 0.0
    for side, odds in ((pixels, 1), (255 - pixels, 0.6)):
        for ink, paper, rim in _guesses(side):
            if (score := odds * plausibility(ink, side, paper, rim, rival / odds)) > rival:
                best, rival = Reading(ink, score), score
        if rival > CONVINCING:
            break
    return best


def _guesses(pixels: Array) -> Iterator[tuple[Array, Array, int]]:
    """For each window, the dark ink in pixels (3, h, w), the paper, and how much of the rim hides ink from it."""
    widest = max(pixels.shape) // 2 | 1
    rulings = None
    for window in [*(window for window in WINDOWS if window < widest), widest]:
        # Darkness along the rim is taken to go on outside, as a table does. The widest window alone takes it to
        # end there, as the strokes of a closely cropped digit do.
        cropped = window == widest
        paper = _paper(pixels, window, "symmetric" if cropped else "edge")
        darkness = (paper - pixels) / (paper + np.float32(32))  # A shadow dims ink and paper alike.
        darkness = np.maximum(darkness - _quantile(darkness, 0.25), 0)
        contrast = np.sqrt(np.einsum("chw,chw->hw", darkness, darkness) / 3)
        if rulings is None:
            noise = _quantile(contrast, 0.6).item()
            rulings = find_rulings(darkness, max(FAINTEST, 2.5 * noise))
        # Ink on a ruling must be clearly darker than it. A wider window sees more of a blurred ruling's darkness.
        ruled = rulings[0 if cropped else 1] * (1.3 if window == WINDOWS[0] else 1.55)
        if ruled.any():  # Closing mends the strokes where a ruling crossed them.
            contrast = np.minimum(contrast, close(contrast * (darkness > ruled).any(axis=0), 3))
        if (ink := pick_digit(contrast, max(FAINTEST, 5 * noise))) is not None:
            rim = 0 if cropped else window // 2
            yield ink, paper, rim
            # Ink that is broad or fills the picture may take in a finger's shadow or a few rulings. If much of it
            # is pale, its darkest part alone is a guess too.
            if stroke_width(ink[None])[0] > WINDOWS[0] or (cropped and size_of(ink) == max(ink.shape)):
                typical, darkest = np.quantile(contrast[ink > 0], [0.35, 0.97])
                if typical < 0.6 * darkest and (ink := pick_digit(contrast, 0.65 * darkest)) is not None:
                    yield ink, paper, rim


def _quantile(images: Array, share: float) -> Array:
    """A quantile of each image, from a sample of its pixels: (…, h, w) → (…, 1, 1)."""
    sample = np.sort(images[..., ::4, ::4].reshape(*images.shape[:-2], -1))
    return sample[..., int(share * sample.shape[-1]), None, None]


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
