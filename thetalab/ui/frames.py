"""One turn of the conversation with the browser: its events in, the parts of the page that changed out.

A request holds every event that is not yet acknowledged, and the last frame that the browser has. So requests and
replies may be lost or merged on the way, and the next turn makes up for it.
"""

import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from thetalab.data.errors import InputError
from thetalab.ui import chrome, controls
from thetalab.ui.fields import BadValue
from thetalab.ui.lesson import Lesson
from thetalab.ui.visitor import Visitor

Message = Mapping[str, Any]


def arrive(visitor: Visitor, kind: type[Lesson], query: Mapping[str, str], request: Message) -> Lesson:
    """The visitor's lesson for this page: as they left it, or as the link says."""
    if visitor.page != kind.path:
        if not visitor.page and request:  # The server has lost this visitor, but the browser remembers the link.
            query = dict(parse_qsl(request["link"], keep_blank_values=True))
        visitor.page, visitor.notices = kind.path, []
        kept = visitor.lessons.get(kind.path)
        if kept is None or (query and dict(parse_qsl(kept.link(), keep_blank_values=True)) != query):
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


def listen(lesson: Lesson, request: Message) -> None:
    visitor = lesson.visitor
    for serial, name, text in request.get("events", ()):
        if serial > visitor.handled:
            visitor.handled = serial
            if not name.startswith(("tick", "pixel")):  # These two come without the visitor's doing anything.
                visitor.notices = []
            if name == "notice":
                visitor.notices = [text[:300]] if text else []
            else:
                apply(lesson, name, text)


def reply(lesson: Lesson, request: Message) -> Message:
    visitor = lesson.visitor
    visitor.frame += 1
    lesson.work()
    parts = controls.split_parts(chrome.page(lesson))
    before = visitor.parts
    visitor.parts = {
        name: before[name] if name in before and before[name][0] == html else (html, visitor.frame)
        for name, html in parts.items()
    }
    has = request["frame"] if request.get("token") == visitor.token else 0
    return {
        "token": visitor.token,
        "page": lesson.path,
        "frame": visitor.frame,
        "handled": visitor.handled,
        "parts": {name: html for name, (html, changed) in visitor.parts.items() if changed > has},
        "link": lesson.link(),
        "busy": lesson.busy(),
        "pace": lesson.pace(),
    }
