"""The four outputs of the gate on show. They are filled in on the page, in its truth table."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from nncore import Array
from thetalab.data import logic
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.engine.spotlight import Blanks, Spotlight
from thetalab.lessons.questions.links import opened
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.question import Sheet, Verdict
from thetalab.locale import _
from thetalab.views.text import total

if TYPE_CHECKING:  # A page is loaded only when it is opened.
    from thetalab.lessons.gates.state import GateState


def sums_of(lesson: Lesson) -> Array:
    """The output's z in each row of a Gates page."""
    return cast("GateState", lesson).net.forward(logic.ROWS).z[-1][:, 0]


def four_bits(text: str) -> str:
    if not re.fullmatch("[01]{4}", text):
        raise BadValue(_("Give all four rows a 0 or a 1."))
    return text


def first_difference(z: Array, table: str) -> dict[str, str]:
    """The values for a sentence about the first row in which these sums do not give the table."""
    outputs = logic.bits(z)
    row = next(i for i in range(4) if outputs[i] != table[i])
    return {"row": logic.ROW_NAMES[row], "z": total(z[row]), "gives": outputs[row], "other": table[row]}


def flipped(typed: str, row: int) -> str:
    """A table that is being filled in, after a tap on one row: "?" becomes 0, and then it goes to and fro."""
    return "".join(str(int(bit == "0")) if i == row else bit for i, bit in enumerate(_padded(typed)))


def _padded(typed: str) -> str:
    return re.sub("[^01]", "?", typed[:4]).ljust(4, "?")


@dataclass(frozen=True, kw_only=True)
class Table(Prediction):
    check = "table"
    only_on = "gates"

    @cached_property
    def _sums(self) -> Array:
        return sums_of(opened(self.uncovered))

    @property
    def right_answer(self) -> str:
        return logic.bits(self._sums)

    @property
    def cover(self) -> Hashable:
        from thetalab.lessons.gates.state import TABLE

        return TABLE

    def spotlight(self, sheet: Sheet | None) -> Spotlight:
        blanks = sheet and Blanks(sheet.events.format("flip"), _padded(sheet.typed))
        return replace(super().spotlight(sheet), blanks=blanks)

    def subject(self, lesson: Lesson) -> object:
        return logic.bits(sums_of(lesson))

    def verdict(self, typed: str) -> Verdict:
        if four_bits(typed) == self.right_answer:
            return Verdict(True)
        places = first_difference(self._sums, typed)
        return Verdict(False, _("You gave {other} for row {row}. It has z = {z}, so it gives {gives}.", **places))

    def in_words(self, given: str) -> str:
        return ", ".join(four_bits(given))
