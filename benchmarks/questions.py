"""A teacher and 300 followers, over real connections on loopback: python -m benchmarks.questions"""

import asyncio
import re
import secrets
import time
from collections.abc import Callable
from contextlib import AsyncExitStack

from scripts.client import Client, visiting
from scripts.harness import CLASSROOM, Server, serve
from thetalab.host import resources

FOLLOWERS = 300
STEPS = {5: "A neuron multiplies", 14: "form a matrix", 20: "ten such neurons", 6: "S-shaped curve"}


async def until(client: Client, holds: Callable[[str], bool]) -> None:
    while not holds("".join(client.parts.values())):
        await client.receive()


async def all_see(clients: list[Client], words: str) -> None:
    await asyncio.gather(*(until(client, lambda page: words in page) for client in clients))


async def run(server: Server) -> None:
    [key] = re.findall(r"lead=(\S+)", server.log.read_text(encoding="utf-8"))
    async with AsyncExitStack() as connections:
        teacher = await connections.enter_async_context(visiting(server.url, f"/?guide=week4&at=7&lead={key}"))
        students = [await connections.enter_async_context(visiting(server.url, "/?follow=1")) for _ in range(FOLLOWERS)]
        await asyncio.gather(*(student.send("class:recall", secrets.token_urlsafe(16)) for student in students))
        for step, words in STEPS.items():
            await asyncio.sleep(1)
            start = time.perf_counter()
            await teacher.send("guide:step", step)
            await all_see(students, words)
            print(f"Step {step} reaches the last follower in {time.perf_counter() - start:.2f} s")
        await teacher.send("class:lead:ask")
        await all_see(students, "class:choose")
        await asyncio.gather(*(student.send("class:choose", n % 3) for n, student in enumerate(students)))
        start = time.perf_counter()
        sending = asyncio.gather(*(student.send("class:check") for student in students))
        await all_see([teacher], f"{FOLLOWERS} answers")
        print(f"{FOLLOWERS} answers, sent at once, are all counted in {time.perf_counter() - start:.2f} s")
        await sending
        print(f"The tally is shown in {await teacher.send('class:lead:reveal'):.2f} s")


if __name__ == "__main__":
    resources.raise_file_limit()
    with serve(CLASSROOM) as started:
        time.sleep(5)  # The teacher starts it before the class arrives.
        asyncio.run(run(started))
