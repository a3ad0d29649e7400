"""A student's tab: following the projector, answering its questions, or working alone."""

import copy
import re
import secrets
from collections.abc import Mapping
from typing import Self

from thetalab.engine import room
from thetalab.engine.companion import Companion
from thetalab.engine.events import Event, Kind, unasked
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.engine.presenting import REVEAL
from thetalab.engine.spotlight import EVERYTHING, Spotlight
from thetalab.lessons.classroom import board
from thetalab.lessons.classroom.board import Board, Poll, Projection
from thetalab.lessons.guide.state import GuideState
from thetalab.lessons.questions.links import page_of
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.question import Sheet
from thetalab.lessons.questions.table import flipped
from thetalab.lessons.questions.task import Task
from thetalab.locale import _

MOST_SAVED = 200  # Pages. Each is a few fields.


class StudentState(Companion):
    name = "class"
    parameters = ("follow", "asked")

    secret: str | None = None  # The browser keeps it, so that a second tab gives no second answer.
    following = False
    followed: Projection | None = None  # What they were last shown of the teacher's.
    lacks_files = False  # That page has files of the teacher's own.
    lent: Mapping[str, object] = {}  # The settings of each page as the teacher's or a question's link left it.
    saved: tuple[Lesson, ...] = ()  # Their own pages, where the teacher's took their place.
    poll: Poll | None = None  # The last that they have seen,
    entered = False  # and whether they have opened its page.
    typed = ""
    sent: object = None  # What the page and the answer box held when they pressed Send.
    wary = False  # The server was restarted during a question, and the teacher is not back yet.

    @property
    def board(self) -> Board:
        return board.BOARD

    @property
    def in_class(self) -> bool:
        return bool(room.ADDRESSES) and not self.tab.leads

    @property
    def answering(self) -> Poll | None:
        """The poll that the student is answering: its page is open, and its answers are not yet revealed."""
        return self.poll if self.entered and self.poll and not self.poll.revealed else None

    def sheet(self, poll: Poll) -> Sheet:
        words = _("Send again") if (self.secret or "") in poll.answers else _("Send")
        return Sheet(f"class:{{}}:{poll.id}", self.typed, words)

    def state_of_answer(self, poll: Poll) -> object:
        return self.typed if isinstance(poll.prompt.question, Prediction) else self.tab.lesson.settings()

    # Links.

    def inherit(self, earlier: Self) -> None:
        super().inherit(earlier)
        self.saved = tuple(map(copy.copy, earlier.saved))

    def query(self) -> dict[str, str]:
        """The parameters `follow` and `asked`.

        The second keeps the page covered on a server that has been restarted.
        """
        light = self.spotlight()
        query = {"follow": self.following, "asked": light and light.asking}
        return {name: "1" for name, holds in query.items() if holds}

    def follow(self, query: Mapping[str, str]) -> None:
        if self.in_class:
            self.board.students.add(self)
            self.wary = query.get("asked") == "1"
            if self.wary or query.get("follow") == "1":  # The page at this address was lent, and is not their work.
                self.lent = {self.tab.page: self.tab.lesson.settings(), **self.lent}
            self.set_following(query.get("follow") == "1")

    # Following.

    def set_following(self, following: bool) -> None:
        if following:
            self.board.followers.add(self)
            self.tab.companion(GuideState).on_close("")
        elif self.following:
            self.board.followers.discard(self)
            self.tab.visitor.presenting = False
            if not self.answering:
                self.tab.give_back()
        self.following = following
        self.followed = None
        self.lacks_files = False

    def takes(self, event: Event, kind: Kind) -> bool:
        """Refuse what would uncover the answer, and stop following if the student changes the page."""
        poll = self.answering
        for_page = event.name.partition(":")[0] not in self.tab.companions
        if event.name == REVEAL and (light := self.spotlight()) and (light.asking or light.covers):
            raise BadValue(_("The teacher has not revealed this yet."))
        if poll and for_page and self.tab.page == poll.prompt.question.page:
            if isinstance(task := poll.prompt.question, Task) and task.forbids(event.name, kind):
                raise BadValue(_("In this step, set the weights yourself."))
        elif self.following and kind in (Kind.CHANGE, Kind.SHORTCUT):
            self.set_following(False)
        return False

    @unasked
    def on_recall(self, text: str) -> None:
        self.secret = text if re.fullmatch(r"[\w-]{22}", text) else self.secret or secrets.token_urlsafe(16)

    def on_follow(self, text: str) -> None:
        self.set_following(text == "1" and self.in_class)

    def is_own_work(self, lesson: Lesson) -> bool:
        return lesson.settings() != self.lent.get(lesson.path) and lesson.query() not in ({}, lesson.opening)

    def borrow(self, link: str) -> None:
        """Show a page of the teacher's, put aside the student's own work on it, and remember what was lent.

        The link's notices would be about the teacher's files, so they are not shown, but set `lacks_files`.
        """
        own, visitor = self.tab.lessons.get(page_of(link)), self.tab.visitor
        if own and self.is_own_work(own):
            self.saved = (*self.saved[1 - MOST_SAVED :], self.tab.lessons.pop(own.path))
        notices, visitor.notices = visitor.notices, []
        self.tab.show(link, borrowed=True)
        self.lacks_files, visitor.notices = bool(visitor.notices), notices
        self.lent = {**self.lent, self.tab.page: self.tab.lesson.settings()}

    def on_mine(self, text: str) -> None:
        """Go back to the student's last page that was put aside. Work that it replaces is put aside in turn."""
        self.entered = False
        self.set_following(False)
        if self.saved:
            *rest, lesson = self.saved
            present = self.tab.lessons.get(lesson.path)
            replaced = [present] if present and self.is_own_work(present) else []
            self.saved = (*replaced, *rest)
            lesson.visitor, self.tab.lessons[lesson.path] = self.tab.visitor, lesson
            self.tab.turn_to(lesson.path)

    # Answering.

    def open_poll(self, named: str) -> Poll:
        if not (poll := self.poll) or poll.id != named or poll.closed:
            raise BadValue(_("That question is closed."))
        return poll

    def on_question(self, named: str) -> None:
        """Open the question's page. A task keeps any work that the student has done on it."""
        question = self.open_poll(named).prompt.question
        self.tab.companion(GuideState).on_close("")
        page = self.tab.lessons.get(question.page)
        if self.entered and isinstance(question, Task) and page and question.fits(page):
            self.tab.turn_to(question.page, borrowed=True)
        else:
            self.borrow(question.link)
        self.entered, self.followed = True, None

    def on_type(self, named: str, text: str) -> None:
        self.open_poll(named)
        self.typed = text[:40]

    on_choose = on_type

    def on_flip(self, named: str, text: str) -> None:
        self.on_type(named, flipped(self.typed, int(text)))

    def on_check(self, named: str, text: str) -> None:
        """Send the answer to the teacher. Until now, nothing of the student's has left their tab."""
        poll, lesson = self.open_poll(named), self.tab.lesson
        question = poll.prompt.question
        if not (self.entered and self.secret and question.fits(lesson)):
            raise BadValue(_("The page has changed. Open the question again, and then send your answer."))
        if isinstance(question, Task) and lesson.on_its_way():
            raise BadValue(_("It is still training."))
        if not self.board.hand_in(poll, self.secret, question.answer(self.typed, lesson, self.tab.page_address)):
            raise BadValue(_("That question is closed."))
        self.sent = self.state_of_answer(poll)

    # Each picture.

    def work(self) -> None:
        if not self.in_class:
            return
        poll, projection = self.board.poll, self.board.projection
        if self.following and self.followed and self.tab.page != page_of(self.followed.address):
            self.set_following(False)  # They have gone to another page.
        if poll is not self.poll:
            self.poll = poll
            self.entered = False
            self.typed = ""
            self.sent = None
        if poll and not poll.closed and not self.entered and (self.following or self.wary):
            self.on_question(poll.id)
        self.wary = self.wary and not projection
        if self.following and not self.answering and projection and projection != self.followed:
            self.followed = projection
            self.borrow(projection.address)

    def spotlight(self) -> Spotlight | None:
        poll = self.poll
        if self.wary:
            return Spotlight(asking=True, covers=frozenset([EVERYTHING]))
        if poll and self.answering and self.tab.page == poll.prompt.question.page:
            return poll.prompt.step.spotlight(None if poll.closed else self.sheet(poll))
        if self.following and self.followed:
            return self.followed.spotlight
        if poll and not poll.revealed and isinstance(question := poll.prompt.question, Prediction):
            # Someone who comes to the very same page on their own must not read the answer there.
            same = self.tab.page == question.page and self.tab.lesson.settings() == question.first_settings
            return question.spotlight(None) if same else None
        return None
