"""Which language a request is answered in: the link's, else the one last chosen, else the browser's."""

import re

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from thetalab.locale import LANGUAGES, speaking

COOKIE = "thetalab-language"


def known(tag: str) -> str | None:
    """ "zh" for "zh-CN", if we have it."""
    language = re.split("[-_;]", tag.strip().lower())[0]
    return language if language in LANGUAGES else None


def choose(*, link: str, cookie: str, accepted: str) -> str:
    """Browsers list the languages that they accept with the best first."""
    return next(filter(None, map(known, [link, cookie, *accepted.split(",")])), LANGUAGES[0])


class Languages:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        link, cookie = request.query_params.get("lang", ""), request.cookies.get(COOKIE, "")
        with speaking(choose(link=link, cookie=cookie, accepted=request.headers.get("accept-language", ""))):
            await self.app(scope, receive, send)
