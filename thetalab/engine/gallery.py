"""In a class, a page that its link describes whole is drawn once for everyone, and on any core that is free."""

import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from threading import Lock
from typing import NamedTuple

from thetalab.engine import layout, room
from thetalab.engine.layout import Body
from thetalab.engine.lesson import Lesson
from thetalab.engine.panels import Size
from thetalab.engine.spotlight import Spotlight
from thetalab.engine.tab import read_link
from thetalab.engine.visitor import Visitor
from thetalab.engine.workers import Worker, WorkerLost
from thetalab.locale import LANGUAGE

MOST_LETTERS = 6_000_000  # Of all the pictures that are kept. Each takes two bytes.
PICTURES_A_SECOND = 8  # For all who wait for the same training, which would otherwise wait for their pictures.


class View(NamedTuple):
    """All that a picture depends on."""

    kind: type[Lesson]
    link: str
    spotlight: Spotlight | None
    rooms: tuple[tuple[str, Size], ...]
    language: str
    playing: bool
    moment: int | None  # The time, while the page is on its way to what the link says.


class Gallery:
    """A cache of the pictures that were asked for last."""

    def __init__(self) -> None:
        self._bodies: OrderedDict[View, Body] = OrderedDict()
        self._letters, self._lock = 0, Lock()

    def get(self, view: View, draw: Callable[[], Body]) -> Body:
        with self._lock:
            if view in self._bodies:
                self._bodies.move_to_end(view)
                return self._bodies[view]
        body = draw()
        with self._lock:
            if view not in self._bodies:
                self._bodies[view] = body
                self._letters += body.letters
            while self._letters > MOST_LETTERS:
                self._letters -= self._bodies.popitem(last=False)[1].letters
        return body


GALLERY = Gallery()
_IDLE: SimpleQueue[Worker] = SimpleQueue()


def hire(prepare: Callable[[], None]) -> None:
    """Start one more process that draws, once it has loaded what it needs."""
    worker = Worker()
    room.HELPERS.append(worker.process.pid)
    worker.call(prepare)
    _IDLE.put(worker)


@cache
def _painter() -> Visitor:
    """The one visitor of a worker, which keeps what is slow to make from one picture to the next."""
    return Visitor()


def paint(view: View, addresses: list[str]) -> Body:
    """Draw a view inside a worker process. Given the class's addresses, the worker keeps to a class's limits."""
    room.ADDRESSES, visitor = addresses, _painter()
    visitor.presenting, visitor.spotlight, visitor.rooms = False, view.spotlight, dict(view.rooms)
    lesson = view.kind(visitor)
    lesson.follow(read_link(view.link))
    lesson.settle()
    lesson.work()
    return layout.body(lesson)


def _draw(lesson: Lesson, view: View) -> Body:
    """Draw the lesson in a free worker if there is one, and else here.

    A lesson that trains stays here, since a worker would have to repeat the training. A worker that has ended is not
    asked again.
    """
    if not (lesson.training_steps() or lesson.busy()):
        with suppress(Empty, WorkerLost):
            worker = _IDLE.get_nowait()
            try:
                return worker.call(paint, view, room.ADDRESSES)
            finally:
                if worker.process.poll() is None:
                    _IDLE.put(worker)
    return layout.body(lesson)


def body_of(lesson: Lesson) -> Body:
    """The lesson's picture: in a class the shared one, if its link says all that it shows."""
    if not (room.ADDRESSES and lesson.is_all_in_its_link()):
        return layout.body(lesson)
    visitor = lesson.visitor
    rooms = tuple(sorted(pair for pair in visitor.rooms.items() if pair[0].startswith(lesson.path)))
    moment = int(time.monotonic() * PICTURES_A_SECOND) if lesson.on_its_way() else None
    view = View(type(lesson), lesson.link(), visitor.spotlight, rooms, LANGUAGE.get(), lesson.playing, moment)
    return GALLERY.get(view, lambda: _draw(lesson, view))
