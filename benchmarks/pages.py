"""The pages against the usual Streamlit build, in real Chromium: python -m benchmarks.pages"""

import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.stopwatch import drag_rate, dragger, latency, rate, watched
from scripts.harness import ROOT, THETALAB, chromium, new_page, serve, settled, spot, streamlit_run

PEERS = ROOT / "benchmarks" / "peers"
DRAGS = [
    ("/?guide=week4&at=10", "[type=range]"),
    ("/backward", ".landscape .area"),
    ("/backward", "[data-send=pace]"),
    ("/predictor?open=&closer=fool", "[data-send=size]"),
    ("/predictor?open=&closer=fool&right=wide", "[data-send=size]"),
    ("/predictor?open=&closer=shift&noise=0.2", "[data-send=turn]"),
    ("/predictor?open=&closer=shift&right=wide", "[data-send=shift]"),
]
NO_UVLOOP = (
    sys.executable,
    "-c",
    "import sys; sys.modules['uvloop'] = None; from thetalab import cli; cli.main(sys.argv[1:])",
    *THETALAB[-2:],
)


def usual_latency(browser: Browser) -> float:
    """Its slider sends on release, so it is timed from there."""
    with serve(streamlit_run(PEERS / "usual.py"), cwd=PEERS) as server:
        page = watched(new_page(browser), server.url)
        page.wait_for_selector("[data-testid=stTable]")
        track, times = page.locator("[data-testid=stSlider]").first, []
        for k in range(14):
            page.wait_for_timeout(400)
            times.append(latency(page, partial(page.mouse.click, *spot(track, 0.25 + 0.04 * k, 0.7))))
        page.context.close()
        return median(times[2:])


def slider_latency(page: Page, name: str, places: Sequence[float], rest: int = 50) -> list[float]:
    slider, times = page.get_by_role("slider", name=name, exact=True), []
    page.mouse.move(*spot(slider, 0.5))
    page.mouse.down()
    drag = dragger(page)
    for k, across in enumerate(places):
        settled(page).wait_for_timeout(rest + 3 * (k % 6))  # Spread over the frame's 17 ms.
        times.append(latency(page, partial(drag, *spot(slider, across))))
    page.mouse.up()
    return times


def key_latency(page: Page) -> list[float]:
    page.get_by_role("slider", name="θ0", exact=True).focus()
    times = []
    for k in range(16):
        settled(page).wait_for_timeout(400 + 3 * (k % 6))
        times.append(latency(page, partial(page.keyboard.press, "ArrowLeft")))
    return times


def opened(browser: Browser, url: str) -> Page:
    for context in browser.contexts:
        context.close()
    page = settled(watched(new_page(browser), url))
    page.wait_for_timeout(1500)
    return page


def gates(browser: Browser, url: str, usual: float, label: str = "") -> None:
    for gate in ("AND", "XNOR"):
        page = opened(browser, f"{url}/?gate={gate}")
        took = median(slider_latency(page, "θ0", [0.05 + 0.022 * k for k in range(40)]))
        updates = drag_rate(page, page.get_by_role("slider", name="θ1"))
        print(f"{gate}{label}: {took:.0f} ms, {usual / took:.1f}× faster; {updates:.0f} updates a second")
        line = drag_rate(page, page.locator("[data-grab=slide] .knob"))
        print(f"{gate}{label}, the line: {line:.0f} updates a second")
        keyed = median(key_latency(page))
        print(f"{gate}{label}, one key after a pause: {keyed:.0f} ms, {usual / keyed:.1f}× faster")


def start_up(browser: Browser, command: Sequence[str], cwd: Path, selector: str) -> float:
    page, start = new_page(browser), time.perf_counter()
    with serve(command, cwd=cwd) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function("(s) => document.querySelector(s)", arg=selector)
        page.evaluate("new Promise(requestAnimationFrame)")
        took = time.perf_counter() - start
        page.context.close()
    return took


def playing(page: Page) -> str:
    """The frame rate of Boundaries, and how soon it answers Pause."""
    rates, pauses = [], []
    for _ in range(5):
        page.get_by_role("button", name="Play").click()
        rates.append(rate(page, lambda _: page.wait_for_timeout(100), seconds=2))
        pauses.append(latency(page, page.get_by_role("button", name="Pause").click))
    return f"{median(rates):.0f} frames a second; pause in {median(pauses):.0f} ms, at most {max(pauses):.0f}"


def boundaries(browser: Browser, url: str) -> None:
    """A pattern, and then tables of two sizes, with the default network and with the largest."""
    for size, query, classes in ("default", "", 2), ("largest", "&hidden=8,8,8,8&degree=8", 4):
        page = opened(browser, f"{url}/boundaries?data=spiral&classes={classes}{query}")
        print(f"Boundaries, {size}: {playing(page)}")
        for count in 1_000, 10_000:
            X = np.random.default_rng(0).normal(size=(count, 2))
            table = "".join(f"{a},{b},{int(2 * np.hypot(a, b)) % classes}\n" for a, b in X).encode()
            start = time.perf_counter()
            page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
            page.wait_for_function(
                "(words) => document.querySelector('.hint').textContent.startsWith(words)", arg=f"{count:,}"
            )
            page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
            print(f"  {count:,} points open in {time.perf_counter() - start:.2f} s: {playing(page)}")
        page.context.close()


def main() -> None:
    with chromium() as browser:
        usual = usual_latency(browser)
        print(f"The usual build: {usual:.0f} ms from input to paint, and no updates in a drag")
        with serve(NO_UVLOOP) as server:
            gates(browser, server.url, usual, " without uvloop")
        with serve() as server:
            gates(browser, server.url, usual)

            page = opened(browser, f"{server.url}/predictor?input=draw&open=")
            print(
                f"Drawing, with explanations: {drag_rate(page, page.get_by_label('Drawing pad')):.0f} updates a second"
            )

            for link, selector in DRAGS:
                page = opened(browser, server.url + link)
                print(f"A drag on {link}: {drag_rate(page, page.locator(selector).first):.0f} updates a second")

            boundaries(browser, server.url)

            page = opened(browser, f"{server.url}/train?model=one-vs-all")
            times = slider_latency(page, "λ", [0.06 + (0.37 * k) % 0.9 for k in range(24)])
            print(f"A move of λ: {median(times):.0f} ms, at most {max(times):.0f} ms")
            page.context.close()

        empty = partial(start_up, browser, streamlit_run(PEERS / "empty.py"), PEERS, "[data-testid=stText]")
        pairs = [(start_up(browser, THETALAB, ROOT, ".truth"), empty()) for _ in range(7)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        print(f"Process start to first paint: {ours:.2f} s, {ours / theirs:.2f}× an empty app's {theirs:.2f} s")


if __name__ == "__main__":
    main()
