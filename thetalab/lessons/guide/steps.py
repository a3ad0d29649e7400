"""What a guide is made of. docs/guides.md describes the file, and `reader` reads it."""

from dataclasses import dataclass
from math import inf

PREDICTIONS = ("choice", "number", "table")  # Answered in the strip, before the page uncovers the answer.
TASKS = ("gate", "reach", "reads")  # Done on the page.


@dataclass(frozen=True)
class Range:
    low: float = -inf
    high: float = inf

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


@dataclass(frozen=True)
class Option:
    text: str
    why: str = ""
    right: bool = False  # Where the step names no value.
    range: Range = Range()  # Where it does.


@dataclass(frozen=True)
class Step:
    title: str
    link: str
    say: str
    point: tuple[str, ...] = ()
    check: str = ""
    hint: str = ""
    then: str = ""
    solution: str = ""
    # What the checks need.
    value: str = ""
    options: tuple[Option, ...] = ()
    within: float = 0.005
    range: Range = Range()
    table: str = ""
    changes: int = 0
    digit: int = 0
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()

    @property
    def uncovered(self) -> str:
        """The link that shows the answer."""
        return self.solution or self.link


@dataclass(frozen=True)
class Guide:
    name: str
    title: str
    steps: tuple[Step, ...]
