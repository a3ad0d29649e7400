"""One turn of the conversation with the browser: its events in, the parts of the page that changed out.

A request holds every event that is not yet acknowledged, and the last frame that the browser has. So if the
connection drops with a request or a reply on its way, the next turn makes up for it.
"""

import json
import logging
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from thetalab.data.errors import InputError
from thetalab.ui import chrome, controls
from thetalab.ui.fields import BadValue
from thetalab.ui.lesson import Lesson
from thetalab.ui.visitor import Visitor

Message = Mapping[str, Any]


def read_link(link: str) -> dict[str, str]:
    return dict(parse_qsl(link, keep_blank_values=True))


def arrive(visitor: Visitor, kind: type[Lesson], query: Mapping[str, str]) -> Lesson:
    """The visitor's lesson for this page: as they left it, or as the link says."""
    if visitor.page != kind.path:
        visitor.page, visitor.notices = kind.path, []
        kept = visitor.lessons.get(kind.path)
        if kept is None or (query and read_link(kept.link()) != query):
            visitor.lessons[kind.path] = kind(visitor)
            visitor.lessons[kind.path].follow(query)
        visitor.lessons[kind.path].playing = False
    lesson = visitor.lessons[kind.path]
    lesson.settle()
    if visitor.leaving_for:
        events, visitor.leaving_for = visitor.leaving_for[1], None
        for name, text in events.items():
            apply(lesson, name, text)
    return lesson


def restore(visitor: Visitor, token: str, link: str) -> None:
    """Go on where the tab was under its old token, after a reload or after the server forgot it."""
    kind = type(visitor.lessons.pop(visitor.page))
    visitor.take_over(token)
    visitor.page, visitor.presenting = "", "present" in read_link(link)
    arrive(visitor, kind, read_link(link))


def apply(lesson: Lesson, name: str, text: str) -> None:
    """Handle one event. Whatever goes wrong becomes a notice, and the page stays."""
    visitor = lesson.visitor
    try:
        lesson.handle(name, text)
    except InputError as error:
        visitor.notify(str(error))
    except BadValue as error:
        visitor.notify(f"That must be {error}.")
    except Exception:
        logging.getLogger("thetalab").exception("The event %r failed", name)
        lesson.playing = False
        visitor.notify("That did not work. The terminal that runs ThetaLab has the details.")
    lesson.settle()


def listen(visitor: Visitor, events: Iterable[tuple[int, str, str]]) -> None:
    for serial, name, text in events:
        if serial > visitor.handled:
            visitor.handled = serial
            if not name.startswith(("tick", "pixel")):  # These two come without the visitor's doing anything.
                visitor.notices = []
            if name == "notice":
                visitor.notices = [text[:300]] if text else []
            elif name == "restore":
                restore(visitor, *text.split("?", 1))
            else:
                apply(visitor.lessons[visitor.page], name, text)


def reply(lesson: Lesson, has: int) -> Message:
    """The next frame, with the parts that changed after the frame that the browser has."""
    visitor = lesson.visitor
    visitor.frame += 1
    lesson.work()
    parts = controls.split_parts(chrome.page(lesson))
    before = visitor.parts
    visitor.parts = {
        name: before[name] if name in before and before[name][0] == html else (html, visitor.frame)
        for name, html in parts.items()
    }
    return {
        "token": visitor.token,
        "page": lesson.path,
        "frame": visitor.frame,
        "handled": visitor.handled,
        "parts": {name: html for name, (html, changed) in visitor.parts.items() if changed > has},
        "link": lesson.link(),
        "busy": lesson.busy(),
        "pace": lesson.pace(),
        "leaving": visitor.leaving_for is not None,
    }


def encode(frame: Message) -> bytes:
    return json.dumps(frame, ensure_ascii=False).encode(errors="replace")


def turn(visitor: Visitor, request: Message) -> bytes | None:
    """The answer to a request, unless it comes from a page that the visitor has left."""
    with visitor.lock:
        if request["page"] != visitor.page:
            return None
        listen(visitor, request["events"])
        return encode(reply(visitor.lessons[visitor.page], request["frame"]))
