"""One browser tab: its pages, and the events that change them.

Two rules hold here. The address says what the page shows: a load, a reload, Back and Forward are all `open`.
And what a link cannot carry belongs to the tab: each document that the tab loads inherits it from the one before.
"""

import copy
import logging
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from thetalab.data.errors import InputError
from thetalab.engine import inbox, room
from thetalab.engine.companion import Companion
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson, Page
from thetalab.engine.visitor import Visitor
from thetalab.locale import _

LOG = logging.getLogger("thetalab")
UNASKED = ("tick", "pixel", "room", "guide:recall")  # These events come without the visitor's doing anything.


class Event(NamedTuple):
    serial: int
    name: str
    text: str = ""
    page: str = ""  # Where it began: an upload may arrive after the visitor has moved on.
    draft: int = 0  # Events of one draft, as a number is typed or a stroke is drawn, each replace the one before.

    @property
    def is_upload(self) -> bool:
        return self.name.startswith("upload")


def read_link(link: str) -> dict[str, str]:
    return dict(parse_qsl(link, keep_blank_values=True))


class Tab:
    def __init__(self, pages: Mapping[str, Page], companions: Iterable[type[Companion]] = ()) -> None:
        self.lock = Lock()  # Held while its state is read or changed.
        self.pages, self.visitor = pages, Visitor()
        self.lessons: dict[str, Lesson] = {}
        self.page = ""
        self.handled = 0  # The serial of the last event that was handled.
        self.draft: tuple[int, dict[str, Any]] = (0, {})  # And the lesson as it was before the draft.
        self.drawn: dict[str, Any] | None = None  # The lesson as it was last drawn.
        self.connections, self.last_seen = 0, time.monotonic()
        self.wakers: list[Callable[[], object]] = []  # Each makes one open connection send a frame.
        self.leads = False  # The teacher's tab goes first, and is never refused.
        self.companions = {kind.name: kind(self) for kind in companions}

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.page]

    @property
    def page_address(self) -> str:
        return "?".join(filter(None, [self.pages[self.page].address, self.lesson.link()]))

    @property
    def address(self) -> str:
        more = urlencode([pair for companion in self.companions.values() for pair in companion.query().items()])
        own = self.page_address
        return own + ("&" if "?" in own else "?") + more if more else own

    def wake(self) -> None:
        """Have a frame sent although the browser has not asked for one. Any thread may call it."""
        for waker in list(self.wakers):
            waker()

    def inherit(self, earlier: Tab) -> None:
        """It is a copy, because a duplicated tab inherits too, and the two then go their own ways."""
        with earlier.lock:
            self.visitor.workspace = earlier.visitor.workspace.copy()
            self.visitor.rooms = dict(earlier.visitor.rooms)
            self.visitor.results, earlier.visitor.results = earlier.visitor.results, {}
            self.lessons = {path: copy.copy(lesson) for path, lesson in earlier.lessons.items()}
        for lesson in self.lessons.values():
            lesson.visitor = self.visitor
        for name, companion in self.companions.items():
            companion.inherit(earlier.companions[name])

    def empty(self) -> None:
        """Let go of its work at once. Collecting the tab itself, which its companions refer to, would stop everyone."""
        with self.lock:
            self.visitor.inbox.empty()
            self.visitor, self.lessons, self.drawn, self.draft = Visitor(), {}, None, (0, {})

    def open(self, address: str) -> None:
        self.show(address)
        query = read_link(address.partition("?")[2])
        for companion in self.companions.values():
            companion.follow(query)

    def show(self, address: str) -> None:
        """Show the page that the address says. A lesson that says the same already is kept, and can still undo."""
        path, _mark, link = address.partition("?")
        name = next((name for name, page in self.pages.items() if page.address == path), next(iter(self.pages)))
        others = [name for companion in self.companions.values() for name in companion.parameters]
        query = {name: text for name, text in read_link(link).items() if name not in others}
        self.visitor.presenting = query.get("present") == "1"
        if name not in self.lessons or read_link(self.lessons[name].link()) != query:
            self.lessons[name] = self.pages[name].load()(self.visitor)
            self.lessons[name].follow(query)
        self.turn_to(name)

    def turn_to(self, name: str) -> None:
        """Show a page as the visitor left it."""
        if name not in self.lessons:
            self.lessons[name] = self.pages[name].load()(self.visitor)
            self.lessons[name].follow({})
        self.page, self.drawn = name, None
        self.lesson.playing = False
        try:
            self.lesson.settle()
        except Exception:
            self.recover()

    def recover(self) -> None:
        """After a fault in our own code: go back to the last picture or, with none, to the page's default."""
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
        self.visitor.notify(_("That did not work. The terminal that runs ThetaLab has the details."))

    def listen(self, events: Iterable[Event]) -> None:
        """The browser repeats an event until it is acknowledged, so each counts only once."""
        for event in events:
            if event.serial > self.handled:
                self.handled = event.serial
                self.hear(event)

    def hear(self, event: Event) -> None:
        visitor = self.visitor
        if not event.name.startswith(UNASKED):
            if not event.is_upload:  # Or the second of two uploads would hide why the first failed.
                visitor.notices = []
            self.take_draft(event.draft)
        if event.name == "address":
            self.open(event.text)
        elif event.name == "page":
            self.turn_to(event.text)
        elif event.name == "room":
            name, width, height = event.text.split(",")
            if name in visitor.rooms or len(visitor.rooms) < 100:
                visitor.rooms[name] = min(max(int(width), 150), 3000), min(max(int(height), 70), 3000)
        elif event.name == "notice":
            own = {"too-large": inbox.too_large(), "failed": _("That did not go through. Please try again.")}
            visitor.notices = [own.get(event.text, event.text[:300])] if event.text else []
        elif event.is_upload and not self.leads and room.memory_is_short():
            visitor.inbox.drop(event.text)
            visitor.notify(inbox.no_memory())
        elif lesson := self.lessons.get(event.page or self.page):
            self.apply(lesson, event.name, event.text)
        if visitor.leaving_for:
            (where, events), visitor.leaving_for = visitor.leaving_for, None
            if isinstance(where, int):
                names = list(self.pages)
                where = names[min(max(names.index(self.page) + where, 0), len(names) - 1)]
            self.turn_to(where)
            for name, text in events.items():
                self.apply(self.lesson, name, text)

    def take_draft(self, draft: int) -> None:
        if draft and draft == self.draft[0]:
            self.lesson.restore(self.draft[1])
        else:
            self.draft = draft, self.lesson.snapshot() if draft else {}

    def apply(self, lesson: Lesson, name: str, text: str) -> None:
        """Handle one event. Whatever goes wrong becomes a notice, and the page stays as it was."""
        before = lesson.snapshot()
        try:
            if not any(companion.takes(name, text) for companion in self.companions.values()):
                lesson.handle(name, text)
        except (InputError, BadValue) as error:
            lesson.restore(before)
            self.visitor.notify(str(error))
        except Exception:
            lesson.restore(before | {"playing": False})
            self.apologise()


TABS: dict[str, Tab] = {}  # By the secret token of each document.


def is_teacher(address: str, tokens: Iterable[str]) -> bool:
    """Whether a browser at this address, which has had these tokens, will lead. It is known before its tab is made."""
    key = read_link(address.partition("?")[2]).get("lead", "").encode(errors="replace")
    return secrets.compare_digest(key, room.TEACHER_KEY.encode()) or any(tab.leads for tab in _known(tokens))


def has_place(tokens: Iterable[str], arriving: int = 0) -> bool:
    present = sum(tab.connections for tab in list(TABS.values()))
    return room.has_place(present + arriving, returning=bool(_known(tokens)))


def _known(tokens: Iterable[str]) -> list[Tab]:
    return [tab for token in tokens if (tab := TABS.get(token))]


def join(token: str, new_tab: Callable[[], Tab], address: str, earlier: Iterable[str]) -> Tab:
    """The tab that has this token. If there is none, a new one at this address, heir to the tab's earlier tokens."""
    if token not in TABS:
        tab = new_tab()
        if known := _known(earlier):
            tab.inherit(known[0])
        tab.open(address)
        TABS.setdefault(token, tab)
    return TABS[token]


def forget_absent(patience: float = room.PATIENCE) -> int:
    """Free the work of tabs that have been gone for `patience` seconds, and count them. The teacher is not hurried."""
    now = time.monotonic()
    gone = [
        token
        for token, tab in list(TABS.items())
        if not tab.connections and now - tab.last_seen >= (room.PATIENCE if tab.leads else patience)
    ]
    for token in gone:
        TABS.pop(token).empty()
    return len(gone)
