"""Chromium on bad Wi-Fi: python -m benchmarks.wifi

A relay on loopback carries every connection at 2 Mbit/s in all, each way, with a round trip of 200 ms. It counts the
bytes, so the sizes include headers and both WebSockets.
"""

import asyncio
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread
from urllib.parse import urlsplit

from playwright.sync_api import Page

from benchmarks.stopwatch import drag_rate, watched
from scripts.harness import chromium, new_page, serve, settled
from thetalab.lessons import PAGES

BYTES_A_SECOND, ROUND_TRIP, PACKET = 2e6 / 8, 0.2, 1460


@dataclass
class Direction:
    """One direction of the link, which all connections share."""

    speed: float
    delay: float
    carried: int = 0
    free_at: float = 0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        packets: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while (packet := await packets.get())[1]:
                await asyncio.sleep(packet[0] - time.monotonic())
                if not writer.is_closing():
                    writer.write(packet[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(PACKET):
                self.carried += len(data)
                self.free_at = max(self.free_at, time.monotonic()) + len(data) / self.speed
                packets.put_nowait((self.free_at + self.delay, data))
                await asyncio.sleep(self.free_at - time.monotonic() - 0.02)  # Connections take turns.
        packets.put_nowait((0, b""))
        await delivering


@contextmanager
def relay(url: str, speed: float = BYTES_A_SECOND, round_trip: float = ROUND_TRIP) -> Iterator[tuple[str, Direction]]:
    """The address of a slow way to `url`, and its direction towards the browser."""
    up, down = Direction(speed, round_trip / 2), Direction(speed, round_trip / 2)

    async def join(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.sleep(round_trip)  # TCP's handshake.
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
            await asyncio.gather(up.carry(reader, far_writer), down.carry(far_reader, writer))

    async def listen(door: socket.socket) -> None:
        server = await asyncio.start_server(join, sock=door)
        await asyncio.to_thread(done.wait)
        server.close()

    door, done = socket.create_server(("127.0.0.1", 0)), Event()
    (thread := Thread(target=asyncio.run, args=(listen(door),))).start()
    try:
        yield f"http://127.0.0.1:{door.getsockname()[1]}", down
    finally:
        done.set()
        thread.join()


def visit(page: Page, url: str, down: Direction) -> tuple[int, float]:
    """The bytes that arrive until nothing more does, and the seconds until the page shows."""
    before, start, last = down.carried, time.monotonic(), -1
    page.goto(url, timeout=60_000)
    page.wait_for_selector(".lab .card", timeout=60_000)
    seconds = time.monotonic() - start
    while last != (last := down.carried):
        settled(page).wait_for_timeout(1000)
    return down.carried - before, seconds


def main() -> None:
    with serve() as server, relay(server.url) as (url, down), chromium() as browser:
        print("| Page | First visit | Second visit |\n|---|--:|--:|")
        for entry in PAGES.values():
            page = new_page(browser)
            visits = [visit(page, url + entry.address, down) for _ in range(2)]
            print(f"| {entry.title} |", *(f"{size / 1000:,.0f} kB, {seconds:.1f} s |" for size, seconds in visits))
            page.context.close()
        print("\n| Drag | Updates a second | Last answer after |\n|---|--:|--:|")
        page = watched(new_page(browser), url)
        for address, name in (("/", "θ0"), ("/?gate=XNOR", "θ0"), ("/predictor?input=draw", "Drawing pad")):
            visit(page, url + address, down)
            updates, start = drag_rate(page, page.get_by_label(name, exact=True).first), time.monotonic()
            page.wait_for_function("document.querySelector('.lab').dataset.idle === 'true'")
            print(f"| {name} on `{address}` | {updates:.0f} | {1000 * (time.monotonic() - start):.0f} ms |")


if __name__ == "__main__":
    main()
