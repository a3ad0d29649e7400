"""A teacher's window. One of them is the projector, which the class follows, and any of them can ask and reveal."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Self
from urllib.parse import urlencode

from thetalab.engine import door, fields, passes
from thetalab.engine.companion import Companion
from thetalab.engine.events import Event, Kind
from thetalab.engine.fields import BadValue
from thetalab.engine.presenting import CLICKER, REVEAL
from thetalab.engine.spotlight import Spotlight
from thetalab.engine.tab import Tab, read_link
from thetalab.lessons.classroom import board, prompts
from thetalab.lessons.classroom.board import Board, Poll, Projection
from thetalab.lessons.classroom.prompts import Prompt
from thetalab.lessons.guide.state import GuideState
from thetalab.locale import _

_BIRTHS = count()


class TeacherState(Companion):
    name = "lead"
    parameters = ("lead",)  # The key. It leaves the address at once, since the address is on the projector.

    window = ""  # Its name, which a reload keeps. It has none until it leads.
    viewing = ""  # The id of the poll whose answers it shows.
    digit = 7  # The one that the class is asked to draw.
    kept = ""  # The note on its pass.
    opens_at = ""  # Its address, once its own has been read.
    asks_again = False  # It has come back to a restarted server, which has lost the question that was open.
    # What the projector has acted on: a poll with whether it was revealed, and the board's last wish.
    seen: tuple[Poll | None, bool] = (None, False)
    wish: object = None

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.born = next(_BIRTHS)

    def inherit(self, earlier: Self) -> None:
        super().inherit(earlier)
        self.born, self.kept = next(_BIRTHS), ""

    @property
    def board(self) -> Board:
        return board.BOARD

    @property
    def guide(self) -> GuideState:
        return self.tab.companion(GuideState)

    def _twins(self, window: str) -> list[TeacherState]:
        return [one for one in self.board.teachers.present() if isinstance(one, TeacherState) and one.window == window]

    @property
    def is_projector(self) -> bool:
        """Whether the class follows this window. Of a tab and its duplicate, it follows the older."""
        named = bool(self.window) and self.window == self.board.projector
        return named and all(self.born <= twin.born for twin in self._twins(self.window))

    @property
    def askable(self) -> Prompt | None:
        if not self.is_projector:
            return self.board.askable
        if (guide := self.guide.guide) and self.guide.step and self.guide.on_its_page:
            return prompts.of_step(guide, self.guide.at)
        return prompts.of_page(self.tab.lesson, self.digit)

    # Beginning to lead.

    def follow(self, query: Mapping[str, str]) -> None:
        has_key = door.is_key(query.get("lead", ""))
        self.tab.leads = self.tab.leads or has_key
        if not self.tab.leads:
            if "lead" in query:
                words = _("That is not the teacher’s link. ThetaLab prints a new one each time that it starts.")
                self.tab.visitor.notify(words)
            return
        self.board.teachers.add(self)
        if self.window:
            return
        self.window, self.wish = secrets.token_hex(8), self.board.wanted
        if not has_key:
            return self.come_back(read_link(passes.find(self.tab.tokens) or ""))
        if not self._twins(self.board.projector):
            self.board.projector = self.window
        if set(query) <= {"lead", "lang"} and self.tab.page == "gates" and self.board.projection:
            self.opens_at = self.board.projection.whole_address  # The bare link opens where the lecture is.

    def come_back(self, note: Mapping[str, str]) -> None:
        """Take up again, after the server has been restarted, the role that the note on this window's pass records."""
        self.digit = int(note.get("digit", self.digit))
        self.asks_again = "asking" in note
        if "projector" in note and not self.board.chosen:
            self.board.projector = self.window

    def keep_pass(self) -> None:
        poll, projector = self.board.poll, self.is_projector
        facts = {"digit": self.digit}
        if projector:
            facts["projector"] = 1
        if projector and poll and not poll.closed and poll.prompt == self.askable:
            facts["asking"] = 1
        note = urlencode(facts)
        if self.tab.tokens and note != self.kept:
            passes.keep(self.tab.tokens[0], note)
            self.kept = note

    def left(self) -> None:
        if self.tab.leads:
            self.board.teacher_left()

    # Events.

    def handle(self, event: str, text: str) -> None:
        if self.tab.leads:
            super().handle(event, text)

    def takes(self, event: Event, kind: Kind) -> bool:
        """Handle the clicker during a question, and refuse whatever would give its answer away on the projector."""
        if not (poll := self.board.poll) or not self.is_projector:
            return False
        if event.name == CLICKER:
            return self.click(poll, event.text == "next")
        to_the_guide = event.name.startswith(f"{GuideState.name}:") and kind is Kind.CHANGE
        if not poll.revealed and ((to_the_guide and poll.prompt.guide) or (event.name == REVEAL and self.spotlight())):
            raise BadValue(_("The class is answering. Reveal the answers, or end the question."))
        return False

    def click(self, poll: Poll, onward: bool) -> bool:
        """Apply a press of the clicker to the poll.

        Page Down closes the question and reveals it. The next press ends it, and goes on to the guide or the page.
        """
        if poll.revealed:
            self.board.end(poll)
            return False
        if onward:
            self.board.close(poll, reveal=True)
            if not poll.revealed:
                self.tab.visitor.notify(_("The question is closed. Preview the drawings before the class sees them."))
        return True

    def poll(self, named: str) -> Poll:
        if not (poll := self.board.poll) or poll.id != named:
            raise BadValue(_("That question is closed."))
        return poll

    def on_project(self, text: str) -> None:
        self.window = self.board.projector = secrets.token_hex(8)
        self.board.chosen, self.wish = True, self.board.wanted
        self.board.teachers.wake()

    def on_digit(self, text: str) -> None:
        self.digit = fields.read_whole(text, 0, 9)

    def on_ask(self, text: str) -> None:
        if prompt := self.askable:
            self.board.ask(prompt)

    def on_reveal(self, named: str) -> None:
        self.board.close(self.poll(named), reveal=True)

    def on_end(self, named: str) -> None:
        if (poll := self.board.poll) and poll.id == named:
            self.board.end(poll)

    def on_view(self, named: str, text: str) -> None:
        poll = self.poll(named)
        poll.previewed, self.viewing = True, named if text == "1" else ""
        self.board.close(poll)

    def on_hide(self, named: str, number: str, text: str) -> None:
        poll = self.poll(named)
        poll.hidden = poll.hidden | {int(number)} if text == "1" else poll.hidden - {int(number)}
        self.board.teachers.wake()

    def on_open(self, named: str, text: str) -> None:
        poll = self.poll(named)
        if poll.revealed and (answer := poll.shown().get(int(text))):
            self.board.wanted = (answer.link,)
            self.board.teachers.wake()

    # Each picture.

    def work(self) -> None:
        if address := self.opens_at:
            self.opens_at = ""
            self.tab.open(address)
        if not self.is_projector:
            return
        if self.asks_again:
            self.asks_again = False
            self.on_ask("")
        if (wanted := self.board.wanted) and wanted is not self.wish:
            self.wish = wanted
            self.show(wanted[0])
        poll = self.board.poll
        if poll and self.seen != (poll, poll.revealed):
            self.show_state_of(poll)
        self.seen = poll, bool(poll and poll.revealed)
        if poll and poll.revealed and poll.prompt.guide and self.guide.step is not poll.prompt.step:
            self.board.end(poll)  # Its tally must not cover the next step.

    def show(self, wanted: Prompt | str) -> None:
        if isinstance(wanted, str):
            self.viewing = ""
            self.guide.show(wanted)
            self.tab.lesson.shown = self.tab.lesson.answers()
        elif wanted.guide:
            self.guide.turn(wanted.number, wanted.guide)
        else:
            self.guide.on_close("")
            self.guide.show(wanted.question.link)

    def show_state_of(self, poll: Poll) -> None:
        """Cover the projector's page while the question is asked, and show its answer once it is revealed."""
        in_guide = self.guide.step is poll.prompt.step
        if poll.revealed:
            self.viewing = poll.id
            if in_guide:
                self.guide.uncover()
            elif self.tab.page == poll.prompt.question.page:
                self.tab.lesson.shown = self.tab.lesson.answers()
        elif in_guide and self.guide.visit.answered:
            self.guide.turn(self.guide.at)

    def spotlight(self) -> Spotlight | None:
        poll = self.board.poll
        if not (self.tab.leads and poll and not poll.revealed and self.tab.page == poll.prompt.question.page):
            return None
        light = poll.prompt.question.spotlight(None)
        return light if light.asking else None

    def drawn(self) -> None:
        if not self.tab.leads:
            return
        if self.is_projector:
            light, step = self.tab.visitor.spotlight, self.guide.step
            projection = Projection(
                self.tab.page_address, self.tab.address, light and replace(light, blanks=None), step.say if step else ""
            )
            self.board.project(projection, self.askable)
        self.board.notice_teacher()
        self.keep_pass()
