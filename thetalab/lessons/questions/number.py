"""A number to be worked out: one of the page's, or one that the guide's file states."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.engine.fields import BadValue
from thetalab.lessons.questions.keys import NUMBER, Mistake, between
from thetalab.lessons.questions.prediction import Prediction, read_value
from thetalab.lessons.questions.question import Sheet, Verdict
from thetalab.locale import _, translate
from thetalab.views.markup import Child
from thetalab.views.text import number, significant

LARGEST = 10**17
WITHIN = 0.005  # An answer that is rounded to two decimals is right.


def readings_of(text: str) -> list[float]:
    """The numbers that a text may mean, the likeliest first: 80,200 and 80.200 may each be either of two."""
    text = text.strip().removesuffix("%").removesuffix("％").replace(" ", "").replace("，", ",")
    ways = [text]
    if re.fullmatch(r"\D?[1-9]\d{0,2}([.,]\d{3})+", text):
        whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".")
        ways = [decimal, whole] if "." in text else [whole, decimal]
    readings = []
    for way in ways:
        with suppress(BadValue):
            readings.append(fields.read_number(way, -LARGEST, LARGEST))
    if not readings:
        raise BadValue(_("Type a number, such as −2.5."))
    return readings


@dataclass(frozen=True, kw_only=True)
class Number(Prediction):
    check = "number"
    keys = {"value": str, "answer": NUMBER, "within": NUMBER}

    stated: float = 0.0  # The answer, where it names no value.
    within: float = WITHIN

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        value = read_value(table, link)
        stated = table.get("answer", 0)
        within = table.get("within", WITHIN)
        if bool(value) == ("answer" in table):
            raise Mistake(_("A number needs either “value”, which names one on the page, or “answer”."))
        between("within", within, 0, LARGEST)
        between("answer", stated, -LARGEST, LARGEST)
        return cls(link=link, solution=solution, value=value, stated=stated, within=within)

    @property
    def wanted(self) -> float:
        return self.truth.number if self.value else self.stated

    def _near(self, wanted: float, typed: str) -> list[float]:
        """The readings that are close enough. A typed number keeps ten digits, and so is a little off."""
        slack = self.within + 1e-9 * max(abs(wanted), 1)
        return [reading for reading in readings_of(typed) if abs(reading - wanted) <= slack]

    @property
    def right_answer(self) -> str:
        """The answer as text, with three decimals or as many more as it needs to be right."""
        shorter = (number(self.wanted, places) for places in range(3, 10))
        return next((text for text in shorter if self._near(self.wanted, text)), significant(self.wanted))

    def tidied(self, typed: str) -> str:
        return f"{(self._near(self.wanted, typed) or readings_of(typed))[0]:z.10g}"

    def verdict(self, typed: str) -> Verdict:
        if self._near(self.wanted, typed):
            return Verdict(True)
        for wrong, words in self.truth.slips if self.value else ():
            if self._near(wrong, typed):
                return Verdict(False, translate(words))
        given = readings_of(typed)[0]
        if given > self.wanted:
            return Verdict(False, _("{answer} is too high.", answer=significant(given)))
        return Verdict(False, _("{answer} is too low.", answer=significant(given)))

    def in_words(self, given: str) -> str:
        return significant(fields.read_number(given, -LARGEST, LARGEST))

    def box(self, sheet: Sheet) -> Child:
        type_ = sheet.events.format("type")
        check = sheet.events.format("check")
        return [c.cell_box(_("Your answer"), type_, sheet.typed, css="typed", data_enter=check), sheet.button()]
