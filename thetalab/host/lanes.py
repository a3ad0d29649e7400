"""The threads that draw frames. Each kind of work has a lane of its own, so a long queue holds up only its kind."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from threading import get_ident

SLOW = 0.04  # Seconds.
WORKERS = min((os.process_cpu_count() or 1) - 1, 2)  # That draw for a class. More would only wait for this process.


class Lane:
    """A queue of jobs that are done in the order of their arrival.

    Threads share the interpreter, so more than one helps only to wait for a worker. With `overtaking`, what arrives
    while only slow jobs are running goes to a spare thread.
    """

    def __init__(self, name: str, overtaking: bool = False, threads: int = 1) -> None:
        self._thread = ThreadPoolExecutor(threads, name)
        self._spare = ThreadPoolExecutor(1, name) if overtaking else None
        self._open: set[Future] = set()
        self._begun: dict[int, float] = {}  # When each running job began, by its thread.
        self._threads = threads

    @property
    def length(self) -> int:
        """How many jobs are running or waiting."""
        return len(self._open)

    def _timed[T](self, job: Callable[[], T]) -> T:
        self._begun[get_ident()] = time.monotonic()
        try:
            return job()
        finally:
            del self._begun[get_ident()]

    @property
    def _stuck(self) -> bool:
        return sum(time.monotonic() - begun > SLOW for begun in list(self._begun.values())) == self._threads

    def add[T](self, job: Callable[[], T]) -> Future[T]:
        context = copy_context()  # It holds the request's language.
        if self._spare and self._stuck:
            future = self._spare.submit(lambda: context.run(job))
        else:
            future = self._thread.submit(lambda: context.run(self._timed, job))
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        return future

    async def do[T](self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.add(job))


TEACHER = Lane("teacher", overtaking=True)
CHANGES = Lane("changes", overtaking=True, threads=1 + WORKERS)  # What a visitor has just done.
DRAGS = Lane("drags", overtaking=True)  # What they are still doing. In a crowd, it is these that get fewer frames.
NEWS = Lane("news")  # Frames that the browser has not asked for.
TICKS = Lane("ticks")  # Training and animations.
FILES = Lane("files")  # Reading a file takes the most memory of anything here.
