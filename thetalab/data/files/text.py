"""Text as blocks of lines, so that a long file is never in memory whole."""

import io
import json
from collections.abc import Iterator
from typing import IO

from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_LINE_LENGTH, MAX_LINES, Budget

BLOCK = 1 << 19
Line = tuple[int, str]  # Its number in the file, from 1, and its text.


def as_text(stream: IO[bytes], head: bytes) -> IO[str]:
    return io.TextIOWrapper(stream, json.detect_encoding(head), errors="replace")


def blocks(text: IO[str], budget: Budget) -> Iterator[list[Line]]:
    """The lines that are not blank, some at a time. Each keeps its line break, if it has one."""
    count = 0
    while block := text.read(BLOCK):
        rest = text.readline(MAX_LINE_LENGTH)
        if len(rest) == MAX_LINE_LENGTH:
            raise InputError(f"it has a line of more than {MAX_LINE_LENGTH:,} characters. Save it as .mat or .npy.")
        budget.charge_bytes(len(block) + len(rest))
        lines = io.StringIO(block + rest).readlines()
        if count + len(lines) > MAX_LINES:
            raise InputError(f"it has more than the limit of {MAX_LINES:,} lines. Save it as .mat or .npy.")
        yield [(number, line) for number, line in enumerate(lines, count + 1) if not line.isspace()]
        count += len(lines)
