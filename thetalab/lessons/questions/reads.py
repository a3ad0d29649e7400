"""An input that some of the shipped models read as a digit, and others do not."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, cast

from thetalab.data import scored
from thetalab.data.digits import CLASSES
from thetalab.data.models import MODELS
from thetalab.engine import fields
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.lessons.questions.keys import NAMES, between, names, one_of
from thetalab.lessons.questions.links import opened
from thetalab.lessons.questions.question import Answer, Verdict
from thetalab.lessons.questions.task import TASK_KEYS, Task, common
from thetalab.locale import _

if TYPE_CHECKING:  # A page is loaded only when it is opened.
    from thetalab.lessons.predictor.view import Predictor


def _reading(lesson: Lesson, model: str) -> int:
    return cast("Predictor", lesson).answer_of(scored.shipped(model))


@dataclass(frozen=True, kw_only=True)
class Reads(Task):
    check = "reads"
    keys = {"digit": int, "right": NAMES, "wrong": NAMES, "trace": bool, **TASK_KEYS}
    needed = ("digit", "solution")
    only_on = "predictor"

    digit: int
    right: tuple[str, ...] = ()  # The models that must read it,
    wrong: tuple[str, ...] = ()  # and those that must not.
    trace: bool = False  # Its hint shows the solution's strokes on the pad.

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        between("digit", table["digit"], 0, CLASSES - 1)
        for key in ("right", "wrong"):
            for name in names(table, key):
                one_of(key, name, MODELS)
        right, wrong = names(table, "right"), names(table, "wrong")
        return cls(
            digit=table["digit"],
            right=right,
            wrong=wrong,
            trace=table.get("trace", False),
            **common(table, link, solution),
        )

    @property
    def drawn(self) -> bool:
        return self.first_settings["input"] == "draw"

    @cached_property
    def sketch(self) -> str:
        return cast("Predictor", opened(self.solution)).ink_path if self.trace else ""

    def verdict(self, lesson: Lesson) -> Verdict:
        if _reading(lesson, "one-vs-all") < 0:
            return Verdict(False, _("There is nothing to read yet."))
        for name in (*self.right, *self.wrong):
            answer = _reading(lesson, name)
            places = {"model": _(scored.shipped(name).title), "answer": answer, "digit": self.digit}
            if name in self.right and answer != self.digit:
                return Verdict(False, _("{model} reads it as {answer}, and should read {digit}.", **places))
            if name in self.wrong and answer == self.digit:
                return Verdict(False, _("{model} still reads it as {digit}.", **places))
        return Verdict(True)

    def answer(self, typed: str, lesson: Lesson, link: str) -> Answer:
        readings = {name: _reading(lesson, name) for name in MODELS}
        if min(readings.values()) < 0:
            raise BadValue(_("Draw a digit first."))
        misread = next((str(readings[name]) for name in self.right if readings[name] != self.digit), "")
        strokes = cast("Predictor", lesson).ink_path
        return Answer(self.judge(typed, lesson).right, misread, link, strokes, tuple(readings.values()))

    def in_words(self, given: str) -> str:
        return _("read as {digit}", digit=fields.read_whole(given, 0, CLASSES - 1))
