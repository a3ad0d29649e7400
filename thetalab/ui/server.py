"""What the app adds to Streamlit's web server: its own files, a guard at the door, and housekeeping."""

import asyncio
import gc
import importlib
import pkgutil
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from threading import Thread, Timer
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from threadpoolctl import threadpool_limits

import nncore
from thetalab.data import shelf
from thetalab.data.digits import built_in_digits
from thetalab.ui import channel, chrome, classroom, lessons, transfer
from thetalab.ui.visitor import VISITORS, forget_absent
from thetalab.views import palette

_FOLDER = Path(__file__).parent / "static"
# The address changes with the files, so that a browser never runs an old script against a new app.
STATIC = f"/live/{max(int(file.stat().st_mtime) for file in _FOLDER.iterdir())}"


def _stylesheet(_: Request) -> Response:
    sheets = (file.read_text(encoding="utf-8") for file in sorted(_FOLDER.glob("*.css")))
    return Response(palette.css_variables() + "".join(sheets), media_type="text/css")


def _plotly(_: Request) -> Response:
    import plotly

    return FileResponse(Path(plotly.__file__).parent / "package_data" / "plotly.min.js")


def routes() -> list[BaseRoute]:
    own = [Route("/all.css", _stylesheet), Route("/plotly.js", _plotly), Mount("/", StaticFiles(directory=_FOLDER))]
    return [Mount("/live/{version}", routes=own), *channel.ROUTES, *transfer.ROUTES]


class Guard:
    """Turns away other web sites: a foreign Host is DNS rebinding, and a foreign Origin is another site's script.

    It stands before Streamlit's own check, which would ask the internet for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and not self.admits(Headers(scope=scope)):
            refusal = PlainTextResponse("Open ThetaLab at the address that it printed when it started.", 403)
            await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)
            return
        if scope["type"] == "websocket":
            _send_at_once(receive)
        await self.app(scope, receive, send)

    @staticmethod
    def admits(headers: Headers) -> bool:
        host = headers.get("host", "")
        try:
            own_host = classroom.is_own_name(urlsplit(f"//{host}").hostname or "")
            return own_host and urlsplit(headers.get("origin", f"//{host}")).netloc == host
        except ValueError:
            return False


def _send_at_once(receive: Receive) -> None:
    """Set TCP_NODELAY. Only uvloop does so by itself, and without it each frame waits 40 ms for the one before."""
    if transport := getattr(getattr(receive, "__self__", None), "transport", None):
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def middleware() -> list[Middleware]:
    return [Middleware(Guard)]


def _load_first_page() -> None:
    """While the browser is still fetching Streamlit."""
    for name in ("thetalab.ui.live", "thetalab.ui.lessons.gates", "PIL.PngImagePlugin", "streamlit.emojis"):
        importlib.import_module(name)


@cache
def warm_up() -> None:
    """Once the first page is out, load what the others need."""

    def load() -> None:
        for module in pkgutil.iter_modules(lessons.__path__):
            importlib.import_module(f"{lessons.__name__}.{module.name}")
        for name in shelf.MODELS:
            shelf.shipped(name).answers(built_in_digits())
        for name in ("one-vs-all", "network"):
            shelf.as_in_the_exercise(name).answers(built_in_digits())
        chrome.code(nncore.sigmoid)[1]()

    timer = Timer(0.7, load)
    timer.daemon = True
    timer.start()


async def _keep_house() -> None:
    while True:
        await asyncio.sleep(10)
        present = len(VISITORS)
        forget_absent(st.get_option("server.disconnectedSessionTTL"))
        if len(VISITORS) < present:
            gc.collect()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    threadpool_limits(1)  # The matrices are small, and idle BLAS threads spin on cores that the browser needs.
    Thread(target=_load_first_page, daemon=True).start()
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    housekeeping = asyncio.create_task(_keep_house())
    yield
    housekeeping.cancel()
    for visitor in list(VISITORS.values()):
        visitor.leave()
