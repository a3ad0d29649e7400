"""Whether an answer or a page's state is right and, if it is not, a reason made from it."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

import numpy as np

from thetalab.data import logic, scored
from thetalab.engine import fields
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.engine.tab import Tab
from thetalab.lessons import PAGES
from thetalab.lessons.guide.steps import Step
from thetalab.lessons.guide.values import VALUES, Value
from thetalab.locale import _, translate
from thetalab.views.text import number, significant, total

MOST_SECONDS = 10  # For a link's training.
DETAILS = {"row", "neuron", "unit", "edge", "zoom", "open", "shown", "pixel", "own"}  # They leave a question as it is.


class Verdict(NamedTuple):
    right: bool
    reason: str = ""


def opened(link: str, finish: bool = True) -> Lesson:
    """The page that a new visitor gets from this link, once its training is over."""
    tab, deadline = Tab(PAGES), time.monotonic() + MOST_SECONDS
    tab.show(link)
    while finish and tab.lesson.busy():
        if time.monotonic() > deadline:
            raise TimeoutError
        tab.lesson.handle("tick", "")
    return tab.lesson


def page_of(link: str) -> str:
    return next((name for name, page in PAGES.items() if page.address == link.partition("?")[0]), "")


def value_on(lesson: Lesson, name: str) -> Value:
    return VALUES[lesson.path][name](lesson)


@lru_cache(maxsize=256)
def truth(step: Step) -> float:
    return value_on(opened(step.uncovered), step.value).number


def _set_up(link: str) -> Any:
    return opened(link, finish=False)


@lru_cache(maxsize=256)
def right_answer(step: Step) -> str:
    """As `judge_answer` takes it."""
    if step.check == "choice":
        return str(next(n for n in range(len(step.options)) if judge_answer(step, str(n)).right))
    return _set_up(step.uncovered).outputs if step.check == "table" else number(truth(step), 3)


def in_words(step: Step, answer: str) -> str:
    if step.check == "choice":
        return translate(step.options[int(answer)].text)
    return ", ".join(answer) if step.check == "table" else answer


def asks_another(step: Step, now: Lesson) -> bool:
    """Whether the step's page has been changed so that its prediction would have another answer."""
    asked = now.visitor.kept(opened, step.link, False)
    asked.visitor.asking = now.visitor.covering  # A covered page writes its link so as not to give the answer away.
    before, after = asked.query(), now.query()
    return any(before.get(name) != after.get(name) for name in {*before, *after} - DETAILS)


def read_numbers(text: str) -> list[float]:
    """80,200 or 80.200 may be either of two numbers, and counts as right if one of them is."""
    text, readings = text.strip().removesuffix("%").removesuffix("％").replace(" ", ""), []
    grouped = re.fullmatch(r"(\D?[1-9]\d{0,2})([.,]\d{3})+", text)
    for way in [re.sub("[.,]", "", text), text.replace(",", ".")][:: -1 if "." in text else 1] if grouped else [text]:
        with suppress(BadValue):
            readings.append(fields.read_number(way, -1e15, 1e15))
    if not readings:
        raise BadValue(_("Type a number, such as −2.5."))
    return readings


def flipped(bits: str, row: int) -> str:
    """A truth table that is being filled in, after a tap on one row: "?" becomes 0, and then it goes to and fro."""
    return "".join(str(int(bit == "0")) if i == row else bit for i, bit in enumerate(bits[:4].ljust(4, "?")))


def _wrong_row(page: Any, table: str) -> dict[str, str]:
    """The first row in which the page's network differs from the table."""
    z = page.net.forward(logic.ROWS).z[-1][:, 0]
    row = next(i for i in range(4) if page.outputs[i] != table[i])
    return {"row": logic.ROW_NAMES[row], "z": total(z[row]), "gives": page.outputs[row], "other": table[row]}


def judge_answer(step: Step, answer: str) -> Verdict:
    if step.check == "choice":
        option = step.options[fields.read_whole(answer, 0, len(step.options) - 1)]
        return Verdict(truth(step) in option.range if step.value else option.right, translate(option.why))
    if step.check == "table":
        page = _set_up(step.uncovered)
        if len(answer) != 4 or set(answer) - set("01"):
            raise BadValue(_("Give all four rows a 0 or a 1."))
        if answer == page.outputs:
            return Verdict(True)
        return Verdict(
            False, _("You gave {other} for row {row}. It has z = {z}, so it gives {gives}.", **_wrong_row(page, answer))
        )
    readings = read_numbers(answer)

    def near(wanted: float) -> bool:
        return any(abs(reading - wanted) <= step.within + 1e-9 for reading in readings)

    if near(truth(step)):
        return Verdict(True)
    slips = [words for wrong, words in value_on(opened(step.uncovered, finish=False), step.value).slips if near(wrong)]
    given = significant(readings[0])
    size = (
        _("{answer} is too high.", answer=given)
        if readings[0] > truth(step)
        else _("{answer} is too low.", answer=given)
    )
    return Verdict(False, next(iter(slips), size))


def judge_gate(page: Any, table: str) -> Verdict:
    if page.outputs == table:
        return Verdict(True)
    return Verdict(
        False,
        _(
            "With your Θ, row {row} has z = {z}, so it gives {gives}. It should give {other}.",
            **_wrong_row(page, table),
        ),
    )


def _gate_task(step: Step, page: Any) -> Verdict:
    verdict = judge_gate(page, step.table)
    if verdict.right and step.changes:
        now, before = (np.concatenate(gate.net.thetas, axis=None) for gate in (page, _set_up(step.link)))
        if (changed := int(np.sum(now != before)) if len(now) == len(before) else len(now)) > step.changes:
            words = _(
                "The table is right, but you changed {count} weights. You may change only {most}.",
                count=changed,
                most=step.changes,
            )
            return Verdict(False, words)
    return verdict


def _reach(step: Step, page: Lesson) -> Verdict:
    now, _slips, told = value_on(page, step.value)
    if now in step.range or told:
        return Verdict(now in step.range, told)
    places: Mapping[str, str] = {
        "now": number(now),
        "low": significant(step.range.low),
        "high": significant(step.range.high),
    }
    if step.range.low > now > -inf:
        return Verdict(False, _("It is {now} now, and it should be {low} or more.", **places))
    return Verdict(False, _("It is {now} now, and it should be {high} or less.", **places))


def _reads(step: Step, page: Any) -> Verdict:
    if page.input != _set_up(step.link).input or page.answer_of(scored.shipped("wide").net) < 0:
        return Verdict(False, _("There is nothing to read yet."))
    for name in (*step.right, *step.wrong):
        model = scored.shipped(name)
        answer = page.answer_of(model.net)
        if (answer == step.digit) != (name in step.right):
            places = {"model": _(model.title), "answer": answer, "digit": step.digit}
            if name in step.right:
                return Verdict(False, _("{model} reads it as {answer}, and should read {digit}.", **places))
            return Verdict(False, _("{model} still reads it as {digit}.", **places))
    return Verdict(True)


def judge_page(step: Step, lesson: Lesson) -> Verdict:
    """A task, from the state of its page."""
    return {"gate": _gate_task, "reach": _reach, "reads": _reads}[step.check](step, lesson)
