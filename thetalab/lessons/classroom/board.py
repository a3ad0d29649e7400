"""What the whole class shares: the projector's page, and the questions with their answers. It lives in memory alone."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import Lock, Timer
from typing import NamedTuple
from weakref import WeakSet

from thetalab.engine.companion import Companion
from thetalab.engine.spotlight import Spotlight
from thetalab.lessons.classroom.prompts import Prompt
from thetalab.lessons.questions.question import Answer

REST, PAUSE = 0.1, 0.8  # Seconds: followers hear of a change this soon, but no more often than this.
GRACE = 4  # Seconds for which a teacher may be gone, as in a reload, before the class is told.
MOST_ANSWERS = 2000


@dataclass(eq=False)
class Poll:
    """One asking of a question. Whatever is sent about it names its `id`, so nothing late can count for another."""

    prompt: Prompt
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    answers: dict[str, Answer] = field(default_factory=dict)  # By the visitor's secret, which is never shown.
    closed: bool = False
    previewed: bool = False
    revealed: bool = False
    hidden: frozenset[int] = frozenset()

    def all(self) -> dict[int, Answer]:
        return dict(enumerate(list(self.answers.values())))

    def shown(self) -> Mapping[int, Answer]:
        return {n: answer for n, answer in self.all().items() if n not in self.hidden}


class Projection(NamedTuple):
    address: str  # Of the page alone,
    whole_address: str  # and with the teacher's place in her guide.
    spotlight: Spotlight | None = None
    words: str = ""  # Of the guide's step.


def _later(seconds: float, job: Callable[[], None]) -> Timer:
    timer = Timer(seconds, job)
    timer.daemon = True
    timer.start()
    return timer


class Members[T: Companion]:
    """A set of the teachers or students of a class. Each stays in it for as long as its tab exists."""

    def __init__(self) -> None:
        self._all: WeakSet[T] = WeakSet()
        self._lock = Lock()

    def add(self, member: T) -> None:
        with self._lock:
            self._all.add(member)

    def present(self) -> list[T]:
        with self._lock:
            return [member for member in self._all if member.tab.connections]

    def wake(self) -> None:
        for member in self.present():
            member.tab.wake()

    def discard(self, member: T) -> None:
        with self._lock:
            self._all.discard(member)


class Board:
    def __init__(self) -> None:
        self.teachers = Members[Companion]()
        self.students = Members[Companion]()
        self.followers = Members[Companion]()
        self.has_teacher = False  # As the class was last told.
        self.projector = ""  # The name of the teacher's window that the class sees,
        self.chosen = False  # and whether she has said so since the server started.
        self.projection: Projection | None = None
        self.askable: Prompt | None = None  # The question on the projector.
        self.poll: Poll | None = None
        self.polls: list[Poll] = []  # Every one that has been asked.
        self.wanted: tuple[Prompt | str] | None = None  # What the projector is to show next. Each wish is a new tuple.
        self._lock = Lock()
        self._timer: Timer | None = None
        self._told = 0.0

    def wake_all(self) -> None:
        self.teachers.wake()
        self.students.wake()

    def notice_teacher(self) -> None:
        if self.has_teacher != bool(self.teachers.present()):
            self.has_teacher = not self.has_teacher
            self.students.wake()

    def teacher_left(self) -> None:
        self.teachers.wake()
        _later(GRACE, self.notice_teacher)

    def project(self, projection: Projection, askable: Prompt | None) -> None:
        """Note what the projector shows. Followers are told at a slower pace than a drag changes it."""
        could_ask, self.askable = bool(self.askable), askable
        if could_ask != bool(askable):
            self.teachers.wake()
        if projection == self.projection:
            return
        self.projection = projection
        with self._lock:
            self._timer = self._timer or _later(max(REST, self._told + PAUSE - time.monotonic()), self._tell_followers)

    def _tell_followers(self) -> None:
        with self._lock:
            self._timer, self._told = None, time.monotonic()
        self.followers.wake()

    def ask(self, prompt: Prompt) -> None:
        """Put a question to the class. A second press, or a press in another window, asks nothing more."""
        with self._lock:
            if not self.poll:
                self.poll = Poll(prompt)
                self.polls.append(self.poll)
        self.wake_all()

    def close(self, poll: Poll, reveal: bool = False) -> None:
        """Take no more answers, and reveal them if asked to. Drawings wait until the teacher has looked at them."""
        with self._lock:
            poll.closed = True
            poll.revealed = poll.revealed or (reveal and (poll.previewed or not poll.prompt.drawn))
        self.wake_all()

    def end(self, poll: Poll) -> None:
        with self._lock:
            poll.closed = True
            self.poll = None if self.poll is poll else self.poll
        self.wake_all()

    def show_again(self, poll: Poll) -> None:
        self.poll, self.wanted = poll, (poll.prompt,)
        self.close(poll, reveal=True)

    def hand_in(self, poll: Poll, secret: str, answer: Answer) -> bool:
        """Record a student's answer in place of any earlier one, and say whether the question was still open."""
        with self._lock:
            if counts := not poll.closed and (secret in poll.answers or len(poll.answers) < MOST_ANSWERS):
                poll.answers[secret] = answer
        self.teachers.wake()
        return counts


BOARD = Board()
