"""One browser tab's work. Nothing in it is shared, and all of it goes soon after the tab does."""

import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Lock, Semaphore
from typing import TYPE_CHECKING

from thetalab.data.errors import InputError
from thetalab.data.shelf import Shelf

if TYPE_CHECKING:
    from thetalab.ui.lesson import Lesson

VISITORS: dict[str, "Visitor"] = {}  # By token.
_READERS = Semaphore(2)  # Reading a file takes the most memory of anything here, so a class takes turns.


class Visitor:
    def __init__(self) -> None:
        self.lock = Lock()  # Held while their state is read or changed.
        self.connections = 0
        self.token = secrets.token_urlsafe(16)
        self.last_seen = time.monotonic()
        self.shelf = Shelf()
        self.lessons: dict[str, Lesson] = {}
        self.page = ""
        self.presenting = False
        self.notices: list[str] = []
        self.leaving_for: tuple[str, dict[str, str]] | None = None
        self.handled = 0  # The number of the last event that was handled.
        self.frame = 0
        self.parts: dict[str, tuple[str, int]] = {}  # Each part's HTML, and the frame in which it last changed.
        VISITORS[self.token] = self

    def notify(self, words: str) -> None:
        """Show plain text until the visitor does something else."""
        if words not in self.notices and len(self.notices) < 3:
            self.notices.append(words)

    def go(self, path: str, **events: object) -> None:
        """Move to another page, which then handles these events."""
        self.leaving_for = path, {name: str(value) for name, value in events.items()}

    @cached_property
    def inbox(self) -> Path:
        """Where uploads wait to be read."""
        return Path(tempfile.mkdtemp(prefix="thetalab-"))

    def empty_inbox(self) -> None:
        if inbox := vars(self).pop("inbox", None):
            shutil.rmtree(inbox, ignore_errors=True)

    @contextmanager
    def uploads(self) -> Iterator[list[Path]]:
        """The files that have just arrived, under their own names. They are deleted afterwards."""
        try:
            if not (paths := sorted(self.inbox.glob("*/*"))):
                raise InputError("The file did not arrive. Please choose it again.")
            with _READERS:
                yield paths
        finally:
            self.empty_inbox()

    def take_over(self, token: str) -> None:
        """Make the work that this tab did under an earlier token its own, if that is still here."""
        if (earlier := VISITORS.get(token, self)) is not self:
            with earlier.lock:
                self.shelf, self.lessons = earlier.shelf, earlier.lessons
                earlier.leave()
            for lesson in self.lessons.values():
                lesson.visitor = self

    def leave(self) -> None:
        VISITORS.pop(self.token, None)
        self.empty_inbox()
        self.page, self.lessons, self.parts, self.shelf = "", {}, {}, Shelf()


def forget_absent(patience: float) -> None:
    """Free the work of visitors whose connection has been gone for `patience` seconds."""
    for visitor in list(VISITORS.values()):
        if not visitor.connections and time.monotonic() - visitor.last_seen >= patience:
            visitor.leave()
