"""A prediction is answered first, while the page covers the answer."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from thetalab.engine.lesson import Lesson
from thetalab.engine.spotlight import EVERYTHING, Spotlight, Value
from thetalab.lessons import PAGES
from thetalab.lessons.questions.keys import one_of
from thetalab.lessons.questions.links import opened, page_of, trained
from thetalab.lessons.questions.question import Answer, Bar, Question, Sheet, Verdict
from thetalab.locale import _

MOST_WRONG_BARS = 6


def read_value(table: Mapping[str, Any], link: str) -> str:
    """The name of a number that the link's page offers, or nothing if the step names none."""
    if name := table.get("value", ""):
        one_of("value", name, PAGES[page_of(link)].load().values)
    return name


@dataclass(frozen=True, kw_only=True)
class Prediction(Question):
    value: str = ""  # The number that it is about, among those that its page offers.

    @cached_property
    def truth(self) -> Value:
        page = trained(self.uncovered)
        return page.values[self.value](page)

    @property
    def right_answer(self) -> str:
        """The text that `judge` finds right."""
        raise NotImplementedError

    def try_out(self) -> None:
        self.in_words(self.right_answer)

    @property
    def cover(self) -> Hashable:
        return self.truth.cover if self.value else EVERYTHING

    def spotlight(self, sheet: Sheet | None) -> Spotlight:
        return Spotlight(asking=True, covers=frozenset([self.cover]))

    def subject(self, lesson: Lesson) -> object:
        """What the answer depends on, as this page has it."""
        return lesson.values[self.value](lesson).number if self.value else lesson.settings()

    @cached_property
    def _first_subject(self) -> object:
        return self.subject(trained(self.link) if self.value else opened(self.link))

    def fits(self, lesson: Lesson) -> bool:
        """Whether the page still asks this question. Trying things out is fine as long as the answer stays the same."""
        if lesson.path != self.page:
            return False
        if lesson.on_its_way():
            return lesson.settings() == self.first_settings
        return self.subject(lesson) == self._first_subject

    def verdict(self, typed: str) -> Verdict:
        raise NotImplementedError

    def judge(self, typed: str, lesson: Lesson) -> Verdict:
        return self.verdict(typed)

    def tidied(self, typed: str) -> str:
        """The one text that stands for all the ways to write this answer."""
        return typed

    def answer(self, typed: str, lesson: Lesson, link: str) -> Answer:
        return Answer(self.verdict(typed).right, self.tidied(typed))

    def tally(self, answers: Sequence[Answer]) -> list[Bar]:
        """The right answer and the commonest wrong ones, the most given first."""
        wrong = Counter(answer.given for answer in answers if not answer.right)
        bars = [
            Bar(self.in_words(self.right_answer), True, len(answers) - wrong.total()),
            *(Bar(self.in_words(given), False, total) for given, total in wrong.most_common(MOST_WRONG_BARS)),
        ]
        others = len(answers) - sum(bar.total for bar in bars)
        return sorted(bars, key=lambda bar: -bar.total) + [Bar(_("Others"), False, others)] * bool(others)
