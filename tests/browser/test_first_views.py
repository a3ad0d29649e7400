"""A newcomer's first minute: little to choose from, and pictures that answer to a touch."""

import re

import pytest
from playwright.sync_api import expect

from scripts.harness import settled, spot

CONTROLS = """[...document.querySelectorAll(".screen :is(button, a, input, select, summary)")]
  .filter((one) => one.checkVisibility({ opacityProperty: true })).length"""


def gate(page):
    return page.get_by_role("status", name="Gate")


def pull(page, element, right, down):
    x, y = spot(element, 0.5)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=8)
    page.mouse.up()
    settled(page)


def test_the_band_goes_for_good_and_leaves_twenty_controls_at_most(visit, server):
    page = visit("/")
    page.get_by_role("region", name="Welcome").get_by_role("button", name="Close").click()
    page.mouse.move(0, 0)
    for link in ("/", "/boundaries"):
        settled(page).goto(server.url + link)
        settled(page).wait_for_timeout(300)
        expect(page.get_by_role("region", name="Welcome")).to_have_count(0)
        assert page.evaluate(CONTROLS) <= 20
    assert page.locator(".one-vs-all .area").bounding_box()["width"] >= 380


def test_the_line_is_dragged_turned_and_moved_by_keys(visit):
    page = visit("/?gate=OR")
    half = page.get_by_role("group", name="Input plane").locator(".backing").bounding_box()["width"] * 0.5 / 1.6
    pull(page, page.locator("[data-grab=slide] .knob"), half, -half)
    expect(gate(page)).to_have_text("AND")
    pull(page, page.locator("[data-grab=turn] .knob"), -1.2 * half, 0)
    expect(page).not_to_have_url(re.compile(",20,20$"))
    page.get_by_role("button", name="OR", exact=True).click()
    for _ in range(12):
        settled(page).get_by_role("slider", name="Move the line").press("ArrowRight")
    expect(gate(page)).to_have_text("AND")


def test_a_finger_drags_the_line_and_opens_a_cards_tools(visit):
    page = visit("/?gate=OR", width=390, height=664, has_touch=True, is_mobile=True)
    touch, (x, y) = page.context.new_cdp_session(page), spot(page.locator("[data-grab=slide] .knob"), 0.5)
    half = page.locator(".plane .backing").bounding_box()["width"] * 0.5 / 1.6
    for kind, share in [("touchStart", 0), *(("touchMove", n / 5) for n in range(1, 6))]:
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + share * half, "y": y - share * half}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(gate(page)).to_have_text("AND")
    page.locator(".card.plane").get_by_role("button", name="More").tap()
    page.get_by_role("button", name="Enlarge").tap()
    expect(page).to_have_url(re.compile("zoom=plane"))


@pytest.mark.parametrize(
    ("link", "line", "changed"),
    [
        ("/?row=3", ".wire-label[data-link='1,1,0']", "theta=-2"),
        ("/forward?layers=1,1&theta=1,2", ".grip[data-link='1,1,1']", "theta=1,3"),
        ("/backward?view=network&layers=1,1&theta=1,2", ".grip[data-link='1,1,1']", "theta=1,3"),
        ("/boundaries?hidden=1", ".grip[data-link='2,1,1']", "changes=0:weight:2:1:1"),
    ],
)
def test_a_weight_is_dragged_in_any_diagram(visit, link, line, changed):
    page = visit(link)
    pull(page, page.locator(line), 0, -40)
    expect(page).to_have_url(re.compile(changed))
