"""A sensible first choice of a table's label and its two inputs."""

import re

import numpy as np

from thetalab.data.errors import InputError
from thetalab.data.files.columns import Column, Table
from thetalab.data.files.formats.tables import INDEX_NAME
from thetalab.data.points import MOST_CLASSES
from thetalab.locale import N_, _

MOST_KINDS = 20  # A column of whole numbers with more different values than this measures something.
LABEL_NAME = re.compile(r"(?i)(.*[ _.])?(labels?|class(es)?|target|digit)([ _.]?(name|id))?|.*(标签|类别|分类)")
LIKELY_NAME = re.compile(
    r"(?i)species|variety|category|type|kind|group|cluster|outcome|output|result|diagnosis|survived|churn|"
    r".*(种类|品种|物种|类型|结果|是否).*"
)
SERIAL_NAME = re.compile(
    r"(?i)(.*[ _.-])?(id|no\.?|nr\.?|index|date|year|timestamp)|id[ _.-].*|row[ _]?(names?|number)|"
    r"(?-i:.*[a-z]I[Dd])|.*(序号|编号|学号|日期|年份)"
)


def is_serial(column: Column) -> bool:
    """Whether it only numbers or dates the rows, by its name or by counting up."""
    if column.name and (INDEX_NAME.fullmatch(column.name) or SERIAL_NAME.fullmatch(column.name)):
        return True
    steps = np.diff(column.numbers.values)
    is_opening = column.place == 0 and not column.name and len(steps) > MOST_KINDS
    return column.is_whole and bool(np.all(steps == 1) or (is_opening and np.all(steps > 0)))


def fault_as_label(column: Column) -> str:
    """Why its values cannot be classes, in a sentence with the places `name`, `n` and `most`. Empty if they can."""
    count = column.variety
    if count < 2:
        return N_("the label, “{name}”, is the same in every row. It needs two classes or more.")
    recurs = 2 * count <= len(column.cells) or (column.is_whole and count <= MOST_CLASSES)
    if column.is_numeric and not (recurs and count <= (MOST_KINDS if column.is_whole else MOST_CLASSES)):
        return N_(
            "the label, “{name}”, has {n:,} different numbers, so it is a measurement and not a class. "
            "Add a column that sorts the rows into 2 to {most} classes."
        )
    if count > MOST_CLASSES:
        return N_("the label, “{name}”, has {n:,} classes, which is too many. Keep or merge them into {most} at most.")
    return ""


def choose_label(table: Table, taken: list[Column]) -> Column:
    """The likeliest label. If no column can be one, it is the column that was probably meant, with its fault."""
    if table.label is not None:
        return table.columns[table.label]
    columns = [column for column in table.columns if column not in taken and column.variety] or list(table.columns)
    inner = [column for column in columns if not is_serial(column)] or columns
    ends = inner[0], inner[-1]
    has_x = any(column.name.lower() == "x" for column in table.columns)

    def is_called_label(column: Column) -> bool:
        return bool(LABEL_NAME.fullmatch(column.name)) or (column.name.lower() == "y" and not has_x)

    def is_named(column: Column) -> bool:
        return is_called_label(column) or bool(LIKELY_NAME.fullmatch(column.name))

    def merit(column: Column) -> tuple[bool, ...]:
        return is_named(column), column in ends, not column.blank.any(), column is ends[1], not column.is_numeric

    def is_credible(column: Column) -> bool:
        """A few numbers in the middle of a table are more often an input, such as a pixel that is seldom inked."""
        if not column.is_numeric or is_named(column):
            return True
        is_a_code = table.has_choice and column.is_whole and bool(column.name) and not is_serial(column)
        return not called and (column in ends or is_a_code)

    called = list(filter(is_called_label, columns))
    fitting = [column for column in columns if not fault_as_label(column) and is_credible(column)]
    if fitting:
        return max(fitting, key=merit)
    words = [column for column in inner if not column.is_numeric and 2 * column.variety <= len(column.cells)]
    return called[-1] if called else min(words, key=lambda column: column.variety, default=inner[-1])


def choose_inputs(table: Table, label: Column) -> list[Column]:
    """The first two measurements. Serial numbers, and columns with few values or wide gaps, come last."""
    columns = [column for column in table.columns if column is not label and np.isfinite(column.numbers.values).any()]
    if len(columns) < 2:
        raise InputError(_("it needs two columns of numbers beside the label, “{name}”.", name=label.title))

    def drawbacks(column: Column) -> tuple[bool, ...]:
        measures_nothing = is_serial(column) or bool(LABEL_NAME.fullmatch(column.name))
        is_mostly_empty = 2 * column.blank.sum() > len(column.cells)
        return (
            not column.is_numeric,
            measures_nothing,
            column.variety < 2,
            is_mostly_empty,
            column.variety <= MOST_CLASSES,
        )

    return sorted(sorted(columns, key=drawbacks)[:2], key=lambda column: column.place)
