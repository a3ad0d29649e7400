"""Every interaction's time from input to paint, the slowest first: python -m benchmarks.interactions

Each is timed on its page as it opens, and on the largest network or on 60,000 digits.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.pages import opened
from benchmarks.stopwatch import latency
from scripts.generators.photos import photograph
from scripts.generators.strokes import FORMS, write
from scripts.harness import chromium, go, serve, settled, spot
from thetalab import load_model, write_weights
from thetalab.data.digits import load_originals

REPEATS = 6
type Act = Callable[[Page, int], Callable[[], object]]  # Gets ready for repeat k, and returns the input to time.


def press(*names: str, role: str = "button") -> Act:
    return lambda page, k: page.get_by_role(role, name=names[k % len(names)], exact=True).first.click  # type: ignore[arg-type]


def in_menu(act: Act) -> Act:
    def ready(page: Page, k: int) -> Callable[[], object]:
        if not page.locator(".toolbar .menu[open]").count():
            page.locator(".toolbar summary", has_text="Options").click()
        return act(page, k)

    return ready


def after(name: str, act: Act) -> Act:
    """The same, once this button has been pressed."""

    def ready(page: Page, k: int) -> Callable[[], object]:
        if k == 0:
            page.keyboard.press("Escape")
            page.get_by_role("button", name=name, exact=True).first.click()
        return act(settled(page), k)

    return ready


def flip(name: str) -> Act:
    return press(name, role="switch")


def slide(name: str, *values: float) -> Act:
    return lambda page, k: partial(page.get_by_role("slider", name=name, exact=True).fill, str(values[k % len(values)]))


def pick(name: str, *values: str) -> Act:
    return lambda page, k: partial(
        page.get_by_role("combobox", name=name, exact=True).select_option, values[k % len(values)]
    )


def nth(selector: str) -> Act:
    return lambda page, k: page.locator(selector).nth(k % 3 + 1).click


def point(selector: str, click: bool = True) -> Act:
    def ready(page: Page, k: int) -> Callable[[], object]:
        return partial(
            page.mouse.click if click else page.mouse.move, *spot(page.locator(selector).first, 0.3 + 0.07 * k)
        )

    return ready


def slide_in_3d(page: Page, k: int) -> Callable[[], object]:
    if k == 0:
        page.get_by_role("switch", name="3-D").click()
        page.wait_for_selector(".plot canvas")
    page.wait_for_timeout(400)
    return slide("θ0", -5, -25)(page, k)


# For each page: the query of its large case (None means 60,000 digits), and its interactions in a workable order.
PLAN: dict[str, tuple[str | None, dict[str, Act]]] = {
    "Gates": (
        "gate=XNOR",
        {
            "move a weight": slide("θ0", -5, -25),
            "move the line": lambda page, k: partial(page.get_by_role("slider", name="Move the line").press, "ArrowUp"),
            "choose a row": press("Flip x₁", "Flip x₂"),
            "choose a preset": press("XOR", "XNOR"),
            "choose a neuron": press("Neuron a₁", "Neuron a₂"),
            "set a target": nth(".bit"),
            "build it, or learn it": press("Build it", "Learn it"),
            "open “The code”": press("The code"),
            "present": press("Present"),
            "move a weight with 3-D on": slide_in_3d,
        },
    ),
    "Forward": (
        "layers=8,8,8,8,8,8&batch=1",
        {
            "type a weight": after(
                "z⁽²⁾", lambda page, k: partial(page.get_by_role("textbox", name="Θ⁽¹⁾₁₁").fill, str(k + 4))
            ),
            "step": press("Next step", "Step back"),
            "choose a unit": press("Unit 2 of layer 2", "Unit 1 of layer 2"),
            "one example or four": flip("All four at once"),
            "add or remove a unit": press("Fewer units in layer 2", "More units in layer 2"),
            "step on the real digits": after("Real digits", press("Next step")),
        },
    ),
    "Backward": (
        "layers=8,8,8,8,8,8",
        {
            "α": slide("α", 0, 1),
            "step": after("A network", press("Next step", "Step back")),
            "take the step": after("Θ ←", press("Take the step")),
            "switch a bug on": after("Check it", flip("A missing g′")),
            "ε": slide("ε", 3, 5),
            "step the equal weights": after("Equal weights", press("Step")),
        },
    ),
    "Boundaries": (
        "hidden=8,8,8,8&classes=4&degree=8",
        {
            "step": press("Step"),
            "add a point": point(".area"),
            "rate or λ": in_menu(pick("Learning rate", "0.1", "0.03")),
            "choose a unit": press("Unit 2 of layer 2", "Unit 1 of layer 2"),
            "move a weight": slide("Θ⁽¹⁾₁₁", 2, 4),
            "pattern": press("Spiral", "XOR"),
            "noise or held-out share": in_menu(slide("Noise", 0.2, 0.4)),
            "degree": slide("Polynomial degree", 7, 8),
            "add or remove a layer": press("Fewer layers", "More layers"),
        },
    ),
    "Digits": (
        None,
        {
            "click a sample": nth(".sprite button"),
            "point at a pixel": point(".sample .area", click=False),
            "shuffle": press("Shuffle"),
            "filter by digit": press("3", "All"),
            "the course’s view": flip("As the course’s file stores it"),
        },
    ),
    "Predictor": (
        None,
        {
            "step": press("Next"),
            "random": in_menu(press("Random")),
            "filter": flip("They disagree"),
            "choose a hidden unit": after("Samples", nth(".panel g[role=button]")),
            "switch a unit off": flip("Switch it off"),
            "choose a model": pick("Right model", "wide", "network"),
            "a cell’s digits": after("Reports", nth(".confusion button")),
            "open “Common mistakes”": press("Common mistakes", "Common mistakes", "Reports", "Common mistakes"),
            "make a mistake": flip("Transposed images"),
            "as in the exercise": in_menu(flip("As in the exercise")),
            "samples or pad": press("Samples", "Draw"),
            "draw": point("canvas"),
            "I meant": after("Look closer", press("3", "7")),
            "fool it": after("Fool it", slide("Size of the change", 0.05, 0.2)),
            "disturb it": after("Disturb it", slide("Shift", 1, 2)),
        },
    ),
    "Train": (
        None,
        {
            "train one classifier": press("3", "5", "8"),
            "choose what to train": press("Network", "One-vs-all"),
            "train: examples": slide("Training examples", 4, 7, 8),
            "train: λ": slide("λ", 1, -1, 0.5),
            "train: network": press("Network", *["Step"] * 5),
            "go back in the run": slide("Step of the run", 1, 4),
        },
    ),
}


def time_page(page: Page, acts: dict[str, Act]) -> dict[str, float]:
    times = {}
    for name, act in acts.items():
        runs = []
        if page.locator(".menu[open]").count():
            page.keyboard.press("Escape")
        if name == "as in the exercise" and page.get_by_role("button", name="Your digits").count():
            continue  # That switch is for the built-in digits.
        for k in range(REPEATS):
            runs.append(latency(page, act(page, k)))
            settled(page).wait_for_timeout(60)
        times[name] = median(runs)
    return times


def time_once(page: Page, folder: Path) -> dict[tuple[str, str], float]:
    """What is done once and takes longer, by Python's clock. It includes any library that must first be loaded."""

    def upload(label: str, name: str, result: str) -> None:
        page.get_by_label(label).set_input_files(folder / name)
        page.get_by_text(result).first.wait_for()

    def download(name: str) -> None:
        with page.expect_download():
            page.get_by_role("button", name=name, exact=True).first.click()

    def surface() -> None:
        page.get_by_role("switch", name="3-D").click()
        page.wait_for_selector(".plot canvas")

    def picture() -> None:
        page.get_by_role("button", name="Picture", exact=True).click()
        page.get_by_role("button", name="Look closer", pressed=True).evaluate_all(
            "(all) => all.forEach((b) => b.click())"
        )
        upload("Choose or take a picture", "photo.jpg", "The best reader")

    tasks: dict[tuple[str, str], Callable[[], None]] = {
        ("Gates", "save a figure"): partial(download, "Save figure"),
        ("Gates", "the first plotly chart"): surface,
        ("Digits", "the digit sheet as PDF"): partial(download, "Digit sheet as PDF"),
        ("Predictor", "read a 12-megapixel JPEG"): picture,
        ("Files", "read weights"): partial(upload, "Choose or drop", "weights.mat", "A 400-25-10 network"),
        ("Files", "download weights"): partial(download, ".mat, for the exercise’s code"),
        ("Files", "download predictions"): partial(download, "Predictions, CSV"),
        ("Files", "download digits"): partial(download, "ex3data1.mat"),
        ("Files", "the worksheet"): partial(download, "Worksheet as PDF"),
    }
    write_weights(load_model("network"), folder / "weights.mat")
    rng = np.random.default_rng(0)
    photograph(write(FORMS[3][0], rng), "ballpoint", ["lined"], rng).resize((3000, 4000)).save(folder / "photo.jpg")
    times = {}
    for (title, name), task in tasks.items():
        go(page, title)
        start = time.perf_counter()
        task()
        times[title, name] = 1000 * (time.perf_counter() - start)
    return times


def time_navigation(page: Page) -> float:
    """The slowest page to move to, from the click to its first paint."""
    times = []
    for _, title in zip(range(8), cycle([*list(PLAN)[1:], "Files", "Gates"])):
        link = page.get_by_role("link", name=title, exact=True)
        times.append(latency(page, link.click))
        settled(page).wait_for_timeout(200)
    return max(times)


def with_many_digits(browser: Browser, url: str, folder: Path) -> Page:
    images, labels = load_originals()
    np.savez(folder / "many.npz", X=np.tile(images, (12, 1, 1)), y=np.tile(labels, 12))
    page = opened(browser, f"{url}/files")
    page.get_by_label("Choose or drop").set_input_files(folder / "many.npz")
    page.get_by_text("60,000 images").first.wait_for()
    return page


def main() -> None:
    with chromium() as browser, serve() as server, tempfile.TemporaryDirectory() as folder:
        moving, small, large = [time_navigation(opened(browser, server.url))], {}, {}
        for title, (query, acts) in PLAN.items():
            address = f"{server.url}/{title.lower().replace('gates', '')}"
            small[title] = time_page(opened(browser, address), acts)
            if query:
                large[title] = time_page(opened(browser, f"{address}?{query}"), acts)
        once = [time_once(opened(browser, server.url), Path(folder))]
        page = with_many_digits(browser, server.url, Path(folder))
        moving.append(time_navigation(go(page, "Gates")))
        for title, (query, acts) in PLAN.items():
            if not query:
                large[title] = time_page(go(page, title), acts)
        once.append(time_once(page, Path(folder)))

    rows = [("Any", "move to another page (the slowest)", moving[0], moving[1])]
    for title, times in small.items():
        rows += [(title, name, took, large[title].get(name, took)) for name, took in times.items()]
    rows.sort(key=lambda row: -max(row[2:]))
    rows += [(title, f"once: {name}", took, once[1][title, name]) for (title, name), took in once[0].items()]
    print("| Page | Interaction | Default, ms | Large, ms |\n|---|---|--:|--:|")
    for title, name, default, largest in rows:
        print(f"| {title} | {name} | {default:.0f} | {largest:.0f} |")


if __name__ == "__main__":
    main()
