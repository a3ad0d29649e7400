"""A task is done on the page. It is judged only while the rest of the page is as the task set it up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypedDict

from thetalab.engine.events import Kind
from thetalab.engine.lesson import Lesson
from thetalab.lessons.questions.keys import NAMES, Keys, Mistake, names, one_of
from thetalab.lessons.questions.links import opened, trained
from thetalab.lessons.questions.question import Answer, Bar, Question, Verdict
from thetalab.locale import _

TASK_KEYS: Keys = {"allow": NAMES}


class Common(TypedDict):
    link: str
    solution: str
    allow: tuple[str, ...]


def common(table: Mapping[str, Any], link: str, solution: str) -> Common:
    return Common(link=link, solution=solution, allow=names(table, "allow"))


def _differences(one: Mapping[str, object], other: Mapping[str, object]) -> set[str]:
    return {name for name in {*one, *other} if one.get(name) != other.get(name)}


@dataclass(frozen=True, kw_only=True)
class Task(Question):
    always_free: ClassVar[tuple[str, ...]] = ()
    by_hand: ClassVar[bool] = False  # The page's shortcuts would do it for the student.

    allow: tuple[str, ...] = ()  # More settings that may be changed, and shortcuts that may be used.

    @cached_property
    def free(self) -> set[str]:
        """The settings that may be changed: above all, those that its solution changes."""
        return {*_differences(self.first_settings, self.last_settings), *self.always_free, *self.allow}

    def fits(self, lesson: Lesson) -> bool:
        return lesson.path == self.page and _differences(self.first_settings, lesson.settings()) <= self.free

    def forbids(self, event: str, kind: Kind) -> bool:
        return self.by_hand and kind is Kind.SHORTCUT and event not in self.allow

    def try_out(self) -> None:
        page = opened(self.link)
        events = [name.removeprefix("on_") for name in dir(page) if name.startswith("on_")]
        shortcuts = [event for event in events if page.kind_of(event) is Kind.SHORTCUT]
        for name in self.allow:
            one_of("allow", name, sorted({*self.first_settings, *shortcuts}))
        if self.verdict(trained(self.link)).right:
            raise Mistake(_("The task is already solved when its link opens."))
        if not (verdict := self.verdict(trained(self.solution))).right:
            raise Mistake(_("Its solution does not pass. {reason}", reason=verdict.reason))

    def verdict(self, lesson: Lesson) -> Verdict:
        """Whether this page solves the task. It has already been found to fit, and to have finished training."""
        raise NotImplementedError

    def judge(self, typed: str, lesson: Lesson) -> Verdict:
        if not self.fits(lesson):
            return Verdict(False, _("You have changed something that this step needs."))
        if lesson.on_its_way():
            return Verdict(False, _("It is still training."))
        return self.verdict(lesson)

    def answer(self, typed: str, lesson: Lesson, link: str) -> Answer:
        return Answer(self.judge(typed, lesson).right, link=link)

    def in_words(self, given: str) -> str:
        raise ValueError(given)

    def tally(self, answers: Sequence[Answer]) -> list[Bar]:
        solved = sum(answer.right for answer in answers)
        return [Bar(_("Solved"), True, solved), Bar(_("Not solved"), False, len(answers) - solved)]
