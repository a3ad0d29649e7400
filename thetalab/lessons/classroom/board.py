"""What the whole class shares: the teacher's page, the open question, and its answers. It lives in memory alone."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import Lock, Timer
from typing import NamedTuple, Protocol
from weakref import WeakSet

from thetalab.lessons.guide.steps import Step

REST, PAUSE = 0.1, 0.8  # Seconds: followers hear of a change this soon, but no more often than this.
MOST_ANSWERS = 2000


class Answer(NamedTuple):
    """It holds nothing that a student typed but numbers."""

    right: bool
    given: float | str = ""  # An option's number, a number, or four bits.
    link: str = ""  # A task's page.
    figure: str = ""  # Its boundary or its strokes, as path data.
    readings: tuple[int, ...] = ()  # Of a drawing, by each shipped model.


@dataclass(eq=False)
class Question:
    step: Step
    answers: dict[str, Answer] = field(default_factory=dict)  # By the visitor's secret, which is never shown.
    closed: bool = False
    revealed: bool = False
    hidden: frozenset[int] = frozenset()

    @property
    def drawn(self) -> bool:
        return self.step.check == "reads" and "input=draw" in self.step.link

    def shown(self) -> Mapping[int, Answer]:
        return {n: answer for n, answer in enumerate(list(self.answers.values())) if n not in self.hidden}


class Projection(NamedTuple):
    address: str
    asking: bool | None = None  # As `Visitor.asking`.
    words: str = ""  # Of the guide's step.


class Member(Protocol):
    following: bool

    @property
    def leads(self) -> bool: ...

    @property
    def present(self) -> bool: ...

    def wake(self) -> None: ...


class Board:
    def __init__(self) -> None:
        self.lock = Lock()
        self.projection: Projection | None = None
        self.question: Question | None = None
        self.opened: tuple[str] | None = None  # An answer that the teacher's tabs are to show. Each is a new tuple.
        self._members: WeakSet[Member] = WeakSet()
        self._timer: Timer | None = None
        self._told = 0.0

    def enter(self, member: Member) -> None:
        with self.lock:
            self._members.add(member)

    def members(self) -> list[Member]:
        with self.lock:
            return [member for member in self._members if member.present]

    def wake(self, who: Callable[[Member], bool] = lambda member: True) -> None:
        for member in filter(who, self.members()):
            member.wake()

    def project(self, projection: Projection) -> None:
        """A drag changes the teacher's page sixty times a second, so followers are told of it at a slower pace."""
        first, self.projection = self.projection is None, projection
        if first:
            self.wake()
        with self.lock:
            if not self._timer:
                self._timer = Timer(max(REST, self._told + PAUSE - time.monotonic()), self._tell_followers)
                self._timer.daemon = True
                self._timer.start()

    def _tell_followers(self) -> None:
        with self.lock:
            self._timer, self._told = None, time.monotonic()
        self.wake(lambda member: member.following)

    def ask(self, step: Step | None) -> None:
        """A new question, or none. The answers to the one before are gone."""
        self.question = Question(step) if step else None
        self.wake()

    def hand_in(self, question: Question, secret: str, answer: Answer) -> None:
        """A second answer replaces the first."""
        with self.lock:
            if not question.closed and (secret in question.answers or len(question.answers) < MOST_ANSWERS):
                question.answers[secret] = answer
        self.wake(lambda member: member.leads)


BOARD = Board()
