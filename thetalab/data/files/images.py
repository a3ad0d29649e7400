"""This finds which arrays are the images and which their labels, by their shapes and names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, MNIST_SIDE, SIDE
from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_SIDE, MIN_SIDE
from thetalab.data.files.notes import Note, sentences
from thetalab.data.files.variables import Variable, check_finite, counts_up, listing, refusal
from thetalab.locale import N_, _

LABEL_NAME = re.compile(r"(?<![a-z])y(?![a-z])|^y|label|target|class|digit", re.IGNORECASE)
PART_NAME = re.compile(r"train|test|t10k|val|cv", re.IGNORECASE)
MAX_EXTRA = 3  # A row may have this many columns beside the pixels: an index, the label and the bias unit.
BACKGROUND = 0.4, 0.97  # In images of digits, the commonest value has a share of the pixels between these.
NEAR_LOWEST = 0.15  # Their median is within this share of their range from their lowest value.
MAX_TRIED = 20  # This many of a file's largest arrays are tried as its images.


@dataclass(frozen=True, eq=False)
class Labelled:
    """This is one way to read a file as square images (m, s, s), still as they are stored, and labels (m,)."""

    images: Array
    labels: Array
    notes: tuple[Note, ...] = ()
    label_first: bool | None = None  # None if the labels are an array of their own.

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """Return each image's smallest and largest pixel."""
        return self.images.min(axis=(1, 2)).astype(float), self.images.max(axis=(1, 2)).astype(float)


def are_labels(values: Array) -> bool:
    return bool(np.isin(values, range(CLASSES + 1)).all())


def side_of(width: int) -> int:
    """Return the side of the square image that a row of this width can hold, or 0 if it can hold none."""
    side = isqrt(width)
    return side if MIN_SIDE <= side <= MAX_SIDE and width - side**2 <= MAX_EXTRA else 0


def orientations(values: Array) -> list[Array]:
    """Return the views of an array that have one image in each row: flat (m, width) or square (m, s, s)."""
    if values.ndim > 3:
        values = values.squeeze()
    if values.ndim == 3 and 1 in values.shape[1:]:
        values = values.reshape(len(values), -1)
    if values.ndim == 2:
        return [view for view in (values, values.T) if side_of(view.shape[1])]
    views = [values, np.moveaxis(values, -1, 0)] if values.ndim == 3 else []
    return [view for view in views if view.shape[1] == view.shape[2] and side_of(view.shape[1] ** 2)]


def looks_like_digits(variable: Variable) -> bool:
    """Tell whether an array is images rather than weights: it has one background value, with ink above it."""
    for view in orientations(variable.values):
        sample = np.nan_to_num(view[:50].ravel()).astype(float).clip(-1e30, 1e30)
        if side_of(view[0].size) in (SIDE, MNIST_SIDE) or view.ndim == 3:
            commonest = np.unique(sample, return_counts=True)[1].max() / len(sample)
            has_background = BACKGROUND[0] < commonest < BACKGROUND[1]
            return bool(has_background and np.median(sample) - sample.min() < NEAR_LOWEST * np.ptp(sample))
    return False


def labels_in(variable: Variable, m: int) -> Array | None:
    """Return the m labels that an array could hold, as a vector, beside an index or one-hot, or else None."""
    values = variable.values.squeeze() if m > 1 else variable.values.reshape(1, -1)
    if values.size == m and variable.is_vector:
        return values.ravel()
    if values.shape == (m + 1,) and values[0] == 0 and variable.from_table:
        return values[1:]  # pandas heads a nameless column with 0.
    if values.shape == (m, 2) and counts_up(values[:, 0]):
        return values[:, 1]
    for rows in values, values.T:
        if rows.shape == (m, CLASSES) and np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all():
            return rows.argmax(axis=1)
    return None


def part_of(variable: Variable) -> list[str]:
    """Return the parts of a data set that an array is named for, such as ["train"] for X_train."""
    return PART_NAME.findall(variable.title.lower())


def find_labels(images: Variable, m: int, variables: Sequence[Variable]) -> tuple[Variable, Array] | None:
    """Return the array that labels these m images, and its labels, or None.

    A saved workspace has predictions too, so names decide between several. Raise an InputError if they cannot.
    """
    ranked = []
    for variable in variables:
        named = bool(LABEL_NAME.search(variable.title)) and "pred" not in variable.title.lower()
        if variable is not images and (labels := labels_in(variable, m)) is not None and (named or are_labels(labels)):
            same_number = re.findall(r"\d+", variable.title) == re.findall(r"\d+", images.title)
            exact = variable.title.lower() == "y"
            rank = (part_of(variable) == part_of(images), named, variable.file == images.file, same_number, exact)
            ranked.append(((*rank, variable.is_vector), variable, labels))
    if not ranked:
        return None
    best, variable, labels = max(ranked, key=lambda entry: entry[0])
    if rivals := [v for r, v, other in ranked if r == best and v is not variable and not np.array_equal(other, labels)]:
        reason = _("any of {arrays} could be the labels. Name the right one y.", arrays=listing([variable, *rivals]))
        raise refusal(variables, reason)
    return variable, labels


def squares(rows: Array, labels: Array, note: Note, label_first: bool | None = None) -> Iterator[Labelled]:
    """Yield these rows of pixels as square images, without a column of row numbers or of ones.

    Yield nothing if another column is left over.
    """
    notes = [note]
    if rows.ndim == 2:
        side = isqrt(rows.shape[1])
        if rows.shape[1] > side**2 and counts_up(rows[:, 0]):
            rows, notes = rows[:, 1:], [*notes, Note(N_("Left out a column of row numbers."))]
        for bias, pixels in (rows[:, 0], rows[:, 1:]), (rows[:, -1], rows[:, :-1]):
            if rows.shape[1] > side**2 and (bias == 1).all():
                rows, notes = pixels, [*notes, Note(N_("Left out a column of ones, the bias unit."))]
        if rows.shape[1] != side**2:
            return
        rows = rows.reshape(-1, side, side)
    yield Labelled(rows, labels, tuple(notes), label_first)


def split_table(rows: Array, variable: Variable) -> list[Labelled]:
    """Return the readings of rows that hold their own label, first or last. A header that names it settles which."""
    width = rows.shape[1]
    if rows.ndim != 2 or not (extra := width - side_of(width) ** 2):
        return []
    first = int(extra > 1 and counts_up(rows[:, 0]))
    readings = {
        first: [*squares(rows[:, first + 1 :], rows[:, first], Note(N_("The labels are the first column.")), True)],
        width - 1: [*squares(rows[:, :-1], rows[:, -1], Note(N_("The labels are the last column.")), False)],
    }
    named = [k for k in readings if len(variable.columns) == width and LABEL_NAME.search(variable.columns[k])]
    found = [reading for k in (named if len(named) == 1 else readings) for reading in readings[k]]
    # A corner pixel is the same in every image, so it passes for a label. The real labels vary.
    found = [reading for reading in found if (reading.labels != reading.labels[0]).any()] or found
    valid = [reading for reading in found if are_labels(reading.labels)]
    is_bias = len(rows) > 1 and len(named) != 1 and any((reading.labels == 1).all() for reading in valid)
    if is_bias and width == SIDE**2 + 1:
        return []
    return valid or found[:1]


def readings_of(variable: Variable, variables: Sequence[Variable]) -> list[Labelled]:
    """Return the ways to read an array as images, with labels from another array or else from its own column."""
    found: list[Labelled] = []
    views = orientations(variable.values)
    for rows in views:
        if match := find_labels(variable, len(rows), variables):
            found += squares(rows, match[1], Note(N_("The labels are {array}."), array=str(match[0])))
    if not found:
        found = [reading for rows in views for reading in split_table(rows, variable)]
        found = [reading for reading in found if are_labels(reading.labels)] or found[:1]
    return found


def join(parts: Sequence[tuple[Variable, list[Labelled]]]) -> Labelled:
    """Return the first readings of several arrays as one set, or raise an InputError if their images differ in kind."""
    readings = [found[0] for _variable, found in parts]
    variables = [variable for variable, _found in parts]
    if len({(reading.images.shape[1:], float(reading.images.max()) > 2) for reading in readings}) > 1:
        reason = _("{arrays} differ in image size or pixel range. Open one at a time.", arrays=listing(variables))
        raise refusal(variables, reason)
    images, labels = np.concatenate([r.images for r in readings]), np.concatenate([r.labels for r in readings])
    return Labelled(images, labels, tuple(note for reading in readings for note in reading.notes))


def no_digits(variables: Sequence[Variable]) -> InputError:
    """Return the error that says why these arrays are no labelled images."""
    if any(orientations(variable.values) for variable in variables if not variable.is_vector):
        reason = _(
            "found {arrays}, but not one label for each image. There must be as many labels as images: in "
            "an array or a file that comes with them, or in a first or last column headed “label”.",
            arrays=listing(variables),
        )
        return refusal(variables, " ".join([reason, *sentences(note for v in variables for note in v.notes)]))
    reason = N_(
        "found {arrays}, but no images. Needed are square grey images of {least}×{least} to "
        "{most}×{most} pixels, such as m×400, m×784 or m×28×28. Choose them together with their labels."
    )
    return refusal(variables, _(reason, arrays=listing(variables), least=MIN_SIDE, most=MAX_SIDE))


def find_images(variables: Sequence[Variable], max_images: int) -> tuple[list[Variable], list[Labelled]]:
    """Return the arrays of images that are used, and the readings between which only their content can decide.

    X is taken alone. Otherwise training and test parts, or the sets in several files, are joined.
    """
    arrays = sorted((v for v in variables if orientations(v.values)), key=lambda v: -v.values.size)
    named_x = [variable for variable in arrays if variable.name.lower() == "x"]
    arrays = named_x or [v for v in arrays if not v.is_vector or len(variables) == 1] or arrays
    sets = [(variable, found) for variable in arrays[:MAX_TRIED] if (found := readings_of(variable, variables))]
    sets = [entry for entry in sets if are_labels(entry[1][0].labels)] or sets[:1]
    if not sets:
        raise no_digits(variables)
    parts: dict[tuple[str, ...], tuple[Variable, list[Labelled]]] = {}
    for variable, found in sets:
        if bool(PART_NAME.search(variable.name)) == bool(PART_NAME.search(sets[0][0].name)):
            parts.setdefault((variable.file, *part_of(variable)), (variable, found))
    used = [variable for variable, _found in parts.values()]
    m = sum(len(found[0].labels) for _variable, found in parts.values())
    if m > max_images:
        raise refusal(
            used, _("it has {m:,} images, and the limit is {most:,}. Save a part of it.", m=m, most=max_images)
        )
    for variable in used:
        check_finite(variable, _("Correct or remove that image."))
    readings = sets[0][1] if len(parts) == 1 else [join(list(parts.values()))]
    left = [v for v in arrays if str(v) not in map(str, used) and looks_like_digits(v)]
    notes = (Note(N_("Not used: {arrays}."), arrays=listing(left)),) if left else ()
    return used, [replace(reading, notes=reading.notes + notes) for reading in readings]
