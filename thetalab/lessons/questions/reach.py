"""One of the page's numbers, to be brought into a range."""

import copy
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from thetalab.engine.lesson import Lesson
from thetalab.lessons.questions.keys import RANGE_KEYS, Range
from thetalab.lessons.questions.links import opened
from thetalab.lessons.questions.prediction import read_value
from thetalab.lessons.questions.question import Verdict
from thetalab.lessons.questions.task import TASK_KEYS, Task, common
from thetalab.locale import _
from thetalab.views.text import fixed, places_apart, significant


@dataclass(frozen=True, kw_only=True)
class Reach(Task):
    check = "reach"
    keys = {"value": str, **RANGE_KEYS, **TASK_KEYS}
    needed = ("value", "solution")

    value: str
    range: Range

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        return cls(value=read_value(table, link), range=Range.read(table), **common(table, link, solution))

    @cached_property
    def cover(self) -> Hashable:
        page = opened(self.link)
        return page.values[self.value](page).cover

    @cached_property
    def _subject(self) -> dict[str, object]:
        """The row, unit or weight that the task is about: the ways of looking that its solution leaves as they are."""
        first, last = opened(self.link), opened(self.solution)
        return {name: getattr(first, name) for name in first.looks() if getattr(first, name) == getattr(last, name)}

    def verdict(self, lesson: Lesson) -> Verdict:
        page = copy.copy(lesson)
        vars(page).update(self._subject)  # Looking at another row is no way to change this one.
        page.settle()
        value = page.values[self.value](page)
        if value.number in self.range or value.told:
            return Verdict(value.number in self.range, value.told)
        bound = self.range.low if value.number < self.range.low else self.range.high
        now = fixed(value.number, places_apart(value.number, bound, 2))
        if value.number < bound:
            return Verdict(
                False, _("It is {now} now, and it should be {low} or more.", now=now, low=significant(bound))
            )
        return Verdict(False, _("It is {now} now, and it should be {high} or less.", now=now, high=significant(bound)))
