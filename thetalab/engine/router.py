"""Takes each event to whatever it belongs to: the tab, a companion, or the page that it was made on."""

from collections.abc import Iterable

from thetalab.data.errors import InputError
from thetalab.engine import inbox, room
from thetalab.engine.events import Event, Kind, Receiver, looking, unasked
from thetalab.engine.fields import BadValue
from thetalab.engine.lesson import Lesson
from thetalab.engine.tab import Draft, Tab
from thetalab.locale import _

MOST_ROOMS = 100


class Window(Receiver):
    """The events that are about the browser's window, whichever page it shows."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    def on_address(self, text: str) -> None:
        self.tab.open(text)

    def on_page(self, text: str) -> None:
        self.tab.turn_to(text)

    @unasked
    def on_room(self, text: str) -> None:
        (name, width, height), rooms = text.split(","), self.tab.visitor.rooms
        if name in rooms or len(rooms) < MOST_ROOMS:
            rooms[name] = min(max(int(width), 150), 3000), min(max(int(height), 70), 3000)

    @unasked
    def on_release(self, text: str) -> None:
        self.tab.holding = False

    @looking
    def on_notice(self, text: str) -> None:
        own = {"too-large": inbox.too_large(), "failed": _("That did not go through. Please try again.")}
        if text:
            self.tab.visitor.notify(own.get(text, text[:300]))


def listen(tab: Tab, events: Iterable[Event]) -> None:
    """Handle the events that are new. The browser repeats an event until it is acknowledged."""
    for event in events:
        if event.serial > tab.handled:
            tab.handled = event.serial
            _hear(tab, event)
            _move_on(tab)


def _addressee(tab: Tab, event: Event) -> tuple[Receiver | None, str]:
    """Who handles the event, and by which name. A page that the tab no longer has gets nothing."""
    owner, _colon, rest = event.name.partition(":")
    if owner in tab.companions:
        return tab.companions[owner], rest
    window = Window(tab)
    return window if window.handler(event.name) else tab.lessons.get(event.page or tab.page), event.name


def _hear(tab: Tab, event: Event) -> None:
    receiver, name = _addressee(tab, event)
    if receiver is None:
        return
    lesson = receiver if isinstance(receiver, Lesson) else tab.lesson
    kind = receiver.kind_of(name)
    if kind is not Kind.UNASKED:
        # A notice is about the last thing that the visitor did. Files that were sent together are one such thing.
        if not (event.is_upload and event.text in tab.uploading):
            tab.visitor.notices = []
        tab.holding = event.held
        _take_draft(tab, lesson, event.draft)
    before = lesson.snapshot()
    try:
        if event.is_upload:
            _admit_upload(tab, lesson, event)
        if not _taken(tab, receiver, event, kind):
            receiver.handle(name, event.text)
    except (InputError, BadValue) as error:  # Whatever goes wrong becomes a notice, and the page stays as it was.
        lesson.restore(before)
        tab.visitor.notify(str(error))
    except Exception:
        lesson.restore(before | {"playing": False})
        tab.apologise()


def _take_draft(tab: Tab, lesson: Lesson, number: int) -> None:
    if tab.draft and tab.draft.number == number and tab.draft.lesson is lesson:
        lesson.restore(tab.draft.before)
    else:
        tab.draft = Draft(number, lesson, lesson.snapshot()) if number else None


def _admit_upload(tab: Tab, lesson: Lesson, event: Event) -> None:
    tab.uploading = frozenset(tab.visitor.inbox.uploads) - {event.text}
    if not tab.leads and room.memory_is_short():
        tab.visitor.inbox.drop(event.text)
        raise InputError(inbox.no_memory())
    lesson.borrowed = False  # Or the page would not show what the visitor has brought.


def _taken(tab: Tab, receiver: Receiver, event: Event, kind: Kind) -> bool:
    """Whether a companion has handled the event in its receiver's place."""
    left_behind = isinstance(receiver, Lesson) and receiver is not tab.lesson and not event.is_upload
    if left_behind or isinstance(receiver, Window):
        return False
    return any(companion.takes(event, kind) for companion in tab.companions.values() if companion is not receiver)


def _move_on(tab: Tab) -> None:
    """Go to the page that a handler has asked for, and hand it the events that came along."""
    if tab.visitor.leaving_for:
        (where, events) = tab.visitor.leaving_for
        tab.visitor.leaving_for = None
        if tab.lesson.embed:
            return
        if isinstance(where, int):
            names = list(tab.pages)
            where = names[min(max(names.index(tab.page) + where, 0), len(names) - 1)]
        tab.turn_to(where)
        for name, text in events.items():
            _hear(tab, Event(tab.handled, name, text))
