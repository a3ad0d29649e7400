"""One panel in the slides of a real reveal.js, which another origin serves."""

import re
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import ROOT, settled, spot
from tests.browser.screens import FAULTS
from tests.needs import need
from thetalab.lessons import PAGES

REVEAL = ROOT / "node_modules" / "reveal.js" / "dist"
PANELS = [f"{page.address}?embed={name}" for page in PAGES.values() for name in page.load().panels]
PANELS += [f"/?gate=XNOR&embed={name}" for name in ("network", "table", "plane")]
PANELS += ["/predictor?input=draw&ink=~MjLIMshGeNw&embed=right", "/train?model=network&step=3&embed=scores"]
PANELS += ["/forward?step=2&embed=step", "/backward?view=check&bugs=slope&embed=gradients"]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def deck(browser, tmp_path):
    """Opens slides with this HTML."""
    need(REVEAL.exists(), "reveal.js (npm ci)")
    (tmp_path / "dist").symlink_to(REVEAL)

    @contextmanager
    def show(*slides):
        sections = "".join(f"<section>{slide}</section>" for slide in slides)
        (tmp_path / "index.html").write_text(
            '<!doctype html><link rel="stylesheet" href="dist/reveal.css"><div class="reveal"><div class="slides">'
            f'{sections}</div></div><script src="dist/reveal.js"></script><script>Reveal.initialize('
            "{width: 1366, height: 768, margin: 0, transition: 'none'})</script>"
        )
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as files:
            Thread(target=files.serve_forever, args=[0.01], daemon=True).start()
            page = harness.new_page(browser)
            try:
                page.goto(f"http://localhost:{files.server_port}/")
                yield page
            finally:
                page.context.close()
                files.shutdown()

    return show


def iframe(server, link, width=660, height=400):
    return f'<iframe src="{escape(server.url + link)}" width="{width}" height="{height}"></iframe>'


def slide_number(page):
    page.wait_for_timeout(150)
    return page.evaluate("Reveal.getIndices().h")


def test_every_panel_is_whole_at_both_sizes(deck, server):
    faults = []
    with deck(iframe(server, PANELS[0])) as page:
        figure = page.frames[1]
        for link in PANELS:
            figure.goto(server.url + link)
            for size in (900, 520), (660, 400):
                page.locator("iframe").evaluate("(frame, size) => ([frame.width, frame.height] = size)", size)
                for _ in range(2):  # Figures are drawn again for their room.
                    settled(figure).evaluate("new Promise((on) => requestAnimationFrame(() => setTimeout(on, 20)))")
                faults += [(link, size, fault) for fault in settled(figure).evaluate(FAULTS, ".enlarged, .way-out a")]
            assert figure.locator(".card:visible").count() <= 2 and not figure.locator(".notice, .tools").count()
    assert not faults, "\n".join(map(str, faults))


def test_the_clicker_goes_on_to_the_slides_after_any_touch(deck, server):
    with deck(iframe(server, "/?embed=plane"), "Two") as page:
        figure = settled(page.frames[1])
        slider, box = figure.get_by_role("slider", name="θ0"), figure.get_by_role("spinbutton").first
        for touch, keys in [
            (lambda: page.mouse.click(*spot(slider, 0.4)), ("PageDown", "PageUp")),
            (lambda: page.mouse.click(*spot(slider, 0.6)), ("ArrowRight", "ArrowLeft")),
            (box.click, ("PageDown", "PageUp")),
            (slider.focus, ("PageDown", "PageUp")),
        ]:
            touch()
            page.wait_for_timeout(100)
            weight = settled(figure) and box.input_value()
            for key, number in zip(keys, (1, 0), strict=True):
                page.keyboard.press(key)
                assert slide_number(page) == number, key
            assert weight == box.input_value() != "-30"
        slider.focus()  # By keyboard, the arrows are still the slider's.
        page.keyboard.press("ArrowRight")
        expect(box).not_to_have_value(weight)
        assert slide_number(page) == 0


def test_figures_leave_each_other_and_the_history_alone(deck, server):
    with deck(iframe(server, "/?embed=table") * 2 + iframe(server, "/train?embed=scores", height=300)) as page:
        one, other, third = map(settled, page.frames[1:])
        entries = page.evaluate("history.length")
        one.get_by_role("slider", name="θ0").fill("-10")
        third.locator(".errors [data-send]").first.dispatch_event("click")  # On the full page, it leads to another.
        other.goto(other.url)
        assert [settled(frame).get_by_role("spinbutton").first.input_value() for frame in (one, other)] == [
            "-10",
            "-30",
        ]
        assert settled(third).locator(".on-train.embedded").count() == 1
        assert page.evaluate("[history.length, scrollY]") == [entries, 0]
        with page.context.expect_page() as opened:
            one.get_by_role("link", name="Open in ThetaLab").click()
        expect(settled(opened.value).get_by_role("status", name="Gate")).to_have_text("OR")


def test_a_cards_menu_copies_a_frame_that_shows_it(visit, deck):
    page = visit("/?gate=XNOR&zoom=table&guide=week4&away=1&at=2", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".card.table").get_by_role("button", name="Copy the code for a slide").click()
    code = page.evaluate("navigator.clipboard.readText()")
    assert re.search(r'^<iframe src="http://127.0.0.1:\d+/\?gate=XNOR&amp;embed=table" ', code)
    with deck(code) as slides:
        expect(settled(slides.frames[1]).get_by_role("table", name="Truth table")).to_contain_text("a₂")


def test_on_the_site_a_figure_starts_only_when_its_slide_is_near(deck, site):
    with deck(iframe(site, "/?embed=plane"), "2", "3", "4", iframe(site, "/forward?step=2&embed=step")) as page:
        first, second = page.frames[1:]
        page.mouse.click(*spot(settled(first).get_by_role("slider", name="θ0"), 0.6))
        expect(first.get_by_role("spinbutton").first).not_to_have_value("-30")
        assert not settled(first).evaluate(FAULTS, ".enlarged, .way-out a")
        assert not second.locator(".card").count()
        for _ in range(4):
            page.keyboard.press("PageDown")
        expect(settled(second).get_by_role("link", name="Open in ThetaLab")).to_have_attribute(
            "href", "/course/lab/forward?step=2"
        )
