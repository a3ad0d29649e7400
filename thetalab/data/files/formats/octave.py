"""This reads Octave's text format, which its `save` writes by default under any file name.

A variable is a few lines such as "# name: Theta1", "# type: matrix" and "# rows: 25", and then its numbers.
The members of a cell or struct follow it, as variables of their own.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import prod

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.formats.text import Line
from thetalab.data.files.limits import MAX_NESTING, Budget, size_text
from thetalab.data.files.variables import Variable, not_real
from thetalab.locale import N_, _

KEYWORD = re.compile(r"[#%] *(name|type|rows|columns|ndims|length): *(.*\S)")
MATRIX = re.compile(r"(global )?(float |bool |u?int\d+ )?(complex )?matrix")


@dataclass
class Entry:
    """An entry is one variable of the file, as far as it has been read."""

    name: str
    keys: dict[str, str] = field(default_factory=dict)
    shape: tuple[int, ...] = ()
    parts: list[Array] = field(default_factory=list)
    count: int = 0  # How many numbers have been read.
    members: int = 0  # How many members of this cell or struct have been met.

    @property
    def kind(self) -> str:
        return self.keys.get("type", "").removeprefix("global ")

    @property
    def capacity(self) -> int:
        """Return how many of the variables that follow are its members."""
        if self.kind == "cell":
            return prod(self.shape)
        return int(self.keys["length"]) if "struct" in self.kind else 0

    def add_key(self, key: str, value: str, budget: Budget) -> None:
        self.keys.setdefault(key, value)
        if key == "columns":
            self.set_shape([self.keys["rows"], value], budget)

    def set_shape(self, sizes: list[str], budget: Budget) -> None:
        self.shape = tuple(map(int, sizes))
        if MATRIX.fullmatch(self.kind):
            budget.charge(self.shape)

    def add_lines(self, lines: list[Line], budget: Budget) -> None:
        """Take in these lines of the variable's numbers. The first may hold its shape."""
        if "ndims" in self.keys and not self.shape:
            self.set_shape(lines.pop(0)[1].split(), budget)
        if not lines or not MATRIX.fullmatch(self.kind) or "complex" in self.kind:
            return
        if not lines[-1][1].endswith("\n"):
            raise EOFError
        try:
            self.parts.append(np.loadtxt([line.replace("NA", "nan") for _number, line in lines], ndmin=2).ravel())
        except ValueError:
            reason = N_(
                "{name} has a ragged row or something that is no number between lines {first} and {last}. "
                "Save the file again from Octave, and do not edit it."
            )
            raise InputError(_(reason, name=self.name, first=lines[0][0], last=lines[-1][0])) from None
        self.count += len(self.parts[-1])
        if self.count > prod(self.shape):
            raise self.miscounted()

    def miscounted(self) -> InputError:
        reason = N_(
            "{name} is declared as {shape}, but its count of numbers is {count:,}. "
            "Save the file again from Octave, and do not edit it."
        )
        return InputError(_(reason, name=self.name, shape=size_text(self.shape), count=self.count))

    def finish(self) -> Variable:
        """Return the variable that has been read, or raise an InputError if its numbers do not fill its shape."""
        if "complex" in self.kind:
            return Variable(self.name, not_real(self.shape))
        values = np.concatenate([*self.parts, []])
        if len(values) != prod(self.shape):
            raise self.miscounted()
        self.parts.clear()
        return Variable(self.name, values.reshape(self.shape, order="F" if "ndims" in self.keys else "C"))


def member_name(name: str, owners: list[Entry]) -> str:
    """Return the full name of the next variable, given the cells and structs that may still be open."""
    while owners and owners[-1].members >= owners[-1].capacity:
        owners.pop()
    if not owners or len(owners) > MAX_NESTING:
        return name
    owner = owners[-1]
    owner.members += 1
    return f"{owner.name}{{{owner.members}}}" if owner.kind == "cell" else f"{owner.name}.{name}"


def read_octave(blocks: Iterable[list[Line]], budget: Budget) -> Iterator[Variable]:
    entries, owners = [Entry("")], list[Entry]()
    for block in blocks:
        for is_comment, lines in groupby(block, lambda line: line[1][0] in "#%"):
            if not is_comment:
                entries[-1].add_lines(list(lines), budget)
                continue
            for key, value in (match.groups() for _number, line in lines if (match := KEYWORD.match(line))):
                if key == "name":
                    budget.charge_variable()
                    entries.append(Entry(member_name(value, owners)))
                    owners.append(entries[-1])
                else:
                    entries[-1].add_key(key, value, budget)
    yield from (entry.finish() for entry in entries if MATRIX.fullmatch(entry.kind))
