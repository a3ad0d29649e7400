"""How a guide or a class shows a page: what it covers and what it points at. And the numbers that it can ask about."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

EVERYTHING = "everything"  # The cover of a question that names no value.


class Value(NamedTuple):
    """A number that a page offers to guides, worked out from the page's state."""

    number: float
    cover: Hashable  # What the page must hide while the number is asked for. Only that page knows what it means.
    slips: tuple[tuple[float, str], ...] = ()  # What a usual slip would give, and its sentence, not yet translated.
    told: str = ""  # For a task that is not done yet, where the bare number would puzzle.


class Blanks(NamedTuple):
    """Answers that are filled in on the page itself. Choosing the one at a place sends `event` with that place."""

    event: str
    filled: str


@dataclass(frozen=True)
class Spotlight:
    asking: bool = False  # A prediction waits for its answer.
    covers: frozenset[Hashable] = frozenset()  # Of that prediction, and of those that follow on the same page.
    given: Hashable = None  # The cover of a prediction that has just been answered, and so must be seen.
    panels: tuple[str, ...] = ()  # Those that it points at.
    dims: bool = False  # The other panels step back.
    plain: bool = False  # The page leaves out the words that have not been explained yet.
    blanks: Blanks | None = None
    sketch: str = ""  # Strokes to be traced on the pad, as path data.

    @property
    def predicting(self) -> bool:
        """Whether the spotlight is for a prediction, before or after its answer, and not for a task."""
        return self.asking or self.given is not None


def together(spotlights: Iterable[Spotlight | None]) -> Spotlight | None:
    """One spotlight for all of a tab's companions. Whatever any of them covers is covered."""
    lit = list(filter(None, spotlights))
    if len(lit) < 2:
        return next(iter(lit), None)
    asking = any(one.asking for one in lit)
    return Spotlight(
        asking,
        frozenset().union(*(one.covers for one in lit)),
        None if asking else next((one.given for one in lit if one.given is not None), None),
        tuple(sorted({panel for one in lit for panel in one.panels})),
        any(one.dims for one in lit),
        any(one.plain for one in lit),
        next((one.blanks for one in lit if one.blanks), None),
        "".join(one.sketch for one in lit),
    )
