"""Lets the teacher's windows lead again after the server is restarted.

Each has a file that only this computer's user can read, named by the hash of the window's secret token. So the files
hold nothing that could be used to lead, and the teacher's key is never stored.
"""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from thetalab.engine import room

FOLDER = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "thetalab" / "passes"


def _path(token: str) -> Path:
    return FOLDER / hashlib.sha256(token.encode(errors="replace")).hexdigest()


def keep(token: str, note: str = "") -> None:
    """Write this window's pass, or renew it. On a disk that cannot be written, a restart needs the new link."""
    with suppress(OSError):
        FOLDER.mkdir(0o700, parents=True, exist_ok=True)
        _path(token).write_text(note, encoding="utf-8")


def renew(tokens: Iterable[str]) -> None:
    """Extend the passes of the windows that are still open, and delete those that have run out."""
    for token in tokens:
        with suppress(OSError):
            os.utime(_path(token))
    with suppress(OSError):
        for path in filter(_has_run_out, list(FOLDER.iterdir())):
            path.unlink()


def _has_run_out(path: Path) -> bool:
    return time.time() - path.stat().st_mtime >= room.PATIENCE


def find(tokens: Iterable[str]) -> str | None:
    """The note on the pass of the first of these tokens that has one."""
    for path in map(_path, tokens):
        with suppress(OSError):
            if not _has_run_out(path):
                return path.read_text(encoding="utf-8")
    return None
