"""The WebSocket that carries events and frames.

Through a Streamlit fragment each frame would cost a script run, five more messages and as many React renders,
which together take longer than drawing it.
"""

import time
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from thetalab.engine import tab as tabs
from thetalab.engine.frames import Conversation
from thetalab.host.lifespan import warm_up
from thetalab.lessons import new_tab


async def converse(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        request = await socket.receive_json()
        token = socket.path_params["token"]
        tab = await run_in_threadpool(tabs.join, token, new_tab, request["address"], request["earlier"])
        conversation = Conversation(tab)
        tab.connections += 1
        try:
            while True:
                await socket.send_bytes(await run_in_threadpool(conversation.turn, request["events"]))
                warm_up()
                request = await socket.receive_json()
        finally:
            tab.connections -= 1
            tab.last_seen = time.monotonic()


ROUTES = [WebSocketRoute("/channel/{token}", converse)]
