"""Marks that a picture of digits may hold besides: letters, signs, shapes and clutter. Each is ink from 0 to 1.

Letters that cannot be told from a digit by their shape, such as O, l, S and Z, are not among them.
"""

from functools import cache
from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nncore import Array
from scripts.generators.photos import Rng, blotches
from scripts.generators.strokes import SIZE, write
from thetalab.data.handwriting.marks import mark_of, marks_of
from thetalab.data.handwriting.pad import trace

# Written forms, in the notation of strokes.py.
LETTERS = {
    "A": ["09 40; 99 | 26 76", "09 13 40 83 99 | 05 95"],
    "B": ["10 19 | 00 60 82 34; 85 97 69 09", "19 10; 60 72 24; 75 87 59 19"],
    "C": ["91 50 12 05 28 59 98", "72 60 22 06 39 87"],
    "D": ["10 19 | 00 51 94 77 09", "19 10; 61 94 78 19"],
    "E": ["90 00; 09; 99 | 04 74", "81 40 12 54; 16 18 49 98"],
    "F": ["90 00; 09 | 04 74", "20 29 | 10 90 | 15 85"],
    "G": ["81 50 12 05 28 59 88 85 | 55 95", "81 40 03 17 58 85 | 45 95; 99"],
    "H": ["00 09 | 90 99 | 05 95", "10 19 | 80 89 | 05 94"],
    "I": ["10 90 | 50 59 | 19 99"],
    "J": ["20 90 | 60 66 49 18 06", "80 86 59 18 06"],
    "K": ["10 19 | 80 15; 99", "10 19 | 80 16 | 34 99"],
    "L": ["00 09; 99"],
    "M": ["09 00; 46; 90; 99", "09 20; 59; 70; 99"],
    "N": ["09 00; 99; 90"],
    "P": ["19 10; 60 92 64 15"],
    "Q": ["40 12 05 38 77 83 40 | 56 99"],
    "R": ["19 10; 60 82 54 15; 99", "11 19 | 01 50 82 25; 57 99"],
    "T": ["00 90 | 40 49", "00 90 | 50 59"],
    "U": ["00 06 29 69 96 90"],
    "V": ["00 49; 90"],
    "W": ["00 29; 43; 79; 90", "00 07 29 47 43; 57 79 97 90"],
    "Y": ["00 44; 90 | 44 49"],
    "Z": ["00 90; 09; 99 | 15 85"],
    "a": ["71 40 04 18 57 71; 77 99", "11 50 82 89 | 84 24 07 39 87", "70 21 06 29 66 70; 89"],
    "b": ["10 19 | 16 54 86 68 19"],
    "d": ["85 44 06 29 87 | 80 89", "75 34 07 39 76 70; 78 99"],
    "e": ["05 64 82 50 12 06 39 98", "14 84; 71 40 03 17 49 88"],
    "f": ["81 60 42 49 | 14 84"],
    "h": ["10 19; 25 54 86 89", "20 09; 35 64 76 79"],
    "k": ["10 19 | 73 16; 89"],
    "m": ["00 09; 12 30 42 49; 52 70 92 99"],
    "n": ["10 19; 23 50 82 89", "09 02 40 82 99"],
    "p": ["10 19 | 11 50 82 64 14"],
    "r": ["10 19; 23 50 91", "00 23 29; 32 60 90"],
    "t": ["30 37 59 88 | 03 83", "40 49 | 13 83"],
    "u": ["00 06 39 76 80; 87 99", "10 17 49 87 | 80 89"],
    "y": ["00 45 | 90 29", "10 55 | 90 56 39 08"],
}
SIGNS = {
    "+": ["04 94 | 40 49", "05 95 | 50 59", "05 94 | 41 48", "15 95 | 40 49", "04 84 | 50 59"],
    "×": ["00 99 | 90 09", "11 88 | 90 19"],
    "=": ["03 93 | 06 96", "02 92 | 17 97"],
    "−": ["05 95", "06 94", "05 24 55 76 95"],
    "÷": ["05 95 | 41 42 | 48 49"],
    "<": ["91 05; 98"],
    ">": ["01 95; 08"],
    "(": ["70 33 36 79"],
    ")": ["20 63 66 29"],
    "*": ["40 49 | 02 97 | 92 07"],
    "#": ["30 29 | 70 69 | 03 93 | 06 96"],
    "%": ["90 09 | 20 01 23 31 20 | 76 68 79 98 76"],
    "?": ["12 40 82 45 46 | 49 49", "11 50 81 63 44 46 | 48 49"],
    "tick": ["05 39; 90", "06 18; 20; 90"],
    "arrow": ["05 95 | 62 95; 68", "95 05 | 32 05; 38", "49 40 | 13 40; 73", "40 49 | 16 49; 76", "09 90 | 50 90; 94"],
    "star": ["19 40; 89; 03; 93; 19"],
    "heart": ["49 04 11 31 43; 61 81 94 49"],
    "triangle": ["09 40; 99; 09", "00 90; 49; 00"],
    "face": ["40 12 05 18 49 88 95 82 40 | 33 33 | 63 63 | 26 47 76"],
}
PRINTED_LETTERS = "ABCDEFGHJKLMNPQRTUVWYabcdefhkmnprtuvwy"
PRINTED_SIGNS = "+++===×xX*#%&@?<>~"
FONTS = [
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSerif", "DejaVuSerif-Bold"),
    *("STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "DejaVuSans-BoldOblique", "DejaVuSerif-Italic"),
]


def written(form: str, rng: Rng, stretch: float = 1.0, weight: int | None = None) -> Array:
    """The form in any pen, or in a pen of the given radius, and `stretch` times as wide as a digit."""
    strokes = [np.add(stroke, rng.normal(0, 1.2, 2)) for stroke in write(form, rng)]
    placed = [(stroke - SIZE / 2) * [stretch, 1] + 0.7 * SIZE for stroke in strokes]
    radius = rng.choice([1, 1, 2, 3, 4, 5]) if weight is None else weight
    return cropped(trace([stroke.astype(int).tolist() for stroke in placed], int(1.4 * SIZE), int(radius)))


def handwritten(forms: dict[str, list[str]], rng: Rng) -> Array:
    """Any of the letters or signs. One with more forms is commoner."""
    return written(rng.choice([form for some in forms.values() for form in some]), rng, rng.uniform(0.9, 1.5))


def printed(text: str, rng: Rng) -> Array:
    """The text in one of the fonts that matplotlib brings, small and blurred or large and sharp."""
    font = _font(rng.choice(FONTS), int(rng.choice([16, 24, 48])))
    image = Image.new("L", (60 * len(text) + 20, 80))
    ImageDraw.Draw(image).text((10, 5), text, 255, font)
    return cropped(np.asarray(image) / 255)


def shape(rng: Rng) -> Array:
    """A solid disc, box, polygon or star, or a star's outline."""
    corners, pointed = rng.choice([3, 4, 4, 5, 6, 30]), rng.random() < 0.2
    turn = rng.choice([0, np.pi / corners, rng.uniform(0, np.pi)])
    radii = np.tile([30, 13], min(int(corners) + 1, 6)) if pointed else np.full(corners, 30)
    points = radii * np.exp(1j * (np.linspace(0, 2 * np.pi, len(radii), endpoint=False) + turn))
    outline = np.c_[points.imag * rng.uniform(0.55, 1), -points.real * rng.uniform(0.5, 1)] + 32
    image = Image.new("L", (64, 64))
    ImageDraw.Draw(image).polygon(outline.tolist(), int(not pointed or rng.random() < 0.7), 1, 2)
    return cropped(np.asarray(image))


def clutter(rng: Rng) -> Array:
    """A patch of shade, the creases of a texture, a scribble, or a heap of strokes such as a Chinese character."""
    kind = rng.integers(4)
    if kind < 2:
        shape = tuple(rng.integers(30, 60, 2).tolist())
        field = blotches(shape, rng.uniform(8, 20), rng) + 0.3 * blotches(shape, 4, rng)
        depth = np.abs(field) if kind else field
        patches = (depth < np.quantile(depth, rng.uniform(0.25, 0.5))).astype(np.float32)
        largest = marks_of(patches, 1)[0]
        return largest.image if largest.width > 0.6 * largest.height and rng.random() < 0.5 else cropped(patches)
    if kind == 2:
        return written(" ".join(f"{point:02}" for point in rng.integers(100, size=rng.integers(7, 14))), rng, 1.3, 1)
    ends = rng.integers(10, size=(rng.integers(4, 8), 3))
    bars = [rng.choice([f"{a // 3}{b} 9{b}", f"{b}{a // 3} {b}9", f"{a}{b} {c}{a}"]) for a, b, c in ends]
    return written(" | ".join(bars), rng, 1.3, int(rng.integers(1, 3)))


def side_by_side(inks: list[Array], rng: Rng) -> Array:
    """The marks at about one height, in a row, touching or nearly so."""
    page, left = np.zeros((64, 120 * len(inks)), np.float32), 10
    for ink in inks:
        height = int(rng.integers(40, 52))
        width = int(np.clip(height * ink.shape[1] / len(ink), 4, 100))
        scaled = Image.fromarray(ink).resize((width, height), Image.Resampling.BILINEAR)
        place = page[rng.integers(10) :][:height, left : left + width]
        np.maximum(place, np.asarray(scaled), out=place)
        left += width + int(rng.uniform(-0.2, 0.2) * min(width, 30)) + 6 * (width < 14)
    return cropped(page)


def cropped(ink: Array) -> Array:
    """The ink without the paper around it."""
    return mark_of(ink).image


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
