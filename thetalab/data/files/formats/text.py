"""Text as blocks of lines, so that a long file is never in memory whole."""

import io
import json
from collections.abc import Iterator
from typing import IO

from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_LINE_LENGTH, MAX_LINES, Budget
from thetalab.locale import _

BLOCK = 1 << 19
type Line = tuple[int, str]  # Its number in the file, from 1, and its text.


def as_text(stream: IO[bytes], head: bytes) -> IO[str]:
    return io.TextIOWrapper(stream, json.detect_encoding(head), errors="replace")


def blocks(text: IO[str], budget: Budget) -> Iterator[list[Line]]:
    """The lines that are not blank, some at a time. Each keeps its line break, if it has one."""
    count = 0
    while block := text.read(BLOCK):
        rest = text.readline(MAX_LINE_LENGTH)
        if len(rest) == MAX_LINE_LENGTH:
            raise InputError(_("it has a line of more than {n:,} characters. Save it as .mat or .npy.", n=len(rest)))
        budget.charge_bytes(len(block) + len(rest))
        *ended, last = (block + rest).split("\n")
        lines = [line + "\n" for line in ended] + ([last] if last else [])
        if count + len(lines) > MAX_LINES:
            raise InputError(_("it has more than the limit of {n:,} lines. Save it as .mat or .npy.", n=MAX_LINES))
        yield [(number, line) for number, line in enumerate(lines, count + 1) if not line.isspace()]
        count += len(lines)
