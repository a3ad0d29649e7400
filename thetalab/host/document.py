"""The HTML document of every page: Streamlit's own, with our scripts and styles put in.

Every address in it is relative, so the same document works at the root of a site and under a path.
"""

import json
import re

from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from thetalab.engine import bundle
from thetalab.host import language, public
from thetalab.host.assets import HOST, STATIC, STREAMLIT
from thetalab.lessons import PAGES
from thetalab.locale import LANGUAGE, N_, _, cached_words, tag_of
from thetalab.views.markup import join, tag


def _streamlit_words() -> dict[str, str]:
    """Our translations of the words in Streamlit's menu and navigation. `host.js` puts them in place."""
    marked = (
        N_("Main menu"),
        N_("Theme"),
        N_("System"),
        N_("Light"),
        N_("Dark"),
        N_("About"),
        N_("Close"),
        N_("Skip to main content"),
    )
    return {words: _(words) for words in marked if _(words) != words}


@cached_words(8)
def document() -> str:
    outside = public.address()
    ours = join(
        outside and tag("meta", name="public-url", content=outside.url),
        tag("meta", name="language", content=LANGUAGE.get(), data_words=json.dumps(_streamlit_words())),
        tag("template", bundle.too_old(), id="too-old"),
        tag("script", Markup((HOST / "before.js").read_text(encoding="utf-8"))),
        tag("script", type="module", src=f"{STATIC}/host/host.js"),
    )
    theirs = (STREAMLIT / "index.html").read_text(encoding="utf-8")
    theirs = theirs.replace('<html lang="en"', f'<html lang="{tag_of(LANGUAGE.get())}"')
    sheet = tag("link", rel="stylesheet", href=f"{STATIC}/engine/all.css")  # In the body, it overrides Streamlit's.
    script = '<script type="module"'
    return theirs.replace(script, f"{ours}{script}", 1).replace("<body>", f"<body>{sheet}")


def _redirect(path: str, query: str) -> Response:
    return RedirectResponse("?".join(filter(None, [path, query])))


def answer(path: str, query: str) -> Response:
    root = ".." if path.count("/") > 1 else "."
    page = PAGES.get(path.strip("/").lower() or next(iter(PAGES)))
    if page is None:
        links = [tag("li", tag("a", _(page.title), href=root + page.address)) for page in PAGES.values()]
        words = tag("p", _("ThetaLab has no page “{name}”. These are its pages:", name=path))
        return HTMLResponse(tag("div", words, tag("ul", links), style=bundle.PLAIN), 404)
    if path != page.address:
        return _redirect(root + page.address, query)
    response = HTMLResponse(document(), headers={"Cache-Control": "no-cache", "Vary": "Accept-Language, Cookie"})
    language.remember(response, query)
    return response


class BasePath:
    """Takes the public address's path off a request, so that the rest of the app stands at the root."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.base = outside.path if (outside := public.address()) else ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if self.base and path == self.base and scope["type"] == "http":
            return await _redirect(f"{path}/", scope["query_string"].decode("latin-1"))(scope, receive, send)
        if self.base and path.startswith(f"{self.base}/"):
            scope = {**scope, "path": path.removeprefix(self.base)}
        await self.app(scope, receive, send)


class Documents:
    """Answers every address that looks like a page's."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope.get("method") == "GET" and re.fullmatch(r"/[^./]*/?", scope["path"])
        await (answer(scope["path"], scope["query_string"].decode("latin-1")) if is_page else self.app)(
            scope, receive, send
        )
