"""The threads that draw frames. Each kind of work has a lane of its own, so a long queue holds up only its kind."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from math import inf

SLOW = 0.04  # Seconds.


class Lane:
    """First come, first served, by one thread: threads share the interpreter, and would only slow each other.

    With `overtaking`, what arrives while a slow job is running goes to a second thread.
    """

    def __init__(self, name: str, overtaking: bool = False) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._spare = ThreadPoolExecutor(1, name) if overtaking else None
        self._open: set[Future] = set()
        self._busy_since = inf

    @property
    def length(self) -> int:
        """The jobs that are running or waiting."""
        return len(self._open)

    def _timed[T](self, job: Callable[[], T]) -> T:
        self._busy_since = time.monotonic()
        try:
            return job()
        finally:
            self._busy_since = inf

    def add[T](self, job: Callable[[], T]) -> Future[T]:
        context = copy_context()  # It holds the request's language.
        if self._spare and time.monotonic() - self._busy_since > SLOW:
            future = self._spare.submit(lambda: context.run(job))
        else:
            future = self._thread.submit(lambda: context.run(self._timed, job))
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        return future

    async def do[T](self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.add(job))


TEACHER = Lane("teacher", overtaking=True)
CHANGES = Lane("changes", overtaking=True)  # What a visitor has just done.
NEWS = Lane("news")  # Frames that the browser has not asked for.
TICKS = Lane("ticks")  # Training and animations.
FILES = Lane("files")  # Reading a file takes the most memory of anything here.
