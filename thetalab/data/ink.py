"""Telling a digit's ink from the rest of a picture."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from nncore import Array


def find_ink(picture: Image.Image) -> tuple[Array, Array] | None:
    """The ink in the whole picture and a view of the digit, from 0 to 1. None if nothing stands out."""
    pixels = np.asarray(ImageOps.contain(picture, (256, 256)), np.float32)
    if pixels.mean() > np.median(pixels):
        pixels = 255 - pixels
    ink = (ndimage.grey_closing(pixels, (61, 61, 1)) - pixels).max(axis=2)
    if ink.max() < 12:
        return None
    ink = (2 * ink / ink.max() - 0.6).clip(0, 1)
    return ink, ink
