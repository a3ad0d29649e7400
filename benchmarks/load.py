"""A class on one server, over real WebSockets on loopback: python -m benchmarks.load [minutes]

Thirty visitors each make one change a second. For the last fifth of the time, three of them train without a pause.
"""

import asyncio
import json
import random
import sys
import time
from collections.abc import Iterator
from itertools import count
from math import cos, sin
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from scripts.harness import CLASSROOM, serve

VISITORS, TRAINERS = 30, 3
Event = tuple[str, object]


class Client:
    """Speaks as a browser does: to Streamlit for a page, and then on the visitor's own channel."""

    channel: ClientConnection

    def __init__(self, url: str, streamlit: ClientConnection) -> None:
        self.url, self.streamlit, self.serial = url, streamlit, 0
        self.frame: dict[str, Any] = {}

    async def open(self, page: str, query: str = "") -> None:
        message, first = BackMsg(), not self.frame
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        await self.streamlit.send(message.SerializeToString())
        mounted = b""
        while not mounted:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.streamlit.recv(decode=False), 60))
            mounted = reply.delta.new_element.bidi_component.bytes
        self.frame = json.loads(mounted)
        if first:
            self.channel = await connect(f"{self.url}/channel/{self.frame['token']}", proxy=None)

    async def send(self, name: str, value: object = "") -> float:
        """Seconds until the frame that answers the event has arrived."""
        self.serial += 1
        request = {
            "page": self.frame["page"],
            "frame": self.frame["frame"],
            "events": [[self.serial, name, str(value)]],
        }
        start = time.perf_counter()
        await self.channel.send(json.dumps(request))
        self.frame = json.loads(await asyncio.wait_for(self.channel.recv(), 60))
        assert self.frame["handled"] == self.serial and not self.frame["parts"].get("notices"), self.frame["parts"]
        return time.perf_counter() - start


def dragging(rng: random.Random) -> Iterator[Event]:
    while True:
        yield f"weight:{rng.randrange(3)}", rng.randint(-50, 50)


def drawing(rng: random.Random) -> Iterator[Event]:
    for stroke in count():
        size = rng.uniform(30, 110)
        points = [f"{128 + 0.6 * size * sin(k / 9):.0f},{128 + size * cos(k / 9):.0f}" for k in range(60)]
        for length in range(6, 61, 6):
            yield f"stroke:{stroke}", ",".join(points[:length])
        yield "clear", ""


def stepping(rng: random.Random) -> Iterator[Event]:
    while True:
        yield rng.choice([("move", 1), ("random", "")])


HABITS = [("", "gate=XNOR", dragging), ("predictor", "input=draw", drawing), ("predictor", "", stepping)]


async def train(client: Client, rng: random.Random, network: bool, end: float) -> None:
    await client.open("train", "model=network" if network else "model=one-vs-all")
    while time.monotonic() < end:
        if not network:
            await client.send("exponent", round(rng.uniform(-2, 3), 1))
        elif client.frame["busy"]:
            await client.send("tick")
        else:
            await client.send("setup:seed", rng.randrange(1000))
            await client.send("play", 1)


async def visit(url: str, number: int, training_from: float, end: float, times: dict[bool, list[float]]) -> None:
    rng, (page, query, habit) = random.Random(number), HABITS[number % len(HABITS)]
    async with connect(f"{url}/_stcore/stream", max_queue=None, proxy=None) as socket:
        client = Client(url, socket)
        await client.open(page, query)
        await asyncio.sleep(3)  # Until all have arrived.
        for event in habit(rng):
            await asyncio.sleep(rng.uniform(0.5, 1.5))
            if (now := time.monotonic()) > end:
                return
            if now > training_from and number < TRAINERS:
                return await train(client, rng, number > 0, end)
            times[now > training_from].append(await client.send(*event))


async def run(url: str, server: psutil.Process, seconds: float) -> None:
    start, times = time.monotonic(), {False: list[float](), True: list[float]()}
    visits = asyncio.gather(*(visit(url, n, start + 0.8 * seconds, start + seconds, times) for n in range(VISITORS)))
    memory = []
    for _ in range(10):
        await asyncio.sleep(seconds / 10 - 0.1)
        memory.append(server.memory_info().rss / 2**20)
    await visits
    for training, label in ((False, "Nobody trains"), (True, f"{TRAINERS} train")):
        middle, high = 1000 * np.percentile(times[training], [50, 95])
        print(f"{label}: {len(times[training])} changes, median {middle:.0f} ms, 95th percentile {high:.0f} ms")
    print("Memory after each tenth, in MB:", ", ".join(f"{size:.0f}" for size in memory))


if __name__ == "__main__":
    with serve(CLASSROOM) as started:
        minutes = float(sys.argv[1]) if sys.argv[1:] else 12.5
        asyncio.run(run(started.url.replace("http", "ws"), psutil.Process(started.process.pid), 60 * minutes))
