"""One browser tab: its pages, and which of them is on show.

Two rules hold here. The address says what the page shows: a load, a reload, Back and Forward are all `open`.
And what a link cannot carry belongs to the tab: each document that the tab loads inherits it from the one before.
"""

import copy
import logging
import time
from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from thetalab.engine.lesson import Lesson, Page
from thetalab.engine.visitor import Visitor
from thetalab.locale import _
from thetalab.locations import IN_BROWSER

if TYPE_CHECKING:
    from thetalab.engine.companion import Companion

LOG = logging.getLogger("thetalab")


def read_link(link: str) -> dict[str, str]:
    return dict(parse_qsl(link, keep_blank_values=True))


def extended(address: str, parameters: str) -> str:
    """The address with more parameters at its end."""
    if not parameters:
        return address
    return address + ("&" if "?" in address else "?") + parameters


class Draft(NamedTuple):
    """A stroke or a number that is still growing, with its lesson as it was before."""

    number: int
    lesson: Lesson
    before: dict[str, Any]


class Tab:
    def __init__(self, pages: Mapping[str, Page], companions: Iterable[type[Companion]] = ()) -> None:
        self.lock = Lock()  # Held while its state is read or changed.
        self.pages, self.visitor = pages, Visitor()
        self.lessons: dict[str, Lesson] = {}
        self.page = ""
        self.drawn: dict[str, Any] | None = None  # The lesson as it was last drawn.
        # What `router` remembers from one event to the next.
        self.handled = 0  # The serial of the last event.
        self.holding = False  # The visitor is in the middle of a drag, a stroke or a number.
        self.draft: Draft | None = None
        self.uploading: frozenset[str] = frozenset()  # The uploads that were on their way when the last was read.
        # Its connections.
        self.connections, self.last_seen = 0, time.monotonic()
        self.wakers: list[Callable[[], object]] = []  # Each makes one open connection send a frame.
        self.leads = False  # The teacher's tab goes first, and is never refused.
        self.tokens: tuple[str, ...] = ()  # Its document's secret, and then those of the documents before it.
        self.companions = {kind.name: kind(self) for kind in companions}

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.page]

    def companion[T: Companion](self, kind: type[T]) -> T:
        return next(companion for companion in self.companions.values() if isinstance(companion, kind))

    @property
    def page_address(self) -> str:
        return extended(self.pages[self.page].address, self.lesson.link())

    @property
    def address(self) -> str:
        more = urlencode([pair for companion in self.companions.values() for pair in companion.query().items()])
        return extended(self.page_address, more)

    def wake(self) -> None:
        """Have a frame sent although the browser has not asked for one. Any thread may call it."""
        for waker in list(self.wakers):
            waker()

    def inherit(self, earlier: Tab) -> None:
        """Copy the work of the document before. A duplicated tab inherits too, so the two must share nothing."""
        with earlier.lock:
            self.leads = earlier.leads
            self.visitor.workspace = earlier.visitor.workspace.copy()
            self.visitor.rooms = dict(earlier.visitor.rooms)
            self.visitor.spotlight = earlier.visitor.spotlight
            self.visitor.results = earlier.visitor.results
            earlier.visitor.results = {}
            self.lessons = {path: copy.copy(lesson) for path, lesson in earlier.lessons.items()}
            for name, companion in self.companions.items():
                companion.inherit(earlier.companions[name])
        for lesson in self.lessons.values():
            lesson.visitor = self.visitor

    def empty(self) -> None:
        """Free this tab's work at once.

        Collecting the tab itself, which its companions refer to, would stop everyone.
        """
        with self.lock:
            self.visitor.inbox.empty()
            self.visitor.results.clear()
            self.visitor = Visitor()
            self.lessons = {}
            self.companions = {}
            self.drawn = None
            self.draft = None

    def open(self, address: str) -> None:
        self.show(address)
        query = {} if self.lesson.embed else read_link(address.partition("?")[2])  # It has no room for a companion.
        for companion in self.companions.values():
            companion.follow(query)

    def show(self, address: str, borrowed: bool = False) -> None:
        """Show the page that the address says. A lesson that says the same already is kept, and can still undo."""
        path, _mark, link = address.partition("?")
        name = next((name for name, page in self.pages.items() if page.address == path), next(iter(self.pages)))
        others = [name for companion in self.companions.values() for name in companion.parameters]
        query = {name: text for name, text in read_link(link).items() if name not in others}
        self.visitor.presenting = query.get("present") == "1"
        if name not in self.lessons or read_link(self.lessons[name].link()) != query:
            self.lessons[name] = self.pages[name].load()(self.visitor)
            self.lessons[name].follow(query)
        self.turn_to(name, borrowed or self.lessons[name].borrowed)

    def turn_to(self, name: str, borrowed: bool = False) -> None:
        """Show a page as the visitor left it."""
        if name not in self.lessons:
            self.lessons[name] = self.pages[name].load()(self.visitor)
            self.lessons[name].follow({})
        self.page, self.drawn = name, None
        self.lesson.playing, self.lesson.borrowed = False, borrowed
        try:
            self.lesson.settle()
        except Exception:
            self.recover()

    def give_back(self) -> None:
        """End a guide's or a teacher's use of the page on show, so that it has the visitor's own files again."""
        if self.lesson.borrowed:
            self.lesson.borrowed = False
            self.lesson.settle()

    def recover(self) -> None:
        """Go back to the last picture after a fault in our own code or, with no picture, to the page's default."""
        self.apologise()
        if self.drawn:
            self.lesson.restore(self.drawn)
        else:
            self.lessons[self.page] = type(self.lesson)(self.visitor)
        self.drawn, self.lesson.playing = None, False
        self.lesson.settle()

    def apologise(self) -> None:
        LOG.exception("The page %r failed", self.page)
        self.visitor.results.clear()
        if IN_BROWSER:
            self.visitor.notify(_("That did not work. The browser’s console has the details."))
        else:
            self.visitor.notify(_("That did not work. The terminal that runs ThetaLab has the details."))
