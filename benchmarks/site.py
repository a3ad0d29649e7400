"""The site against the server, in the same run of real Chromium: python -m benchmarks.site [FOLDER]

Without the folder of a site, it builds one. The site is served by a plain file server, which compresses nothing.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.pages import opened
from benchmarks.stopwatch import drag_rate, latency, rate
from scripts import harness
from scripts.harness import go, new_page, press, settled
from thetalab.lessons import PAGES

VISITS = 5
WHEN_LIVE = "addEventListener('frame', () => (window.live ??= performance.now()))"
WHEN_DRAWN = """new MutationObserver(() => document.querySelector(".card") && (window.drawn ??= performance.now()))
  .observe(document, { childList: true, subtree: true })"""
BYTES_FOR_PICTURE = """[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
  .filter((entry) => entry.startTime < drawn && !entry.name.endsWith("woff2"))
  .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


def first_pictures(browser: Browser, url: str) -> None:
    sizes = {}
    for entry in PAGES.values():
        page = new_page(browser)
        page.add_init_script(WHEN_DRAWN)
        page.add_init_script("Worker = class { postMessage() {} }")  # Python never starts.
        page.goto(url + entry.address)
        page.wait_for_selector(".card")
        sizes[entry.title] = page.evaluate(BYTES_FOR_PICTURE)
        page.context.close()
    print("The first picture, in kB:", ", ".join(f"{title} {size / 1000:.0f}" for title, size in sizes.items()))


def start_up(browser: Browser, site: harness.Server, folder: Path) -> None:
    def seconds() -> float:
        page.goto("about:blank")
        page.goto(f"{site.url}/")
        return float(settled(page).evaluate("live")) / 1000

    page, since = new_page(browser), len(site.log.read_text())
    page.add_init_script(WHEN_LIVE)
    first = seconds()
    harness.kept_for_offline(page).wait_for_timeout(2000)
    until_live = site.log.read_text()[since:].partition("offline.js")[0]
    print(
        f"Gates is live after {sum(harness.files_served(until_live, folder).values()) / 1e6:.1f} MB and {first:.1f} s"
    )
    print(f"On a later visit it is live after {median(seconds() for _ in range(VISITS)):.1f} s")


def drag_on(browser: Browser, address: str, selector: str) -> float:
    """The second of two drags, so that everything it needs has been loaded."""
    page = opened(browser, address)
    return [drag_rate(settled(page), page.locator(selector).first) for _ in range(2)][-1]


def play_boundaries(browser: Browser, url: str) -> float:
    page = opened(browser, f"{url}/boundaries?data=spiral")
    page.get_by_role("button", name="Play").click()
    return rate(page, lambda _: page.wait_for_timeout(100), seconds=6)


def rates(browser: Browser, url: str) -> dict[str, float]:
    return {
        "A drag on AND": drag_on(browser, f"{url}/?gate=AND", "[type=range]"),
        "A drag on XNOR": drag_on(browser, f"{url}/?gate=XNOR", "[type=range]"),
        "Drawing": drag_on(browser, f"{url}/predictor?input=draw&open=", "canvas"),
        "Boundaries": play_boundaries(browser, url),
    }


def train(browser: Browser, url: str, examples: str) -> None:
    page = opened(browser, f"{url}/train?examples={examples}")
    start = time.perf_counter()
    page.get_by_role("button", name="One-vs-all").click()
    page.wait_for_function("document.querySelector('.state')?.textContent.includes('Converged')")
    result = time.perf_counter() - start
    answer = latency(page, page.get_by_role("button", name="How it works").click)
    settled(page)
    print(
        f"One-vs-all on {examples} examples: the result after {result:.1f} s, the curves after "
        f"{time.perf_counter() - start:.1f} s, and a click between them is answered in {answer:.0f} ms"
    )


def megabytes_of_the_tab() -> float:
    """What the largest of Chromium's renderers holds, with its share of what the processes have in common."""
    renderers = (child for child in psutil.Process().children(True) if "--type=renderer" in " ".join(child.cmdline()))
    return max(getattr(held := one.memory_full_info(), "pss", held.uss) for one in renderers) / 1e6


def tour(page: Page) -> float:
    """The most memory on a way through every page, the pad, and both kinds of training."""
    most = 0.0
    for entry in PAGES.values():
        go(page, entry.title)
        most = max(most, megabytes_of_the_tab())
    go(page, "Predictor")
    press(page, "Draw")
    drag_rate(page, page.get_by_label("Drawing pad"))
    go(page, "Train")
    for name in ("One-vs-all", "Network", "Play"):
        press(page, name)
        page.wait_for_selector(".lab[data-idle=true]", timeout=120_000)
        most = max(most, megabytes_of_the_tab())
    return most


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, harness.chromium() as browser:
        folder = Path(scratch, "course", "lab")
        shutil.copytree(sys.argv[1], folder) if sys.argv[1:] else harness.build_site(folder)
        with harness.serve() as server:
            on_server = rates(browser, server.url)
        with harness.serve_site(folder) as site:
            for name, updates in rates(browser, site.url).items():
                print(f"{name}: {updates:.0f} updates a second, {updates / on_server[name]:.0%} of the server's")
            for examples in ("all", "2000", "100"):
                train(browser, site.url, examples)
            print(f"A tab holds at most {tour(opened(browser, f'{site.url}/')):.0f} MB")
            browser.contexts[0].close()
            first_pictures(browser, site.url)
            start_up(browser, site, folder)


if __name__ == "__main__":
    main()
