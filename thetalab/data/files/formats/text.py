"""Text as blocks of lines, so that a long file is never in memory whole."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_LINE_LENGTH, MAX_LINES, Budget
from thetalab.locale import _

BLOCK = 1 << 19
NOT_ASCII = re.compile(rb"[\x80-\xff]+")
# A Chinese character takes two bytes. An accented letter takes one, and two together lie inside a word, as in Größe.
ACCENT = re.compile(rb"(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])|[a-z][\x80-\xff]{2}[a-z]")
type Line = tuple[int, str]  # Its number in the file, from 1, and its text.


def encoding_of(opening: bytes) -> str:
    """Unicode, or else what Excel saves a plain CSV in: GBK on a Chinese Windows, and cp1252 on a Western one."""
    encoding = json.detect_encoding(opening)
    if encoding != "utf-8" or "\ufffd" not in opening.decode(errors="replace")[:-1]:
        return encoding
    return "cp1252" if 2 * len(ACCENT.findall(opening)) > len(NOT_ASCII.findall(opening)) else "gb18030"


def as_text(stream: IO[bytes]) -> IO[str]:
    encoding = encoding_of(stream.read(BLOCK))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="replace")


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
