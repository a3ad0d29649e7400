"""One option among a few."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.engine.fields import BadValue
from thetalab.lessons.questions.keys import RANGE_KEYS, Mistake, Range, checked
from thetalab.lessons.questions.prediction import Prediction, read_value
from thetalab.lessons.questions.question import Answer, Bar, Sheet, Verdict
from thetalab.locale import _, translate
from thetalab.views.markup import Child

MOST_OPTIONS = 6


@dataclass(frozen=True)
class Option:
    text: str
    why: str = ""  # What is said to someone who chooses it wrongly.
    right: bool = False  # Where the question names no value.
    range: Range = field(default_factory=Range)  # Where it does.

    @classmethod
    def read(cls, given: object) -> Self:
        table = checked(given, {"text": str, "why": str, "right": bool, **RANGE_KEYS}, ["text"])
        return cls(table["text"], table.get("why", ""), table.get("right", False), Range.read(table))


@dataclass(frozen=True, kw_only=True)
class Choice(Prediction):
    check = "choice"
    keys = {"options": list, "value": str}
    needed = ("options",)

    options: tuple[Option, ...]

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        if not 2 <= len(table["options"]) <= MOST_OPTIONS:
            raise Mistake(_("A choice needs 2 to {most} options.", most=MOST_OPTIONS))
        options = tuple(map(Option.read, table["options"]))
        return cls(link=link, solution=solution, value=read_value(table, link), options=options)

    def try_out(self) -> None:
        if sum(map(self._is_right, self.options)) != 1:
            raise Mistake(_("Exactly one option must be right."))

    def _is_right(self, option: Option) -> bool:
        return self.truth.number in option.range if self.value else option.right

    def _option(self, given: str) -> Option:
        return self.options[int(self.tidied(given))]

    def tidied(self, typed: str) -> str:
        if not typed:
            raise BadValue(_("Choose an answer first."))
        return str(fields.read_whole(typed, 0, len(self.options) - 1))

    @property
    def right_answer(self) -> str:
        return next(str(n) for n, option in enumerate(self.options) if self._is_right(option))

    def verdict(self, typed: str) -> Verdict:
        option = self._option(typed)
        return Verdict(self._is_right(option), translate(option.why))

    def in_words(self, given: str) -> str:
        return translate(self._option(given).text)

    def box(self, sheet: Sheet) -> Child:
        event = sheet.events.format("choose")
        options = [
            c.button(translate(option.text), event, n, pressed=str(n) == sheet.typed, css="toggle option")
            for n, option in enumerate(self.options)
        ]
        return [options, not sheet.at_once and sheet.button()]

    def tally(self, answers: Sequence[Answer]) -> list[Bar]:
        chosen = Counter(answer.given for answer in answers)
        return [
            Bar(translate(option.text), self._is_right(option), chosen[str(n)]) for n, option in enumerate(self.options)
        ]
