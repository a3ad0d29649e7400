"""The WebSocket that carries events and frames.

Through a Streamlit fragment each frame would cost a script run, five more messages and as many React renders,
which together take longer than drawing it.

The browser's first message has its address, its earlier tokens and its events; later ones have only events. A frame
answers all the events that have arrived when its drawing starts, so stale frames never queue up. A frame that answers
none is news, and the browser confirms it with a message that has no events. Frames are binary; a text is a refusal.
An empty frame is a heartbeat, by which the browser notices a connection that has gone silent without closing.
"""

import asyncio
import time
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from thetalab.engine import door, registry
from thetalab.engine.events import Event
from thetalab.engine.frames import Conversation
from thetalab.engine.lesson import TICK
from thetalab.engine.tab import Tab
from thetalab.host import lanes
from thetalab.host.lifespan import warm_up
from thetalab.lessons import new_tab
from thetalab.locale import _

TRY_AGAIN_LATER = 1013  # The WebSocket's code for it.
NEWS_PAUSE, UNCONFIRMED_PAUSE = 0.05, 1.0  # Seconds from one frame of news to the next.
BEAT = 1.5  # Seconds. static/connection.js gives up after four without a sound.
MAX_EVENTS = 1000  # That wait for one frame.


class Channel:
    def __init__(self, socket: WebSocket, tab: Tab) -> None:
        self.socket, self.tab, self.conversation = socket, tab, Conversation(tab)
        self.events: deque[Event] = deque()  # The event loop adds to them, and a lane's thread takes them.
        self.due = asyncio.Event()
        self.woken = False
        self.news_sent, self.news_pause = 0.0, 0.0
        self.queued: tuple[lanes.Lane, Future[bytes]] | None = None

    def lane(self) -> lanes.Lane:
        events = self.events.copy()
        if self.tab.leads:
            return lanes.TEACHER
        if any(event.is_upload for event in events):
            return lanes.FILES
        if not self.conversation.sent:
            return lanes.CHANGES
        if made := [event for event in events if event.name != TICK]:
            return lanes.DRAGS if made[-1].held else lanes.CHANGES
        return lanes.TICKS if events else lanes.NEWS

    def hear(self, events: list[list[Any]]) -> None:
        self.events.extend(Event(*event) for event in events)
        self.news_pause = NEWS_PAUSE
        if self.queued and self.queued[0] is not self.lane():
            self.queued[1].cancel()  # Unless it has started. Pause must not wait behind everyone's ticks.
        self.due.set()

    def wake(self) -> None:
        self.woken = True
        self.due.set()

    def turn(self, reads_files: bool) -> bytes:
        self.woken, events = False, []
        while self.events and (reads_files or not self.events[0].is_upload):
            events.append(self.events.popleft())
        return self.conversation.turn(events, waiting=any(event.is_upload for event in self.events.copy()))

    async def draw(self, lane: lanes.Lane) -> None:
        job = lane.add(partial(self.turn, lane in (lanes.FILES, lanes.TEACHER)))
        self.queued = lane, job
        try:
            await asyncio.wait([asyncio.wrap_future(job)])
        finally:
            self.queued = None
            job.cancel()  # If the connection is gone. The browser repeats what was not answered.
        if not job.cancelled():
            await self.socket.send_bytes(job.result())
            warm_up()

    async def speak(self) -> None:
        while True:
            self.due.clear()
            pause = self.news_sent + self.news_pause - time.monotonic() if self.woken else None
            if self.events or not self.conversation.sent:
                if self.lane() is lanes.FILES and lanes.FILES.length:
                    await self.draw(lanes.CHANGES)  # This frame says that the file is waiting.
                await self.draw(self.lane())
            elif pause is not None and pause <= 0:
                self.news_pause = UNCONFIRMED_PAUSE
                await self.draw(self.lane())
                self.news_sent = time.monotonic()
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self.due.wait()

    async def run(self, events: list[list[Any]]) -> None:
        waker = partial(asyncio.get_running_loop().call_soon_threadsafe, self.wake)
        self.tab.wakers.append(waker)
        self.tab.connections += 1
        try:
            self.hear(events)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.speak())
                while len(self.events) <= MAX_EVENTS:
                    self.hear((await self.socket.receive_json())["events"])
                raise WebSocketDisconnect
        finally:
            self.tab.wakers.remove(waker)
            self.tab.connections -= 1
            self.tab.last_seen = time.monotonic()
            for companion in self.tab.companions.values():
                companion.left()


_ARRIVING: set[WebSocket] = set()  # They have a place, and their tabs are being made.


async def _beat(socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # It has been closed meanwhile.
        while True:
            await asyncio.sleep(BEAT)
            await socket.send_bytes(b"")


async def converse(socket: WebSocket) -> None:
    await socket.accept()
    heart = None
    try:
        hello = await socket.receive_json()
        heart = hello.get("beat") and asyncio.create_task(_beat(socket))
        token, address, earlier = socket.path_params["token"], hello["address"], hello["earlier"]
        teacher = door.is_teacher(address, [token, *earlier])
        if not (teacher or door.has_place([token, *earlier], len(_ARRIVING))):
            await socket.send_text(_("ThetaLab is full. This page opens by itself when there is room."))
            await socket.close(TRY_AGAIN_LATER)
            return
        _ARRIVING.add(socket)
        try:
            lane = lanes.TEACHER if teacher else lanes.CHANGES
            tab = await lane.do(partial(registry.join, token, new_tab, address, earlier, teacher))
        finally:
            _ARRIVING.discard(socket)
        await Channel(socket, tab).run(hello["events"])
    except* WebSocketDisconnect:
        pass
    finally:
        if heart:
            heart.cancel()


ROUTES = [WebSocketRoute("/channel/{token}", converse)]
