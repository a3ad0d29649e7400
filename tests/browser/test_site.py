"""What the site does in the server's place: starting, files, keeping a tab's work, and being replaced."""

import gzip
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.io import loadmat

from scripts import harness
from scripts.harness import ROOT, go, press, settled
from tests.browser.screens import PHONE, PROJECTORS, faults_at, thorough
from thetalab import load_model, write_weights
from thetalab.lessons import PAGES

SAVED = ROOT / "tests" / "data" / "files" / "saved"
GUIDE = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "guides.md").read_text(encoding="utf-8"), re.DOTALL)[1]


@pytest.fixture
def held(browser):
    """A page whose Python cannot start until `held.release()`."""
    page, waiting = harness.new_page(browser), []
    page.add_init_script("delete Navigator.prototype.serviceWorker")  # It would go on to fetch everything.
    page.route("**/worker.js", lambda route: waiting.append(route))

    def release():
        while not waiting:
            page.wait_for_timeout(10)
        waiting.pop().continue_()
        return settled(page)

    page.release = release
    yield page
    page.context.close()


def choose(page, path):
    page.get_by_label("Choose or drop").set_input_files(path)
    answer = page.locator(".found, .notice, .guide").filter(has_text=re.compile(f"{path.name}|What is z"))
    expect(answer).to_be_visible(timeout=30_000)
    return settled(page)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return Path(download.value.path()).read_bytes()


def test_every_page_has_a_small_picture_before_python(held, site, site_folder):
    for name, entry in PAGES.items():
        held.goto(site.url + entry.address)
        expect(held.locator(f".on-{name} .card").first).to_be_visible()
        expect(held.get_by_role("progressbar")).to_be_visible()
        expect(held).to_have_url(site.url + entry.address)
        fetched = held.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        needed = [url.removeprefix(f"{site.url}/") for url in fetched if not url.endswith(".woff2")]
        files = [site_folder / name for name in {*needed, "index.html"}]
        assert sum(len(gzip.compress(file.read_bytes())) for file in files) <= 150_000
    held.get_by_role("link", name="Forward").click()
    press(held, "Next step")
    expect(held.release().locator(".card.step")).to_contain_text("Add the bias unit to layer 1")
    held.goto(f"{site.url}/?gate=XNOR")  # The opening view would show another gate than the link's.
    expect(held.get_by_role("progressbar")).to_be_visible()
    assert not held.locator(".card").count()


def test_a_touch_before_python_counts_and_gates_needs_no_digits(held, site, site_folder):
    since = len(site.log.read_text())
    held.goto(f"{site.url}/")
    press(held, "NOR")
    held.get_by_role("slider", name="θ0").fill("30")
    expect(held.get_by_role("status", name="Gate")).to_have_text("AND")
    held.release()
    expect(held.get_by_role("status", name="Gate")).to_have_text("NAND")
    expect(held.get_by_role("progressbar")).to_be_hidden()
    served = harness.files_served(site.log.read_text()[since:], site_folder)
    assert sum(served.values()) <= 9_000_000
    assert not [name for name in served if name.endswith(".npz")]

    held.route("**/digits.npz", lambda route: route.abort(), times=2)
    held.get_by_role("link", name="Digits").click()
    expect(held.get_by_text("the network is down")).to_be_visible(timeout=30_000)
    expect(held.locator(".on-digits")).to_be_visible(timeout=30_000)


def test_files_and_trained_models_outlast_reload_back_and_a_change_of_language(visit, site, digits, tmp_path):
    page = visit("/train?model=network", on=site)
    press(page, "Step")
    rows = np.column_stack([digits.y, digits.X])[::25]
    np.savetxt(tmp_path / "digits.csv", rows, fmt="%.4g", delimiter=",", encoding="utf-16")
    (tmp_path / "mine.toml").write_text(GUIDE, encoding="utf-8")
    write_weights(load_model("network"), tmp_path / "mine.mat")
    go(page, "Files")
    for path in tmp_path / "mine.mat", tmp_path / "digits.csv":
        choose(page, path)
    before = page.inner_text(".stage")
    assert "200 images" in before and "Your network" in before and "400-25-10" in before
    page.reload()
    assert settled(page).inner_text(".stage") == before

    choose(page, tmp_path / "mine.toml")
    page.wait_for_timeout(400)
    page.goto(f"{site.url}/credits.html")
    expect(page.get_by_role("heading", name=re.compile("^(Pyodide|numpy) "))).to_have_count(2)
    page.go_back()
    expect(settled(page).get_by_role("region", name="Guide")).to_contain_text("What is z in the marked row?")
    go(page, "Files")
    with page.expect_event("load"):
        press(page, "中文")
    expect(settled(page).locator(".found")).to_contain_text(["mine.mat", "digits.csv"])
    assert page.title() == "文件 · ThetaLab"


def test_files_go_in_and_out_and_the_rest_says_what_it_needs(visit, site, digits):
    page = visit("/files", on=site)
    assert np.allclose(np.load(io.BytesIO(downloaded(page, ".npz")))["Theta1"], load_model("network").thetas[0])
    assert loadmat(io.BytesIO(downloaded(page, "ex3data1.mat")))["X"].sum() == pytest.approx(digits.X.sum())
    assert downloaded(page, "Predictions").count(b"\n") == 5001
    assert f"{site.url}/forward".encode() in downloaded(page, "Exercise 3")
    for name in ("torch.pt", "torch-old.pt", "torch.safetensors", "format-1.npz"):
        assert not choose(page, SAVED / name).locator(".notice").count()
    expect(choose(page, SAVED / "keras3.keras").get_by_role("alert")).to_contain_text("needs the installed app")
    assert not page.locator("[data-download$='.pdf']").count()
    table = "身高,体重,组\n" + "".join(f"{150 + k},{40 + k % 7},{'甲乙'[k % 2]}\n" for k in range(20))
    points = {"name": "points.csv", "mimeType": "text/csv", "buffer": table.encode("gbk")}
    page.get_by_label("Choose or drop").set_input_files(points)
    expect(page.locator(".on-boundaries .one-vs-all")).to_contain_text("身高", timeout=30_000)
    assert downloaded(go(page, "Gates"), "Save figure").startswith(b"\x89PNG")
    page.get_by_role("switch", name="3-D").dispatch_event("click")
    expect(page.locator(".plot canvas").first).to_be_visible(timeout=30_000)


@thorough
def test_the_header_fits_and_keeps_its_theme(visit, site):
    page = visit("/?follow=1", on=site)
    expect(page.get_by_role("alert")).to_contain_text("A class needs the installed app.")
    page.get_by_label("Main menu").click()
    press(page, "Dark")
    page.goto(f"{site.url}/predictor?input=picture&open=")
    expect(settled(page).locator(".card.input")).to_contain_text("needs the installed app")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    go(page, "Gates")
    for _ in ("alone", "presenting"):
        assert not [fault for size in [*PROJECTORS, PHONE] for fault in faults_at(page, size)]
        page.keyboard.press("p")


@thorough
def test_a_teachers_build_replaces_the_old_one_also_offline(visit, site_folder, tmp_path):
    folder = shutil.copytree(site_folder, tmp_path / "course" / "lab")
    (tmp_path / "ours.toml").write_text(GUIDE, encoding="utf-8")
    write_weights(load_model("one-vs-all"), tmp_path / "ours.mat")
    with harness.serve_site(folder) as site:
        page = harness.kept_for_offline(visit("/", on=site))
        harness.build_site(folder, "--guide", tmp_path / "ours.toml", "--weights", tmp_path / "ours.mat")
        [build] = (folder / "live").iterdir()
        page.goto(f"{site.url}/?guide=ours")
        expect(settled(page).get_by_role("region", name="Guide")).to_contain_text("What is z in the marked row?")
        for _ in range(600):
            if (names := page.evaluate("caches.keys()")) == [f"{site.url}/ live/{build.name}"]:
                break
            page.wait_for_timeout(100)
        assert names == [f"{site.url}/ live/{build.name}"]
    page.goto(f"{site.url}/files?model=loaded")
    expect(settled(page).locator(".found")).to_contain_text("ours.mat")
