"""The question that a teacher's page asks, and the answer that a student's page gives."""

from typing import Any
from urllib.parse import urlencode

from thetalab.data import logic, scored
from thetalab.data.models import MODELS
from thetalab.engine.lesson import Lesson
from thetalab.lessons.classroom.board import Answer
from thetalab.lessons.guide import checks
from thetalab.lessons.guide.steps import PREDICTIONS, Step
from thetalab.locale import _, translate
from thetalab.views.plane import Plane

PLANE, SIDE = Plane(-0.3, 1.3, ticks=(0, 1), cells=24), 320


def _link(path: str, query: dict[str, str]) -> str:
    return f"{path}?{urlencode(query, safe=',:~')}"


def question_of(page: Any, digit: int) -> Step | None:
    """Without a guide, a page asks its own. The words come from `words_of`, in each reader's language."""
    if page.path == "predictor" and page.input == "draw":
        return Step("", "/predictor?open=&input=draw", "", ("input",), "reads", digit=digit, right=("network",))
    if page.path != "gates":
        return None
    if page.target:
        weights = ",".join(["0"] * (9 if page.has_hidden else 3))
        link = _link("/", {"theta": weights, "target": page.target, "challenge": "1"})
        return Step("", link, "", ("table", "weights"), "gate", table=page.target)
    theta = page.query().get("theta")
    return Step("", _link("/", {"theta": theta} if theta else {"gate": page.gate}), "", ("table", "weights"), "table")


def words_of(step: Step) -> str:
    if step.say:
        return translate(step.say)
    if step.check == "reads":
        return _("Draw a {digit}.", digit=step.digit)
    if step.check == "gate":
        return _("Find weights that make {gate}.", gate=logic.gate_name(step.table))
    return _("What does each row give, 0 or 1?")


def answer_of(step: Step, typed: str, lesson: Lesson, link: str) -> Answer:
    if step.check in PREDICTIONS:
        right = checks.judge_answer(step, typed).right
        if step.check == "number":
            return Answer(right, min(checks.read_numbers(typed), key=lambda reading: abs(reading - checks.truth(step))))
        return Answer(right, typed if step.check == "table" else int(typed))
    page: Any = lesson
    right = checks.judge_page(step, lesson).right
    if step.check == "gate":
        return Answer(right, link=link, figure=PLANE.border(page.net.forward(PLANE.points).z[-1][:, 0], SIDE))
    if step.check == "reads" and page.input == "draw":
        strokes = "".join(f"M{' '.join(map(str, stroke))}h0" for stroke in page.ink)
        return Answer(
            right,
            link=link,
            figure=strokes,
            readings=tuple(page.answer_of(scored.shipped(name).net) for name in MODELS),
        )
    return Answer(right, link=link)
