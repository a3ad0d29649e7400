"""Other processes, for work that would hold up a class: Python runs on one core in each process.

Run as a program, this module calls each function that arrives on its input, until the input ends.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from io import BufferedReader
from typing import Any, cast

from thetalab.locale import LANGUAGE, speaking
from thetalab.locations import PACKAGE


class WorkerLost(Exception):
    """The process has ended, so the work must be done elsewhere."""


class Worker:
    """Another Python process that does one job at a time, in the language of whoever asks."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "thetalab.engine.workers"],
            cwd=PACKAGE.parent,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def call[*Arguments, T](self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(pickle.dumps((LANGUAGE.get(), function, arguments)))
            self.process.stdin.flush()
            succeeded, result = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerLost from error
        if not succeeded:
            raise result
        return result

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def apart[*Arguments, T](function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Call a slow function in a process of its own, which gives way to the others and then frees all that it used."""
    import psutil  # The site has none.

    with closing(Worker()) as worker:
        psutil.Process(worker.process.pid).nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        return worker.call(function, *arguments)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, whose end closes the input.
    jobs = cast(BufferedReader, sys.stdin.buffer)
    results = sys.stdout.buffer
    sys.stdout = sys.stderr
    while jobs.peek(1):
        language, function, arguments = pickle.load(jobs)
        outcome: tuple[bool, Any]
        try:
            with speaking(language):
                outcome = True, function(*arguments)
        except Exception as error:
            outcome = False, error
        results.write(pickle.dumps(outcome))
        results.flush()


if __name__ == "__main__":
    _serve()
