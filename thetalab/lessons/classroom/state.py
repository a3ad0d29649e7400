"""A tab's part in the class: leading it, following it, or working alone."""

import re
import secrets
from collections.abc import Mapping
from typing import Any, Self

from thetalab.data.scored import Model
from thetalab.engine import fields, room
from thetalab.engine.companion import Companion, Pages
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.lessons.classroom import board, questions
from thetalab.lessons.classroom.board import Board, Projection, Question
from thetalab.lessons.guide import checks
from thetalab.lessons.guide.state import GuideState
from thetalab.lessons.guide.steps import PREDICTIONS, Step
from thetalab.locale import _

MOST_SAVED = 8
# These do not end following.
HARMLESS = ("tick", "pixel", "zoom", "open", "stages", "class:", "guide:recall", "language:")


class ClassState(Companion):
    name = "class"
    parameters = ("lead", "follow")

    def __init__(self, tab: Pages) -> None:
        super().__init__(tab)
        self.secret: str | None = None  # The browser keeps it, so that a second tab gives no second answer.
        self.inviting = False
        # A student.
        self.following = False
        self.followed: Projection | None = None  # What they were last shown of the teacher's,
        self.borrowed: dict[str, dict[str, str]] = {}  # and each page as it was then.
        self.saved: tuple[Lesson, ...] = ()  # Their own pages, where the teacher's took their place.
        self.own_models: dict[str, Model] = {}
        self.question: Question | None = None  # The last that they have seen.
        self.entered: Question | None = None  # The last whose page they have opened.
        self.typed, self.comes_back = "", False
        # The teacher.
        self.projected: Projection | None = None
        self.opened = self.board.opened
        self.viewing = False  # The answers.
        self.digit = 7
        self.board.enter(self)

    @property
    def board(self) -> Board:
        return board.BOARD

    @property
    def leads(self) -> bool:
        return self.tab.leads

    @property
    def present(self) -> bool:
        return self.tab.connections > 0

    def wake(self) -> None:
        self.tab.wake()

    @property
    def guide(self) -> GuideState:
        guide = self.tab.companions["guide"]
        assert isinstance(guide, GuideState)
        return guide

    def inherit(self, earlier: Self) -> None:
        vars(self).update(vars(earlier), tab=self.tab, borrowed=dict(earlier.borrowed))
        self.tab.leads = earlier.leads

    def query(self) -> dict[str, str]:
        """The teacher's key leaves the address at once, since the address is on the projector."""
        return {"follow": "1"} if self.following else {}

    def follow(self, query: Mapping[str, str]) -> None:
        if "lead" in query and secrets.compare_digest(query["lead"].encode(), room.TEACHER_KEY.encode()):
            self.tab.leads = True
        elif "lead" in query:
            self.tab.visitor.notify(
                _("That is not the teacher’s link. ThetaLab prints a new one each time that it starts.")
            )
        self.set_following(query.get("follow") == "1" and bool(room.ADDRESSES) and not self.leads)

    def takes(self, event: str, text: str) -> bool:
        if self.following and not event.startswith(HARMLESS):
            self.set_following(False)  # Touching the page steps away.
        if event.startswith("class:lead:") and not self.leads:
            return True
        if event == "reveal" and self.board.question and self.tab.visitor.asking:
            return True  # Only "Reveal the answers" uncovers a question to the class.
        return super().takes(event, text)

    def on_recall(self, text: str) -> None:
        self.secret = text if re.fullmatch(r"[\w-]{22}", text) else secrets.token_urlsafe(16)

    def on_invite(self, text: str) -> None:
        self.inviting = text == "1"

    def work(self) -> None:
        if self.leads:
            self.lead()
        elif room.ADDRESSES:
            self.attend()

    # A student.

    def set_following(self, following: bool) -> None:
        """Models that the teacher's page trains do not replace the student's."""
        visitor = self.tab.visitor
        if following and not self.following:
            self.own_models, self.followed = dict(visitor.workspace.own_models), None
            self.guide.on_close("")
        elif self.following and not following:
            visitor.workspace.own_models.update(self.own_models)
            visitor.presenting = False
        self.following = following

    def on_follow(self, text: str) -> None:
        self.set_following(text == "1")
        self.comes_back = False

    def borrow(self, link: str) -> None:
        """Show a page of the teacher's, and put aside the student's own."""
        page = checks.page_of(link)
        own = self.tab.lessons.get(page)
        if (
            own
            and own.query() not in (self.borrowed.get(page), {}, own.opening)
            and own.query() != checks.opened(link, False).query()
        ):
            self.saved = (*self.saved[1 - MOST_SAVED :], self.tab.lessons.pop(page))
        self.tab.show(link)
        self.borrowed[page] = self.tab.lesson.query()

    def on_mine(self, text: str) -> None:
        """Back to the last page that was put aside."""
        self.on_follow("0")
        if self.saved:
            *rest, lesson = self.saved
            self.saved, lesson.visitor, self.tab.lessons[lesson.path] = tuple(rest), self.tab.visitor, lesson
            self.tab.turn_to(lesson.path)

    def on_question(self, text: str) -> None:
        if question := self.board.question:
            self.comes_back = self.comes_back or self.following
            self.set_following(False)
            self.guide.on_close("")
            self.borrow(question.step.link)
            self.entered = question

    def at(self, question: Question) -> bool:
        """Whether the page on show is the one that the question is about."""
        step = question.step
        if self.tab.page != checks.page_of(step.link) or self.entered is not question:
            return False
        return step.check not in PREDICTIONS or not checks.asks_another(step, self.tab.lesson)

    def attend(self) -> None:
        visitor, question, projection = self.tab.visitor, self.board.question, self.board.projection
        if self.following and self.followed and self.tab.page != checks.page_of(self.followed.address):
            self.set_following(False)  # So does going to another page.
        if question is not self.question:
            self.question, self.typed = question, ""
            if question and self.following and not question.closed:
                self.on_question("")
        if self.comes_back and (not question or question.revealed):
            self.on_follow("1")
        if self.following and projection:
            if projection != self.followed:
                self.followed = projection
                self.borrow(projection.address)
            visitor.asking = projection.asking
        elif question and not question.revealed and self.at(question):
            visitor.asking, visitor.pointed = question.step.check in PREDICTIONS, question.step.point

    def on_type(self, text: str) -> None:
        self.typed = text[:40]

    on_choose = on_type

    def on_bit(self, row: str, text: str) -> None:
        self.typed = checks.flipped(self.typed, int(row))

    def on_check(self, text: str) -> None:
        """Send. Until now, nothing of the student's has left their tab."""
        question = self.question
        if not question or question is not self.board.question or question.closed or not self.secret:
            raise BadValue(_("That question is closed."))
        if not self.at(question):
            raise BadValue(_("Open the question first."))
        if question.step.check == "choice" and not self.typed:
            raise BadValue(_("Choose an answer first."))
        answer = questions.answer_of(question.step, self.typed, self.tab.lesson, self.tab.page_address)
        if question.drawn and not answer.figure:
            raise BadValue(_("Draw a digit first."))
        self.board.hand_in(question, self.secret, answer)

    # The teacher.

    @property
    def askable(self) -> Step | None:
        if step := self.guide.step:
            return step if step.check else None
        return questions.question_of(self.tab.lesson, self.digit)

    def lead(self) -> None:
        if self.opened is not (opened := self.board.opened):
            self.opened, self.viewing = opened, False
            self.guide.show(opened[0] if opened else "/")
            self.tab.lesson.shown = self.tab.lesson.answers()
        step, asked = self.guide.step, self.board.question
        if (
            asked
            and not asked.revealed
            and asked.step.check in PREDICTIONS
            and self.tab.page == checks.page_of(asked.step.link)
        ):
            self.tab.visitor.asking = True
        now = Projection(self.tab.page_address, self.tab.visitor.asking, step.say if step else "")
        # A second tab, for a first look at drawings, takes the projector's place only once it is used.
        if now != self.projected and (self.projected or not self.board.projection):
            self.board.project(now)
        self.projected = now
        if (question := self.board.question) and question.revealed and question is not self.question:
            self.question, self.viewing = question, True
        self.viewing = self.viewing and bool(question and question.closed)

    def on_lead(self, what: str, text: str) -> None:
        actions: dict[str, Any] = {"ask": lambda: self.board.ask(self.askable), "end": lambda: self.board.ask(None)}
        if what in actions:
            actions[what]()
        elif what == "digit":
            self.digit = fields.read_whole(text, 0, 9)
        elif question := self.board.question:
            self.with_answers(question, what, text)
            self.board.wake(lambda member: member.leads or what in ("view", "reveal"))

    def with_answers(self, question: Question, what: str, text: str) -> None:
        if what == "view":
            question.closed, self.viewing = True, text == "1"
        elif what == "reveal" and (question.closed or not question.drawn):  # Drawings are looked at first.
            question.closed = question.revealed = True
        elif what == "hide":
            question.hidden ^= {int(text)}
        elif what == "open" and question.revealed and (answer := question.shown().get(int(text))):
            self.board.opened = (answer.link,)
