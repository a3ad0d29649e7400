"""Covered answers: a presenter reveals them with a clicker, unless a guide or a class has a spotlight on the page."""

from collections.abc import Hashable

from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.engine.panels import Panels
from thetalab.engine.spotlight import EVERYTHING

CLICKER, REVEAL = "clicker", "reveal"  # Every page has these events.


class Presenting(Panels):
    """The part of a lesson that knows which of its answers may be seen."""

    open = looking(fields.choice("", "why", "code"))  # Which fold below the page is open.
    shown = looking(fields.whole(0, 0, 9))  # How many answers the presenter has revealed.

    # What a page with answers fills in.

    def question(self) -> Hashable:
        """What the class is being asked. Whenever it changes, the answers are covered again."""
        return None

    def answers(self) -> int:
        """How many answers presenting mode covers."""
        return 0

    def move_on(self, direction: int) -> bool:
        """Go forward (1) once every answer shows, or back (−1) once none does. False leads to the neighbouring page."""
        return False

    # What a page asks while it is drawn.

    @property
    def covering(self) -> bool:
        """Whether the page must not give answers away."""
        return self.spotlight.asking if self.visitor.spotlight else self.visitor.presenting

    def covered(self, answer: int) -> bool:
        """Whether this answer, counted from 0, is still hidden."""
        if self.visitor.spotlight:
            return self.spotlight.asking
        return self.visitor.presenting and self.shown <= answer

    def withholds(self, cover: Hashable) -> bool:
        """Whether a value with this cover is asked for, now or in the next steps."""
        return cover in self.spotlight.covers or EVERYTHING in self.spotlight.covers

    @property
    def staged_fold(self) -> str:
        """The fold that takes the place of the panels while presenting. One that is open by default does not."""
        if self.visitor.presenting and not self.visitor.spotlight:
            return vars(self).get("open", "")
        return ""

    # Links. Presenting is the same on all pages of a tab, so it is no field.

    def parameters(self) -> dict[str, str]:
        parameters = super().parameters()
        if self.staged_fold:
            parameters["open"] = self.staged_fold
        if self.visitor.presenting:
            parameters["present"] = "1"
        return parameters

    def read_parameter(self, name: str, text: str) -> None:
        if name == "present":
            self.on_present(text)
        else:
            super().read_parameter(name, text)

    # Events.

    def on_present(self, text: str) -> None:
        self.visitor.presenting = fields.flag().read(text)

    def on_clicker(self, text: str) -> None:
        direction = 1 if text == "next" else -1
        shown = min(self.shown, self.answers()) + direction
        if self.staged_fold:
            self.open = ""
        elif 0 <= shown <= self.answers():
            self.shown = shown
        elif not self.move_on(direction):
            self.visitor.leaving_for = direction, {}

    def on_reveal(self, text: str) -> None:
        self.shown = max(self.shown, fields.read_whole(text, 0, 8) + 1)
