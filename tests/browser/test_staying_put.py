"""Nothing moves, freezes or goes out of reach unless the visitor makes it."""

import re

import pytest
from playwright.sync_api import expect

from scripts.harness import go, settled, spot
from tests.browser.screens import LAPTOP, LOWEST, PHONE, open_in_place, thorough

PAD = "/predictor?open=&input=draw"


@pytest.mark.parametrize("size", [pytest.param(LAPTOP, marks=thorough), LOWEST, PHONE])
def test_the_pad_neither_moves_nor_changes_size_during_a_stroke(visit, size):
    page = visit(PAD, width=size[0], height=size[1])
    layouts = [
        "",
        "closer=meant",
        "closer=fool",
        "zoom=input",
        "zoom=right",
        "stages=1",
        "present=1",
        "guide=week4&at=21",
    ]
    for layout in layouts:
        open_in_place(page, f"{PAD}&{layout}")
        pad = settled(page).get_by_label("Drawing pad")
        if "guide" in layout:  # Its reason then changes as the stroke grows.
            page.get_by_role("button", name="Check").click()
        pad.scroll_into_view_if_needed()
        for first, *rest in [
            [(0.3, 0.2), (0.1, 0.55), (0.4, 0.55)],
            [(0.6, 0.25), (0.9, 0.25), (0.6, 0.8), (0.9, 0.8)],
        ]:
            before = settled(page) and pad.bounding_box()
            page.mouse.move(*spot(pad, *first))
            page.mouse.down()
            for place in rest:
                page.mouse.move(*spot(pad, *place), steps=3)
                assert (settled(page) and pad.bounding_box()) == pytest.approx(before, abs=0.6), layout
            page.mouse.up()


def test_the_top_of_the_page_comes_back_after_the_reports(visit):
    page = visit("/predictor")
    top = page.locator(".toolbar").bounding_box()["y"]
    page.get_by_role("button", name="Reports").click()
    page.wait_for_function("document.querySelector('.tabs').getBoundingClientRect().top < 300")
    page.wait_for_timeout(600)
    page.mouse.wheel(0, -3000)
    page.wait_for_function(f"Math.abs(document.querySelector('.toolbar').getBoundingClientRect().top - {top}) < 1")
    expect(page.get_by_role("link", name="Gates")).to_be_in_viewport()


@pytest.mark.parametrize("touch", [False, True])
def test_a_tap_beside_a_menu_only_closes_it(visit, touch):
    page = visit("/boundaries", has_touch=touch)
    page.get_by_text("Options").click()
    tap, place = page.touchscreen.tap if touch else page.mouse.click, spot(page.locator(".one-vs-all .area"), 0.2, 0.9)
    tap(*place)
    expect(page.locator(".menu[open]")).to_have_count(0)
    expect(settled(page).get_by_role("button", name="Undo")).to_have_count(0)
    tap(*place)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()


def test_a_connection_that_goes_silent_is_noticed_and_made_again(visit):
    page, lines = visit("/"), []

    def relay(socket):
        server, line = socket.connect_to_server(), {"silent": False}
        socket.on_message(lambda message: line["silent"] or server.send(message))
        server.on_message(lambda message: line["silent"] or socket.send(message))
        lines.append(line)

    page.route_web_socket("**/channel/*", relay)
    page.reload()
    settled(page).wait_for_timeout(5000)
    assert len(lines) == 1  # A quiet page is not a silent line.
    lines[0]["silent"] = True
    page.evaluate("""() => new MutationObserver(([{ target }]) => (window.said ||= target.matches(".offline")))
      .observe(document.querySelector(".lab"), { attributeFilter: ["class"] })""")
    page.get_by_role("button", name="NOR", exact=True).click()
    expect(page.get_by_role("status", name="Gate")).to_have_text("NOR", timeout=20_000)
    assert page.evaluate("window.said")


def test_a_browser_that_refuses_to_write_its_history_still_turns_pages(visit):
    page = visit("/")
    page.evaluate("""() => ["pushState", "replaceState"].forEach((name) => {
      const own = History.prototype[name];
      History.prototype[name] = function (...more) {
        if (!window.allowed) throw new DOMException("Too many", "SecurityError");
        own.apply(this, more);
      };
    })""")
    go(page, "Digits").get_by_role("button", name="Shuffle").click()
    settled(page).evaluate("window.allowed = true")
    expect(page).to_have_url(re.compile(r"/digits\?seed=2$"))
    page.go_back()
    expect(page.locator(".on-gates")).to_be_visible()
