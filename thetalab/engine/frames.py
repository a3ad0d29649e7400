"""One turn of the conversation with the browser: its events in, the parts of the page that changed out."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from thetalab.engine import layout
from thetalab.engine.tab import Event, Tab


def draw(tab: Tab) -> dict[str, Any]:
    """The whole frame: every part by name, with the page that holds them under "layout"."""
    for companion in tab.companions.values():
        companion.work()
    lesson = tab.lesson
    lesson.work()
    lesson.parts = {}
    parts = {"layout": layout.page(lesson, tab.pages, tab.companions), **lesson.parts}
    frame = {"page": tab.page, "address": tab.address, "parts": parts, "busy": lesson.busy(), "pace": lesson.pace()}
    tab.drawn = lesson.snapshot()
    return frame | {"handled": tab.handled}


def reply(tab: Tab) -> dict[str, Any]:
    """A fault while drawing costs the last change, as one in a handler does."""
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

    def turn(self, events: Iterable[Sequence[Any]]) -> bytes:
        with self.tab.lock:
            self.tab.listen(Event(*event) for event in events)
            frame = reply(self.tab)
        before, self.sent = self.sent, frame["parts"]
        frame["parts"] = {name: html for name, html in self.sent.items() if before.get(name) != html}
        return json.dumps(frame, ensure_ascii=False).encode(errors="replace")
