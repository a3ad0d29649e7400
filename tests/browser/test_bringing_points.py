"""Points that are dropped, pasted, sprayed and handed out."""

import re
from urllib.parse import quote

import numpy as np
from playwright.sync_api import expect

import thetalab
from scripts import harness
from scripts.harness import settled, spot
from tests.needs import need

CELLS = "身高\t<b>mass</b>\tkind\n" + "".join(f"{150 + k},5\t{k * k % 17}\t{'ab'[k % 2]}\n" for k in range(20))
HOLDING = """(text) => {
  const files = new DataTransfer();
  files.items.add(new File([text], "mine.csv"));
  return files;
}"""


def test_a_table_is_dropped_on_a_plot_and_downloaded(visit, tmp_path):
    page = visit("/boundaries")
    page.locator(".network .area").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(HOLDING, CELLS)})
    expect(page.locator(".one-vs-all")).to_contain_text("<b>mass</b>")
    assert page.locator(".one-vs-all .area").bounding_box()["width"] >= 380
    page.locator("summary", has_text="mine.csv").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these points").click()
    download.value.save_as(tmp_path / "back.csv")
    points = thetalab.read_points(tmp_path / "back.csv")
    assert (points.columns, points.X[3].tolist()) == (("身高", "<b>mass</b>"), [153.5, 9])


def test_cells_are_pasted_and_another_visitor_gets_them_from_the_link(visit):
    page = visit("/boundaries", permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", CELLS)
    page.keyboard.press("ControlOrMeta+v")
    expect(page).to_have_url(re.compile("points=150.5:0:0,151.5:1:1"))
    expect(visit(page.url).locator(".network")).to_contain_text("身高")


def test_a_click_adds_one_point_to_the_empty_plane_and_a_drag_sprays_many(visit):
    page = visit("/boundaries?data=empty")
    area = page.locator(".network .area")
    page.mouse.click(*spot(area, 0.5))
    expect(page).to_have_url(re.compile("changes=0:point:0:0:1$"))
    page.mouse.move(*spot(area, 0.1, 0.2))
    page.mouse.down()
    for across in np.linspace(0.1, 0.9, 12):
        settled(page).mouse.move(*spot(area, across, 0.2))
    page.mouse.up()
    expect(page).to_have_url(re.compile("(:point:[^,]*,[0-9]+){15}"))
    settled(page).get_by_role("button", name="Undo").click()
    expect(page).to_have_url(re.compile("changes=0:point:0:0:1$"))


def test_the_longest_links_pass_the_documented_nginx(visit):
    need(harness.find_nginx(), "nginx")
    numbers = -np.random.default_rng(0).random((300, 2)) / 1e10  # Each takes some 23 characters.
    points = ",".join(f"{a}:{b}:{k % 4}" for k, (a, b) in enumerate(numbers))
    names = ",".join(quote(letter * 60) for letter in "甲乙丙丁戊己庚")
    own = f"points={points}&names={names}"
    added = "changes=" + ",".join(f"0:point:-{1 + k % 40 / 10:.1f}:-{1.5 + k // 100}:1" for k in range(380))
    with harness.serve_behind_nginx() as proxy:
        for query, count in (own, 300), (added, 780), (f"{own}&{added}", 680):
            page = visit(f"/boundaries?held=0&{query}", on=proxy, ignore_https_errors=True)
            settled(page.reload() and page)
            expect(page.get_by_role("img", name=f"{count} training points")).to_have_count(2)
            page.close()
