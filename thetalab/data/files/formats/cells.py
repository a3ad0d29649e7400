"""A table in text whose cells may be words, or empty. `tables` reads those that are all numbers, and far larger."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, takewhile
from typing import NamedTuple

import numpy as np

from thetalab.data.errors import InputError
from thetalab.data.files.formats.spelling import decimal_mark, is_blank, written_number
from thetalab.data.files.formats.tables import Layout, find_delimiter, is_remark, ragged
from thetalab.data.files.formats.text import Line
from thetalab.data.files.limits import Budget, check_table_size
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable
from thetalab.data.points import MOST_CLASSES
from thetalab.locale import N_, _

MOST_SUMS = 3  # Rows at the end.
SAMPLE = 200  # The rows that settle the layout.
SPARE_LINES = 1_000  # Titles, headers and sums, which do not count as points.
ENOUGH_TO_COMPARE = 8  # With fewer rows, the first cannot be said to differ from the others.
NO_TABLE = N_("it holds no table of points. Give each point a row, with two numbers and a label.")
SUMMARY = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average|合计|总计|平均值?)[:：]?")
DECORATION = re.compile(r"(?i)[-=|+: ]*[-=]{3}[-=|+: ]*$|@(relation|attribute|data)\b")  # A rule, or ARFF's preamble.
QUOTED = re.compile(r'"[^"]*"')
BRACKETED = re.compile(r"[(\[（].*[)\]）]")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def split(lines: list[Line], delimiter: str | None) -> list[Row]:
    """The rows that have something in them. A cell in quotes may run over several lines."""
    try:
        if delimiter:
            reader = csv.reader(
                (text for _number, text in lines), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            rows = [Row(lines[reader.line_num - 1][0], [cell.strip() for cell in cells]) for cells in reader]
            return [row for row in rows if any(row.cells)]
    except csv.Error:  # A quote is left open, and must not swallow the lines after it.
        pass
    rows = [Row(number, Layout(delimiter).cells(text.rstrip("\n"))) for number, text in lines]
    return [row for row in rows if any(row.cells)]


def usual_width(rows: list[Row]) -> int:
    """The number of cells that most rows with a number in them have."""
    widths = Counter(len(row.cells) for row in rows if any(map(written_number, row.cells)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def delimiter_of(lines: list[Line]) -> str | None:
    """What stands between the cells. Tabs that only line the columns up count as spaces."""
    bare = [
        QUOTED.sub(lambda cell: re.sub(r"\W", "", cell[0]) or "x", text).replace(",\t", ",") for _number, text in lines
    ]
    delimiter = find_delimiter([text for text in bare if re.search(r"\d", text)])
    if delimiter == "\t":
        rows = [row for row in split(lines, "\t") if written_number(row.filled[0])]
        if len({len(row.filled) for row in rows}) == 1 < len({len(row.cells) for row in rows if row.cells[-1]}):
            return None
    return "，" if delimiter is None and 2 * sum("，" in text for text in bare) > len(bare) else delimiter


def numeric_columns(rows: list[Row], width: int) -> list[int]:
    """The columns that hold more numbers than words. The first row may be a header, and has no say."""
    full = [row.cells for row in rows if len(row.cells) >= width and any(map(written_number, row.cells))]
    columns = [[cells[k] for cells in full[1:] or full if not is_blank(cells[k])] for k in range(width)]
    return [k for k, cells in enumerate(columns) if 2 * sum(map(bool, map(written_number, cells))) > len(cells)]


def is_title(row: Row) -> bool:
    """Whether all that it holds is a few words at its start."""
    return not any(row.cells[1:]) and not written_number(row.cells[0]) and (len(row.cells) == 1 or " " in row.cells[0])


def has_numbers(row: Row, numeric: list[int], width: int) -> bool:
    """Whether it has more numbers than words where the other rows have numbers, and is too long for a title."""
    cells = [row.cells[k] for k in numeric if k < len(row.cells) and not is_blank(row.cells[k])]
    numbers = sum(map(bool, map(written_number, cells)))
    return 2 * numbers > len(cells) and (len(row.cells) >= width or numbers > 1)


def first_point(rows: list[Row], numeric: list[int], width: int) -> int | None:
    """Where the points begin. One whose numbers are missing or mistyped is known by its label, which others share."""
    sound = [row for row in rows if has_numbers(row, numeric, width)]
    words = {(k, cell) for row in sound for k, cell in enumerate(row.cells) if k not in numeric and not is_blank(cell)}
    return next((k for k, row in enumerate(rows) if row in sound[:1] or words & set(enumerate(row.cells))), None)


def is_numbered_header(first: Row, others: list[Row], numeric: list[int]) -> bool:
    """Whether a row that could be a point names the columns instead: pandas' 0, 1, 2, or 2019, 2020, group."""
    if not all(map(str.isdigit, filter(written_number, first.cells))):
        return False
    if any(k in numeric and name.isalpha() and not is_blank(name) for k, name in enumerate(first.cells)):
        return True
    if len(others) < ENOUGH_TO_COMPARE:
        return False
    columns = list(zip(first.cells, *(row.cells for row in others), strict=False))
    strangers = [name for name, *cells in columns if name not in cells and len(set(cells)) <= MOST_CLASSES]
    if first.filled == [str(k) for k in range(len(first.filled))]:
        return bool(strangers or decimal_mark(chain.from_iterable(row.cells for row in others)))
    return any(not is_blank(name) and not written_number(name) for name in strangers)


def header_of(headings: list[Row], width: int) -> list[str]:
    """The columns' names: the fullest of the rows above the points, with the units from the row below it."""
    fitting = [row for row in headings if len(row.cells) >= width - 1 and not any(row.cells[width:])]
    named = [row for row in fitting if 2 * len(row.filled) > width and not any(map(BRACKETED.fullmatch, row.cells))]
    if not named:
        return []
    header = max(reversed(named), key=lambda row: len(row.filled))
    names = [""] * (width - len(header.cells)) + header.cells[:width]  # R leaves out the name of its index.
    if header is not fitting[-1]:
        for k, unit in enumerate(fitting[fitting.index(header) + 1].cells[:width]):
            if not is_blank(unit) and not re.search(rf"[\W_]{re.escape(unit)}\W?$", names[k]):
                names[k] += f" {unit}" if BRACKETED.fullmatch(unit) else f" ({unit})"
    return names


def spaced_header(line: str, width: int) -> list[str]:
    """The names in a header whose cells have spaces in them, as well as between them."""
    for gap in r"\s{2,}|\t", r"\s+(?![(\[])":
        if len(names := re.split(gap, line.strip())) == width:
            return names
    return []


def header_and_start(rows: list[Row], comments: list[Row], width: int) -> tuple[list[str], int]:
    """The columns' names, if there are any, and how many rows come before the points."""
    numeric = numeric_columns(rows[:SAMPLE], width)
    if (start := first_point(rows[:SAMPLE], numeric, width)) is None:
        raise InputError(_(NO_TABLE))
    header = header_of(rows[:start], width) or header_of(comments, width)
    if not header and is_numbered_header(rows[start], rows[start + 1 : SAMPLE], numeric):
        start += 1
        header = header_of(rows[:start], width)
    is_a_count = header[:2] == [str(len(rows) - start), str(width - 1)]  # scikit-learn's files begin with their size.
    return [] if is_a_count else header, start


def with_whole_phrases(rows: list[Row]) -> list[Row]:
    """Rows that were split at spaces, with a label such as "not admitted" joined again if that makes them even."""

    def joined(row: Row) -> Row:
        runs = groupby(row.cells, lambda cell: not written_number(cell) and not is_blank(cell))
        return Row(row.line, [cell for words, run in runs for cell in ([" ".join(run)] if words else run)])

    points = [row for row in rows[1:SAMPLE] if any(map(written_number, row.cells))]
    if len({len(joined(row).cells) for row in points}) == 1 < len({len(row.cells) for row in points}):
        return [joined(row) if any(map(written_number, row.cells)) else row for row in rows]
    return rows


def content_of(blocks: Iterable[list[Line]]) -> tuple[list[Line], list[Line]]:
    """The table's lines, and the comments above them. numpy.savetxt writes its header as one."""
    lines: list[Line] = []
    for block in blocks:
        lines += [line for line in block if not DECORATION.match(line[1])]
        check_table_size(len(lines) - SPARE_LINES, lines[-1][1].count(",") if lines else 0)
    comments = takewhile(lambda line: is_remark(line[1]), lines)
    unmarked = [(number, re.sub(r"^[#%] (?!of )", "", text)) for number, text in comments]
    return [line for line in lines if not is_remark(line[1])], unmarked


def read_cells(blocks: Iterable[list[Line]], budget: Budget) -> Iterator[Variable]:
    """The table as a matrix of texts."""
    lines, comments = content_of(blocks)
    delimiter = delimiter_of(lines[:SAMPLE])
    sizes = [text.count(delimiter) + 1 if delimiter else len(text.split()) for _number, text in lines]
    check_table_size(0, max(sizes, default=0))
    budget.charge((sum(sizes),))
    rows = split(lines, delimiter) if delimiter else with_whole_phrases(split(lines, None))
    width = usual_width(rows[:SAMPLE])
    header, start = header_and_start(rows, split(comments, delimiter), width)
    if not header and start and delimiter is None:
        header = spaced_header(dict(lines)[rows[start - 1].line], width)
    if not (body := without_asides(rows[start:], rows[:start])):
        raise InputError(_(NO_TABLE))
    skipped = len(rows) - len(body) - bool(header and start)
    notes = (Note(N_("Lines of titles, units or sums that were skipped: {n}."), n=skipped),) if skipped else ()
    cells, numbers = np.array([evened(row, width, delimiter) for row in body], object), tuple(row.line for row in body)
    yield Variable("", cells, "", True, tuple(header), notes, lines=numbers, delimiter=delimiter)


def without_asides(rows: list[Row], headings: list[Row]) -> list[Row]:
    """The rows without a repeated header, a lone remark, or the sums and notes at the end."""
    repeated = {tuple(row.cells) for row in headings}
    rows = [row for row in rows if tuple(row.cells) not in repeated and not is_title(row)]
    above, ending = rows[:-MOST_SUMS], rows[-MOST_SUMS:]
    sums = [row for row in ending if SUMMARY.fullmatch(row.filled[0])]
    # A class may be called "average", and then it turns up further up too.
    sums = [row for row in sums if not any(row.filled[0] in other.cells for other in above)]
    return above + [row for row in ending if row not in sums]


def evened(row: Row, width: int, delimiter: str | None) -> list[str]:
    """A row's cells, as many as the others have. Between spaces nothing shows which one is missing, so all are."""
    if any(row.cells[width:]):
        raise ragged(row.line, len(row.cells), width)
    if len(row.cells) < width and delimiter is None:
        return [""] * width
    return row.cells[:width] + [""] * (width - len(row.cells))
