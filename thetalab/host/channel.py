"""The WebSocket that carries events and frames.

Through a Streamlit fragment each frame would cost a script run, five more messages and as many React renders,
which together take longer than drawing it.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial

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
        conversation, events, due = Conversation(tab), request["events"], asyncio.Event()

        async def answer() -> None:
            with suppress(WebSocketDisconnect):
                while await due.wait():
                    due.clear()
                    taken, events[:] = events[:], []
                    await socket.send_bytes(await run_in_threadpool(conversation.turn, taken))
                    warm_up()

        waker = partial(asyncio.get_running_loop().call_soon_threadsafe, due.set)
        answering = asyncio.create_task(answer())
        tab.wakers.append(waker)
        tab.connections += 1
        try:
            while True:
                due.set()
                events += (await socket.receive_json())["events"]
        finally:
            answering.cancel()
            tab.wakers.remove(waker)
            tab.connections -= 1
            tab.last_seen = time.monotonic()


ROUTES = [WebSocketRoute("/channel/{token}", converse)]
