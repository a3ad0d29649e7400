"""The columns of a table of points, whether it came as text, as one matrix, or as X and y."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.formats.cells import SAMPLE
from thetalab.data.files.formats.spelling import Numbers, decimal_mark, is_blank, read_numbers, written_number
from thetalab.data.files.limits import check_table_size
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable, listing, name_order
from thetalab.data.measured import HUGE, PLAIN_NAMES, as_name
from thetalab.locale import N_, _

INPUTS_NAME = re.compile(r"(?i)(train_?)?(x|data|features|inputs)(_?train)?(\.\w+)?")
LABELS_NAME = re.compile(r"(?i)(train_?)?(y|t|targets?|labels?|class(es)?)(_?train)?(\.\w+)?")
GUARDED = re.compile(r"^'(?='*[-+=@])")  # The apostrophe that keeps a spreadsheet from taking a text for a formula.


def _word(cell: str) -> str:
    """A label without what varies as people type it: letter case and width, spaces and a full stop."""
    return " ".join(unicodedata.normalize("NFKC", GUARDED.sub("", cell)).casefold().split()).removesuffix(".")


@dataclass(frozen=True, eq=False)
class Column:
    """One column, both as it was written and as numbers."""

    place: int  # From 0.
    name: str  # Empty in a table with no header.
    cells: Sequence[str]
    numbers: Numbers

    @property
    def title(self) -> Note | str:
        """What a message or a menu calls it."""
        return self.name or Note(N_("column {k}"), k=self.place + 1)

    @cached_property
    def blank(self) -> Array:
        """A mask of the cells that hold nothing. Beside a class called +, a dash is the other class."""
        has_plus = "+" in self.cells
        return np.array([is_blank(cell) and not (has_plus and cell == "-") for cell in self.cells])

    @cached_property
    def unreadable(self) -> Array:
        """A mask of the cells that hold something, but no number that could be trained on."""
        return ~self.blank & ~(np.abs(self.numbers.values) <= HUGE)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its cells are numbers."""
        return bool(2 * self.unreadable.sum() < np.sum(~self.blank))

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not np.any(self.numbers.values[~self.blank & ~self.unreadable] % 1)

    @cached_property
    def kinds(self) -> Array:
        """Each cell as a class: 1.0 is the same as 1, and Yes as yes."""
        if self.unreadable.any():
            return np.array(list(map(_word, self.cells)), object)
        return self.numbers.values

    @cached_property
    def variety(self) -> int:
        """How many different values it has."""
        return len(set(self.kinds[~self.blank].tolist()))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length."""

    file: str
    columns: tuple[Column, ...]
    lines: Sequence[int]  # Where each row stands in the file.
    notes: tuple[Note, ...] = ()
    label: int | None = None  # The label's place, where the file itself says it.

    @property
    def has_choice(self) -> bool:
        """Whether it holds more than two inputs and a label."""
        return sum(not column.blank.all() for column in self.columns) > len(PLAIN_NAMES)


def plain_text(cell: str) -> str:
    return as_name(GUARDED.sub("", cell))


def text_column(place: int, name: str, cells: Sequence[str], usual_mark: str) -> Column:
    sample = [cell for cell in cells if not is_blank(cell)][:SAMPLE]
    has_numbers = any(map(written_number, sample))
    numbers = read_numbers(cells, usual_mark) if has_numbers else Numbers(np.full(len(cells), np.nan))
    name = f"{name} ({numbers.unit})" if name and numbers.unit not in name else name
    return Column(place, plain_text(name), cells, numbers)


def text_table(variable: Variable) -> Table:
    """The columns that the text has. A semicolon between cells speaks for a decimal comma."""
    cells, names = variable.values, variable.columns or ("",) * variable.values.shape[1]
    mark = decimal_mark(cells[:SAMPLE].flat) or ("," if variable.delimiter == ";" else ".")
    mark = "." if variable.delimiter == "," and "." in "".join(cells[:SAMPLE].flat) else mark
    columns = tuple(text_column(k, name, cells[:, k].tolist(), mark) for k, name in enumerate(names))
    return Table(variable.file, columns, variable.lines, variable.notes)


def array_column(place: int, name: str, values: Array) -> Column:
    if values.dtype.kind == "S":
        values = np.strings.decode(values, errors="replace")
    cells = [cell.strip() for cell in values.astype(str).tolist()]
    if values.dtype.kind in "iuf":  # Through its text, a float32's 0.1 stays 0.1.
        return Column(place, as_name(name), cells, Numbers(np.array(cells, float)))
    return text_column(place, name, cells, ".")


def labels_in(y: Array, count: int) -> Array | None:
    """The labels of `count` points, from a row, a column, or rows that each have a single 1."""
    if y.size == count == max(y.shape, default=0):
        return y.ravel()
    if y.ndim == 2 and len(y) == count and y.dtype.kind in "biuf" and np.isin(y, (0, 1)).all():
        return y.argmax(axis=1) if np.all(y.sum(axis=1) == 1) else None
    return None


def inputs_and_labels(variables: Sequence[Variable]) -> tuple[Array, Array] | None:
    """X with a row for each point, and y. Among several pairs, the usual names win, and then the largest."""
    matrices = [v for v in variables if v.values.ndim == 2 and not v.is_vector]
    for X in sorted(matrices, key=lambda v: (not INPUTS_NAME.fullmatch(v.title), -v.values.size)):
        for y in sorted(variables, key=lambda v: (not LABELS_NAME.fullmatch(v.title), len(v.title))):
            for rows in (X.values, X.values.T) if y is not X else ():
                if len(rows) > rows.shape[1] and (labels := labels_in(y.values, len(rows))) is not None:
                    return rows, labels
    return None


def table_of(variables: Sequence[Variable]) -> Table:
    """The table that these variables make, or an InputError."""
    variables = [variable for variable in variables if variable.values.size > 1]
    file, label = ", ".join(dict.fromkeys(variable.file for variable in variables)), None
    if len(variables) == 1 and variables[0].lines:
        check_table_size(*variables[0].values.shape)
        return text_table(variables[0])
    if pair := inputs_and_labels(variables):
        named, label = [("", values) for values in (*pair[0].T, pair[1])], pair[0].shape[1]
    elif len(variables) == 1 and variables[0].values.ndim == 2:
        named = [("", values) for values in variables[0].values.T]
    elif len(variables) > 2 and all(v.is_vector and v.values.size == variables[0].values.size for v in variables):
        named = [(variable.title, variable.values.ravel()) for variable in sorted(variables, key=name_order)]
    else:
        reason = N_("it has {arrays}, but points need X, with a row for each, and y, with as many labels.")
        raise InputError(_(reason, arrays=listing(variables) or "0"))
    count = len(named[0][1])
    check_table_size(count, len(named))
    columns = tuple(array_column(k, name, values) for k, (name, values) in enumerate(named))
    return Table(file, columns, range(1, count + 1), label=label)
