"""Which language a request is answered in: the link's, else the one last chosen, else the browser's."""

import re
from collections.abc import Mapping

from starlette.datastructures import QueryParams
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from thetalab.locale import LANGUAGES, speaking

COOKIE, YEAR = "thetalab-language", 365 * 24 * 3600


def known(tag: str) -> str | None:
    """Ours for a tag such as zh-CN, if we have one."""
    language = re.split("[-_;]", tag.strip().lower())[0]
    return language if language in LANGUAGES else None


def choose(link: Mapping[str, str], cookies: Mapping[str, str], headers: Mapping[str, str]) -> str:
    """The language of a request: the link's, or else the cookie's, or else the first of the browser's that we have."""
    tags = [link.get("lang", ""), cookies.get(COOKIE, ""), *headers.get("accept-language", "").split(",")]
    return next(filter(None, map(known, tags)), LANGUAGES[0])


def remember(response: Response, query: str) -> None:
    """Keep the link's language in a cookie. It names no path, so it belongs to the app's root."""
    if language := known(QueryParams(query).get("lang", "")):
        response.set_cookie(COOKIE, language, max_age=YEAR, path=None, httponly=True)


class Languages:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        with speaking(choose(request.query_params, request.cookies, request.headers)):
            await self.app(scope, receive, send)
