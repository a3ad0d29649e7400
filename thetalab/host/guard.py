"""The guard at the door."""

import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from thetalab.host import network, public
from thetalab.locale import _


class Guard:
    """Turns away other web sites: a foreign Host is DNS rebinding, and a foreign Origin is another site's script.

    It stands before Streamlit's own check, which would ask the internet for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.outside = app, public.address()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and not self.admits(Headers(scope=scope)):
            refusal = PlainTextResponse(_("Open ThetaLab at the address that it printed when it started."), 403)
            await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)
            return
        if scope["type"] == "websocket":
            _send_at_once(receive)
            if origin := Headers(scope=scope).get("origin"):
                MutableHeaders(scope=scope)["host"] = urlsplit(origin).netloc  # A proxy may have changed it.
        await self.app(scope, receive, send)

    def admits(self, headers: Headers) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if self.outside and origin in (None, self.outside.origin):
                return name == self.outside.hostname or network.is_own_name(name)
            return network.is_own_name(name) and (origin is None or urlsplit(origin).netloc == host)
        except ValueError:
            return False


def _send_at_once(receive: Receive) -> None:
    """Set TCP_NODELAY. Only uvloop does so by itself, and without it each frame waits 40 ms for the one before."""
    if transport := getattr(getattr(receive, "__self__", None), "transport", None):
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
