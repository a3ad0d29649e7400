"""What every kind of question does, and the small things that they hand around."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from thetalab.engine import controls as c
from thetalab.engine.lesson import Lesson
from thetalab.engine.spotlight import Spotlight
from thetalab.lessons.questions.keys import Keys
from thetalab.lessons.questions.links import opened, page_of
from thetalab.views.markup import Child


class Verdict(NamedTuple):
    right: bool
    reason: str = ""  # Why not, in the reader's language.


class Answer(NamedTuple):
    """What a student hands in. It holds nothing that they typed but numbers."""

    right: bool
    given: str = ""  # Equal answers have equal texts, which `Question.in_words` can say.
    link: str = ""  # A task's page.
    figure: str = ""  # Its boundary or its strokes, as path data.
    readings: tuple[int, ...] = ()  # Of a drawing, by each shipped model.


class Bar(NamedTuple):
    """One line of a tally."""

    words: str
    right: bool
    total: int


class Sheet(NamedTuple):
    """An answer that is being given."""

    events: str  # With a place for "type", "choose", "flip" or "check", such as "guide:{}".
    typed: str = ""
    send: str = ""  # The words on the button that hands it in.
    at_once: bool = False  # Choosing an option hands it in.

    def button(self) -> Child:
        return c.button(self.send, self.events.format("check"), css="primary")


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question about the page that `link` opens. One question serves every visitor, so it keeps only plain facts."""

    check: ClassVar[str]  # Its name in a guide's file,
    keys: ClassVar[Keys] = {}  # the keys that it has there,
    needed: ClassVar[tuple[str, ...]] = ()  # and those of them that it cannot do without.
    only_on: ClassVar[str] = ""  # The page that it needs, if it needs one.

    link: str
    solution: str = ""

    @classmethod
    def read(cls, table: Mapping[str, Any], link: str, solution: str) -> Self:
        """The question in a step's table, whose keys have been checked. It raises `Mistake`."""
        return cls(link=link, solution=solution)

    def try_out(self) -> None:
        """Raise `Mistake` unless it can be answered. This does all the training that its links ask for."""
        raise NotImplementedError

    @cached_property
    def page(self) -> str:
        return page_of(self.link)

    @property
    def uncovered(self) -> str:
        """The link that shows the answer."""
        return self.solution or self.link

    @cached_property
    def first_settings(self) -> dict[str, object]:
        return opened(self.link).settings()

    @cached_property
    def last_settings(self) -> dict[str, object]:
        return opened(self.uncovered).settings()

    @property
    def cover(self) -> Hashable:
        """What its page hides while the number that it is about is asked for."""
        return None

    @property
    def sketch(self) -> str:
        """What its hint draws on the page, as path data."""
        return ""

    def spotlight(self, sheet: Sheet | None) -> Spotlight:
        """What the question's page covers while it waits for an answer. Without a sheet, this visitor gives none."""
        return Spotlight()

    def fits(self, lesson: Lesson) -> bool:
        """Whether this page is still the one that the question is about."""
        raise NotImplementedError

    def box(self, sheet: Sheet) -> Child:
        """The controls that take an answer."""
        return sheet.button()

    def judge(self, typed: str, lesson: Lesson) -> Verdict:
        """The verdict on what was typed for a prediction, or on the page for a task.

        Raises `BadValue` for no answer.
        """
        raise NotImplementedError

    def answer(self, typed: str, lesson: Lesson, link: str) -> Answer:
        raise NotImplementedError

    def in_words(self, given: str) -> str:
        """An answer as a reader would say it. It raises `ValueError` if the text is not one."""
        raise NotImplementedError

    def tally(self, answers: Sequence[Answer]) -> list[Bar]:
        """Bars that together count every answer."""
        raise NotImplementedError

    def commonest_wrong(self, answers: Sequence[Answer]) -> Bar | None:
        wrong = Counter(answer.given for answer in answers if answer.given and not answer.right)
        return next((Bar(self.in_words(given), False, total) for given, total in wrong.most_common(1)), None)
