"""A user's points: two inputs and a label, out of a table that may have more."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import NamedTuple

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.columns import Column, Table, plain_text, table_of
from thetalab.data.files.formats.containers import AnyPath, read_variables
from thetalab.data.files.limits import points_budget
from thetalab.data.files.notes import Note
from thetalab.data.files.roles import choose_inputs, choose_label, fault_as_label
from thetalab.data.files.variables import enough_memory, natural, refusal
from thetalab.data.measured import PLAIN_NAMES, Measured, as_name
from thetalab.data.points import MOST_CLASSES
from thetalab.data.upload import name_of
from thetalab.locale import N_, _, listed, ngettext

FEWEST_POINTS = 4  # As in a truth table of two inputs.
NAMES_SHOWN = 12  # In a message.
type Key = str | int  # A column's name, or its place from 0.


class Reading(NamedTuple):
    """A table, the places of the two inputs and the label that were chosen from it, and the points that they give."""

    table: Table
    places: tuple[int, int, int]
    points: Measured

    def options(self) -> tuple[dict[int, str], dict[int, str]]:
        """The columns that could be an input beside this label, and those that could be the label, by place."""
        columns = self.table.columns
        inputs = {c.place: str(c.title) for c in columns if c.is_numeric and c.place != self.places[2]}
        return inputs, {c.place: str(c.title) for c in columns if not fault_as_label(c)}


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Puts the file's name before the cause of any refusal."""
    try:
        yield
    except InputError as error:
        raise refusal([file], str(error)) from None


def read_columns(*paths: AnyPath) -> Table:
    """The table in these files, or an InputError."""
    names = list(map(name_of, paths))
    with enough_memory(names):
        variables = read_variables(paths, points_budget())
        with blaming(", ".join(names)):
            return table_of(variables)


def find(table: Table, key: Key) -> Column:
    """The column with this name or place. Letter case counts only where two names differ in nothing else."""
    columns = table.columns
    if isinstance(key, Integral) and -len(columns) <= int(key) < len(columns):
        return columns[int(key)]
    name = as_name(str(key))
    alike = [column for column in columns if isinstance(key, str) and column.name.casefold() == name.casefold()]
    if alike:
        return next((column for column in alike if column.name == name), alike[0])
    names = [f"{column.place} {column.name}".strip() for column in columns]
    shown = listed(names[:NAMES_SHOWN] + ["…"] * (len(names) > NAMES_SHOWN))
    raise InputError(_("it has no column “{name}”. Counted from 0, its columns are: {names}.", name=name, names=shown))


def check_count(count: int, left_out: int = 0) -> None:
    if count >= FEWEST_POINTS:
        return
    reason = (
        N_("it has too few rows: {n} without an empty cell, and {left_out} with one. It needs {fewest} or more.")
        if left_out
        else N_("it has too few rows: {n}. It needs {fewest} or more.")
    )
    raise InputError(_(reason, n=count, left_out=left_out, fewest=FEWEST_POINTS))


def check_label(label: Column) -> None:
    if fault := fault_as_label(label):
        raise InputError(_(fault, name=label.title, n=label.variety, most=MOST_CLASSES))


def input_values(table: Table, column: Column, kept: Array) -> Array:
    """The column's numbers in the rows that are kept."""
    if (wrong := column.unreadable & kept).any():
        row = int(wrong.argmax())
        reason = N_("line {line} has “{cell}” in “{name}”, which is not a usable number. Correct or remove it.")
        raise InputError(_(reason, line=table.lines[row], cell=as_name(column.cells[row]), name=column.title))
    values = column.numbers.values[kept]
    if np.ptp(values) / 2 == 0:
        raise InputError(_("the input “{name}” is constant, so it cannot tell the classes apart.", name=column.title))
    return values


def classes_of(label: Column, kept: Array) -> tuple[Array, tuple[str, ...]]:
    """y and the classes' names, in the order of their numbers or of the alphabet."""
    kinds, rows = label.kinds[kept].tolist(), np.flatnonzero(kept).tolist()
    first_rows = dict(zip(kinds[::-1], rows[::-1], strict=True))
    if label.unreadable.any():
        order = sorted(first_rows, key=natural)
        names = [plain_text(label.cells[first_rows[kind]]) or "?" for kind in order]
    else:
        order = sorted(first_rows)
        names = [f"{kind:z.15g}" for kind in order]
    if len(order) < 2:
        raise InputError(_("only the class “{name}” is left without the rows that have an empty cell.", name=names[0]))
    return np.array([order.index(kind) for kind in kinds]), tuple(names)


class LeftOut(Note):
    """The count of rows with an empty cell, in the singular or the plural."""

    def __init__(self, count: int) -> None:
        self.count = count

    def __str__(self) -> str:
        return ngettext(
            "{n} row with an empty cell was left out.", "{n} rows with an empty cell were left out.", self.count
        )


def notes_on(table: Table, inputs: Sequence[Column], label: Column, left_out: int) -> list[Note]:
    notes: list[Note] = [LeftOut(left_out)] if left_out else []
    for column in inputs:
        if cell := column.numbers.doubtful:
            value = column.numbers.values[column.cells.index(cell)]
            notes.append(
                Note(N_("In “{name}”, {cell} was read as {value:g}."), name=column.title, cell=cell, value=value)
            )
    if not label.is_numeric and len(set(compress(label.cells, ~label.blank))) > label.variety:
        notes.append(Note(N_("Labels that differ as little as “Yes” and “yes” count as one class.")))
    return [*notes, *table.notes]


def choose(table: Table, columns: Sequence[Key] | None = None, label: Key | None = None) -> Reading:
    """The points in these columns of a table, or an InputError. What is not given is chosen."""
    if columns is not None and (isinstance(columns, str | Integral) or len(columns) != 2):
        raise InputError(_("Give two columns, as in columns=(0, 1)."))
    with blaming(table.file):
        check_count(len(table.lines))
        if sum(bool(column.variety) for column in table.columns) < len(PLAIN_NAMES):
            raise InputError(_("it has fewer than three columns. Give each point two numbers and a label."))
        inputs = [] if columns is None else [find(table, key) for key in columns]
        labels = choose_label(table, inputs) if label is None else find(table, label)
        check_label(labels)
        first, second = inputs or choose_inputs(table, labels)
        if len({first, second, labels}) < len(PLAIN_NAMES):
            raise InputError(_("the two inputs and the label must be three different columns."))
        kept = ~(first.blank | second.blank | labels.blank)
        left_out = int(np.sum(~kept))
        check_count(int(kept.sum()), left_out)
        X = np.column_stack([input_values(table, column, kept) for column in (first, second)])
        y, classes = classes_of(labels, kept)
    stand_ins = (str(first.title), str(second.title)) if table.has_choice else PLAIN_NAMES
    notes = notes_on(table, (first, second), labels, left_out)
    names = first.name or stand_ins[0], second.name or stand_ins[1]
    points = Measured(X, y, names, classes, labels.name or PLAIN_NAMES[2], tuple(notes))
    return Reading(table, (first.place, second.place, labels.place), points)


def read_points(path: AnyPath, columns: Sequence[Key] | None = None, label: Key | None = None) -> Measured:
    """The points in a table, or an InputError. Columns are named, or counted from 0."""
    table, places, points = choose(read_columns(path), columns, label)
    if not table.has_choice:
        return points
    first, second, labels = (table.columns[place].title for place in places)
    chosen = Note(N_("The inputs are “{a}” and “{b}”, and the label is “{label}”."), a=first, b=second, label=labels)
    return replace(points, findings=(*points.findings, chosen))
