"""The class's answers as one picture: a tally, everyone's line on one plane, or a wall of drawings."""

from markupsafe import Markup

from thetalab.data import logic, scored
from thetalab.data.handwriting import pad
from thetalab.data.models import MODELS
from thetalab.engine import controls as c
from thetalab.lessons.classroom.board import Poll
from thetalab.lessons.gates.figures import corners
from thetalab.lessons.questions.gate import PLANE, SIDE, Gate
from thetalab.lessons.questions.question import Answer
from thetalab.lessons.questions.reads import Reads
from thetalab.locale import _, listed
from thetalab.views import svg
from thetalab.views.markup import Child, bold, box, span, tag

FEW = 10  # Drawings, which are then shown large.


def tally(poll: Poll) -> Markup:
    answers = list(poll.shown().values())
    rows = (
        [
            span(words, right and " ✓"),
            tag("i", css=right and "pos", style=f"width:{count / max(len(answers), 1):.1%}"),
            bold(count),
            " ",
        ]
        for words, right, count in poll.prompt.question.tally(answers)
    )
    return c.status(_("Tally"), rows, css="tally")


def _lines(poll: Poll, table: str) -> Child:
    """Every student's line on one plane, beside the tally. A wrong line is orange and dashed."""
    lines = (
        svg.pressable(
            f"lead:open:{poll.id}",
            n,
            _("Answer {n}", n=n + 1),
            [
                svg.path(answer.figure, ("their-line", "pos" if answer.right else "neg")),
                svg.path(answer.figure, "grip"),
            ],
        )
        for n, answer in poll.shown().items()
        if answer.figure
    )
    plane = PLANE.figure(None, SIDE, ("x₁", "x₂"), _("The target"), corners(logic.ROWS, table, -1, SIDE))
    return box(
        "class-plane",
        box("fill stacked", plane, PLANE.sheet(SIDE, _("Everyone’s line"), lines)),
        tally(poll),
    )


def _drawing(n: int, answer: Answer, digit: int, poll: Poll) -> Markup:
    ink = svg.rect(0, 0, pad.SIZE, pad.SIZE, "slate"), svg.path(answer.figure, "stroke-ink", stroke_width=pad.PEN)
    picture = tag("svg", ink, css="drawing", viewBox=f"0 0 {pad.SIZE} {pad.SIZE}", aria_hidden=True)
    readings = [bold(reading, css="" if reading == digit else "neg struck") for reading in answer.readings]
    hidden = n in poll.hidden
    label = _("Show drawing {n}", n=n + 1) if hidden else _("Hide drawing {n}", n=n + 1)
    return tag(
        "figure",
        c.button(picture, f"lead:open:{poll.id}", n, label=_("Drawing {n}", n=n + 1)),
        c.button(
            c.icon("plus" if hidden else "close"), f"lead:hide:{poll.id}:{n}", int(not hidden), label=label, css="hider"
        ),
        tag("figcaption", readings),
        css=hidden and "put-away",
    )


def _wall(poll: Poll, digit: int) -> Child:
    """The class's drawings, with those that most models misread first.

    Until the teacher reveals them, the hidden ones are there too, so that she can bring them back.
    """
    answers = poll.shown() if poll.revealed else poll.all()
    order = sorted(answers, key=lambda n: answers[n].readings.count(digit))
    names = listed(_(scored.shipped(name).title) for name in MODELS)
    return [
        c.note(_("Under each drawing is what the models read, in this order: {models}.", models=names)),
        tag(
            "div",
            [_drawing(n, answers[n], digit, poll) for n in order],
            css=("wall", len(order) <= FEW and "few"),
            role="group",
            aria_label=_("Drawings"),
            tabindex=0,
        ),
    ]


def results(poll: Poll) -> Child:
    match poll.prompt.question:
        case Reads(drawn=True, digit=digit):
            return _wall(poll, digit)
        case Gate(table=table):
            return _lines(poll, table)
    return tally(poll)
