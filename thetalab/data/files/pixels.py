"""This brings a file's pixel values to a background of 0 and ink near 1."""

from collections.abc import Sequence

import numpy as np

from nncore import Array
from thetalab.data.files.images import BACKGROUND, Labelled
from thetalab.data.files.limits import HUGE
from thetalab.data.files.variables import Variable, refusal
from thetalab.locale import N_, _

RANGES = [(0, 1), (-1, 1), (0, 16), (0, 255)]
OVERSHOOT = 0.25  # The exercise's resize leaves pixels a little outside their range.
GRAIN = 0.1  # On paper, what is fainter than this share of the ink is not ink.
FAINTEST_INK = 0.05  # An image whose ink differs less than this from its paper is stretched as if it differed so much.
OFF_WHITE = 0.02  # Paper that is further than this from pure white or black has been photographed or scanned.
ZERO_MEAN = 1e-3  # A pixel's mean counts as 0 if it is within this share of the lowest value.
INSIDE = 0.05, 0.95  # A background between these shares of the range is at neither end of it.
DIM_BYTES = 20  # Pixels that reach above this, and stay within 0 to 255, are bytes however dim they are.


def check_bounds(stored: Labelled, least: float, most: float, files: Sequence[Variable]) -> None:
    """Raise an InputError that names the first image with a pixel below `least` or above `most`."""
    lows, highs = stored.extremes
    if (stray := (lows < least) | (highs > most)).any():
        reason = N_(
            "image {k} has pixels from {low:g} to {high:g}, far beyond most others. "
            "Correct it, and put all images on one scale, such as 0 to 1 or 0 to 255."
        )
        raise refusal(files, _(reason, k=stray.argmax() + 1, low=lows[stray][0], high=highs[stray][0]))


def pixel_range(stored: Labelled, files: Sequence[Variable]) -> tuple[float, float]:
    """Return the pixel values that become 0 and 1. The typical image decides, so a stray pixel changes no other."""
    check_bounds(stored, -HUGE, HUGE, files)
    images = stored.images
    lows, highs = stored.extremes
    if lows.min() < 0 and np.abs(images.mean(axis=0)).max() < -ZERO_MEAN * lows.min():
        reason = _(
            "each pixel has had its mean subtracted, as StandardScaler and featureNormalize do, so these are no "
            "longer pictures. Save X as it was before that step."
        )
        raise refusal(files, reason)
    inked = lows < highs if (lows < highs).any() else slice(None)
    low = float(np.quantile(lows[inked], 0.5, method="higher"))
    high = float(np.quantile(highs[inked], 0.5, method="lower"))
    bottom, top = usual_range(low, high)
    sample = images[:: max(len(images) // 20, 1)].astype(float)
    background = float(np.median(sample))
    if np.mean(sample == background) > BACKGROUND[0] and INSIDE[0] < (background - bottom) / (top - bottom) < INSIDE[1]:
        # Centred or standardised pixels: the background is one end of the range, and the usual full ink the other.
        ink = max(low, high, key=lambda value: abs(value - background))
        if ink != background:
            return min(background, ink), max(background, ink)
    return bottom, top


def usual_range(low: float, high: float) -> tuple[float, float]:
    """Return the usual range, such as 0 to 255, that pixels from `low` to `high` fill, or else their own."""
    for bottom, top in RANGES:
        slack = OVERSHOOT * (top - bottom)
        stays_within = bottom - slack <= low and high <= top + slack
        fills = high - low > 2 * slack
        if stays_within and (fills or (bottom, top) == (0, 1)):
            return bottom, top
    if low >= 0 and DIM_BYTES < high <= 255:
        return 0, 255
    return low, max(high, low + 1e-9)


def paper_of(images: Array) -> Array:
    """Return each image's background, the median of its outermost pixels: (m, s, s) → (m, 1, 1)."""
    rim = np.hstack([images[:, 0], images[:, -1], images[:, 1:-1, 0], images[:, 1:-1, -1]])
    return np.median(rim, axis=1)[:, None, None]


def survey(images: Array) -> tuple[bool, bool]:
    """Tell whether images from 0 to 1 have dark ink, and whether their paper is off white or off black."""
    paper = paper_of(images)
    inverted = bool(np.mean(images - paper) < 0)
    return inverted, bool(np.quantile(np.abs(paper - inverted), 0.75) > OFF_WHITE)


def without_paper(images: Array, inverted: bool) -> Array:
    """Return each image stretched until its paper is white and its darkest ink black, or the other way round."""
    ink = (images - paper_of(images)) * (-1 if inverted else 1)
    strongest = ink.max(axis=(1, 2), keepdims=True).clip(FAINTEST_INK)
    ink = (ink / strongest - GRAIN).clip(0) / (1 - GRAIN)
    return 1 - ink if inverted else ink
