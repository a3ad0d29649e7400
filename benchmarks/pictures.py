"""How fast and how well handwriting is read: `python -m benchmarks.pictures [more pictures to time]`."""

import csv
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.photos import MEDIA, TROUBLES, photograph
from nncore import Array
from scripts.strokes import FORMS, write
from thetalab import InputError, load_digits, load_model
from thetalab.data.digits import PIXELS, SIDE
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import frame_images, prepare
from thetalab.data.handwriting.pictures import open_picture, read_picture
from thetalab.data.models import MODELS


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


def time_photos(folder: Path, others: Sequence[Path]) -> None:
    rng = np.random.default_rng(0)
    scene = photograph(write(FORMS[3][0], rng), "ballpoint", ["lined", "shadow"], rng).resize((3000, 4000))
    grain = rng.integers(-3, 4, (4000, 3000, 1), np.int16)  # A sensor's noise is most of what a decoder works on.
    photo = Image.fromarray((np.asarray(scene) + grain).clip(0, 255).astype(np.uint8))
    paths = [folder / f"12-megapixel.{suffix}" for suffix in ("jpg", "bmp", "png", "webp")]
    for path in paths:
        photo.save(path, quality=90)
    print(f"{'file':<28}{'MB':>6}{'read_picture':>22}{'naive Pillow':>22}   clock (processor)")
    for path in [*paths, *others]:
        ours, theirs = (timed(partial(reader, path), 5) for reader in (read_picture, naive))
        print(f"{path.name:<28}{path.stat().st_size / 1e6:>6.1f}{ours:>22}{theirs:>22}")


def prepare_drawing(strokes: list[list[list[int]]], base: Array | None) -> None:
    if ink := pad.draw(strokes, base):
        prepare(ink)


def time_framing() -> None:
    rng = np.random.default_rng(0)
    digit = write(FORMS[8][0], rng)
    large = [(3 * np.array(stroke)).tolist() for stroke in digit]
    scribble = [np.abs(rng.integers(-6, 7, (5000, 2)).cumsum(axis=0) % 510 - 255).tolist()]
    for name, strokes, base in [
        ("a large digit", large, None),
        ("a small digit", digit, None),
        ("a digit over a sample", large, load_digits().X[0]),
        ("a scribble of 5000 points", scribble, None),
    ]:
        print(f"pad, {name}: {timed(partial(prepare_drawing, strokes, base), 100)}")
    images = np.resize(load_digits().X, (10_000, SIDE, SIDE)).clip(0, 1)
    print(f"frame_images, 10,000 images: {timed(partial(frame_images, images), 1)}")


def score(title: str, X: Array, y: Array) -> None:
    """Print how many each model gets right. A row of zeros is a picture that was refused, and counts as wrong."""
    rights = (((load_model(name).predict(X) == y) & X.any(axis=1)).sum() for name in MODELS)
    print(f"{title:<30}{len(y):>6}" + "".join(f"{f'{n} ({n / len(y):.2%})':>16}" for n in rights))


def read(path: Path, framed: bool = True) -> Array:
    try:
        return prepare(open_picture(path), framed).x
    except InputError:
        return np.zeros(PIXELS)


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
        print()
        time_framing()
        print(f"\n{'':<30}{'of':>6}" + "".join(f"{name:>16}" for name in MODELS))
        digits = load_digits()
        for title, part in [("training digits", ~digits.held_out), ("held-out digits", digits.held_out)]:
            score(title, digits.X[part], digits.y[part])
        if samples := os.environ.get("THETALAB_SAMPLES"):
            score_samples(Path(samples) / "pictures")
        score_photos(Path(folder))


if __name__ == "__main__":
    main()
