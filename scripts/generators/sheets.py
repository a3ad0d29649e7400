"""Made-up photographs of lines of digits, and of things that are no digits. Tests and the benchmark share them."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from nncore import Array
from scripts.generators.photos import MEDIA, OVER, Rng, Trouble, across, blotches, expose, paint, pen_marks, ruled
from scripts.generators.strokes import FORMS, write
from thetalab.data.digits import load_digits, load_originals

SPACINGS = {"wide": (0.5, 1.3), "usual": (0.2, 0.5), "tight": (0.06, 0.2), "touching": (-0.04, 0.25)}  # In heights.
PAPERS = ("plain", "lined", "squared", "screen")
CLUTTER = ("table", "specks", "pen", "show-through", "underline", "binding", "cropped")
EMPTY = ("pen", "table", "shadow", "finger", "margin", "window")


@dataclass(frozen=True)
class Style:
    """How a sheet is written and photographed."""

    medium: str = "ballpoint"  # One of MEDIA.
    hand: str = "program"  # Or "MNIST": held-out digits are pasted, in the pens that their writers used.
    height: float = 60  # Of a digit, in pixels.
    spacing: str = "usual"
    pitch: float = 1.8  # From one line to the next, in heights.
    lean: float = 0  # How far a digit's top is to the right of its foot, in heights.
    tilt: float = 0  # Of the whole sheet, in degrees.
    paper: str = "plain"
    troubles: tuple[str, ...] = ()  # From CLUTTER and OVER.


def any_sheet(seed: int) -> tuple[list[str], Style, Image.Image]:
    """Random lines of digits, a random style, and the picture of the one in the other."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.choice([1, 1, 1, 2, 2, 3, 5]), rng.integers(2, 11)
    lines = ["".join(map(str, rng.integers(10, size=max(int(columns - rng.integers(3)), 2)))) for _ in range(rows)]
    hand = rng.choice(["program", "MNIST"], p=[0.65, 0.35])
    style = Style(
        medium=rng.choice([*MEDIA, "ballpoint", "ballpoint"]),
        hand=hand,
        height=rng.uniform(28, 65) * (1 + 4 / max(columns, 2 * rows)),
        spacing=rng.choice(list(SPACINGS), p=[0.3, 0.4, 0.2, 0.1]),
        pitch=rng.uniform(1.25, 2.2),
        lean=rng.normal(0.05, 0.1) * (hand == "program"),
        tilt=rng.normal(0, rng.choice([2, 2, 9])),
        paper=rng.choice(PAPERS, p=[0.5, 0.25, 0.13, 0.12]),
        troubles=tuple(name for name in (*CLUTTER, *OVER) if rng.random() < 0.13),
    )
    return lines, style, sheet(lines, style, rng)


def sheet(lines: list[str], style: Style, rng: Rng) -> Image.Image:
    """A picture of the lines. On the paper "screen" they are drawn in a paint program, and nothing troubles them."""
    pitch = style.height * style.pitch
    block = _block(lines, style, pitch, rng).rotate(style.tilt, Image.Resampling.BICUBIC, expand=True)
    block = block.crop(block.getbbox())
    room = np.multiply(block.size, 0.25) + style.height
    margins = np.tile(room, 2) * rng.uniform(0.6, 1.6, 4)
    margins[1::2] += rng.uniform(0, 0.35) * max(block.width - block.height, 0)
    beside = {"table", "pen", "binding"} & set(style.troubles)
    if "cropped" in style.troubles and not beside:
        margins = style.height * rng.uniform(0.02, 0.4, 4)
    elif beside:
        margins = np.maximum(margins, 0.4 * np.tile(block.size, 2) + style.height)
    marks = np.asarray(ImageOps.expand(block, tuple(map(int, margins))), np.float32) / 255
    if style.paper == "screen":
        return ImageOps.colorize(Image.fromarray(np.uint8(255 * marks)), *MEDIA[style.medium][:2])
    angle, foot = np.radians(style.tilt), (margins[1] + block.height - len(marks) / 2) / min(marks.shape)
    extras: dict[str, Trouble] = {
        "lined": partial(_rulings, angles=[angle], gap=pitch / rng.choice([1, 2]), medium=style.medium),
        "squared": partial(_rulings, angles=[angle, angle + np.pi / 2], gap=pitch / 3, medium=style.medium),
        "show-through": lambda scene, _: paint(scene, 0.13 * _blurred(marks[::-1, ::-1], 2), MEDIA[style.medium][1]),
        "underline": partial(_underline, below=foot + 0.1 * style.height / min(marks.shape), medium=style.medium),
        "binding": _binding,
        "pen": partial(_pen, at=(marks.shape[1] / 2, 0.4 * margins[1]), angle=rng.normal(0, 0.05)),
    }
    chosen = [extra for name, extra in extras.items() if name in (style.paper, *style.troubles)]
    return expose(marks, style.medium, style.troubles, rng, chosen)


def empty_scene(kind: str, rng: Rng) -> Image.Image:
    """A picture with no digit, of one of the kinds in EMPTY."""
    if kind == "window":
        return in_window(Image.new("RGB", (300, 300), rng.choice(["white", "black"])), rng)
    marks = np.zeros(rng.permutation([600, 800]).tolist(), np.float32)
    at = tuple(rng.uniform(0.3, 0.7, 2) * marks.shape[::-1])
    extras: dict[str, list[Trouble]] = {
        "pen": [partial(_pen, at=at, angle=rng.uniform(0, np.pi))],
        "margin": [lambda scene, rng: ruled(scene, rng.normal(1.57, 0.1), 1.2, (210, 110, 120), rng)],
    }
    return expose(marks, "ballpoint", [kind], rng, extras.get(kind, []))


def in_window(canvas: Image.Image, rng: Rng) -> Image.Image:
    """A screenshot of a program that shows the canvas: a desktop, a frame, a title bar and buttons."""
    edge, border = int(rng.integers(0, 60)), int(rng.integers(2, 30))
    window = ImageOps.expand(ImageOps.expand(canvas, 1, "grey"), (border, 32 + border, border, 50), (236, 236, 236))
    pen, font = ImageDraw.Draw(window), ImageFont.load_default(14)
    pen.rectangle([0, 0, window.width, 30], rng.choice(["navy", "silver", "dimgrey"]))
    pen.text((8, 7), "Untitled - Draw a digit", "white", font)
    pen.text((window.width - 60, 7), "_   o   x", "white", font)
    for left, word in [(20, "Clear"), (120, "Predict")]:
        pen.rectangle([left, window.height - 40, left + 80, window.height - 12], "gainsboro", "grey")
        pen.text((left + 16, window.height - 34), word, "black", font)
    return ImageOps.expand(ImageOps.expand(window, 2, "black"), edge, rng.choice(["white", "teal"]))


def _block(lines: list[str], style: Style, pitch: float, rng: Rng) -> Image.Image:
    """The lines' ink. Each digit is slid towards the one before it, until the gap between their strokes is right."""
    side = round(2 * style.height)
    page = np.zeros((round(pitch * len(lines)) + 2 * side, side * (max(map(len, lines)) + 3)), np.float32)
    width = MEDIA[style.medium][2] * rng.uniform(0.8, 1.2)
    for row, line in enumerate(lines):
        ends, left = np.full(len(page), -np.inf), round(rng.uniform(0, side / 3))
        for digit in line:
            ink = _digit(int(digit), style, side, width, rng)
            top = round(side / 2 + row * pitch + rng.normal(0, 0.06 * style.height))
            columns = np.where(ink > 0.4, np.arange(side), np.nan)
            starts, stops = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
            if np.isfinite(ends).any():
                boxes = ends.max() - np.nanmin(starts)  # Where the two digits' boxes would meet.
                nearest = max(np.nanmax(ends[top : top + side] - starts), boxes - 0.15 * style.height)
                left = max(round(nearest + style.height * rng.uniform(*SPACINGS[style.spacing])), 0)
            place = page[top : top + side, left : left + side]
            np.maximum(place, ink, out=place)
            ends[top : top + side] = np.fmax(ends[top : top + side], left + stops)
    return Image.fromarray(np.uint8(255 * page))


def _digit(digit: int, style: Style, side: int, width: float, rng: Rng) -> Array:
    """One digit's ink in the middle of (side, side)."""
    height = style.height * rng.uniform(0.85, 1.12)
    if style.hand == "MNIST":
        image = Image.fromarray(rng.choice(_held_out(digit)))
        image = image.resize((round(1.4 * height),) * 2, Image.Resampling.BICUBIC)
        image = ImageOps.expand(image, (side - image.width) // 2).crop((0, 0, side, side))
        return ((np.asarray(image) - 90.0) / 70).clip(0, 1)
    strokes = [np.array(stroke, float) for stroke in write(rng.choice(FORMS[digit]), rng)]
    for stroke in strokes[1:]:
        stroke += rng.normal(0, 2, 2)  # The pen comes down a little off, so strokes need not meet.
    leaning = [(stroke - style.lean * (stroke[:, 1:] - 40) * [1, 0]).tolist() for stroke in strokes]
    large = pen_marks(leaning, (2 * side, 2 * side), 2 * height, 2 * max(width * style.height, 1.5), np.full(2, side))
    return large.reshape(side, 2, side, 2).mean(axis=(1, 3)) * rng.uniform(0.75, 1)


@cache
def _held_out(digit: int) -> Array:
    images, y = load_originals()
    return images[load_digits().held_out & (y == digit)]


def _blurred(marks: Array, radius: float) -> Array:
    return np.asarray(Image.fromarray(np.uint8(255 * marks)).filter(ImageFilter.GaussianBlur(radius))) / 255


def _rulings(scene: Array, rng: Rng, angles: list[float], gap: float, medium: str) -> Array:
    """Rulings `gap` pixels apart, from faint to nearly as dark as a pencil."""
    lines = scene
    for angle in angles:
        lines = ruled(lines, angle, gap / min(scene.shape[:2]), (130, 150, 180), rng)
    return scene + rng.uniform(0.3, 0.6 if medium == "pencil" else 1) * (lines - scene)


def _underline(scene: Array, rng: Rng, below: float, medium: str) -> Array:
    level = np.abs(across(scene.shape, rng.normal(0, 0.01)) - below) * min(scene.shape[:2]) < 1.5
    return paint(scene, level & (np.abs(np.linspace(-1, 1, scene.shape[1])) < 0.7), MEDIA[medium][1])


def _binding(scene: Array, rng: Rng) -> Array:
    """Punched holes with a wire through each, down the left side."""
    y, x = np.ogrid[: scene.shape[0], : scene.shape[1]]
    step = rng.uniform(0.05, 0.08) * max(scene.shape)
    rise = y % step - step / 2
    cover = (np.hypot(x - 0.7 * step, rise) < 0.2 * step) | ((np.abs(rise) < 0.06 * step) & (x < 0.7 * step))
    return paint(scene, cover, (40, 40, 45))


def _pen(scene: Array, rng: Rng, at: tuple[float, ...], angle: float) -> Array:
    """A pen with a tip, and perhaps a cap, a glint and a shadow."""
    y, x = np.ogrid[: scene.shape[0], : scene.shape[1]]
    half = rng.uniform(0.22, 0.42) * max(scene.shape)
    along = ((x - at[0]) * np.cos(angle) + (y - at[1]) * np.sin(angle)) / half
    aside = ((y - at[1]) * np.cos(angle) - (x - at[0]) * np.sin(angle)) / (half * rng.uniform(0.04, 0.07))
    radius = np.interp(along, [-1, -0.8, 0.5, 0.51, 0.99, 1], [0, 1, 1, 1.15, 1.15, 0])
    body, capped, glints, shaded = np.abs(aside) < radius, *(rng.random(3) < 0.6)
    scene = scene * (1 - 0.3 * shaded * _blurred(np.abs(aside - 1) < radius, 5))[..., None]
    scene = paint(scene, body, [(25, 25, 30), (30, 50, 150), (200, 160, 30)][rng.integers(3)])
    scene = paint(scene, body & (along > 0.5) & capped, (150, 30, 30))
    glint = glints * body * (np.abs(aside + 0.3) < 0.15) * (0.6 + 0.2 * blotches(body.shape, 60, rng))
    return paint(scene, glint, (255, 255, 255))
