"""The page that names everything the site includes, with the licences that ask to go with each copy."""

import json
from importlib import metadata
from typing import NamedTuple

from markupsafe import Markup

from scripts.site import runtime
from thetalab.data.files.exports import MNIST_CREDIT
from thetalab.locale import FOLDER
from thetalab.locations import ROOT
from thetalab.views.markup import join, tag

META = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
STYLE = "body { font: 1.1em sans-serif; max-width: 50em; margin: auto; padding: 1em } pre { white-space: pre-wrap }"


class Credit(NamedTuple):
    name: str
    terms: str
    text: str = ""


def _of_package(package: metadata.Distribution) -> Credit:
    files = [file for file in package.files or [] if "licenses" in file.parts[:2]]
    text = "\n\n".join(file.read_text(encoding="utf-8") for file in files)
    return Credit(f"{package.name} {package.version}", package.metadata.get("License-Expression") or "", text)


def _credits() -> list[Credit]:
    pyodide = json.loads((runtime.PYODIDE / "package.json").read_bytes())
    compiled = sorted(metadata.distributions(path=[str(runtime.packages())]), key=lambda package: package.name)
    installed = map(metadata.distribution, (*runtime.PLAIN, "plotly"))
    font_licence = (FOLDER / "zh" / "OFL.txt").read_text(encoding="utf-8")
    return [
        Credit("ThetaLab", "MIT", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        Credit("The digits", MNIST_CREDIT),
        Credit(
            f"Pyodide {pyodide['version']}",
            f"{pyodide['license']}, https://mozilla.org/MPL/2.0/. Its source is at https://github.com/pyodide/pyodide.",
        ),
        Credit(
            f"Python {runtime.pyodide_info()['python']}",
            "Copyright © 2001 Python Software Foundation; All Rights Reserved. PSF-2.0, "
            "https://docs.python.org/3/license.html. Only the modules that are used are here, compiled.",
        ),
        *map(_of_package, [*compiled, *installed]),
        Credit(
            "Source Sans and Source Code Pro",
            "© Adobe, with Reserved Font Name ‘Source’. OFL-1.1.",
            font_licence[font_licence.index("SIL OPEN FONT LICENSE Version") :],
        ),
    ]


def page() -> bytes:
    title = "What this site includes"
    sections = [
        [tag("h2", name), tag("p", terms), text and tag("details", tag("summary", "Licence"), tag("pre", text))]
        for name, terms, text in _credits()
    ]
    head = [META, tag("title", title), tag("style", STYLE)]
    return join(Markup("<!doctype html>"), tag("html", head, tag("h1", title), sections, lang="en")).encode()
