"""How fast and how well handwriting is read: `python -m benchmarks.pictures [more pictures to time]`."""

import csv
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from nncore import Array
from scripts.generators import others
from scripts.generators.photos import MEDIA, TROUBLES, photograph
from scripts.generators.sheets import EMPTY, PAPERS, SPACINGS, Style, any_sheet, empty_scene, sheet
from scripts.generators.strokes import FORMS, write
from thetalab import InputError, load_digits, load_model
from thetalab.data.digits import PIXELS, SIDE, load_originals
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import frame_images, prepare
from thetalab.data.handwriting.judge import judge
from thetalab.data.handwriting.marks import mark_of
from thetalab.data.handwriting.pictures import open_writing, read_lines, read_picture
from thetalab.data.handwriting.writing import digits_among
from thetalab.data.models import MODELS

WIDE = load_model("wide")


def naive(path: Path) -> Array:
    """The usual demo: grey, invert, resize."""
    with Image.open(path) as image:
        return np.asarray(ImageOps.invert(image.convert("L")).resize((SIDE, SIDE))).ravel() / 255


def timed(task: Callable[[], object], repeats: int) -> str:
    """The median time by the clock, and the processor time, which a busy machine disturbs less. One run warms up."""
    times = []
    for _ in range(repeats + 1):
        clock, processor = time.perf_counter(), time.process_time()
        task()
        times.append((time.perf_counter() - clock, time.process_time() - processor))
    return "{:.1f} ({:.1f}) ms".format(*1000 * np.median(times[1:], axis=0))


def enlarged(scene: Image.Image, size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    grain = rng.integers(-3, 4, (*size[::-1], 1), np.int16)  # A sensor's noise is most of what a decoder works on.
    return Image.fromarray((np.asarray(scene.resize(size)) + grain).clip(0, 255).astype(np.uint8))


def time_photos(folder: Path, more: Sequence[Path]) -> None:
    rng = np.random.default_rng(0)
    photo = enlarged(photograph(write(FORMS[3][0], rng), "ballpoint", ["lined", "shadow"], rng), (3000, 4000), rng)
    paths = [folder / f"12-megapixel.{suffix}" for suffix in ("jpg", "bmp", "png", "webp")]
    for path in paths:
        photo.save(path, quality=90)
    print(f"{'file':<28}{'MB':>6}{'read_picture':>22}{'naive Pillow':>22}   clock (processor)")
    for path in [*paths, *more]:
        ours, theirs = (timed(partial(reader, path), 5) for reader in (read_picture, naive))
        print(f"{path.name:<28}{path.stat().st_size / 1e6:>6.1f}{ours:>22}{theirs:>22}")


def time_lines(folder: Path) -> None:
    rng, path = np.random.default_rng(0), folder / "lines.jpg"
    page = sheet(["0123456789"] * 5, Style(paper="lined", troubles=("shadow",)), rng)
    dots = Image.fromarray(np.uint8(255 * (rng.random((300, 400)) > 0.04))).convert("RGB")
    for name, scene in [("50 digits", page), ("4000 marks", dots)]:
        enlarged(scene, (4000, 3000), rng).save(path, quality=90)
        print(f"12 megapixels, {name}: {timed(partial(read_all, path), 3)}, {sum(map(len, read_all(path)))} digits")


def time_framing() -> None:
    rng = np.random.default_rng(0)
    digit = write(FORMS[8][0], rng)
    large = [(3 * np.array(stroke)).tolist() for stroke in digit]
    number = [np.add(stroke, (80 * i, 80)).tolist() for i in range(3) for stroke in write(FORMS[4 + i][0], rng)]
    scribble = [np.abs(rng.integers(-6, 7, (5000, 2)).cumsum(axis=0) % 510 - 255).tolist()]
    for name, strokes, base in [
        ("a large digit", large, None),
        ("a small digit", digit, None),
        ("three digits", number, None),
        ("a digit over a sample", large, load_digits().X[0]),
        ("a scribble of 5000 points", scribble, None),
    ]:
        print(f"pad.read, {name}: {timed(partial(pad.read, strokes, base), 100)}")
    if ink := pad.draw(large):
        print(f"prepare, one digit: {timed(partial(prepare, ink), 100)}")
    images = np.resize(load_digits().X, (10_000, SIDE, SIDE)).clip(0, 1)
    print(f"frame_images, 10,000 images: {timed(partial(frame_images, images), 1)}")


def score(title: str, X: Array, y: Array) -> None:
    """Print how many each model gets right. A row of zeros is a picture that was refused, and counts as wrong."""
    rights = (((load_model(name).predict(X) == y) & X.any(axis=1)).sum() for name in MODELS)
    print(f"{title:<30}{len(y):>6}" + "".join(f"{f'{n} ({n / len(y):.2%})':>16}" for n in rights))


def read(path: Path, framed: bool = True) -> Array:
    """The picture's only digit, or zeros."""
    try:
        digits = [found for line in open_writing(path).lines for found in line]
    except InputError:
        digits = []
    return prepare(digits[0].ink, framed).x if len(digits) == 1 else np.zeros(PIXELS)


def read_all(path: Path) -> list[str]:
    """Each line as the wide model reads it. A picture that is refused has none."""
    try:
        return ["".join(map(str, WIDE.predict(X))) for X in read_lines(path)]
    except InputError:
        return []


def score_sheets(folder: Path) -> None:
    """Whole lines that are right. These seeds were not used in tuning."""
    right, total, path = Counter[str](), Counter[str](), folder / "sheet.jpg"
    miscounted = flagged = 0
    for seed in range(1000, 1300):
        lines, style, picture = any_sheet(seed)
        picture.save(path, quality=85)
        answers = read_all(path)
        for kind in ("all", style.spacing, style.paper, style.hand):
            right[kind] += (Counter(answers) & Counter(lines)).total()
            total[kind] += len(lines)
        if style.spacing == "touching" and answers and sum(map(len, answers)) != sum(map(len, lines)):
            miscounted += 1
            flagged += any(found.unsure for line in open_writing(path).lines for found in line)
    for kind in ("all", *SPACINGS, *PAPERS, "program", "MNIST"):
        print(f"made-up lines, {kind}: {right[kind]} of {total[kind]} ({right[kind] / total[kind]:.0%})")
    print(f"sheets of touching digits that are miscounted: {miscounted}, of which {flagged} have a digit marked unsure")
    rng = np.random.default_rng(1000)
    for kind in EMPTY:
        refused = 0
        for _ in range(20):
            empty_scene(kind, rng).save(path, quality=85)
            refused += not read_all(path)
        print(f"no digit, {kind}: {refused} of 20 refused")


def score_judge() -> None:
    """How many marks the judge would leave out if each stood alone. This seed was not used in training."""
    rng = np.random.default_rng(1000)
    for kind, inks in {
        "held-out digits": list(load_originals()[0][load_digits().held_out] / 255),
        "made-up letters": [others.handwritten(others.LETTERS, rng) for _ in range(1000)],
        "made-up signs": [others.handwritten(others.SIGNS, rng) for _ in range(1000)],
        "made-up shapes": [others.shape(rng) for _ in range(1000)],
    }.items():
        left_out = sum(not digits_among(judge([mark_of(ink)])) for ink in inks)
        print(f"left out, {kind}: {left_out} of {len(inks)}")


def score_samples(folder: Path) -> None:
    with open(folder / "labels.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    y = np.array([int(row["digit"]) for row in rows])
    paths = [folder / row["file"] for row in rows]
    score("sample pictures", np.array([read(path) for path in paths]), y)
    score("sample pictures, framing off", np.array([read(path, framed=False) for path in paths]), y)
    score("sample pictures, naive Pillow", np.array([naive(path) for path in paths]), y)


def score_photos(folder: Path) -> None:
    rng = np.random.default_rng(2)
    for trouble in TROUBLES:
        X, y = [], np.arange(30) % 10
        for digit, medium in zip(y.tolist(), np.repeat(list(MEDIA), 5), strict=True):
            photograph(write(rng.choice(FORMS[digit]), rng), medium, [trouble], rng).save(folder / "photo.jpg")
            X.append(read(folder / "photo.jpg"))
        score(f"made-up photos, {trouble}", np.array(X), y)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_photos(Path(folder), [Path(name) for name in sys.argv[1:]])
        time_lines(Path(folder))
        print()
        time_framing()
        print(f"\n{'':<30}{'of':>6}" + "".join(f"{name:>16}" for name in MODELS))
        digits = load_digits()
        for title, part in [("training digits", ~digits.held_out), ("held-out digits", digits.held_out)]:
            score(title, digits.X[part], digits.y[part])
        if samples := os.environ.get("THETALAB_SAMPLES"):
            score_samples(Path(samples) / "pictures")
            for path in sorted([*Path(samples).glob("lines/*"), *Path(samples).glob("not-digits/*")]):
                print(f"{path.name}: {' '.join(read_all(path))}")
        score_photos(Path(folder))
        print()
        score_sheets(Path(folder))
        score_judge()


if __name__ == "__main__":
    main()
