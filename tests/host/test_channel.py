"""A class on one server: who waits for whom, and who is refused. Lanes are held shut, so nothing here is timed."""

import asyncio
import io
import json
import socket
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from threading import Event, Thread

import numpy as np
import psutil
import pytest
import uvicorn
from starlette.applications import Starlette

import thetalab
from scripts import harness
from scripts.client import Refused, request, streamlit_session, visiting
from thetalab.engine import registry, room
from thetalab.host import channel, lanes, lifespan, resources, server
from thetalab.lessons.files.view import Files
from thetalab.locale import LANGUAGE, speaking

TEACHER = f"/files?lead={room.TEACHER_KEY}"


@pytest.fixture
def url(monkeypatch):
    """A classroom's sockets and uploads, served by a thread of this process."""
    monkeypatch.setattr(registry, "TABS", {})
    monkeypatch.setattr(channel, "warm_up", lambda: None)
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    monkeypatch.setattr(room, "MAX_MEGABYTES", 10**6)
    with socket.create_server(("127.0.0.1", 0)) as door:
        running = uvicorn.Server(uvicorn.Config(Starlette(routes=server.ROUTES), log_config=None, loop="asyncio"))
        (thread := Thread(target=running.run, args=([door],))).start()
        yield f"http://127.0.0.1:{door.getsockname()[1]}"
        running.should_exit = True
        thread.join()
    registry.forget_absent(0)


@pytest.fixture(scope="module")
def weights():
    file = io.BytesIO()
    first, second = thetalab.load_model("network").thetas
    np.savez(file, Theta1=first, Theta2=second)
    return file.getvalue()


@contextmanager
def held(*shut):
    release = Event()
    for lane in [*shut * 2, *[lanes.CHANGES] * lanes.WORKERS * (lanes.CHANGES in shut)]:
        lane.add(release.wait)
        time.sleep(2 * lanes.SLOW)  # So that the last job takes the spare thread, if there is one.
    try:
        yield
    finally:
        release.set()


@asynccontextmanager
async def teaching(url):
    async with visiting(url, TEACHER) as teacher:
        yield teacher


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def test_a_quick_job_overtakes_a_slow_one_in_the_language_of_its_request():
    lane, started, release = lanes.Lane("test", overtaking=True), Event(), Event()
    lane.add(lambda: started.set() or release.wait(30))
    started.wait()
    time.sleep(2 * lanes.SLOW)
    with speaking("zh"):
        assert lane.add(LANGUAGE.get).result(20) == "zh"
    release.set()


def test_many_wakes_bring_one_fresh_frame(url):
    async def play():
        async with visiting(url, "/") as client:
            tab = registry.TABS[client.token]
            with held(lanes.NEWS), tab.lock:
                tab.show("/?gate=NOR")
                for _ in range(50):
                    tab.wake()
                await until(lambda: lanes.NEWS.length == 3)
            await client.receive()
            assert (client.frame["news"], client.frame["address"]) == (True, "/?gate=NOR")
            await client.channel.send(json.dumps({"events": [[1, "row", "1"]]}))
            await client.receive()
            assert (client.frame["news"], client.frame["handled"]) == (False, 1)

    asyncio.run(play())


def test_events_that_arrive_while_a_frame_waits_share_it(url):
    async def play():
        async with visiting(url, "/") as client:
            with held(lanes.CHANGES):
                for serial in range(1, 6):
                    await client.channel.send(json.dumps({"events": [[serial, "weight:0", str(serial)]]}))
                await (await client.channel.ping())
                await asyncio.sleep(0.1)
            await client.receive()
            assert client.frame["handled"] == 5

    asyncio.run(play())


def test_the_teacher_is_served_while_every_other_lane_is_stuck(url, weights):
    async def play():
        with held(lanes.CHANGES, lanes.NEWS, lanes.TICKS, lanes.FILES):
            async with teaching(url) as teacher:
                assert await teacher.put(1, "mine.npz", weights) == 204
                await teacher.send("upload:weights", 1)
                assert "mine.npz" in "".join(teacher.parts.values())

    asyncio.run(play())


def test_a_waiting_upload_says_so_and_holds_up_nobody_else(url, weights):
    async def play():
        async with visiting(url, "/files") as sender, visiting(url, "/") as other:
            await sender.put(1, "mine.npz", weights)
            with held(lanes.FILES):
                reading = asyncio.create_task(sender.send("upload:weights", 1))
                await until(lambda: "waiting for its turn" in sender.parts["notices"])
                await other.send("row", 1)
                assert not reading.done()
            await reading
            assert not sender.parts["notices"]
            assert "mine.npz" in "".join(sender.parts.values())

    asyncio.run(play())


def test_a_click_overtakes_the_queue_of_drags_and_a_drag_is_drawn_from_its_newest_place(url):
    async def play():
        async with visiting(url, "/") as dragger, visiting(url, "/") as other:
            with held(lanes.DRAGS):
                for serial in range(1, 4):
                    await dragger.channel.send(json.dumps({"events": [[serial, "weight:0", str(serial), "", 0, True]]}))
                await other.send("row", 1)
                await (await dragger.channel.ping())
                await asyncio.sleep(0.1)
            await dragger.receive()
            assert dragger.frame["address"] == "/?theta=3,20,20"

    asyncio.run(play())


def test_a_slow_download_does_not_hold_up_its_tabs_frames(url, monkeypatch):
    started, release = Event(), Event()
    monkeypatch.setattr(Files, "download", lambda self, name: started.set() or (release.wait(30) and b"done"))

    async def play():
        async with visiting(url, "/files") as client:
            download = asyncio.create_task(request(url, "GET", f"/transfer/{client.token}/files/any"))
            await until(started.is_set)
            await client.send("seed", 5)
            assert not download.done()
            release.set()
            assert await download == 200

    asyncio.run(play())


def test_what_can_be_computed_again_is_freed_before_a_visitors_files(url, monkeypatch, weights):
    async def play():
        async with visiting(url, "/files") as client:
            await client.put(1, "mine.npz", weights)
            await client.send("upload:weights", 1)
            await client.send("address", "/boundaries")
            visitor = registry.TABS[client.token].visitor
        await until(lambda: not registry.TABS[client.token].connections)
        await asyncio.sleep(0.01)
        registry.TABS[client.token].last_seen -= 120
        monkeypatch.setattr(room, "memory_is_short", lambda: bool(visitor.results))
        resources.tidy()
        assert not visitor.results
        assert registry.TABS[client.token].visitor.workspace.weights

    asyncio.run(play())


def test_pause_overtakes_the_queue_of_ticks(url):
    async def play():
        async with visiting(url, "/boundaries") as client:
            await client.send("play", 1)
            with held(lanes.TICKS):
                await client.channel.send(json.dumps({"events": [[2, "tick"]]}))
                await until(lambda: lanes.TICKS.length == 3)
                client.serial = 2
                await client.send("play", 0)
            assert not client.frame["busy"]

    asyncio.run(play())


@pytest.mark.parametrize("limit", ["MAX_VISITORS", "MAX_MEGABYTES"])
def test_a_full_room_refuses_only_newcomers(url, monkeypatch, limit):
    async def play():
        async with visiting(url, "/") as inside:
            monkeypatch.setattr(room, limit, 1)
            for address in ("/", "/?lead=guess", "/?lead=é"):
                with pytest.raises(Refused, match="is full"):
                    async with visiting(url, address, ("unknown",)):
                        pass
            async with visiting(url, "/", (inside.token,)) as reloaded, teaching(url):
                await reloaded.send("row", 1)
            await inside.send("row", 2)
            assert inside.frame["address"] == "/?row=2"

    asyncio.run(play())


def test_uploads_stop_when_memory_is_short_but_not_the_teachers(url, monkeypatch, weights):
    async def play():
        async with visiting(url, "/files") as student, teaching(url) as teacher:
            assert await student.put(1, "mine.npz", weights) == 204
            monkeypatch.setattr(room, "MAX_MEGABYTES", 1)
            await student.send("upload:weights", 1)
            assert "no memory left" in student.parts["notices"]
            assert not registry.TABS[student.token].visitor.inbox.uploads
            assert [await client.put(2, "mine.npz", weights) for client in (student, teacher)] == [429, 204]
            await teacher.send("upload:weights", 2)
            assert not teacher.parts["notices"]

    asyncio.run(play())


def test_when_memory_is_short_an_absent_teacher_still_keeps_the_lead(url, monkeypatch):
    async def play():
        async with visiting(url, "/") as student, teaching(url) as teacher:
            monkeypatch.setattr(room, "MAX_MEGABYTES", 1)
        await until(lambda: not any(tab.connections for tab in registry.TABS.values()))
        await asyncio.sleep(0.01)
        for minutes, kept in [(0.5, [student, teacher]), (2, [teacher]), (31, [])]:
            for tab in registry.TABS.values():
                tab.last_seen = time.monotonic() - 60 * minutes
            resources.tidy()
            assert list(registry.TABS) == [client.token for client in kept]

    asyncio.run(play())


def test_the_queue_of_uploads_is_bounded_and_one_that_was_given_up_loses_its_place(url, monkeypatch):
    async def play():
        monkeypatch.setattr(room, "MAX_WAITING", 1)
        async with visiting(url, "/files") as first, visiting(url, "/files") as second:
            assert [await client.put(1, "a.csv", b"1") for client in (first, second, first)] == [204, 429, 204]
            resources.tidy()
            assert await second.put(1, "a.csv", b"1") == 429
            registry.TABS[first.token].visitor.inbox.drop_stale(patience=-1)
            assert await second.put(1, "a.csv", b"1") == 204

    asyncio.run(play())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit of open files to raise")
def test_sixty_visitors_fit_in_macos_file_limit_and_give_their_files_back():
    async def play(started):
        process = psutil.Process(started.process.pid)
        async with streamlit_session(started.url, "/"):  # The teacher stays.
            async with AsyncExitStack() as hall:
                for _ in range(60):
                    await hall.enter_async_context(visiting(started.url, "/"))
                    await hall.enter_async_context(streamlit_session(started.url, "/"))
                assert process.num_fds() > 256
            await until(lambda: process.num_fds() < 40)

    with harness.serve(("sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *harness.CLASSROOM)) as started:
        asyncio.run(play(started))
        assert "Traceback" not in started.log.read_text()


def test_housekeeping_goes_on_after_a_fault(monkeypatch, caplog):
    sleep, rounds = asyncio.sleep, []
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0.001))
    monkeypatch.setattr(resources, "tidy", lambda thorough: rounds.append(thorough) or 1 / 0)

    async def play():
        keeper = asyncio.create_task(lifespan._keep_house())
        await until(lambda: True in rounds)
        keeper.cancel()

    asyncio.run(play())
    assert not rounds[0]
    assert "ZeroDivisionError" in caplog.text
