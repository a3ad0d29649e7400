"""The class on the page: the Join button, the teacher's bar, and a student's."""

from functools import lru_cache

from markupsafe import Markup

from thetalab.engine import controls as c
from thetalab.engine import room
from thetalab.lessons.classroom.board import Answer, Question
from thetalab.lessons.classroom.questions import words_of
from thetalab.lessons.classroom.results import results
from thetalab.lessons.classroom.state import ClassState
from thetalab.lessons.guide import checks
from thetalab.lessons.guide.steps import PREDICTIONS, Step
from thetalab.lessons.guide.strip import answer_controls
from thetalab.locale import _, ngettext, translate
from thetalab.views.markup import Child, bold, box, tag
from thetalab.views.text import significant

LONGEST_CODE = 180  # Letters. A denser code cannot be scanned from the back row.


@lru_cache(maxsize=8)
def _code(address: str) -> str:
    import segno

    return str(segno.make_qr(address).svg_data_uri(light="white", border=3))


def _verdict(step: Step, mine: Answer) -> Markup:
    if mine.right:
        return bold(_("✓ Your answer was right."), css="pos")
    if step.check not in PREDICTIONS:
        return bold(_("✗ Your answer was not right."), css="neg")
    given = significant(mine.given, 6) if isinstance(mine.given, float) else checks.in_words(step, str(mine.given))
    answer = checks.in_words(step, checks.right_answer(step))
    return bold(_("✗ You said {given}. The answer: {answer}.", given=given, answer=answer), css="neg")


class ClassStrip(ClassState):
    def tools(self) -> Child:
        if not room.ADDRESSES:
            return None
        return [
            c.button(_("Join"), "class:invite", 1, css="quiet join"),
            self.inviting and self.invitation(),
            c.remembered("thetalab-visitor", "class:recall", self.secret),
        ]

    @property
    def invited(self) -> str:
        """The page on show. From the teacher it also follows, and then a long one need not be spelt out."""
        page = self.tab.page_address
        if self.leads:
            page = (page + ("&" if "?" in page else "?") if len(page) < LONGEST_CODE else "/?") + "follow=1"
        return room.ADDRESSES[0] + (page if len(page) < 2 * LONGEST_CODE else "")

    def invitation(self) -> Markup:
        first, *others = room.ADDRESSES
        return box(
            "invitation",
            c.button(c.icon("close"), "class:invite", 0, label=_("Close"), key="Escape", css="quiet"),
            tag("img", src=_code(self.invited), alt=_("QR code of the address"), data_address=self.invited),
            c.note(first, css="address"),
            bool(others) and c.note(_("On other networks: {addresses}", addresses=", ".join(others))),
        )

    def strip(self) -> Child:
        if self.leads:
            body = self.teachers_bar()
        elif room.ADDRESSES and (self.board.projection or self.following):
            body = self.students_bar()
        else:
            return None
        return tag(
            "section", body, css=("class-bar", self.asked_here and "guide"), role="region", aria_label=_("Class")
        )

    # The teacher.

    def teachers_bar(self) -> Child:
        if not (question := self.board.question):
            step = self.askable
            digit = bool(step and step.check == "reads" and not step.say) and c.select(
                _("Digit"), "class:lead:digit", {k: str(k) for k in range(10)}, self.digit
            )
            words = (
                _("You lead the class. Press Join to show its QR code.")
                if step
                else _("To ask the class, open a guide’s question, a gate, or the drawing pad.")
            )
            return [
                c.note(words, css="muted grow"),
                digit,
                c.button(_("Ask the class"), "class:lead:ask", enabled=bool(step), css="primary"),
            ]
        count = c.status(_("Answers"), bold(ngettext("{n} answer", "{n} answers", len(question.answers))))
        if question.revealed:
            next_: Child = c.button(
                _("Answers"), "class:lead:view", int(not self.viewing), pressed=self.viewing, css="toggle"
            )
        elif question.drawn and not self.viewing:
            next_ = c.button(_("Preview the drawings"), "class:lead:view", 1, css="primary")
        else:
            next_ = c.button(_("Reveal the answers"), "class:lead:reveal", css="primary")
        words = c.note(not question.step.say and words_of(question.step), css="say grow")
        return [
            words,
            count,
            next_,
            c.button(_("End the question"), "class:lead:end"),
            self.viewing
            and box(
                "card results", question.step.say and c.note(words_of(question.step), css="say"), results(question)
            ),
        ]

    # A student.

    @property
    def asked_here(self) -> bool:
        return not self.leads and bool(self.question and not self.question.revealed)

    def students_bar(self) -> Child:
        if self.question and self.asked_here:
            return [
                c.note(words_of(self.question.step), css="say guide-words"),
                box("guide-answers", self.answering(self.question)),
            ]
        mine = self.question.answers.get(self.secret or "") if self.question else None
        verdict = _verdict(self.question.step, mine) if self.question and mine else None
        words = self.following and (
            translate(self.board.projection.words) if self.board.projection else _("Waiting for the teacher…")
        )
        return [
            c.status(_("Teacher"), verdict, " ", words, css="grow"),
            bool(self.saved) and c.button(_("My work"), "class:mine"),
            c.switch(_("Follow the teacher"), "class:follow", self.following),
        ]

    def answering(self, question: Question) -> Child:
        step, sent = question.step, (self.secret or "") in question.answers
        news = c.status(_("Your answer"), _("Sent") if sent else question.closed and _("Closed"), css="muted")
        if question.closed:
            return news
        if not self.at(question):
            return [news, c.button(_("Open the question"), "class:question", css="primary")]
        send = _("Send again") if sent else _("Send")
        return [
            news,
            answer_controls(step, self.typed, "class", send),
            step.check == "choice" and c.button(send, "class:check"),
        ]
