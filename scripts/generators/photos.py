"""Made-up photographs of digits, with the troubles that real ones have. Tests and the benchmark share them."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from nncore import Array
from scripts.generators.strokes import SIZE

type Rng = np.random.Generator
type Colour = tuple[int, int, int]

# The colours of the surface and of the pen, the pen's width as a share of the digit's height, and its graininess.
MEDIA: dict[str, tuple[Colour, Colour, float, float]] = {
    "ballpoint": ((225, 220, 210), (50, 60, 150), 0.025, 0.2),
    "pencil": ((215, 213, 208), (135, 135, 138), 0.025, 0.5),
    "marker": ((235, 235, 238), (25, 25, 30), 0.15, 0.05),
    "red felt": ((240, 225, 130), (200, 40, 40), 0.07, 0.1),
    "whiteboard": ((200, 205, 205), (30, 130, 80), 0.06, 0.35),
    "chalk": ((45, 70, 60), (225, 225, 220), 0.08, 0.7),
}


def pen_marks(strokes: list[list[list[int]]], size: tuple[int, int], height: float, width: float, at: Array) -> Array:
    """Written strokes, `height` pixels tall and centred on the point `at`, as ink from 0 to 1."""
    image = Image.new("L", size)
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        points = ((np.array(stroke) / SIZE - 0.5) * height * 13 / 9 + at).tolist()
        pen.line(points, fill=255, width=max(round(width), 1), joint="curve")
        for end in (points[0], points[-1]):
            pen.circle(end, width / 2, fill=255)
    return np.asarray(image, np.float32) / 255


def blotches(shape: tuple[int, ...], scale: float, rng: Rng) -> Array:
    """Smooth noise with features of about `scale` pixels."""
    coarse = rng.standard_normal((int(shape[0] / scale) + 2, int(shape[1] / scale) + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def across(shape: tuple[int, ...], angle: float) -> Array:
    """Each pixel's signed distance from a line through the middle, in shorter sides. At angle 0 the line is level."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    return ((y - shape[0] / 2) * np.cos(angle) + (x - shape[1] / 2) * np.sin(angle)) / min(shape[:2])


def paint(scene: Array, cover: Array, colour: Colour) -> Array:
    """The scene with a colour laid over it where `cover` is 1."""
    return scene + cover.clip(0, 1)[..., None] * (np.array(colour) - scene)


def ruled(scene: Array, angle: float, gap: float, colour: Colour, rng: Rng) -> Array:
    """Parallel lines, a little bent as on a page that does not lie flat."""
    distance = across(scene.shape, angle) + 0.03 * rng.uniform(-1, 1) * across(scene.shape, angle + 1.57) ** 2
    offset = np.abs((distance + rng.uniform(0, gap)) % gap - gap / 2)
    return paint(scene, (rng.uniform(0.002, 0.004) - offset) * min(scene.shape[:2]) + 0.5, colour)


def lined(scene: Array, rng: Rng) -> Array:
    tilt = rng.normal(0, 0.12)
    scene = ruled(scene, tilt, rng.uniform(0.08, 0.3), (140, 170, 200), rng)
    return ruled(scene, tilt + 1.57, 1.2, (210, 110, 120), rng)


def squared(scene: Array, rng: Rng) -> Array:
    tilt, gap = rng.normal(0, 0.2), rng.uniform(0.05, 0.2)
    return ruled(ruled(scene, tilt, gap, (155, 165, 180), rng), tilt + 1.57, gap, (155, 165, 180), rng)


def table(scene: Array, rng: Rng) -> Array:
    """Grainy wood beyond one to four edges of the sheet."""
    tilt, wood = rng.normal(0, 0.08), np.array([90, 60, 40]) + 9 * blotches(scene.shape, 5, rng)[..., None]
    for side in rng.permutation(4)[: rng.integers(1, 5)]:
        distance = across(scene.shape, tilt + side * np.pi / 2)
        scene = np.where((distance > distance.max() * rng.uniform(0.75, 0.9))[..., None], wood, scene)
    return scene


def specks(scene: Array, rng: Rng) -> Array:
    return paint(scene, 4 * (blotches(scene.shape, 5, rng) - 3.1), (50, 45, 40))


def shadow(scene: Array, rng: Rng) -> Array:
    """A hard or soft shadow over one side."""
    edge = (across(scene.shape, rng.uniform(0, 6.28)) - rng.uniform(-0.2, 0.2)) / rng.uniform(0.005, 0.1)
    return scene * (1 - 0.55 * edge.clip(0, 1))[..., None]


def finger(scene: Array, rng: Rng) -> Array:
    """The narrow shadow of a finger or a pen."""
    band = (across(scene.shape, rng.uniform(0, 6.28)) - rng.uniform(-0.2, 0.2)) / rng.uniform(0.06, 0.12)
    return scene * (1 - 0.45 * np.exp(-(band**4)))[..., None]


def vignette(scene: Array, rng: Rng) -> Array:
    radius = np.hypot(across(scene.shape, 0), across(scene.shape, 1.57) + rng.uniform(-0.2, 0.2))
    return scene * (1.1 - 0.8 * (radius / radius.max()) ** 2)[..., None]


type Trouble = Callable[[Array, Rng], Array]
UNDER: dict[str, Trouble] = {"lined": lined, "squared": squared, "table": table, "specks": specks}
OVER: dict[str, Trouble] = {"shadow": shadow, "finger": finger, "vignette": vignette}
TROUBLES = ("plain", *UNDER, *OVER, "tiny", "cropped")


def photograph(strokes: list[list[list[int]]], medium: str, troubles: list[str], rng: Rng) -> Image.Image:
    """A blurred, noisy photograph of written strokes in one of MEDIA, with any of TROUBLES."""
    size = (1200, 900) if "tiny" in troubles else (480, 640)
    height = rng.uniform(50, 90) if "tiny" in troubles else rng.uniform(140, 300)
    marks = pen_marks(strokes, size, height, MEDIA[medium][2] * height, np.array(size) * rng.uniform(0.42, 0.58, 2))
    image = expose(marks, medium, troubles, rng)
    return image.crop(Image.fromarray(marks > 0).getbbox()) if "cropped" in troubles else image


def expose(marks: Array, medium: str, troubles: Sequence[str], rng: Rng, extras: Sequence[Trouble] = ()) -> Image.Image:
    """A photograph of ink (h, w), with the troubles that lie under and over it. `extras` are painted under it too."""
    surface, pen, _, grain = MEDIA[medium]
    scene = np.array(surface) * (1 + 0.015 * blotches(marks.shape, 4, rng))[..., None]
    for trouble in [*(UNDER[name] for name in UNDER if name in troubles), *extras]:
        scene = trouble(scene, rng)
    scene = paint(scene, marks * (1 - grain * (0.4 + 0.5 * blotches(marks.shape, 3, rng)).clip(0)), pen)
    for name in (name for name in OVER if name in troubles):
        scene = OVER[name](scene, rng)
    image = Image.fromarray(scene.clip(0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.7))
    noise = 2.5 * rng.standard_normal(scene.shape, np.float32)
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
