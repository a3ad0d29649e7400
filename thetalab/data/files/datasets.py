"""A user's digits. Their pixel order and label order are found by asking the wide network what it sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, MNIST_SIDE, PIXELS, SIDE, Digits, shrink
from thetalab.data.errors import InputError
from thetalab.data.files.course import FITS
from thetalab.data.files.formats.containers import AnyPath, read_variables
from thetalab.data.files.images import Labelled, find_images, looks_like_digits
from thetalab.data.files.limits import MAX_IMAGES, dataset_budget
from thetalab.data.files.networks.loose import loose_chains
from thetalab.data.files.notes import Note, sentences
from thetalab.data.files.pixels import check_bounds, pixel_range, survey, without_paper
from thetalab.data.files.variables import Variable, enough_memory, listing, notes_on, refusal
from thetalab.data.handwriting.framing import frame_images
from thetalab.data.models import load_model
from thetalab.data.upload import name_of
from thetalab.locale import N_, _, ngettext

HELD_OUT = 0.2
SAMPLE = 300
BATCH = 100_000  # Pixels converted at a time: few enough that their memory is used again, not asked for anew.
SHIFTS = {
    0: N_("The label 10 is the digit 0."),
    -1: N_("Each label is one more than its digit."),
    1: N_("Each label is one less than its digit, and 9 means 0."),
}
RESIZED = {
    SIDE: N_("The images are {arrays}: 20×20 pixels from {low:g} to {high:g}, kept at that size."),
    MNIST_SIDE: N_(
        "The images are {arrays}: 28×28 pixels from {low:g} to {high:g}, resized to 20×20 as the exercise's were."
    ),
}
FRAMED = N_("The images are {arrays}: {side}×{side} pixels from {low:g} to {high:g}, framed to 20×20.")


@dataclass(frozen=True, eq=False)
class Source:
    """Images and labels from which any reading can be made. The flags say what has been done to them already."""

    stored: Labelled
    low: float
    high: float
    by_columns: bool = False
    inverted: bool = False
    clean: Callable[[Array], Array] | None = None  # Removes the paper, where that is not plain white or black.

    def upright(self, stored: Array, by_columns: bool, inverted: bool) -> Array:
        """Some of the stored images, (m, s, s), upright and with ink from 0 to 1."""
        images = (stored.swapaxes(1, 2) if by_columns != self.by_columns else stored).astype(np.float64, order="C")
        images -= self.low
        images /= self.high - self.low
        if self.clean:
            images = self.clean(images)
        return 1 - images if inverted != self.inverted else images

    def images(self, by_columns: bool, inverted: bool, rows: slice | Array = slice(None)) -> Array:
        """The rows of X, (m, 400)."""
        stored = self.stored.images[rows]
        X, step = np.empty((len(stored), PIXELS)), max(BATCH // stored.shape[1] ** 2, 1)
        for start in range(0, len(X), step):
            X[start : start + step] = resized(self.upright(stored[start : start + step], by_columns, inverted))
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
    findings: tuple[Note, ...] = field(repr=False)

    def originals(self, rows: slice | Sequence[int] | Array = slice(None)) -> Array | None:
        source = pick(self.sources, self.label_first)
        if source.stored.images.shape[1] != MNIST_SIDE:
            return None
        return source.upright(source.stored.images[rows], self.by_columns, self.inverted)

    @property
    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        stored = pick(self.sources, self.label_first).stored
        m = len(self.y)
        order = (
            ngettext("Read {n:,} image column by column.", "Read {n:,} images column by column.", m)
            if self.by_columns
            else ngettext("Read {n:,} image row by row.", "Read {n:,} images row by row.", m)
        )
        ink = _("The ink is dark on light.") if self.inverted else _("The ink is light on dark.")
        labels = [_(SHIFTS[self.label_shift])] if self.label_shift or CLASSES in stored.labels else []
        return sentences([order, ink, *labels, *stored.notes, *self.findings])

    def reread(
        self,
        *,
        by_columns: bool | None = None,
        inverted: bool | None = None,
        label_shift: int | None = None,
        label_first: bool | None = None,
    ) -> Dataset:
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
    sources: Sequence[Source], by_columns: bool, inverted: bool, shift: int, first: bool | None, notes: Sequence[Note]
) -> Dataset:
    source = pick(sources, first)
    X, labels = source.images(by_columns, inverted), source.stored.labels.astype(np.int64)
    if len(sources) == 1 and source.stored.images.shape[1] == SIDE:  # X can stand in for the file's own pixels.
        stored = replace(source.stored, images=X.reshape(-1, SIDE, SIDE), labels=labels)
        sources = [Source(stored, 0, 1, by_columns, inverted)]
    y = (labels + shift) % CLASSES
    return Dataset(X, y, hold_out(y), by_columns, inverted, shift, first, tuple(sources), tuple(notes))


def check_labels(labels: Array, files: Sequence[Variable]) -> None:
    if (wrong := ~np.isin(labels, range(CLASSES + 1))).any():
        reason = N_("image {k} has the label {label:g}. Labels must be whole numbers from 0 to 9 or from 1 to 10.")
        raise refusal(files, _(reason, k=wrong.argmax() + 1, label=labels[wrong][0]))
    if 0 in labels and CLASSES in labels:
        raise refusal(
            files, _("it has both the label 0 and the label 10. Labels must run from 0 to 9 or from 1 to 10.")
        )


def source_of(stored: Labelled, files: Sequence[Variable]) -> tuple[Source, bool]:
    """A reading with its pixel range and paper worked out, and whether its ink is dark."""
    low, high = pixel_range(stored, files)
    inverted, on_paper = survey((stored.images[sample_of(stored)].astype(float) - low) / (high - low))
    return Source(stored, low, high, clean=partial(without_paper, inverted=inverted) if on_paper else None), inverted


def sample_of(stored: Labelled) -> Array:
    return np.random.default_rng(0).permutation(len(stored.labels))[:SAMPLE]


def examine(source: Source, inverted: bool) -> tuple[float, bool, int]:
    """The share of a sample that the wide network gets right, in the best (by_columns, shift).

    What the file most likely is stands unless the images speak against it: a 0 on its side is still a 0.
    """
    stored, network, rows = source.stored, load_model("wide"), sample_of(source.stored)
    labels = stored.labels[rows].astype(int)
    hits: dict[tuple[bool, int], int] = {}
    for by_columns in False, True:
        answers = network.predict(source.images(by_columns, inverted, rows))
        hits |= {(by_columns, shift): int(np.sum(answers == (labels + shift) % CLASSES)) for shift in SHIFTS}
    course = stored.images.shape[1] == SIDE and CLASSES in stored.labels
    turned = hits[not course, 0] > max(hits[course, 0] + len(rows) / 20, FITS * len(rows))
    best, plain = max(hits, key=hits.__getitem__), (course != turned, 0)
    # Labels are moved only on firm evidence, which one class cannot give.
    if not best[1] or hits[best] < max(hits[plain] + 3, len(rows) / 2) or len(set(labels)) == 1:
        best = plain
    return hits[best] / len(rows), *best


def read_dataset(*paths: AnyPath, max_images: int = MAX_IMAGES) -> Dataset:
    """The labelled digits in these files, or an InputError."""
    with enough_memory(map(name_of, paths)):
        return dataset_in(read_variables(paths, dataset_budget(max_images)), max_images)


def dataset_in(variables: Sequence[Variable], max_images: int) -> Dataset:
    variables = [variable for variable in variables if not variable.text] or variables
    try:
        used, readings = find_images(variables, max_images)
        check_labels(readings[0].labels, variables)
    except InputError:
        has_layer = any(PIXELS + 1 in v.values.shape and v.values.min() < 0 for v in variables)
        if (has_layer or loose_chains(variables)) and not any(map(looks_like_digits, variables)):
            reason = N_("this looks like weights, not a data set: it has {arrays}. Open it as weights.")
            raise refusal(variables, _(reason, arrays=listing(variables))) from None
        raise
    exported = all(variable.exported for variable in variables)
    surveyed = [(Source(readings[0], 0, 1), False)] if exported else [source_of(r, used) for r in readings]
    sources = [source for source, _inverted in surveyed]
    (source, inverted), (score, by_columns, shift) = max(((s, examine(*s)) for s in surveyed), key=lambda e: e[1][0])
    check_bounds(source.stored, 2 * source.low - source.high, 2 * source.high - source.low, used)
    side = source.stored.images.shape[1]
    notes = [Note(RESIZED.get(side, FRAMED), arrays=listing(used), side=side, low=source.low, high=source.high)]
    if source.clean:
        notes.append(Note(N_("Each image's paper was removed, and its ink brought to full strength.")))
    notes += notes_on(variables)
    if exported:
        by_columns, inverted, shift = True, False, 0
    elif score < FITS:
        notes.append(
            Note(N_("No convention fits: the built-in network recognises few of these images. Check the preview."))
        )
    elif score < 2 * FITS:
        notes.append(
            Note(
                N_("The built-in network recognises only {score:.0%} of these images. Check the preview."), score=score
            )
        )
    if {s.stored.label_first for s in sources} == {True, False} and len(sources) == 2:
        return interpret(sources, by_columns, inverted, shift, source.stored.label_first, notes)
    return interpret([source], by_columns, inverted, shift, None, notes)
