"""The threads that draw frames. Each kind of work has a lane of its own, so a long queue holds up only its kind."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class Lane:
    """First come, first served. Threads share one interpreter, so more of them would only slow each other."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self._open: set[Future] = set()

    @property
    def length(self) -> int:
        """The jobs that are running or waiting."""
        return len(self._open)

    def add(self, job: Callable[[], T]) -> Future[T]:
        self._open.add(future := self._threads.submit(job))
        future.add_done_callback(self._open.discard)
        return future


TEACHER = Lane("teacher", 2)
CHANGES = Lane("changes", 2)  # What a visitor has just done.
NEWS = Lane("news", 1)  # Frames that the browser has not asked for.
TICKS = Lane("ticks", 1)  # Training and animations.
FILES = Lane("files", 1)  # Reading a file takes the most memory of anything here.
