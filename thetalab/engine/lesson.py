"""What a page fills in. Its link is in linked.py, its cards in panels.py, and its covered answers in presenting.py."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

from thetalab.engine.events import unasked
from thetalab.engine.presenting import CLICKER, Presenting
from thetalab.engine.spotlight import Value
from thetalab.views.markup import Child

TICK = "tick"  # The event by which the browser asks a busy page for more.


class Fold(NamedTuple):
    """What opens below the page."""

    title: str
    draw: Callable[[], Child]


class Lesson(Presenting):
    """One page for one visitor.

    An event goes to the method `on_<name>` if there is one, and otherwise sets the field of that name. Replace
    attributes and never change them in place. Get whatever is slow to make from `visitor.kept`.
    """

    keys: ClassVar[Mapping[str, str]] = {}  # Each key of this page, and what it does.
    # The numbers that a guide can ask about or wait for. Each function is given the page whose class names it.
    values: ClassVar[Mapping[str, Callable[[Any], Value]]] = {}

    playing = False
    borrowed = False  # A guide or a teacher has set it up, so it neither shows nor replaces the visitor's own files.

    # The picture.

    def toolbar(self) -> Child:
        """The row of controls above the panels."""
        return None

    def driving_tools(self) -> Child:
        """The part of the toolbar that a panel needs when it stands alone."""
        return None

    def hint(self) -> Child:
        """One sentence that says what to try."""
        raise NotImplementedError

    def hint_stays(self) -> bool:
        """Whether the page would mislead without its hint, so that presenting mode must keep it."""
        return False

    def stage(self) -> Child:
        """The page's panels, each made with `card`."""
        raise NotImplementedError

    def folds(self) -> dict[str, Fold]:
        """What can be opened below the page, by its name in the link's `open`."""
        raise NotImplementedError

    def download(self, name: str) -> bytes:
        """The file behind one of the page's download links."""
        raise KeyError(name)

    def panel_names(self) -> list[str]:
        """The panels that the page has in its present state."""
        self.start_picture()
        self.stage()
        return self.cards

    @property
    def glancing(self) -> bool:
        """Whether the page shows what the pointer is passing over, in place of what the visitor has chosen."""
        return False

    def is_all_in_its_link(self) -> bool:
        """Whether any visitor would get this very picture from its link, so that one picture can serve them all."""
        return not self.glancing

    # Events.

    def handle(self, event: str, text: str) -> None:
        """Apply an event. Revealed answers are covered again if the question changes, or is edited out of sight."""
        question, presenting = self.question(), self.visitor.presenting
        revealed_for = self.query() if self.shown and not presenting else None
        if self.handler(event):
            super().handle(event, text)
        else:
            self.set(event, text)
        self.settle()
        edited = revealed_for is not None and not self.visitor.presenting and self.query() != revealed_for
        if edited or self.question() != question:
            self.shown = self.answers() if (event, text) == (CLICKER, "back") else 0

    def settle(self) -> None:
        """Make the fields agree with each other and with the visitor's files. It runs after each event."""

    def work(self) -> None:
        """Do what is too slow for `settle`. It runs once for each picture, after all its events."""

    # Training and animation.

    def busy(self) -> bool:
        """Whether there is work left. While there is, the browser asks for one `on_tick` after each picture."""
        return self.playing

    def on_its_way(self) -> bool:
        """Whether the page does not yet show what its fields ask for, so that it is too early to judge it."""
        return self.busy() and not self.playing

    def training_steps(self) -> int:
        """How much training the page's link asks for, in steps of a small network."""
        return 0

    def pace(self) -> int:
        """The milliseconds to wait before the next tick, where the work is over too fast to watch."""
        return 0

    @unasked
    def on_tick(self, text: str) -> None:
        """Do a frame's worth of work."""

    def on_play(self, text: str) -> None:
        self.playing = text == "1"


class Page(NamedTuple):
    """An entry of the navigation. Its lesson is loaded when it is first opened."""

    title: str
    address: str
    load: Callable[[], type[Lesson]]
