"""What goes with a tab from page to page, in a strip above them."""

from collections.abc import Mapping
from typing import ClassVar, Self

from thetalab.engine.events import Event, Kind, Receiver
from thetalab.engine.spotlight import Spotlight
from thetalab.engine.tab import Tab
from thetalab.views.markup import Child


class Companion(Receiver):
    """Its events begin with its name: "guide:move" goes to the guide's `on_move`."""

    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]] = ()  # The parts of an address that are its own.

    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    def inherit(self, earlier: Self) -> None:
        """Take over from the same tab's last document. Attributes are replaced and never changed in place."""
        vars(self).update(vars(earlier), tab=self.tab)

    def follow(self, query: Mapping[str, str]) -> None:
        """Take its state from an address, once the page has taken its own."""

    def query(self) -> dict[str, str]:
        return {}

    def takes(self, event: Event, kind: Kind) -> bool:
        """It hears of each event for the page on show or for another companion, and may handle it in their place."""
        return False

    def work(self) -> None:
        """Once for each picture, before it is drawn."""

    def spotlight(self) -> Spotlight | None:
        """How it wants the page on show to be drawn, if it cares."""
        return None

    def drawn(self) -> None:
        """Once for each picture, after it is drawn."""

    def left(self) -> None:
        """A connection of its tab has closed. The tab's lock is not held."""

    def download(self, name: str) -> bytes:
        raise KeyError(name)

    def tools(self) -> Child:
        """For the header."""
        return None

    def strip(self) -> Child:
        return None
