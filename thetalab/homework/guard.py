"""A student's function is called quietly, and stopped if it does not finish. Whatever it does, `check` goes on."""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import takewhile
from traceback import walk_stack
from typing import Any

import numpy as np

from thetalab.homework.reading import Place, is_theirs, their_places

SECONDS = 10.0  # One call may take this long.
TOOL = 4  # Our number in sys.monitoring. Debuggers, coverage and profilers have others.


class TooSlow(BaseException):
    """A call ran out of time. This is no `Exception`, so that a student's `except Exception` lets it pass."""


@contextmanager
def time_limit() -> Iterator[None]:
    """Stop the student's code inside this block after SECONDS.

    From then on each of its lines raises TooSlow, so that even a bare `except` cannot go on.
    """
    thread, monitoring = threading.get_ident(), sys.monitoring

    def stop(*event: object) -> None:
        codes = (frame.f_code for frame, line in walk_stack(sys._getframe()))
        inside = takewhile(lambda code: code is not attempt.__code__, codes)
        if threading.get_ident() == thread and any(map(is_theirs, inside)):
            raise TooSlow

    def watch() -> None:
        monitoring.use_tool_id(TOOL, "thetalab")
        monitoring.register_callback(TOOL, monitoring.events.LINE, stop)
        monitoring.register_callback(TOOL, monitoring.events.JUMP, stop)
        monitoring.set_events(TOOL, monitoring.events.LINE | monitoring.events.JUMP)

    timer = threading.Timer(SECONDS, watch)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        if monitoring.get_tool(TOOL) == "thetalab":
            monitoring.free_tool_id(TOOL)


def attempt(call: Callable[[], Any]) -> tuple[Any, BaseException | None, list[Place]]:
    """Return the call's result, the error that it raised if any, and where. Only Ctrl+C is not caught."""
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            with time_limit():
                return call(), None, []
        except (Exception, SystemExit, TooSlow) as error:
            places = their_places(error)
            return None, error.with_traceback(None), places
