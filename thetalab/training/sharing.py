"""Runs that several visitors ask for are computed once."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary


class Shelf:
    """It holds a run for as long as some visitor does, and so costs no memory of its own."""

    def __init__(self) -> None:
        self._runs: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = Lock()

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if (run := self._runs.get(key)) is None:
                run = self._runs[key] = make()
            return run
