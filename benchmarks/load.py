"""A hall on one server, over real connections on loopback: python -m benchmarks.load [minutes [visitors]]

300 visitors arrive within 30 seconds. Each fetches the page and its files, opens Streamlit's connection and ours, and
makes a change every two seconds on average. Afterwards all open the same links to long runs of training, and then a
hundred upload 5000 digits at the same moment, first one file and then each their own, while the teacher drags a slider.
"""

import asyncio
import io
import os
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import count, repeat
from math import ceil, cos, sin
from multiprocessing import get_context

import numpy as np
import psutil

from scripts.client import Client, request, streamlit_session, visiting
from scripts.harness import CLASSROOM, Server, serve
from thetalab import load_digits
from thetalab.host import assets, resources

VISITORS, ARRIVAL, UPLOADS = 300, 30, 100
RUNS = ["/train?model=network&step=100", "/train?model=one-vs-all", "/boundaries?data=spiral&step=5000"]
FIRST_VISIT = [name for name in assets.FILES if re.search(r"^live(?!.*plotly)|SourceSans", name)]
FIRST_VISIT += assets.main_scripts()
type Event = tuple[str, object, int]


def dragging(rng: random.Random) -> Iterator[Event]:
    while True:
        yield f"weight:{rng.randrange(3)}", rng.randint(-50, 50), 0


def drawing(rng: random.Random) -> Iterator[Event]:
    for stroke in count(1):
        size = rng.uniform(30, 110)
        points = [f"{128 + 0.6 * size * sin(k / 9):.0f},{128 + size * cos(k / 9):.0f}" for k in range(60)]
        for length in range(6, 61, 6):
            yield "stroke", ",".join(points[:length]), stroke
        yield "clear", "", 0


def stepping(rng: random.Random) -> Iterator[Event]:
    while True:
        yield rng.choice([("move", 1, 0), ("random", "", 0)])


HABITS = [("/?gate=XNOR", dragging), ("/predictor?input=draw", drawing), ("/predictor", stepping)]


def spread(seconds: Sequence[float]) -> str:
    middle, high, most = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"{len(seconds)} times, median {middle:.0f} ms, 95th percentile {high:.0f} ms, longest {most:.0f} ms"


def put_digits(url: str, tokens: list[str], alike: bool) -> list[int]:
    """Send 16 MB for each tab at once. It runs in a process of its own, or the teacher would wait for this one."""
    digits, file = load_digits(), io.BytesIO()
    np.savez(file, X=digits.X, y=digits.y)
    content = file.getvalue()[:-2]  # A zip ends with the length of its comment, and the comment.

    async def put_all() -> list[int]:
        comments = [b"" if alike else token.encode() for token in tokens]
        ends = [len(comment).to_bytes(2, "little") + comment for comment in comments]
        paths = [f"/transfer/{token}/1?name=digits.npz" for token in tokens]
        return await asyncio.gather(*map(partial(request, url, "PUT"), paths, repeat(content), ends))

    return asyncio.run(put_all())


class Hall:
    def __init__(self, server: Server, connections: AsyncExitStack) -> None:
        self.server, self.url, self.connections = server, server.url, connections
        self.process = psutil.Process(server.process.pid)
        self.clients: list[Client] = []
        self.arrivals: list[float] = []
        self.changes: list[tuple[float, float]] = []  # When each was made, and how long it took.

    def each(self, measure: Callable[[psutil.Process], float]) -> Iterator[float]:
        """Of the server, and of each process that works for it."""
        for process in [self.process, *self.process.children()]:
            with suppress(psutil.Error):
                yield measure(process)

    def megabytes(self) -> int:
        return round(sum(self.each(lambda process: process.memory_info().rss)) / 1e6)

    def processor_seconds(self) -> float:
        return sum(self.each(lambda process: sum(process.cpu_times()[:2])))

    async def arrive(self, address: str) -> Client:
        for path in (address, *(f"/{name}" for name in FIRST_VISIT)):
            assert await request(self.url, "GET", path) == 200, path
        client = await self.connections.enter_async_context(visiting(self.url, address))
        await self.connections.enter_async_context(streamlit_session(self.url, address))
        return client

    async def visit(self, number: int, end: float) -> None:
        rng, (address, habit) = random.Random(number), HABITS[number % len(HABITS)]
        await asyncio.sleep(rng.uniform(0, ARRIVAL))
        start = time.monotonic()
        self.clients.append(client := await self.arrive(address))
        self.arrivals.append((due := time.monotonic()) - start)
        for event in habit(rng):
            if (due := due + rng.uniform(1, 3)) > end:  # By the clock, so that a slow server gets no less to do.
                return
            await asyncio.sleep(due - time.monotonic())
            self.changes.append((time.monotonic(), await client.send(*event)))
            assert not client.parts["notices"], client.parts["notices"]

    async def watch(self, seconds: float) -> str:
        """How the hall fares for that long."""
        done, spent, own = len(self.changes), self.processor_seconds(), time.process_time()
        psutil.cpu_percent()
        await asyncio.sleep(seconds)
        server, visitors = (self.processor_seconds() - spent) / seconds, (time.process_time() - own) / seconds
        others = psutil.cpu_percent() / 100 * (os.cpu_count() or 1) - server - visitors
        times = [took for _when, took in self.changes[done:]]
        return (
            f"{spread(times)}; {1000 * server * seconds / len(times):.1f} ms of the processor each; "
            f"cores: server {server:.2f}, visitors {visitors:.2f}, others {others:.2f}; {self.megabytes()} MB"
        )

    async def lecture(self, seconds: float, size: int) -> None:
        full = time.monotonic() + ARRIVAL
        visits = asyncio.gather(*(self.visit(number, full + seconds) for number in range(size)))
        print("While the hall fills:", await self.watch(ARRIVAL), flush=True)
        periods = ceil(seconds / 60)
        for period in range(periods):
            print(f"Minute {period + 1}:", await self.watch(seconds / periods), flush=True)
        await visits
        print("From the first request to the page:", spread(self.arrivals))
        print("Changes in the full hall:", spread([took for when, took in self.changes if when >= full]))
        print("All changes:", spread([took for _when, took in self.changes]))

    async def beside_the_teacher(self, teacher: Client, work: asyncio.Future) -> str:
        start, times, peak, moves = time.monotonic(), [], 0, dragging(random.Random(0))
        while not work.done():
            times.append(await teacher.send(*next(moves)))
            peak = max(peak, self.megabytes())
            await asyncio.sleep(0.05)
        await work
        return f"{time.monotonic() - start:.1f} s, at most {peak} MB. The teacher's changes: {spread(times)}"

    async def uploads(self, teacher: Client, alike: bool) -> None:
        senders = self.clients[:UPLOADS]
        await asyncio.gather(*(client.send("builtin") for client in senders))
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            await asyncio.wrap_future(pool.submit(int))

            async def send() -> Counter[str]:
                tokens = [client.token for client in senders]
                statuses = await asyncio.wrap_future(pool.submit(put_digits, self.url, tokens, alike))
                taken = [client for client, status in zip(senders, statuses, strict=True) if status == 204]
                await asyncio.gather(*(client.send("upload:digits", 1) for client in taken))
                outcomes = Counter("refused at its turn" if client.parts["notices"] else "read" for client in taken)
                return outcomes + Counter({"refused at once": len(senders) - len(taken)})

            title = f"{len(senders)} uploads of {'one file' if alike else 'different files'}:"
            print(title, await self.beside_the_teacher(teacher, sending := asyncio.create_task(send())))
        print("Of these:", dict(sending.result()))

    async def rush(self) -> None:
        [key] = re.findall(r"lead=(\S+)", self.server.log.read_text(encoding="utf-8"))
        teacher = await self.arrive(f"/?gate=XNOR&lead={key}")

        async def replay(client: Client, link: str) -> None:
            await client.send("address", link)
            await client.finish()

        for link in RUNS:
            replays = asyncio.gather(*(replay(client, link) for client in self.clients))
            print(f"All open {link}:", await self.beside_the_teacher(teacher, replays))
        await asyncio.gather(*(client.send("address", "/files") for client in self.clients[:UPLOADS]))
        for alike in (True, False):
            await self.uploads(teacher, alike)


async def run(server: Server, seconds: float, visitors: int) -> None:
    async with AsyncExitStack() as connections:
        hall = Hall(server, connections)
        await hall.lecture(seconds, visitors)
        await hall.rush()


if __name__ == "__main__":
    resources.raise_file_limit()
    with serve(CLASSROOM) as started:
        time.sleep(20)  # The teacher starts it before the class arrives.
        minutes = float(sys.argv[1]) if sys.argv[1:] else 10
        asyncio.run(run(started, 60 * minutes, int(sys.argv[2]) if sys.argv[2:] else VISITORS))
        assert "Traceback" not in (log := started.log.read_text(encoding="utf-8")), log
