"""These functions grow and shrink ink with a round or a straight brush, on the last two axes of a whole stack."""

from math import isqrt

import numpy as np

from nncore import Array


def dilate(images: Array, radius: int) -> Array:
    """Return the images with each pixel raised to the largest within `radius` of it. Beyond the edge is no ink."""
    # A disc is a pile of horizontal bars, so this takes 4·radius shifts, where a plain filter takes radius².
    height, width = images.shape[-2:]
    padded = np.zeros((*images.shape[:-2], height + 2 * radius, width + radius), images.dtype)
    inside = np.s_[..., radius : radius + height, :width]
    padded[inside] = images
    flat = padded.ravel()  # With empty margins, a shift of the flat array is a shift of every image, and is faster.
    bars, result, reach = flat.copy(), flat.copy(), 0
    for rise in range(radius, -1, -1):
        while reach < isqrt(radius * radius + radius - rise * rise):
            reach += 1
            _spread(bars, flat, reach)
        _spread(result, bars, rise * (width + radius))
    return result.reshape(padded.shape)[inside]


def erode(images: Array, radius: int) -> Array:
    """Return the images, from 0 to 1, with each pixel lowered to the smallest within `radius` of it."""
    return 1 - dilate(1 - images, radius)


def close(images: Array, radius: int) -> Array:
    """Fill the gaps and holes, in ink from 0 to 1, that the brush does not fit into."""
    rim = [(0, 0)] * (images.ndim - 2) + [(radius, radius)] * 2
    return erode(dilate(np.pad(images, rim), radius), radius)[..., radius:-radius, radius:-radius]


def sweep(images: Array, direction: tuple[float, float], length: int, extreme: np.ufunc) -> Array:
    """Return the maximum or minimum of the `length` pixels from each one on, going (down, right). It wraps round."""
    flat, covered = images.flatten(), 1
    while covered < length:  # Each round doubles the stretch that a pixel speaks for.
        step = min(covered, length - covered)
        shift = round(direction[0] * step) * images.shape[-1] + round(direction[1] * step)
        near, far = (np.s_[:-shift], np.s_[shift:]) if shift > 0 else (np.s_[-shift:], np.s_[:shift])
        flat[near] = extreme(flat[near], flat[far])
        covered += step
    return flat.reshape(images.shape)


def _spread(target: Array, source: Array, shift: int) -> None:
    """Raise `target` to `source` moved forwards, and to `source` moved backwards."""
    end = len(source) - shift
    np.maximum(target[shift:], source[:end], out=target[shift:])
    np.maximum(target[:end], source[shift:], out=target[:end])
