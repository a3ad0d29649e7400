"""The part of the build that runs inside Pyodide: it draws the opening views, and compiles the modules that are used.

survey.js gives it the project as /app, the packages as /packages, and /out for what it makes.
"""

import json
import marshal
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

APP, PACKAGES, OUT = Path("/app"), Path("/packages"), Path("/out")
STANDARD = Path(f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip")
FOLDERS = ("nncore", *(f"thetalab/{name}" for name in ("data", "engine", "lessons", "site", "training", "views")))
TEXTS = ("thetalab/lessons/guide/guides/*.toml", "thetalab/locale/*/LC_MESSAGES/*.mo")
# Python and numpy import these only in the middle of some work.
HIDDEN = (
    *(f"encodings.utf_{name}" for name in ("8_sig", "16", "16_be", "16_le", "32", "32_be", "32_le")),
    *(f"encodings.{name}" for name in ("ascii", "cp437", "cp1252", "gb18030", "latin_1", "unicode_escape")),
    *("numpy.ma", "numpy.rec"),
)
NO_DOCSTRINGS = 2  # The level of optimisation. static/python.js runs Python at the same.
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # The header of a .pyc that is never compared with its source.


def _loaded() -> dict[str, Path]:
    """The file of each module that has been imported so far."""
    files = {name: getattr(module, "__file__", None) for name, module in sys.modules.items()}
    return {name: Path(file) for name, file in files.items() if file and not name.startswith("scripts")}


def _compiled(source: bytes, name: Path) -> bytes:
    code = compile(source, str(name), "exec", dont_inherit=True, optimize=NO_DOCSTRINGS)
    return MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def _members(paths: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    """These files as the site has them. Only nncore keeps its source, which "The code" shows."""
    for path in paths:
        name, content = path.relative_to(APP if path.is_relative_to(APP) else PACKAGES), path.read_bytes()
        if name.suffix != ".py":
            yield str(name), content
        elif name.parts[0] == "nncore":
            yield str(name), content
            yield cache_from_source(str(name), optimization=NO_DOCSTRINGS), _compiled(content, APP / name)
        else:
            yield f"{name}c", _compiled(content, name)


def _standard_members(paths: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(STANDARD) as archive:
        for name in (path.relative_to(STANDARD) for path in paths):
            yield f"{name}c", _compiled(archive.read(str(name)), name)


def _write_zip(name: str, members: Iterable[tuple[str, bytes]]) -> None:
    """Write an uncompressed zip without dates, so that the same sources give the same build."""
    with zipfile.ZipFile(OUT / name, "w") as archive:
        for member, content in sorted(dict(members).items()):
            archive.writestr(zipfile.ZipInfo(member), content)


def _opening(address: str, language: str) -> str:
    """A page's first frame, as a newcomer sees it once the page has done its work."""
    from thetalab.engine import frames
    from thetalab.site.document import Document

    document = Document("", language, address)
    event = [1, "welcome:recall"]
    while json.loads(document.turn(json.dumps([event])))["busy"]:
        event = [document.tab.handled + 1, "tick"]
    frame = frames.reply(document.tab)
    return json.dumps({"page": frame["page"], "parts": frame["parts"]}, ensure_ascii=False)


def _import_the_rest() -> None:
    import numpy

    import nncore
    from thetalab.engine import folds

    folds.listing(nncore.sigmoid)
    for path in sorted(path for folder in FOLDERS for path in (APP / folder).rglob("*.py")):
        with suppress(ModuleNotFoundError):  # It needs the installed app.
            import_module(".".join(path.relative_to(APP).with_suffix("").parts).removesuffix(".__init__"))
        for name in re.findall(r"\bnp\.(\w+)\.", path.read_text("utf-8")):
            getattr(numpy, name)  # It imports such parts as np.random when they are first named.
    for name in HIDDEN:
        import_module(name)


def main() -> None:
    from thetalab.lessons import PAGES
    from thetalab.locale import LANGUAGES
    from thetalab.site import keeping, late, start  # noqa: F401  # The worker begins with `start`.

    given = (OUT / keeping.GIVEN).read_bytes()
    keeping.unpack_given(given)
    _opening("/", LANGUAGES[0])
    first = _loaded()
    (OUT / "openings").mkdir()
    for name, page in PAGES.items():
        for language in LANGUAGES:
            (OUT / "openings" / f"{name}.{language}.json").write_text(_opening(page.address, language), "utf-8")
    _import_the_rest()

    standard = {name: path for name, path in _loaded().items() if path.is_relative_to(STANDARD)}
    others = {
        name: path for name, path in _loaded().items() if path.is_relative_to(APP) or path.is_relative_to(PACKAGES)
    }
    more = {name: path for name, path in others.items() if name not in first}
    texts = [path for pattern in TEXTS for path in APP.glob(pattern)]
    notes = {keeping.GIVEN: given, late.INDEX: json.dumps(sorted(more)).encode()}
    _write_zip("python_stdlib.zip", _standard_members(standard.values()))
    _write_zip("first.zip", [*_members([*(others[name] for name in others.keys() - more), *texts]), *notes.items()])
    _write_zip(late.MODULES.removesuffix(".pack"), _members(more.values()))
