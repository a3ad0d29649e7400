"""Numbers as spreadsheets show them: 1,5 and 52,000 and $1,200.50 and 45%."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from nncore import Array

BLANKS = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "<na>", "null", "?", "-", "--", "–", "—", ".", "#div/0!", "#value!"]
)
WRITTEN = re.compile(
    r"(?P<sign>[-+−–]?)(?P<currency>[$€£¥₹]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>\d{1,3}(?P<gap>[ ,.'’])\d{3}((?P=gap)\d{3})*((?!(?P=gap))[.,]\d+)?|\d+([.,]\d*)?|[.,]\d+)"
    r"(?P<power>[eE][-+−]?\d+)? ?(?P<unit>[%€元]|°[CF]?|[kcm]?[gml])?"
)
OWED = re.compile(r"\((.+)\)|(.+)-")  # An accountant's negative numbers: (1.5) and 1.5-.
EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # Its mark may be a decimal one, or stand between thousands.
LONGEST_NUMBER = 80


class Numbers(NamedTuple):
    """A column's cells as numbers, with NaN for those that are none."""

    values: Array
    unit: str = ""  # What its cells carry beside the number.
    doubtful: str = ""  # A cell such as 1,234, whose mark was taken to stand between thousands.


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or says that its value is missing."""
    return cell.lower() in BLANKS


def written_number(cell: str) -> re.Match[str] | None:
    """The parts of the number in a cell, if it holds one."""
    if len(cell) > LONGEST_NUMBER:
        return None
    cell = unicodedata.normalize("NFKC", cell)
    if owed := OWED.fullmatch(cell):
        cell = f"-{owed[1] or owed[2]}"
    return WRITTEN.fullmatch(cell)


def _own_mark(digits: str) -> str:
    """The decimal mark that these digits can only have been written with, if they show it."""
    marks = re.findall("[.,]", digits)
    if not marks or EITHER.fullmatch(digits):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of these cells show, or nothing if none does."""
    marks = [_own_mark(found["digits"]) for found in map(written_number, cells) if found]
    return max(".,", key=marks.count) if any(marks) else ""


def read_numbers(cells: Sequence[str], usual_mark: str) -> Numbers:
    """Where a cell does not show its decimal mark, its column decides, and after that the table's `usual_mark`."""
    commas = "," in "".join(cells)
    if usual_mark == "." and not commas:
        with suppress(ValueError):  # Most columns are plain, and this is twenty times as fast.
            return Numbers(np.array([np.nan if is_blank(cell) else float(cell) for cell in cells]))
    found = {cell: parts for cell in dict.fromkeys(cells) if (parts := written_number(cell))}
    shown_mark = decimal_mark(found)
    values, doubtful = {}, ""
    for cell, parts in found.items():
        mark = _own_mark(parts["digits"]) or shown_mark or usual_mark
        if not shown_mark and EITHER.fullmatch(parts["digits"]) and mark not in parts["digits"]:
            doubtful = doubtful or cell
        digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
        size = float(digits + (parts["power"] or "").replace("−", "-"))
        values[cell] = -size if parts["inner_sign"] or parts["sign"] not in "+" else size
    units = {parts["currency"] + (parts["unit"] or "") for parts in found.values()} - {""}
    if len(units) > 1:  # 3 kg and 500 g cannot share an axis.
        return Numbers(np.full(len(cells), np.nan))
    return Numbers(np.array([values.get(cell, np.nan) for cell in cells]), "".join(units), doubtful)
