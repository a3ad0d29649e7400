"""Times in the browser: from an input event to the paint that answers it."""

import time
from collections.abc import Callable
from math import cos, sin

from playwright.sync_api import Locator, Page

from scripts.harness import spot

# `painted` resolves just after the next frame is drawn. `answered` counts only frames that answer the last event.
SCRIPT = """
const painted = () => new Promise((done) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => done(performance.now());
  channel.port2.postMessage(0);
}));
window.watch = { input: 0, paints: 0, answered: null };
for (const type of ["input", "click", "keydown", "pointerup", "pointermove"]) {
  addEventListener(type, (event) => (watch.input = event.timeStamp), true);
}
const answered = () => {
  const { input, answered } = watch;
  watch.answered = null;
  if (answered) painted().then((now) => answered(now - input));
};
let counting = false;
addEventListener("frame", (event) => {
  if (event.detail.handled >= watch.waitingFor) answered();
  if (!counting) requestAnimationFrame(() => { watch.paints++; counting = false; });
  counting = true;
});
addEventListener("sent", ({ detail }) => !["tick", "room"].includes(detail.name) && (watch.waitingFor = detail.serial));
document.addEventListener("load", (event) => event.target.matches?.("[data-testid=stImage] img") && answered(), true);
"""


def watched(page: Page, url: str) -> Page:
    page.add_init_script(SCRIPT)
    page.goto(url)
    return page


def latency(page: Page, act: Callable[[], object]) -> float:
    """Milliseconds from the last input event of `act` to the paint of its answer."""
    page.evaluate("watch.waitingFor = Infinity; void (window.took = new Promise((done) => (watch.answered = done)))")
    act()
    return float(page.evaluate("Promise.race([took, new Promise((done) => setTimeout(done, 20000, NaN))])"))


def rate(page: Page, during: Callable[[float], object], seconds: float = 3) -> float:
    """Painted updates a second while `during(elapsed)` is called over and over."""
    before, start = page.evaluate("watch.paints"), time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        during(elapsed)
    return float(page.evaluate("watch.paints") - before) / (time.perf_counter() - start)


def dragger(page: Page) -> Callable[[float, float], object]:
    """Moves the pointer with its button down. Playwright's own way runs scripts in the page around every move."""
    session, held = page.context.new_cdp_session(page), {"type": "mouseMoved", "button": "left", "buttons": 1}
    return lambda x, y: session.send("Input.dispatchMouseEvent", held | {"x": x, "y": y})


def drag_rate(page: Page, element: Locator) -> float:
    """The pointer goes round and round on the element, with its button down."""
    (left, top), (right, bottom) = spot(element, 0.1, 0.3), spot(element, 0.9, 0.7)

    def place(t: float) -> tuple[float, float]:
        return left + (right - left) * abs(t % 2 - 1), top + (bottom - top) * (1 + sin(9 * t) * cos(t)) / 2

    page.mouse.move(*place(0))
    page.mouse.down()
    drag = dragger(page)
    updates = rate(page, lambda t: drag(*place(t)))
    page.mouse.up()
    return updates
