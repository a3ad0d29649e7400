"""The drawing pad: strokes in, ink out."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from nncore import Array
from thetalab.data.digits import SIDE
from thetalab.data.framing import Ink
from thetalab.data.morphology import dilate

SIZE = 256
PEN = 15

Stroke = Sequence[Sequence[int]]


def draw(strokes: Sequence[Stroke], base: Array | None = None) -> Ink | None:
    """The ink of strokes of (x, y) points from 0 to 255, over a copied sample if any. None for an empty pad."""
    pen = trace(strokes, SIZE, PEN // 2)
    if base is None and not pen.any():
        return None
    ink = pen.astype(np.float32)
    if base is not None:
        sample = Image.fromarray(base.reshape(SIDE, SIDE).astype(np.float32))
        ink = np.maximum(ink, np.asarray(sample.resize((SIZE, SIZE), Image.Resampling.BICUBIC))).clip(0, 1)
    return Ink((255 * ink).astype(np.uint8), ink, ink, sample=None if pen.any() else base)


def trace(strokes: Sequence[Stroke], size: int, radius: int) -> Array:
    """Where a round pen passed, as 0 or 1: (size, size).

    The path is drawn one pixel wide and then thickened, so a long scribble costs hardly more than a short one.
    """
    path = Image.new("L", (size, size))
    pencil = ImageDraw.Draw(path)
    for stroke in strokes:
        if len(stroke):
            pencil.line([*map(tuple, stroke), tuple(stroke[-1])], fill=1)  # The repeated point makes a dot a line.
    return dilate(np.asarray(path), radius)
