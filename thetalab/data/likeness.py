"""How like a written digit a guess at the ink is. It judges strokes and contrast, and knows no digit's shape."""

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.morphology import close, dilate, erode

SIZE = 48  # Every guess is judged at this size, where the grain of chalk or paper no longer shows.


def box_of(ink: Array) -> Array:
    """The box around the ink: left, top, right, bottom."""
    return np.array(Image.fromarray(ink >= 0.5 * ink.max()).getbbox())


def likeness(ink: Array, pixels: Array, paper: Array, cropped: bool) -> float:
    """A score for `ink` (h, w) as the dark digit in `pixels` (3, h, w), whose background is `paper`."""
    box = box_of(ink)
    width, height = box[2:] - box[:2]
    size = max(width, height)
    touches = np.r_[box[:2] == 0, box[2:] == ink.shape[::-1]]
    crosses = (touches[:2] & touches[2:]).any()
    spans = min(width / ink.shape[1], height / ink.shape[0]) > 0.9
    left, top, right, bottom = (box + (size // 5 + 2) * np.array([-1, -1, 1, 1])).clip(0)
    ink, pixels, paper = (image[..., top:bottom, left:right] for image in (ink, pixels, paper))
    hue = ((paper - pixels) * ink).sum(axis=(1, 2))
    darkness = np.tensordot(-hue / np.linalg.norm(hue), pixels, 1)  # In the colour by which the ink differs.
    shape = [max(round(side * SIZE / size), 2) for side in ink.shape[::-1]]
    ink, darkness = (
        np.asarray(Image.fromarray(image).resize((shape[0], shape[1]), Image.Resampling.BILINEAR))
        for image in (ink, darkness)
    )
    drawn, seen = np.array(np.gradient(ink)), np.array(np.gradient(darkness))
    shared = max((drawn * seen).sum(), 0)
    fit = shared / (np.linalg.norm(drawn) * np.linalg.norm(seen) + 1e-6)
    contrast = shared / (np.square(drawn).sum() + 1e-6)
    solid = ink > 0.4 * ink.max()
    outline = np.hypot(*np.gradient(solid.astype(float))).sum() / SIZE
    filled = np.pad(close(solid.astype(np.uint8), 1), 1)
    blob = dilate(erode(filled, SIZE // 7), SIZE // 7).sum() / filled.sum()
    pen = np.median(darkness[solid])
    rim = np.r_[darkness[0], darkness[-1], darkness[:, 0], darkness[:, -1]]
    apart = (pen - rim.mean()) / (pen - np.quantile(darkness, 0.1) + 1e-6)
    factors = [
        fit**3,  # Its edges are the picture's edges, and it leaves few of them unexplained.
        np.sqrt(contrast * size),  # It is bolder and larger than a speck.
        np.interp(outline, [0, 5, 9, 14], [0, 1, 1, 0.05]),  # It has a few strokes: not a scrap, and not a grid.
        np.interp(blob, [0.15, 0.6], [1, 0.03]),  # It is strokes, not a patch of light or shade.
        np.interp(solid.sum() / SIZE**2, [0.45, 0.8], [1, 0.2]),  # There is more paper than ink.
        np.interp(apart, [0.1, 0.7], [0.03, 1]),  # It differs from its surroundings, as the hole of a 0 does not.
        np.interp(width / height, [1.2, 3], [1, 0.15]),  # It stands upright.
        (0.5 if cropped and spans else 0.1) if crosses else 0.7 ** touches.sum(),  # It ends within the picture.
    ]
    if DEBUG: print(box, np.round(factors,2), np.prod(factors).round(2))
    return float(np.prod(factors))
DEBUG=False
