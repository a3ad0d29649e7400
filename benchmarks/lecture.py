"""A teacher takes 300 followers through the first guide, on loopback: python -m benchmarks.lecture [followers]

She asks every question, and each follower answers it within a few seconds. Tasks are done with the events that a drag
or a stroke would send. All the while one student downloads sixty worksheets, and another, who has uploaded a model,
is away.
"""

import asyncio
import random
import re
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from html import escape, unescape

from benchmarks.load import Hall, spread
from scripts.client import Client, request, visiting
from scripts.harness import CLASSROOM, Server, serve
from thetalab import load_model
from thetalab.data.files import weights_bytes
from thetalab.host import resources
from thetalab.lessons.guide import library
from thetalab.lessons.guide.steps import GuideStep
from thetalab.lessons.questions.prediction import Prediction

FOLLOWERS = 300
THINKING = (1, 5)  # Seconds before each thing that a student does.
type Move = tuple[str, object]


def _stroke(rng: random.Random, *corners: tuple[int, int]) -> Move:
    return "stroke", ",".join(str(place + rng.randint(-6, 6)) for corner in corners for place in corner)


TASKS: dict[int, Callable[[random.Random], list[Move]]] = {
    2: lambda rng: [("setup:degree", rng.randint(2, 3))],
    4: lambda rng: [("step", 1000)],
    8: lambda rng: [("weight:0", rng.randint(-38, 4) / 2)],
    10: lambda rng: [("weight:0", -10), ("weight:1", rng.randint(-9, 9)), ("weight:2", rng.randint(20, 50))],
    12: lambda rng: [("weight:0", rng.randint(-38, 4) / 2)],
    16: lambda rng: [("weight:2:1:0", rng.randint(-9, 0))],
    18: lambda rng: [("choose:image", f"{rng.uniform(0.3, 0.8):.3f},{rng.uniform(0.3, 0.8):.3f}")],
    21: lambda rng: [_stroke(rng, (60, 50), (190, 50), (120, 220))],
    22: lambda rng: [_stroke(rng, (95, 45), (170, 45), (115, 220)), _stroke(rng, (78, 146), (138, 146))],
    24: lambda rng: [("size", rng.randint(6, 8))],
    25: lambda rng: [("size", rng.randint(10, 50) / 200)],
}


async def until(client: Client, part: str, words: str) -> None:
    while words not in client.parts[part]:
        await client.receive()


async def press(client: Client, part: str, event: str) -> float:
    """Press the first button of a part whose event begins so."""
    found = re.search(f'data-send="({event}[^"]*)" data-value="([^"]*)"', client.parts[part])
    assert found, event
    return await client.send(found[1], unescape(found[2]))


class Lecture(Hall):
    def __init__(self, server: Server, connections: AsyncExitStack) -> None:
        super().__init__(server, connections)
        self.times: list[float] = []
        self.reaches: list[float] = []
        self.peak = 0

    async def answer(self, student: Client, number: int, step: GuideStep, rng: random.Random) -> None:
        await until(student, "class-strip", "class:check")
        [poll] = set(re.findall(r"class:check:(\w+)", student.parts["class-strip"]))
        if isinstance(step.question, Prediction):
            moves: list[Move] = [(f"class:type:{poll}", step.question.right_answer)]
        else:
            moves = TASKS[number](rng)
        for move in [*moves, (f"class:check:{poll}", "")]:
            await asyncio.sleep(rng.uniform(*THINKING))
            await student.finish()
            self.times.append(await student.send(*move))
            assert not student.parts["notices"], student.parts["notices"]

    async def teach(self, teacher: Client, number: int, step: GuideStep) -> None:
        async def arrive(student: Client) -> float:
            await until(student, "class-strip", escape(step.say, quote=False))
            shown = time.perf_counter()
            await student.finish()
            return shown

        start, done = time.perf_counter(), len(self.times)
        await teacher.send("guide:step", number)
        arrivals, _nothing = await asyncio.gather(asyncio.gather(*map(arrive, self.clients)), teacher.finish())
        self.reaches.append(max(arrivals) - start)
        if step.question:
            await teacher.send("lead:ask")
            seeds = (random.Random(f"{number} {n}") for n in range(len(self.clients)))
            await asyncio.gather(*(self.answer(one, number, step, next(seeds)) for one in self.clients))
            await until(teacher, "lead-strip", f"{len(self.clients)} answers")
            if "Preview the drawings" in teacher.parts["lead-strip"]:
                await press(teacher, "lead-strip", "lead:view")
            await press(teacher, "lead-strip", "lead:reveal")
            await asyncio.gather(*(until(student, "class-strip", "Your answer was") for student in self.clients))
            await asyncio.sleep(2)
        changes = spread(self.times[done:]) if self.times[done:] else "no question"
        print(f"Step {number} reached all in {self.reaches[-1]:.2f} s; {changes}; {self.megabytes()} MB", flush=True)

    async def watch_memory(self) -> None:
        while True:
            self.peak = max(self.peak, self.megabytes())
            await asyncio.sleep(1)

    async def download_worksheets(self) -> None:
        student = await self.arrive("/files?variants=60")
        while True:
            assert await request(self.url, "GET", f"/transfer/{student.token}/files/worksheet-1.pdf") == 200


async def run(server: Server, followers: int) -> None:
    [key] = re.findall(r"lead=(\S+)", server.log.read_text(encoding="utf-8"))
    async with visiting(server.url, "/files") as absent:
        await absent.put(1, "mine.npz", weights_bytes(load_model("network"), ".npz"))
        await absent.send("upload:weights", 1)
    async with AsyncExitStack() as connections:
        hall = Lecture(server, connections)
        teacher = await hall.arrive(f"/?guide=week4&at=26&present=1&lead={key}")
        for _follower in range(followers):
            hall.clients.append(student := await hall.arrive("/?follow=1"))
            await student.send("class:recall", secrets.token_urlsafe(16))
        beside = [asyncio.create_task(job) for job in (hall.watch_memory(), hall.download_worksheets())]
        for number, step in enumerate(library.for_everyone()["week4"].steps, 1):
            await hall.teach(teacher, number, step)
        for task in beside:
            assert task.cancel(), task.exception()
    async with visiting(server.url, "/files", (absent.token,)) as back:
        print("The absent student's file is", "there" if "mine.npz" in back.parts["weights"] else "LOST")
    print(f"The slowest step reached all in {max(hall.reaches):.2f} s. At most {hall.peak} MB.")
    print("All changes:", spread(hall.times))


if __name__ == "__main__":
    resources.raise_file_limit()
    with serve(CLASSROOM) as started:
        time.sleep(20)  # The teacher starts it before the class arrives.
        asyncio.run(run(started, int(sys.argv[1]) if sys.argv[1:] else FOLLOWERS))
        assert "Traceback" not in (log := started.log.read_text(encoding="utf-8")), log
