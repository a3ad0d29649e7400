"""One turn of the conversation with the browser: its events in, the parts of the page that changed out."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from thetalab.engine import gallery, layout, router
from thetalab.engine.events import Event
from thetalab.engine.patches import patch
from thetalab.engine.spotlight import together
from thetalab.engine.tab import Tab
from thetalab.locale import _


def draw(tab: Tab) -> dict[str, Any]:
    """The whole frame: every part by name, with the page that holds them under "layout"."""
    tab.visitor.needed.clear()
    for companion in tab.companions.values():
        companion.work()
    tab.visitor.spotlight = together(companion.spotlight() for companion in tab.companions.values())
    lesson = tab.lesson
    lesson.work()
    busy = lesson.busy()  # Before drawing: another visitor may finish a shared run meanwhile.
    parts = {"layout": layout.page(lesson, gallery.body_of(lesson), tab.pages, tab.companions), **lesson.parts}
    frame = {"page": tab.page, "address": tab.address, "parts": parts, "busy": busy, "pace": lesson.pace()}
    tab.drawn = lesson.snapshot()
    for companion in tab.companions.values():
        companion.drawn()
    return frame | {"handled": tab.handled}


def reply(tab: Tab) -> dict[str, Any]:
    """The tab's frame. If drawing fails, the last change is undone and the frame is drawn again."""
    for _attempt in range(2):
        try:
            return draw(tab)
        except Exception:
            tab.recover()
    return draw(tab)


class Conversation:
    """One connection. It knows which parts the browser has, so a new one starts by sending them all."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.sent: dict[str, str] = {}

    def turn(self, events: Iterable[Sequence[Any]], waiting: bool = False) -> bytes:
        """Handle the browser's events, and give the JSON of what has changed.

        `waiting` says that an upload of this tab has to wait for its turn.
        """
        visitor, events = self.tab.visitor, list(events)
        with self.tab.lock:
            router.listen(self.tab, (Event(*event) for event in events))
            words = _("Your file is waiting for its turn, because others are being read. Please keep this page open.")
            visitor.notices = [words] * waiting + [notice for notice in visitor.notices if notice != words]
            frame = reply(self.tab)
        before, self.sent = self.sent, frame["parts"]
        changed = {name: html for name, html in self.sent.items() if before.get(name) != html}
        frame["parts"] = {name: patch(before[name], html) if name in before else html for name, html in changed.items()}
        frame["news"] = bool(before) and not events
        return json.dumps(frame, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
