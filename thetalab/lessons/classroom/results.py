"""The class's answers as one picture: a tally, everyone's line on one plane, or a wall of drawings."""

from collections import Counter
from collections.abc import Mapping

from markupsafe import Markup

from thetalab.data import logic, scored
from thetalab.data.handwriting import pad
from thetalab.data.models import MODELS
from thetalab.engine import controls as c
from thetalab.lessons.classroom.board import Answer, Question
from thetalab.lessons.classroom.questions import PLANE, SIDE
from thetalab.lessons.gates.figures import corners
from thetalab.lessons.guide import checks
from thetalab.lessons.guide.steps import Step
from thetalab.locale import _, listed, translate
from thetalab.views import svg
from thetalab.views.markup import Child, bold, box, span, tag
from thetalab.views.text import significant

MOST_BARS, FEW = 7, 10


def _bars(step: Step, answers: list[Answer]) -> list[tuple[str, bool, int]]:
    """Each answer's words, whether it is right, and how many gave it."""
    counts = Counter((answer.given, answer.right) for answer in answers)
    if step.check == "choice":
        return [
            (translate(option.text), str(n) == checks.right_answer(step), counts[n, True] + counts[n, False])
            for n, option in enumerate(step.options)
        ]
    if step.check not in ("number", "table"):
        return [(_("Solved"), True, counts["", True]), (_("Not solved"), False, counts["", False])]
    usual = counts.most_common(MOST_BARS)
    bars = [
        (" ".join(given) if isinstance(given, str) else significant(given, 6), right, n) for (given, right), n in usual
    ]
    if not any(right for words, right, n in bars):
        wanted = checks.right_answer(step)
        bars.append(
            (" ".join(wanted) if step.check == "table" else wanted, True, sum(answer.right for answer in answers))
        )
    others = len(answers) - sum(n for words, right, n in bars)
    return [*bars, *([(_("Others"), False, others)] if others else [])]


def tally(step: Step, answers: list[Answer]) -> Markup:
    rows = (
        [
            span(words, right and " ✓"),
            tag("i", css=right and "pos", style=f"width:{count / max(len(answers), 1):.1%}"),
            bold(count),
            " ",
        ]
        for words, right, count in _bars(step, answers)
    )
    return c.status(_("Tally"), rows, css="tally")


def _lines(step: Step, answers: Mapping[int, Answer]) -> Child:
    """A wrong line is orange and dashed."""
    lines = (
        svg.pressable(
            "class:lead:open",
            n,
            _("Answer {n}", n=n + 1),
            [
                svg.path(answer.figure, ("their-line", "pos" if answer.right else "neg")),
                svg.path(answer.figure, "grip"),
            ],
        )
        for n, answer in answers.items()
        if answer.figure
    )
    plane = PLANE.figure(None, SIDE, ("x₁", "x₂"), _("The target"), corners(logic.ROWS, step.table, -1, SIDE))
    return box(
        "class-plane",
        box("fill stacked", plane, PLANE.sheet(SIDE, _("Everyone’s line"), lines)),
        tally(step, list(answers.values())),
    )


def _drawing(n: int, answer: Answer, digit: int, question: Question) -> Markup:
    ink = svg.rect(0, 0, pad.SIZE, pad.SIZE, "slate"), svg.path(answer.figure, "stroke-ink", stroke_width=pad.PEN)
    picture = tag("svg", ink, viewBox=f"0 0 {pad.SIZE} {pad.SIZE}", aria_hidden=True)
    readings = [bold(reading, css="" if reading == digit else "neg struck") for reading in answer.readings]
    hidden = n in question.hidden
    label = _("Show drawing {n}", n=n + 1) if hidden else _("Hide drawing {n}", n=n + 1)
    return tag(
        "figure",
        c.button(picture, "class:lead:open", n, label=_("Drawing {n}", n=n + 1)),
        c.button(c.icon("plus" if hidden else "close"), "class:lead:hide", n, label=label, css="hider"),
        tag("figcaption", readings),
        css=hidden and "put-away",
    )


def _wall(question: Question) -> Child:
    """Those that most models get wrong come first. Before it is revealed, the hidden ones are there to bring back."""
    digit = question.step.digit
    answers = question.shown() if question.revealed else dict(enumerate(list(question.answers.values())))
    order = sorted(answers, key=lambda n: answers[n].readings.count(digit))
    names = listed(_(scored.shipped(name).title) for name in MODELS)
    return [
        c.note(_("Under each drawing is what the models read, in this order: {models}.", models=names)),
        tag(
            "div",
            [_drawing(n, answers[n], digit, question) for n in order],
            css=("wall", len(order) <= FEW and "few"),
            role="group",
            aria_label=_("Drawings"),
            tabindex=0,
        ),
    ]


def results(question: Question) -> Child:
    if question.drawn:
        return _wall(question)
    if question.step.check == "gate":
        return _lines(question.step, question.shown())
    return tally(question.step, list(question.shown().values()))
