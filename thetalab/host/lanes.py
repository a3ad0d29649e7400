"""The threads that draw frames. Each kind of work has a lane of its own, so a long queue holds up only its kind."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
HEAD_START = 0.04  # Seconds.


class Lane:
    """First come, first served.

    Threads share one interpreter, and two that draw at once take a third longer than one after the other. So a second
    thread starts its job only when the one before is done or has turned out to be slow.
    """

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self._open: dict[Future, None] = {}  # In their order.

    @property
    def length(self) -> int:
        """The jobs that are running or waiting."""
        return len(self._open)

    def add(self, job: Callable[[], T]) -> Future[T]:
        def in_turn(before: list[Future]) -> T:
            wait(before, HEAD_START)
            return job()

        future = self._threads.submit(copy_context().run, in_turn, list(self._open)[-1:])  # With its language.
        self._open[future] = None
        future.add_done_callback(self._open.pop)
        return future


TEACHER = Lane("teacher", 2)
CHANGES = Lane("changes", 2)  # What a visitor has just done.
NEWS = Lane("news", 1)  # Frames that the browser has not asked for.
TICKS = Lane("ticks", 1)  # Training and animations.
FILES = Lane("files", 1)  # Reading a file takes the most memory of anything here.
DISK = Lane("disk", 1)  # Uploads take turns to store a piece, so that together they cannot flood the event loop.
