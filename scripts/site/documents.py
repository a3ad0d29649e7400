"""The files at the site's fixed addresses: a small HTML document for each page, and the service worker."""

import json
from collections.abc import Mapping
from urllib.parse import quote

from markupsafe import Markup

from scripts.site import credits
from thetalab.lessons import PAGES
from thetalab.locale import LANGUAGES, speaking
from thetalab.locations import PACKAGE
from thetalab.site.header import CREDITS, words_before_python
from thetalab.views.logo import LOGO
from thetalab.views.markup import join, tag

STATIC = PACKAGE / "site" / "static"
BEFORE, OFFLINE = "before.js", "offline.js"
LATER_SCRIPTS = ("engine/picture.js", "engine/plotly.js", "site/python.js", "site/store.js", "site/worker.js")
STARTING_PACKS = ("pyodide", "python_stdlib", "first")  # How the names begin of all that Python needs to start.


def _words(language: str) -> dict[str, str]:
    with speaking(language):
        return words_before_python()


def _document(settings: Mapping[str, object]) -> bytes:
    head = [
        credits.META,
        tag("title", "ThetaLab"),
        Markup('<link rel="icon" href="data:image/svg+xml,{}">').format(quote(str(LOGO))),
    ]
    as_json = Markup(json.dumps(settings, ensure_ascii=False).replace("<", "\\u003c"))
    body = [
        tag("main"),
        tag("div", LOGO, tag("span"), tag("progress", value=0), css="loading", hidden=True),
        tag("script", as_json, type="application/json", id="site"),
        tag("script", Markup((STATIC / BEFORE).read_text(encoding="utf-8"))),
    ]
    return join(Markup("<!doctype html>"), tag("html", tag("head", head), tag("body", body), lang="en")).encode()


def documents(build: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The site's HTML documents by their paths, for these files in the folder `build`."""
    starting = [name for name in files if name.startswith(STARTING_PACKS)]
    settings = {
        "build": build,
        "pages": {page.address: name for name, page in PAGES.items()},
        "languages": {language: _words(language) for language in LANGUAGES},
        "scripts": [name for name in files if name.endswith(".js") and name not in LATER_SCRIPTS],
        "bytes": sum(len(files[name]) for name in starting),
    }
    folders = {"": next(iter(PAGES))} | {f"{name}/": name for name in PAGES}
    pages = {
        f"{folder}index.html": _document(settings | {"folder": folder, "address": PAGES[name].address})
        for folder, name in folders.items()
    }
    kept = json.dumps({"folder": build, "files": list(files), "starting": starting, "documents": [*folders, CREDITS]})
    worker = f"const BUILD = {kept};\n\n".encode() + (STATIC / OFFLINE).read_bytes()
    return pages | {OFFLINE: worker, CREDITS: credits.page()}
