"""The modules, digits and models that are fetched only when a page needs them."""

import importlib
import json
import sys
import zlib
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from thetalab import locations

INDEX = "late.json"  # The names of the modules in MODULES.
MODULES = "more.zip.pack"
GZIP = 31  # zlib's name for that format.


class Late:
    """A finder that fetches modules on demand. It comes last, so it hears only of those that are not here yet."""

    def __init__(self, fetch: Callable[[str], bytes], unzip: Callable[[bytes], object]) -> None:
        self.fetch, self.unzip = fetch, unzip
        self.modules = set(json.loads((locations.ROOT / INDEX).read_bytes()))

    def install(self) -> None:
        sys.meta_path.append(self)
        locations.FETCHERS.append(self.bring)

    def bring(self, path: Path) -> None:
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(self.fetch(path.relative_to(locations.ROOT).as_posix()))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        self.unzip(zlib.decompress(self.fetch(MODULES), GZIP))
        self.modules = set()
        importlib.invalidate_caches()
        return find_spec(name)
