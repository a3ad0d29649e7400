"""An uploaded file is stored under one name, and known to its user by another."""

from dataclasses import dataclass
from hashlib import file_digest
from os import PathLike, fspath
from pathlib import Path


@dataclass(frozen=True)
class NamedFile:
    path: Path
    name: str

    def __fspath__(self) -> str:
        return fspath(self.path)

    def digest(self) -> bytes:
        with self.path.open("rb") as file:
            return file_digest(file, "sha256").digest()


def name_of(source: str | PathLike[str]) -> str:
    """Return the name by which a message calls the file."""
    return source.name if isinstance(source, NamedFile) else Path(source).name
