"""How like a written digit a guess at the ink is. It judges strokes and contrast, and knows no digit's shape."""

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.framing import stroke_width
from thetalab.data.handwriting.morphology import close, dilate, erode

SIZE = 48  # Every guess is judged at this size, where the grain of chalk or paper no longer shows.
BOLDEST = np.sqrt(255 * np.sqrt(3))  # What the edges of black on white score.
# Plain handwriting has a plausibility of about 90, and faint pencil among rulings about 10.
BLANK = 2.0  # Less than this is no digit.
DOUBTFUL = 8.0  # More is asked of ink that touches the rim, as scraps of rulings and shadows do.


def plausibility(ink: Array, pixels: Array, paper: Array, rim: int, rival: float) -> float:
    """A score for `ink` (h, w) as the dark digit in `pixels` (3, h, w), whose background is `paper`.

    Ink within `rim` pixels of the picture's edge may go on outside it. A guess that cannot beat `rival` gets 0.
    """
    box = box_of(ink)
    width, height = box[2:] - box[:2]
    size = max(width, height)
    # It is larger than a speck, and it stands upright.
    placed = _ends(ink, box, rim) * np.sqrt(size) * np.interp(width / height, [1.2, 3], [1, 0.15])
    if placed * BOLDEST <= rival:
        return 0.0
    left, top, right, bottom = widen(box, size // 5 + 2).clip(0)
    ink, pixels, paper = (image[..., top:bottom, left:right] for image in (ink, pixels, paper))
    hue = np.einsum("chw,hw->c", paper - pixels, ink)
    darkness = np.einsum("c,chw->hw", -hue / np.linalg.norm(hue), pixels)  # In the colour by which the ink differs.
    small = _scaled(ink, SIZE / size)
    score = placed * _edges(small, _scaled(darkness, SIZE / size))
    if score <= rival:
        return 0.0
    return float(score * _strokes(small > 0.4 * small.max()) * _apart(ink, darkness, size))


def box_of(ink: Array) -> Array:
    """The box around the ink: left, top, right, bottom."""
    return np.array(Image.fromarray(ink >= 0.5 * ink.max()).getbbox())


def size_of(ink: Array) -> int:
    """The longer side of that box."""
    left, top, right, bottom = box_of(ink)
    return max(right - left, bottom - top)


def gaps_of(ink: Array) -> Array:
    """How far each side of that box is from the picture's edge."""
    return np.abs(box_of(ink) - [0, 0, *ink.shape[::-1]])


def widen(box: Array, margin: float) -> Array:
    """The box with a margin on every side."""
    return box + margin * np.array([-1, -1, 1, 1])


def _edges(ink: Array, darkness: Array) -> float:
    """Its edges are the picture's edges, they are strong, and it leaves few of the picture's unexplained."""
    drawn, seen = np.array(np.gradient(ink)), np.array(np.gradient(darkness))
    shared = max((drawn * seen).sum(), 0)
    correlation = shared / (np.linalg.norm(drawn) * np.linalg.norm(seen) + 1e-6)
    contrast = shared / (np.square(drawn).sum() + 1e-6)
    return correlation**3 * np.sqrt(contrast)


def _strokes(inked: Array) -> float:
    """It is a few strokes with paper between them: not a scrap, a grid, or a patch of light or shade."""
    outline = np.hypot(*np.gradient(inked.astype(float))).sum() / SIZE
    filled = np.pad(close(inked.astype(np.uint8), 1), 1)
    patches = dilate(erode(filled, SIZE // 5), SIZE // 5).sum() / filled.sum()
    return float(
        np.interp(outline, [0, 5, 9, 14], [0, 1, 1, 0.05])
        * np.interp(patches, [0.1, 0.6], [1, 0.15])
        * np.interp(inked.sum() / SIZE**2, [0.45, 0.8], [1, 0.2])
    )


def _apart(ink: Array, darkness: Array, size: int) -> float:
    """It is darker than the ground around it. In a negative, the hole of a 0 is a dark mark that is not."""
    pen = np.median(darkness[ink >= 0.5 * ink.max()])
    apart = (pen - rim_of(darkness).mean()) / (pen - np.quantile(darkness[::2, ::2], 0.1) + 1e-3)
    # A fine line is no hole, and it may well be paler than a shadow that falls beside it.
    fine = np.interp(stroke_width(ink[None])[0] / size, [0.04, 0.1], [0.7, 0.03])
    return float(np.interp(apart, [0.1, 0.7], [fine, 1]))


def _ends(ink: Array, box: Array, rim: int) -> float:
    """It ends within the picture, as rulings and shadows do not, unless the picture is cropped closely around it."""
    touches = gaps_of(ink) <= rim
    if not (touches[:2] & touches[2:]).any():
        return 0.7 ** touches.sum()
    if rim > 0 or np.count_nonzero(np.diff(rim_of(ink > 0.3))) > 2 * 9:  # No digit meets the edge in ten places.
        return 0.01
    return 0.6 if ((box[2:] - box[:2]) / ink.shape[::-1]).min() > 0.9 else 0.15


def rim_of(image: Array) -> Array:
    """The outermost pixels, in order around the image."""
    return np.r_[image[0], image[:, -1], image[-1, ::-1], image[::-1, 0]]


def _scaled(image: Array, scale: float) -> Array:
    height, width = (max(round(side * scale), 2) for side in image.shape)
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR))
