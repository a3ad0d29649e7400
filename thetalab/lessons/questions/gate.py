"""Weights that make a gate, set by hand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, cast

from thetalab.data import logic
from thetalab.engine.lesson import Lesson
from thetalab.lessons.questions.keys import Mistake, between
from thetalab.lessons.questions.question import Answer, Verdict
from thetalab.lessons.questions.table import first_difference, four_bits, sums_of
from thetalab.lessons.questions.task import TASK_KEYS, Task, common
from thetalab.locale import _
from thetalab.views.plane import Plane

if TYPE_CHECKING:  # A page is loaded only when it is opened.
    from thetalab.lessons.gates.state import GateState

PLANE, SIDE = Plane(-0.3, 1.3, ticks=(0, 1), cells=24), 320  # On which a class's lines are drawn together.


@dataclass(frozen=True, kw_only=True)
class Gate(Task):
    check = "gate"
    keys = {"table": str, "changes": int, **TASK_KEYS}
    needed = ("table", "solution")
    only_on = "gates"
    always_free = ("theta",)
    by_hand = True

    table: str
    changes: int = 0  # The most weights that may differ from the link's, or 0 for any number.

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        if not re.fullmatch("[01]{4}", table["table"]):
            raise Mistake(_('“table” must be four outputs, such as "0110".'))
        between("changes", table.get("changes", 0), 0, 1000)
        return cls(table=table["table"], changes=table.get("changes", 0), **common(table, link, solution))

    def _changed_weights(self, lesson: Lesson) -> int:
        now, before = (cast(tuple[float, ...], one["theta"]) for one in (lesson.settings(), self.first_settings))
        return sum(a != b for a, b in zip(now, before, strict=True)) if len(now) == len(before) else len(now)

    def verdict(self, lesson: Lesson) -> Verdict:
        if logic.bits(z := sums_of(lesson)) != self.table:
            places = first_difference(z, self.table)
            return Verdict(
                False, _("With your Θ, row {row} has z = {z}, so it gives {gives}. It should give {other}.", **places)
            )
        if self.changes and (changed := self._changed_weights(lesson)) > self.changes:
            words = _(
                "The table is right, but you changed {count} weights. You may change only {most}.",
                count=changed,
                most=self.changes,
            )
            return Verdict(False, words)
        return Verdict(True)

    def answer(self, typed: str, lesson: Lesson, link: str) -> Answer:
        line = PLANE.border(cast("GateState", lesson).net.forward(PLANE.points).z[-1][:, 0], SIDE)
        return Answer(self.judge(typed, lesson).right, logic.bits(sums_of(lesson)), link, line)

    def in_words(self, given: str) -> str:
        return logic.gate_name(four_bits(given))
