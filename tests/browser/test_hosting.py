"""Behind a real proxy, on a slow network, and in a full room."""

import re

from playwright.sync_api import expect

import thetalab
from benchmarks import wifi
from scripts import harness
from scripts.harness import ROOT, Server, go, settled
from tests.needs import need
from thetalab.lessons import PAGES


def test_the_pages_an_upload_and_a_download_work_through_nginx_under_a_path(visit, tmp_path):
    need(harness.find_nginx(), "nginx")
    thetalab.write_weights(thetalab.load_model("network"), tmp_path / "mine.npz")
    with harness.serve_behind_nginx(harness.streamlit_run(ROOT / "app.py")) as proxy:
        page = visit("/Forward/?preset=xnor", on=proxy, ignore_https_errors=True, permissions=["clipboard-read"])
        expect(page).to_have_url(f"{proxy.url}/forward?preset=xnor")
        failed = []
        page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
        for entry in PAGES.values():
            expect(go(page, entry.title)).to_have_url(re.compile(f"^{proxy.url}{entry.address}(\\?|$)"))
            expect(page).to_have_title(f"{entry.title} · ThetaLab")

        page.get_by_label("Choose or drop").set_input_files(tmp_path / "mine.npz")
        expect(page.get_by_role("status", name="How the weights were read")).to_contain_text("mine.npz")
        with settled(page.reload() and page).expect_download() as download:
            page.locator("[data-download$='.npz']").first.click()
        download.value.save_as(tmp_path / "back.npz")
        assert thetalab.read_weights(tmp_path / "back.npz").network.sizes == (400, 25, 10)

        page.go_back()
        expect(page.locator(".on-train")).to_be_visible()
        page.goto(f"{proxy.url}?gate=XNOR")
        settled(page).get_by_role("button", name="Copy link").click()
        assert page.evaluate("navigator.clipboard.readText()") == f"{proxy.url}/?gate=XNOR"
        assert not failed
        assert page.goto(f"{proxy.url}/nothing").status == 404
        page.get_by_role("link", name="Digits").click()
        expect(page).to_have_url(f"{proxy.url}/digits")
        settled(page).close()
        assert f"{proxy.url}/?lead=" in proxy.log.read_text()
        assert "Traceback" not in proxy.log.read_text()


def test_a_first_visit_is_small_and_a_second_comes_from_the_cache(browser, server):
    with wifi.relay(server.url, speed=1e9, round_trip=0) as (url, down):
        page = harness.new_page(browser)
        (first, _), (second, _) = (wifi.visit(page, f"{url}/predictor", down) for _ in range(2))
        page.context.close()
    assert second < 100_000 < first < 1_400_000


def test_a_slow_drag_has_several_frames_on_their_way_and_ends_where_the_slider_does(visit, server):
    drag = """async (slider) => {
      const handled = [];
      addEventListener("frame", ({ detail }) => handled.push(detail.handled));
      for (let value = -30; value <= -5; value++) {
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        if (value < -27) await new Promise((later) => setTimeout(later, 150));
      }
      window.handled = handled;
    }"""
    with wifi.relay(server.url, speed=1e9, round_trip=0.8) as (url, _):
        page = visit("/", on=Server(url, server.process, server.log))
        page.get_by_role("slider", name="θ0").evaluate(drag)
        expect(page).to_have_url(re.compile("theta=-5,"))
        # One at a time would give two frames, and one for each event 26.
        assert 2 < len(set(settled(page).evaluate("handled"))) < 8
        twin = visit(page.url.replace(url, server.url))
        assert page.locator(".stage").inner_text() == twin.locator(".stage").inner_text()
        page.close()


def test_a_newcomer_to_a_full_room_is_told_so_and_gets_in_when_someone_leaves(visit, browser):
    with harness.serve(harness.CLASSROOM, env={"THETALAB_MAX_VISITORS": "1"}) as full:
        inside, late = visit("/", on=full), harness.new_page(browser)
        late.goto(f"{full.url}/?gate=NOR")
        expect(late.get_by_role("alert")).to_contain_text("ThetaLab is full")
        settled(inside.reload() and inside).close()
        expect(late.get_by_role("status", name="Gate")).to_have_text("NOR", timeout=30_000)
        expect(late.get_by_text("ThetaLab is full")).to_have_count(0)
        late.context.close()
