"""A visitor without a browser, who speaks to the server as a browser does."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from thetalab.engine.patches import CUT

PATIENCE, CHUNK = 120, 2**16


class Refused(Exception):
    pass


def patched(old: str, steps: list[Any]) -> str:
    pieces = old.split(CUT)
    return CUT.join(step if isinstance(step, str) else CUT.join(pieces[slice(*step)]) for step in steps)


class Client:
    def __init__(self, url: str, token: str, channel: ClientConnection) -> None:
        self.url, self.token, self.channel, self.serial = url, token, channel, 0
        self.frame: dict[str, Any] = {}
        self.parts: dict[str, str] = {}

    async def receive(self) -> None:
        """The next frame, whether it was asked for or not."""
        async with asyncio.timeout(PATIENCE):
            while not (message := await self.channel.recv()):
                pass  # A heartbeat.
        if isinstance(message, str):
            raise Refused(message)
        self.frame = json.loads(message)
        for name, steps in self.frame["parts"].items():
            self.parts[name] = steps if isinstance(steps, str) else patched(self.parts[name], steps)
        if self.frame["news"]:
            await self.channel.send(json.dumps({"events": []}))

    async def send(self, name: str, value: object = "", draft: int = 0) -> float:
        """Seconds until the frame that answers the event has arrived."""
        self.serial += 1
        start = time.perf_counter()
        await self.channel.send(json.dumps({"events": [[self.serial, name, str(value), "", draft]]}))
        while self.frame["handled"] < self.serial:
            await self.receive()
        return time.perf_counter() - start

    async def finish(self) -> None:
        while self.frame["busy"]:
            await self.send("tick")

    async def put(self, number: int, name: str, content: bytes) -> int:
        """Send one file of an upload."""
        return await request(self.url, "PUT", f"/transfer/{self.token}/{number}?name={name}", content)


async def request(url: str, method: str, path: str, *body: bytes) -> int:
    """The status of an HTTP request, once all its answer has arrived."""
    server = urlsplit(url)
    reader, writer = await asyncio.open_connection(server.hostname, server.port)
    try:
        head = f"{method} {path} HTTP/1.1\r\nHost: {server.netloc}\r\nAccept-Encoding: gzip\r\n"
        writer.write(f"{head}Content-Length: {sum(map(len, body))}\r\n\r\n".encode())
        for chunk in (piece[start : start + CHUNK] for piece in body for start in range(0, len(piece), CHUNK)):
            writer.write(chunk)
            await writer.drain()
            await asyncio.sleep(0)  # The other visitors of this process go on meanwhile.
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
        await reader.readexactly(sum(int(line.split()[1]) for line in lines if line.startswith("content-length")))
        return int(status.split()[1])
    finally:
        writer.transport.abort()


@asynccontextmanager
async def streamlit_session(url: str, address: str) -> AsyncIterator[None]:
    """Streamlit's own connection, once it has run the page's script."""
    async with connect(f"ws{url[4:]}/_stcore/stream", max_queue=None, proxy=None, open_timeout=PATIENCE) as socket:
        message, (path, _mark, query) = BackMsg(), address.partition("?")
        message.rerun_script.page_name, message.rerun_script.query_string = path[1:], query
        await socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while not ForwardMsg.FromString(await socket.recv(decode=False)).HasField("script_finished"):
                pass
        yield


@asynccontextmanager
async def visiting(url: str, address: str, earlier: tuple[str, ...] = ()) -> AsyncIterator[Client]:
    """Our own connection, with its first frame."""
    token = secrets.token_hex(16)
    async with connect(f"ws{url[4:]}/channel/{token}", max_size=None, proxy=None, open_timeout=PATIENCE) as channel:
        await channel.send(json.dumps({"address": address, "earlier": earlier, "events": [], "beat": True}))
        client = Client(url, token, channel)
        await client.receive()
        yield client
