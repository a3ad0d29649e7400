"""The scripts, styles and fonts that the browser loads, Streamlit's too: compressed once, and cached for good."""

import gzip
import mimetypes
import re
import zlib
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path

import streamlit
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from thetalab.data.once import once
from thetalab.engine import bundle
from thetalab.locations import PACKAGE

HOST = PACKAGE / "host" / "static"
STREAMLIT = Path(streamlit.__file__).parent / "static"
TEXTS = {".js": "text/javascript", ".css": "text/css"}  # The registry of Windows may say otherwise.

_OURS = bundle.files(HOST)
# The address changes with the files, so that a browser never runs an old script against a new app.
STATIC = f"live/{zlib.crc32(b''.join(read() for read in _OURS.values()) + metadata.version('plotly').encode()):08x}"
FILES: dict[str, Callable[[], bytes]] = {
    **{f"{STATIC}/{name}": read for name, read in {**_OURS, "engine/plotly.js": bundle.plotly}.items()},
    **{file.relative_to(STREAMLIT).as_posix(): file.read_bytes for file in STREAMLIT.glob("static/*/*.*")},
}


_READY: dict[tuple[str, bool], bytes] = {}  # By name, and whether it is compressed.


def _prepare(name: str, packed: bool) -> bytes:
    content = _READY[name, packed] = gzip.compress(FILES[name](), 6, mtime=0) if packed else FILES[name]()
    return content


_PREPARE = {name: once(partial(_prepare, name)) for name in FILES}  # A lock each, so that plotly holds up no other.


def main_scripts() -> list[str]:
    return re.findall(r'src="\./(static/[^"]+\.js)"', (STREAMLIT / "index.html").read_text(encoding="utf-8"))


def pack_ahead() -> None:
    """Compress Streamlit's main script before it is asked for, since that takes a tenth of a second."""
    for name in main_scripts():
        _PREPARE[name](True)


class Assets:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = scope["path"][1:] if scope.get("method") == "GET" else ""
        name = re.sub(r"^live/\w+", STATIC, asked)  # A page from before an update may still ask for a script.
        if name not in FILES:
            return await self.app(scope, receive, send)
        text = TEXTS.get(Path(name).suffix)
        packed = bool(text) and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        headers = {
            "Cache-Control": "public, max-age=31536000, immutable" if name == asked else "no-cache",
            "Vary": "Accept-Encoding",
            **({"Content-Encoding": "gzip"} if packed else {}),
        }
        content = _READY.get((name, packed)) or await run_in_threadpool(_PREPARE[name], packed)
        await Response(content, headers=headers, media_type=text or mimetypes.guess_type(name)[0])(scope, receive, send)
