"""The WebSocket that carries events and frames.

Through a Streamlit fragment each frame would cost a script run, five more messages and as many React renders,
which together take longer than drawing it.
"""

import time

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from thetalab.ui import frames
from thetalab.ui.visitor import VISITORS

FORGOTTEN = 4404  # The close code that tells live.js to start again from its link.


async def converse(socket: WebSocket) -> None:
    await socket.accept()
    if (visitor := VISITORS.get(socket.path_params["token"])) is None:
        await socket.close(FORGOTTEN)
        return
    visitor.connections += 1
    try:
        while True:
            if frame := await run_in_threadpool(frames.turn, visitor, await socket.receive_json()):
                await socket.send_bytes(frame)
    except WebSocketDisconnect:
        pass
    finally:
        visitor.connections -= 1
        visitor.last_seen = time.monotonic()


ROUTES = [WebSocketRoute("/channel/{token}", converse)]
