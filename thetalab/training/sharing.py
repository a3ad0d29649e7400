"""Runs that several visitors ask for are computed once."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary


class Shelf:
    """A shelf keeps a run, by its key, for as long as some visitor holds it, and so costs no memory of its own."""

    def __init__(self) -> None:
        self._runs: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = Lock()

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the run that is kept under this key, or else make it and keep it."""
        with self._lock:
            if (run := self._runs.get(key)) is None:
                run = self._runs[key] = make()
            return run
