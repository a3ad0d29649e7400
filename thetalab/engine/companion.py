"""What goes with a tab from page to page, in a strip above them."""

from collections.abc import Mapping
from typing import ClassVar, Protocol, Self

from thetalab.engine.lesson import Lesson, Page
from thetalab.engine.visitor import Visitor
from thetalab.views.markup import Child


class Pages(Protocol):
    """What a companion may do with its tab."""

    visitor: Visitor
    pages: Mapping[str, Page]
    lessons: dict[str, Lesson]
    page: str
    leads: bool
    connections: int
    companions: dict[str, Companion]

    @property
    def lesson(self) -> Lesson: ...

    @property
    def page_address(self) -> str: ...

    def show(self, address: str) -> None: ...

    def turn_to(self, name: str) -> None: ...

    def wake(self) -> None: ...


class Companion:
    """Its events begin with its name: "guide:next" goes to the guide's `on_next`."""

    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]] = ()  # The parts of an address that are its own.

    def __init__(self, tab: Pages) -> None:
        self.tab = tab

    def inherit(self, earlier: Self) -> None:
        """Take over from the same tab's last document."""

    def follow(self, query: Mapping[str, str]) -> None:
        """Take its state from an address, once the page has taken its own."""

    def query(self) -> dict[str, str]:
        return {}

    def takes(self, event: str, text: str) -> bool:
        """Whether it has handled this event in the page's place."""
        name, _colon, rest = event.partition(":")
        if name == self.name:
            method, *arguments = rest.split(":")
            getattr(self, f"on_{method}")(*arguments, text)
        return name == self.name

    def work(self) -> None:
        """Once for each picture, before it is drawn."""

    def tools(self) -> Child:
        """For the header."""
        return None

    def strip(self) -> Child:
        return None
