"""Where a tab's uploads wait to be read. Each upload has its own number, and each file a name of ours."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thetalab.data.errors import InputError
from thetalab.data.upload import NamedFile
from thetalab.engine import room
from thetalab.locale import _

MAX_FILES, MAX_UPLOADS = 16, 4
PATIENCE = 10 * 60  # Seconds for which an upload keeps its place in the queue after its last byte.


def too_large() -> str:
    return _(
        "That is too large. An upload may hold {files} files and {size} MB in all.",
        files=MAX_FILES,
        size=room.upload_limit() >> 20,
    )


def no_memory() -> str:
    return _("ThetaLab has no memory left for more files. Everything else still works. Please try again later.")


class Inbox:
    def __init__(self) -> None:
        self.uploads: dict[str, list[NamedFile]] = {}

    def add(self, upload: str, name: str) -> Path:
        """The place for one more file of an upload. Uploads that were given up make way."""
        files = self.uploads.setdefault(upload, [])
        for forgotten in list(self.uploads)[:-MAX_UPLOADS]:
            self.drop(forgotten)
        if len(files) >= MAX_FILES:
            raise InputError(too_large())
        folder = files[0].path.parent if files else Path(tempfile.mkdtemp(prefix="thetalab-"))
        files.append(NamedFile(folder / str(len(files)), name[:200]))
        files[-1].path.touch()
        return files[-1].path

    def room_left(self) -> int:
        waiting = [file.path for files in list(self.uploads.values()) for file in files]
        return room.upload_limit() - sum(path.stat().st_size for path in waiting if path.exists())

    def drop(self, upload: str) -> None:
        if files := self.uploads.pop(upload, None):
            shutil.rmtree(files[0].path.parent, ignore_errors=True)

    def drop_stale(self, patience: float = PATIENCE) -> None:
        for upload, files in list(self.uploads.items()):
            with suppress(OSError, IndexError):  # It is being added or dropped.
                if time.time() - files[-1].path.stat().st_mtime >= patience:
                    self.drop(upload)

    def empty(self) -> None:
        for upload in list(self.uploads):
            self.drop(upload)

    @contextmanager
    def read(self, upload: str) -> Iterator[list[NamedFile]]:
        """The files of an upload. They are deleted afterwards."""
        try:
            if not (files := self.uploads.get(upload)):
                raise InputError(_("The file did not arrive. Please choose it again."))
            yield files
        finally:
            self.drop(upload)
