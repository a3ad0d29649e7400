"""What a teacher can put to the class: a guide's step or, without one, the page's own question."""

from typing import TYPE_CHECKING, NamedTuple, cast

from thetalab.data import logic
from thetalab.engine import fields
from thetalab.engine.lesson import Lesson
from thetalab.lessons.guide.steps import Guide, GuideStep
from thetalab.lessons.questions.gate import Gate
from thetalab.lessons.questions.links import link_to
from thetalab.lessons.questions.question import Question
from thetalab.lessons.questions.reads import Reads
from thetalab.lessons.questions.table import Table
from thetalab.locale import _, translate
from thetalab.views.text import a_digit

if TYPE_CHECKING:  # A page is loaded only when it is opened.
    from thetalab.lessons.gates.state import GateState


class Prompt(NamedTuple):
    step: GuideStep
    question: Question
    guide: Guide | None = None
    number: int = 0  # Of the step in that guide.

    @property
    def drawn(self) -> bool:
        return isinstance(self.question, Reads) and self.question.drawn

    @property
    def words(self) -> str:
        """The question as a sentence, in the reader's language."""
        match self.question:
            case _ if self.guide:
                return translate(self.step.say)
            case Reads(digit=digit):
                return _("Draw {a_digit}.", a_digit=a_digit(digit))
            case Gate(table=table):
                return _("Find weights that make {gate}.", gate=logic.gate_name(table))
        return _("What does each row give? Choose each “?” in the truth table to make it 0 or 1.")

    @property
    def title(self) -> str:
        if self.guide:
            return f"{self.number}. {translate(self.step.title)}"
        if isinstance(self.question, Table):
            return _("The truth table of {gate}", gate=logic.gate_name(self.question.right_answer))
        return self.words


def of_step(guide: Guide, number: int) -> Prompt | None:
    step = guide.steps[number - 1]
    return Prompt(step, step.question, guide, number) if step.question else None


def _own(question: Question, *panels: str) -> Prompt:
    return Prompt(GuideStep("", question.link, "", question, panels), question)


def of_page(lesson: Lesson, digit: int) -> Prompt | None:
    if lesson.path == "predictor" and lesson.query().get("input") == "draw":
        link = "/predictor?open=&input=draw"
        return _own(Reads(link=link, digit=digit, right=("network",), allow=("ink",)), "input", "left", "right")
    if lesson.path != "gates":
        return None
    from thetalab.lessons.gates.state import blank_weights, unrolled

    page = cast("GateState", lesson)
    if page.target:
        theta = fields.write_numbers(blank_weights(page.target, page.has_hidden))
        link = link_to("/", {"theta": theta, "target": page.target, "challenge": "1"})
        return _own(Gate(link=link, table=page.target), "table", "weights", "network", "plane")
    link = link_to("/", {"theta": fields.write_numbers(unrolled(page.held_net()))})
    return _own(Table(link=link), "table", "weights", "network")
