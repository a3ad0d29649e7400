"""What goes with a tab from page to page, in a strip above them."""

from collections.abc import Mapping
from typing import ClassVar, Self

from thetalab.engine.events import Event, Kind, Receiver
from thetalab.engine.spotlight import Spotlight
from thetalab.engine.tab import Tab
from thetalab.views.markup import Child


class Companion(Receiver):
    """A helper that stays with a tab on every page.

    Its events begin with its name: "guide:move" goes to the guide's `on_move`.
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]] = ()  # The parts of an address that are its own.

    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    def inherit(self, earlier: Self) -> None:
        """Take over from the same tab's last document. Attributes are replaced and never changed in place."""
        vars(self).update(vars(earlier), tab=self.tab)

    def follow(self, query: Mapping[str, str]) -> None:
        """Take this companion's state from an address, once the page has taken its own."""

    def query(self) -> dict[str, str]:
        """The parameters that this companion adds to the address."""
        return {}

    def takes(self, event: Event, kind: Kind) -> bool:
        """Handle an event that is meant for the page or another companion, and say whether that was done."""
        return False

    def work(self) -> None:
        """Bring the state up to date. This runs once for each picture, before it is drawn."""

    def spotlight(self) -> Spotlight | None:
        """What this companion wants covered and pointed at on the page, or None if it does not care."""
        return None

    def drawn(self) -> None:
        """React to the picture that has just been drawn."""

    def left(self) -> None:
        """React to the closing of one of the tab's connections. The tab's lock is not held."""

    def download(self, name: str) -> bytes:
        raise KeyError(name)

    def tools(self) -> Child:
        """The buttons that this companion puts in the header."""
        return None

    def strip(self) -> Child:
        """The bar that this companion shows above the page."""
        return None
