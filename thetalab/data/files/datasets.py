"""A user's digits. Their pixel order and label order are found by asking the shipped network what it sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, MNIST_SIDE, PIXELS, SIDE, Digits, shrink
from thetalab.data.errors import InputError
from thetalab.data.files.chains import find_chains
from thetalab.data.files.containers import AnyPath, read_variables
from thetalab.data.files.course import FITS, order_text
from thetalab.data.files.images import Labelled, find_images, looks_like_digits
from thetalab.data.files.limits import MAX_IMAGES, dataset_budget
from thetalab.data.files.variables import Variable, listing, refusal
from thetalab.data.handwriting.framing import frame_images
from thetalab.data.models import load_model

RANGES = [(0, 1), (-1, 1), (0, 16), (0, 255)]
OVERSHOOT = 0.25  # The exercise's resize leaves pixels a little outside their range.
HELD_OUT = 0.2
SAMPLE = 300
BATCH = 400_000  # Pixels converted at a time.
SHIFTS = {
    0: "",
    -1: "Each label is one more than its digit.",
    1: "Each label is one less than its digit, and 9 means 0.",
}


@dataclass(frozen=True, eq=False)
class Source:
    """Images and labels from which any reading can be made. The flags say what has been done to them already."""

    stored: Labelled
    low: float
    high: float
    by_columns: bool = False
    inverted: bool = False

    def images(self, by_columns: bool, inverted: bool, rows: slice | Array = slice(None)) -> Array:
        """The rows of X, (m, 400)."""
        stored = self.stored.images[rows]
        side = stored.shape[1]
        X, step = np.empty((len(stored), PIXELS)), max(BATCH // side**2, 1)
        for start in range(0, len(X), step):
            batch = stored[start : start + step]
            batch = (batch.swapaxes(1, 2) if by_columns != self.by_columns else batch).astype(np.float64, order="C")
            batch -= self.low
            batch /= self.high - self.low
            if inverted != self.inverted:
                batch = 1 - batch
            X[start : start + step] = resized(batch)
        return X


def resized(images: Array) -> Array:
    if images.shape[1] == SIDE:
        return images.reshape(-1, PIXELS)
    if images.shape[1] == MNIST_SIDE:
        return shrink(images)
    return frame_images(images.clip(0, 1))


@dataclass(frozen=True, eq=False)
class Dataset(Digits):
    """A user's digits in the program's conventions, with the conventions in which their file was read."""

    by_columns: bool
    inverted: bool  # The file has dark ink on a light background.
    label_shift: int  # −1, 0 or 1: the digit is (label + label_shift) mod 10. So with 0, the label 10 is the digit 0.
    label_first: bool | None  # None unless both the first and the last column could be the label.
    sources: tuple[Source, ...] = field(repr=False)
    findings: tuple[str, ...] = field(repr=False)

    @property
    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        stored = pick(self.sources, self.label_first).stored
        ink = "dark ink on light" if self.inverted else "light ink on dark"
        labels = SHIFTS[self.label_shift] or "The label 10 is the digit 0." * (CLASSES in stored.labels)
        reading = f"Read {len(self.y):,} image{'s' * (len(self.y) > 1)} {order_text(self.by_columns)}, as {ink}."
        return [note for note in (reading, labels, *stored.notes, *self.findings) if note]

    def reread(
        self,
        *,
        by_columns: bool | None = None,
        inverted: bool | None = None,
        label_shift: int | None = None,
        label_first: bool | None = None,
    ) -> "Dataset":
        """The same file in other conventions. What is not given stays as it is."""
        if label_shift not in (None, *SHIFTS):
            raise ValueError(f"label_shift must be -1, 0 or 1, but it is {label_shift}.")
        return interpret(
            self.sources,
            self.by_columns if by_columns is None else by_columns,
            self.inverted if inverted is None else inverted,
            self.label_shift if label_shift is None else label_shift,
            self.label_first if label_first is None or self.label_first is None else label_first,
            self.findings,
        )


def pick(sources: Sequence[Source], label_first: bool | None) -> Source:
    return next(source for source in sources if label_first in (None, source.stored.label_first))


def hold_out(y: Array) -> Array:
    """A mask of 20% of each class, the same every time."""
    mask, rng = np.zeros(len(y), bool), np.random.default_rng(0)
    shuffled = rng.permutation(len(y))
    for digit in range(CLASSES):
        members = shuffled[y[shuffled] == digit]
        mask[members[: round(HELD_OUT * len(members))]] = True
    return mask


def interpret(
    sources: Sequence[Source], by_columns: bool, inverted: bool, shift: int, first: bool | None, notes: Sequence[str]
) -> Dataset:
    source = pick(sources, first)
    X, labels = source.images(by_columns, inverted), source.stored.labels.astype(np.int64)
    if len(sources) == 1 and source.stored.images.shape[1] in (SIDE, MNIST_SIDE):
        # Transposing and inverting commute with the resize, so X can stand in for the file's own pixels.
        stored = replace(source.stored, images=X.reshape(-1, SIDE, SIDE), labels=labels)
        sources = [Source(stored, 0, 1, by_columns, inverted)]
    y = (labels + shift) % CLASSES
    return Dataset(X, y, hold_out(y), by_columns, inverted, shift, first, tuple(sources), tuple(notes))


def check_labels(labels: Array, files: Sequence[Variable]) -> None:
    fix = "Labels must be whole numbers from 0 to 9 or from 1 to 10."
    if (wrong := ~np.isin(labels, range(CLASSES + 1))).any():
        raise refusal(files, f"image {wrong.argmax() + 1} has the label {labels[wrong][0]:g}. {fix}")
    if 0 in labels and CLASSES in labels:
        raise refusal(files, f"it has both the label 0 and the label 10. {fix}")


def pixel_range(images: Array, files: Sequence[Variable]) -> tuple[float, float]:
    """The values that become 0 and 1."""
    lows, highs = images.min(axis=(1, 2)).astype(float), images.max(axis=(1, 2)).astype(float)
    low, high, spans = float(lows.min()), float(highs.max()), highs / 2 - lows / 2
    if 0 < np.median(spans) < spans.max() / 4 or max(high, -low) > 1e30:
        raise refusal(
            files,
            f"image {spans.argmax() + 1} has pixels from {lows[spans.argmax()]:g} to {highs[spans.argmax()]:g}, "
            "far beyond most others. Put all images on one scale, such as 0 to 1 or 0 to 255.",
        )
    bottom, top = usual_range(low, high)
    sample = images[:: max(len(images) // 20, 1)].astype(float)
    background = float(np.median(sample))
    if np.mean(sample == background) > 0.4 and 0.05 < (background - bottom) / (top - bottom) < 0.95:
        # Centred or standardised pixels: the background is one end of the range, and the usual full ink the other.
        ink = max(float(np.median(lows)), float(np.median(highs)), key=lambda value: abs(value - background))
        if ink != background:
            return min(background, ink), max(background, ink)
    return bottom, top


def usual_range(low: float, high: float) -> tuple[float, float]:
    """The usual range that such pixels fill, or else their own."""
    for bottom, top in RANGES:
        slack = OVERSHOOT * (top - bottom)
        if bottom - slack <= low and high <= top + slack and (high - low > 2 * slack or top == 1 > -bottom):
            return bottom, top
    return (0, 255) if low >= 0 and 20 < high <= 255 else (low, max(high, low + 1e-9))


def examine(source: Source) -> tuple[float, bool, bool, int]:
    """The share of a sample that the shipped network gets right, in the best (by_columns, inverted, shift)."""
    stored, network = source.stored, load_model("network")
    rows = np.random.default_rng(0).permutation(len(stored.labels))[:SAMPLE]
    border = np.concatenate([stored.images[rows, edge].ravel() for edge in (0, -1)]).astype(float)
    inverted = bool(np.median(border) > source.low + 0.6 * (source.high - source.low))
    hits = {}
    for by_columns in False, True:
        output = network.forward(source.images(by_columns, inverted, rows)).output
        for shift in SHIFTS:
            digits = (stored.labels[rows].astype(int) + shift) % CLASSES
            # The outputs break ties, which a handful of images often gives.
            hits[by_columns, shift] = (np.sum(output.argmax(axis=1) == digits), output[range(len(rows)), digits].sum())
    best = max(hits, key=hits.__getitem__)
    plain = max([(False, 0), (True, 0)], key=hits.__getitem__)
    if hits[best][0] < max(hits[plain][0] + 3, len(rows) / 2):  # Labels are moved only on firm evidence.
        best = plain
    return hits[best][0] / len(rows), best[0], inverted, best[1]


def read_dataset(*paths: AnyPath, max_images: int = MAX_IMAGES) -> Dataset:
    """The labelled digits in these files, or an InputError."""
    variables = read_variables(paths, dataset_budget(max_images))
    try:
        used, readings = find_images(variables, max_images)
        check_labels(readings[0].labels, variables)
    except InputError:
        has_layer = any(PIXELS + 1 in v.values.shape and v.values.min() < 0 for v in variables)
        if (has_layer or find_chains(variables)) and not any(map(looks_like_digits, variables)):
            reason = f"this looks like weights, not a data set: it has {listing(variables)}. Open it as weights."
            raise refusal(variables, reason) from None
        raise
    exported = all(variable.exported for variable in variables)
    sources = [Source(readings[0], 0, 1)] if exported else [Source(r, *pixel_range(r.images, used)) for r in readings]
    source, (score, by_columns, inverted, shift) = max(((s, examine(s)) for s in sources), key=lambda pair: pair[1][0])
    side = source.stored.images.shape[1]
    treatment = {SIDE: "kept at that size", MNIST_SIDE: "resized to 20×20 as the exercise's were"}.get(
        side, "framed to 20×20"
    )
    notes = [
        f"The images are {listing(used)}: {side}×{side} pixels from {source.low:g} to {source.high:g}, {treatment}.",
        *dict.fromkeys(f"{variable.file}: {note}" for variable in variables for note in variable.notes),
    ]
    if exported:
        by_columns, inverted, shift = True, False, 0
    elif score < FITS:
        by_columns = side == SIDE and CLASSES in source.stored.labels
        notes.append("No convention fits: the built-in network recognises few of these images. Check the preview.")
    if {s.stored.label_first for s in sources} == {True, False} and len(sources) == 2:
        return interpret(sources, by_columns, inverted, shift, source.stored.label_first, notes)
    return interpret([source], by_columns, inverted, shift, None, notes)
