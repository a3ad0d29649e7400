"""A model knows only digits framed as MNIST's are, so every drawing and picture is framed that way first.

The stroke is evened, fitted to a 20-pixel box, centred by mass in 28×28, and given the exercise's resize.
Each step works on a stack of images (m, h, w), so one drawing and a whole data set share the same code.
"""

from dataclasses import dataclass

import numpy as np

from nncore import Array
from thetalab.data.digits import MNIST_SIDE, PIXELS, SIDE, shrink
from thetalab.data.handwriting.morphology import close, dilate, erode
from thetalab.locale import N_, _

BOX = 20  # MNIST's digits fit a box of this many pixels.
THINNEST, THICKEST = 0.12, 0.16  # Strokes are evened to between these shares of a digit's size, as MNIST's are.
WORK, MARGIN = 56, 6  # Strokes are evened on a digit of this size, with this much room to grow on each side.
BATCH = 32  # This many images are framed at a time, so that they stay in the processor's cache.
FOUND = N_("Ink found")
FRAMED = (FOUND, N_("Stroke evened"), N_("Fitted to a box"), N_("Centred in 28×28"))
UNFRAMED = (FOUND, N_("Resized to 28×28"))


@dataclass(frozen=True, eq=False)
class Ink:
    """This is a drawing or a picture, with its ink told from its background. Ink runs from 0 to 1."""

    picture: Array  # What the user gave, reduced, to show: uint8, grey or RGB.
    whole: Array  # The ink where it lies in the picture.
    digit: Array  # The same ink, or a sharper view of the part that holds the digit.
    sample: Array | None = None  # The 400 numbers of a sample that needs no framing. `digit` is then its 28×28 form.


@dataclass(frozen=True, eq=False)
class Prepared:
    """This holds the 400 numbers that a model sees, and a captioned image of each stage on the way to them."""

    x: Array
    original: Array  # The same image before the last resize, (28, 28), for a model with 784 inputs.
    stages: list[tuple[str, Array]]


def prepare(ink: Ink, framed: bool = True) -> Prepared:
    """Turn ink into a model's input. Without framing, the whole image is merely resized."""
    if ink.sample is not None:
        return Prepared(ink.sample, ink.digit, [(_("Already 20×20"), ink.sample.reshape(SIDE, SIDE))])
    if framed:
        stages = zip(FRAMED, _frame(ink.digit[None]), strict=True)
    else:
        stages = zip(UNFRAMED, [resize(ink.whole[None], side) for side in (WORK + 2 * MARGIN, MNIST_SIDE)], strict=True)
    images = [(_(caption), stack[0]) for caption, stack in stages]
    x = shrink(original := images[-1][1])
    return Prepared(x, original, [*images, (_("Resized to 20×20"), x.reshape(SIDE, SIDE))])


def frame_images(images: Array) -> Array:
    """Frame images (m, s, s) of bright ink, from 0 to 1, as pictures are: (m, 400). A blank image gives zeros."""
    X = np.zeros((len(images), PIXELS))
    for start in range(0, len(images), BATCH):
        X[start : start + BATCH] = shrink(frame_stack(images[start : start + BATCH]))
    return X


def frame_stack(images: Array) -> Array:
    """Return images (m, h, w) framed as MNIST's are: (m, 28, 28)."""
    return _frame(images.astype(np.float32))[-1]


def stroke_width(images: Array) -> Array:
    """Return each image's mean stroke width in pixels, (m,). A long stroke's area is half its outline × its width."""
    down, across = np.diff(images, axis=1)[:, :, 1:], np.diff(images, axis=2)[:, 1:]
    outline = np.sqrt(down * down + across * across).sum(axis=(1, 2))
    return 2 * images.sum(axis=(1, 2)) / np.maximum(outline, 1e-6)


def _frame(images: Array) -> list[Array]:
    found = _saturate(_fit(images, WORK, WORK + 2 * MARGIN))
    evened = _even(found)
    fitted = _fit(evened, BOX, BOX)
    return [found, evened, fitted, _centre(fitted)]


def _saturate(images: Array) -> Array:
    """Make the typical ink 1 and its haze 0, however faint a pencil or a reduced hairline was."""
    typical = np.square(images).sum(axis=(1, 2)) / np.maximum(images.sum(axis=(1, 2)), 1e-6)
    return (images * (1.6 / np.maximum(typical, 1e-6))[:, None, None] - 0.5).clip(0, 1)


def _even(images: Array) -> Array:
    """Thicken or thin the strokes that are outside MNIST's usual widths."""
    images = close(images, 1)  # Chalk and crayon leave pinholes, which would count as outline.
    widths = stroke_width(images)
    # Thickening also enlarges the digit: (width + 2r) / (WORK + 2r) is the share that results.
    shares = (widths / WORK).clip(THINNEST, THICKEST)
    radii = np.rint((shares * WORK - widths) / (2 - 2 * shares)).astype(int)
    for radius in set(radii.tolist()) - {0}:
        chosen = radii == radius
        images[chosen] = dilate(images[chosen], radius) if radius > 0 else _thin(images[chosen], -radius)
    return images


def _thin(images: Array, radius: int) -> Array:
    """Erode the thick strokes, and keep whole those that erosion would break."""
    fragile = images - dilate(erode(images, radius + 1), radius + 3)
    return np.maximum(erode(images, radius), np.minimum(images, dilate(fragile.clip(0), radius + 3)))


def _fit(images: Array, box: int, side: int) -> Array:
    """Scale each image's ink, keeping its shape, to fill `box` pixels in the middle of (side, side)."""
    (top, bottom), (left, right) = _extent(images.max(axis=2)), _extent(images.max(axis=1))
    step = np.maximum(bottom - top, right - left) / box
    rows = _sampler((top + bottom) / 2, step, side, images.shape[1])
    columns = _sampler((left + right) / 2, step, side, images.shape[2])
    return rows @ images @ columns.mT


def _extent(profiles: Array) -> tuple[Array, Array]:
    """Return where the ink starts and ends in each profile, which is an image's darkest ink along one axis."""
    inked = profiles > 0.25 * profiles.max(axis=1, keepdims=True)
    return inked.argmax(axis=1), inked.shape[1] - inked[:, ::-1].argmax(axis=1)


def _centre(images: Array) -> Array:
    """Move each centre of mass to pixel (14, 14) of 28×28, where MNIST has it, by whole pixels as MNIST does."""
    movers = []
    for mass in (images.sum(axis=2), images.sum(axis=1)):
        centre = mass @ np.arange(BOX) / np.maximum(mass.sum(axis=1), 1e-6)
        movers.append(_sampler(np.rint(centre), np.ones(len(images)), MNIST_SIDE, BOX))
    return movers[0] @ images @ movers[1].mT


def resize(images: Array, side: int) -> Array:
    """Squeeze the whole of each image into (side, side)."""
    rows, columns = (_sampler(np.array([n / 2]), np.array([n / side]), side, n) for n in images.shape[1:])
    return rows @ images @ columns.mT


def _sampler(middle: Array, step: Array, outputs: int, inputs: int) -> Array:
    """Return matrices (m, outputs, inputs) that read an axis every `step` pixels around `middle`.

    Each output is the mean of the stretch that it covers. Enlarging, that stretch is one pixel: linear interpolation.
    """
    places = (middle[:, None] + step[:, None] * (np.arange(outputs) - (outputs - 1) / 2)).astype(np.float32)
    stretch = np.maximum(step, 1).astype(np.float32)[:, None, None]
    distance = np.abs(places[:, :, None] - (np.arange(inputs, dtype=np.float32) + 0.5))
    return ((stretch + 1) / 2 - distance).clip(0, 1) / stretch
