"""Tables of numbers in text, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from typing import Any

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.formats.text import Line
from thetalab.data.files.limits import Budget
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable, counts_up
from thetalab.locale import N_, _, ngettext

SAMPLE = 30  # The lines that settle the layout. Titles and the header must lie among them.
INDEX_NAME = re.compile(r"|unnamed.*|(image|row|sample)?[ _]?(index|id|idx|no\.?|#)|row", re.IGNORECASE)
NUMBER = re.compile(r"[-+−]?((\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?|nan|inf)", re.IGNORECASE | re.ASCII)
NO_TABLE = N_("it holds no table of numbers. Choose a .mat, .npz, .npy, CSV or IDX file.")
PADDING = " \t\n,;|\xa0"
# Turns each digit into 0, what may stand between whole numbers into a comma, and all else into x.
OUTLINE = bytes(ord("0" if c in b"0123456789" else "," if c in b',;| \t"' else "x") for c in range(256))


@dataclass
class Layout:
    """How one file writes its rows."""

    delimiter: str | None  # None is any run of spaces.
    decimal_comma: bool = False
    header: list[str] = field(default_factory=list)
    ignored: list[int] = field(default_factory=list)  # Columns that hold no data.

    def cells(self, line: str) -> list[str]:
        if '"' not in line:
            return [cell.strip() for cell in line.split(self.delimiter)]
        line = line if self.delimiter else " ".join(line.split())
        return [
            cell.strip() for cell in next(csv.reader([line], delimiter=self.delimiter or " ", skipinitialspace=True))
        ]

    def parse(self, lines: list[str]) -> Array:
        """Lines of equal width as a matrix, or a ValueError."""
        if self.decimal_comma:
            if self.delimiter == ",":
                lines = [";".join(self.cells(line)) for line in lines]
            lines = [line.replace(",", ".") for line in lines]
        lines = [line if line.isascii() else line.replace("−", "-").replace("\xa0", " ") for line in lines]
        delimiter = ";" if self.decimal_comma and self.delimiter == "," else self.delimiter
        blanks: dict[Any, Any] = dict.fromkeys(self.ignored, lambda cell: 0)
        outline = ",".join(lines).encode().translate(OUTLINE)
        whole = b"x" not in outline and b"0" * 10 not in outline  # Whole numbers are parsed twice as fast.
        values = np.loadtxt(lines, np.uint32 if whole else np.float64, None, delimiter, blanks, ndmin=2, quotechar='"')
        if whole and int(values.max(initial=0)) < 256:
            values = values.astype(np.uint8)
        return np.delete(values, self.ignored, axis=1) if self.ignored else values

    def is_heading(self, line: str) -> bool:
        """Whether a line is a title or a header: mostly words, or column numbers as pandas writes them."""
        cells = self.cells(line)
        numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
        if len(numbers) > 3 or cells == ["", "0"]:
            numbered = all(map(str.isdigit, numbers)) and counts_up(np.array(numbers, float))
            return numbered or cells == ["", "0"] or 2 * len(numbers) < len(cells) - cells.count("")
        return 2 * len(numbers) < len(cells) - cells.count("")


def find_delimiter(lines: list[str]) -> str | None:
    """The separator that most lines use. A comma is the decimal mark instead wherever another one is in use."""
    patterns = {";": ";", "\t": r"\S *\t", "|": r"\|", None: r"\d,\d+(?:[eE][-+]\d+)? +[-−\d]|^-0,\d+$", ",": ","}
    for delimiter, pattern in patterns.items():
        count = sum(bool(re.search(pattern, line[:2000])) for line in lines)
        if 2 * count > len(lines) or (delimiter is None and 5 * count > len(lines)):
            return delimiter
    return None


def find_layout(sample: list[Line]) -> tuple[Layout, int]:
    """The layout, and how many of the sample's lines come before the numbers."""
    lines = [line for _number, line in sample]
    longest = max(map(len, lines))
    layout = Layout(find_delimiter([line for line in lines if longest < 200 or len(line) > longest / 20]))
    widths = [len(layout.cells(line)) for line in lines]
    start = 0
    while start < len(lines) and (
        (layout.is_heading(lines[start]) and (len(lines) > 1 or not lines[0][0].isdigit()))
        or (
            widths[start] < max(widths)
            and re.search(r"[^\W\d_]{2}|\d[-/:]\d", lines[start][:80])
            and widths[start] < 12
        )
    ):
        start += 1
    if lines[0] == "0" and len(lines) > 1 and all("." in line for line in lines[1:]):
        start = 1  # pandas' header for a single column.
    if start == len(lines):
        raise InputError(_(NO_TABLE))
    rows = [layout.cells(line) for line in lines[start:] if not layout.is_heading(line)] or [layout.cells(lines[start])]
    width = len(rows[0])
    header = next((cells for cells in map(layout.cells, lines[:start][::-1]) if len(cells) >= width - 1), [])
    if len(header) == width - 1 > 1:  # R leaves out the name of its index.
        header = ["", *header] if rows[0][0] == "1" and '"1"' in lines[start][:3] else []
    layout.header = header if len(header) == width else []
    for column in {*range(min(width, 3)), *range(max(width - 3, 0), width)}:
        cells = [row[column] for row in rows if len(row) == width]
        is_index = layout.header and column < min(2, width - 1) and INDEX_NAME.fullmatch(layout.header[column])
        if is_index or (len(cells) > 1 and not any(map(NUMBER.fullmatch, cells))):
            layout.ignored.append(column)
    numbers = "".join(cell for row in rows for cell in row[:2000] if NUMBER.fullmatch(cell))
    layout.decimal_comma = "." not in numbers and ("," in numbers or layout.delimiter in (";", "\t"))
    return layout, start


def parse_block(lines: list[Line], layout: Layout, width: int) -> Iterator[tuple[int, Array]]:
    """Runs of rows, each with its first line's number. A block that fails is halved until the cause is alone."""
    try:
        yield lines[0][0], layout.parse([line for _number, line in lines])
    except ValueError:
        if len(lines) > 1:
            yield from parse_block(lines[: len(lines) // 2], layout, width)
            yield from parse_block(lines[len(lines) // 2 :], layout, width)
            return
        number, line = lines[0]
        cells = layout.cells(line)
        if cells == layout.header or (len(cells) < width / 2 and layout.is_heading(line)):
            yield number, np.empty((0, 0))  # A repeated header, a second title or a footer.
            return
        if len(cells) <= max(layout.ignored, default=-1):
            raise ragged(number, len(cells), width) from None
        for column, cell in enumerate(cells):
            if "," in cell and NUMBER.fullmatch(cell) and not layout.decimal_comma:
                reason = N_(
                    'line {line} has "{cell}", but other numbers have a decimal point. '
                    "Use one decimal mark, and no thousands separator."
                )
            elif NUMBER.fullmatch(cell) or column in layout.ignored:
                continue
            elif cell:
                reason = N_('line {line}, column {column} has "{cell}", which is not a number. Correct or remove it.')
            else:
                reason = N_("line {line}, column {column} has an empty cell. Correct or remove it.")
            raise InputError(_(reason, line=number, column=column + 1, cell=cell[:30])) from None
        raise


def ragged(number: int, found: int, width: int) -> InputError:
    return InputError(
        ngettext(
            "line {line} has {n} value, but the rows beside it have {width}. "
            "Give every row the same length; if the file was cut short, copy it again.",
            "line {line} has {n} values, but the rows beside it have {width}. "
            "Give every row the same length; if the file was cut short, copy it again.",
            found,
            line=number,
            width=width,
        )
    )


def belong_together(first: Array, second: Array) -> bool:
    """Whether these may be two variables of one `save -ascii`, and not a table with ragged rows."""
    (m, n), (p, q) = first.shape, second.shape
    return min(m, p) > 1 and (q == m + 1 or n == p + 1 or (m == p and 1 in (n, q)))


def read_table(blocks: Iterable[list[Line]], budget: Budget) -> Iterator[Variable]:
    content = (
        [(number, row) for number, line in block if (row := line.rstrip(PADDING)).strip('", ;') and not is_remark(row)]
        for block in blocks
    )
    first: list[Line] = []
    while len(first) < SAMPLE and (block := next(content, None)) is not None:
        first += block
        if sum(len(line) for _number, line in first[:SAMPLE]) > 1_000_000:
            break
    if not first:
        raise InputError(_(NO_TABLE))
    layout, start = find_layout(first[:SAMPLE])
    width = len(layout.cells(first[start][1]))
    runs, skipped = [], start
    for block in filter(None, chain([first[start:]], content)):
        for number, values in parse_block(block, layout, width):
            budget.charge(values.shape)
            if len(values) < len(block):
                budget.charge_variable()
            if values.size:
                runs.append((number, values))
            else:
                skipped += 1
    matrices = []
    for _width, group in groupby(runs, lambda run: run[1].shape[1]):
        numbers, parts = zip(*group, strict=True)
        matrices.append((numbers[0], np.concatenate(parts)))
    for (opening, above), (number, below) in pairwise(matrices):
        if not belong_together(above, below):
            extra = len(layout.ignored)
            if len(above) == 1 < len(below):
                raise ragged(opening, above.shape[1] + extra, below.shape[1] + extra)
            raise ragged(number, below.shape[1] + extra, above.shape[1] + extra)
    columns = tuple(name for k, name in enumerate(layout.header) if k not in layout.ignored)
    notes = [Note(N_("Lines of titles or headers that were skipped: {n}."), n=skipped)] if skipped else []
    notes += [Note(N_("Left out column {k}, which holds an index or text."), k=k + 1) for k in sorted(layout.ignored)]
    if len(matrices) == 1 and matrices[0][1].shape[1] == len(columns) and (order := header_order(columns)):
        matrices, columns = [(0, matrices[0][1][:, order])], tuple(columns[k] for k in order)
        notes.append(Note(N_("Put the columns in the order of the numbers in their names.")))
    for k, (_number, values) in enumerate(matrices, 1):
        yield Variable(f"#{k}" if len(matrices) > 1 else "", values, "", True, columns, tuple(notes))


def header_order(columns: tuple[str, ...]) -> list[int]:
    """The order that mends columns such as pixel1, pixel10, pixel2, which were sorted as text. Empty if all is well."""
    found = {k: match for k, name in enumerate(columns) if (match := re.fullmatch(r"(\D+)(\d{1,6})", name))}
    numbered = sorted(found, key=lambda k: int(found[k][2]))
    is_series = len({match[1] for match in found.values()}) == 1 and len(found) > 3
    if not is_series or numbered == list(found) or not counts_up(np.array([int(found[k][2]) for k in numbered])):
        return []
    others = [k for k in range(len(columns)) if k not in found]
    return [k for k in others if k < len(columns) / 2] + numbered + [k for k in others if k >= len(columns) / 2]


def is_remark(line: str) -> bool:
    """A comment, or Excel's "sep=;". "#N/A" is a cell, and "#," heads an index."""
    return line.startswith(("# ", "%", "sep=", "//")) or line == "#"
