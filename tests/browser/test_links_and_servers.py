"""Links in fresh browsers, cold and restarted servers, and the installed command."""

import os
import re
import subprocess
import sys
import time
import urllib.request
import zipfile
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

import thetalab
from scripts import harness
from scripts.harness import ROOT, settled
from tests.browser.screens import open_in_place

CHANGES = {
    "/": ["XNOR", "Neuron a₁", "Previous row", "How it works"],
    "/forward": ["Four classes", "More units in layer 2", "truck", "Step back", "All four at once"],
    "/backward": ["A network", "Next step", "Θ ←", "Take the step"],
    "/boundaries": [
        "Spiral",
        "Options",
        "More classes",
        "Options",
        "Fewer layers",
        "Step",
        "Step",
        "Unit 2 of layer 2",
    ],
    "/digits": ["Shuffle", "7", "As the course’s file stores it"],
    "/predictor": [
        "They disagree",
        "Options",
        "Random",
        "Options",
        "Details",
        "Switch it off",
        "Copy it to the drawing pad",
        "Common mistakes",
        "No bias unit",
    ],
    "/train": ["Network", "Step", "Step"],
    "/files": ["How it works", "Present"],
}


def seen(page):
    """The page's words, without the band of a first visit."""
    words = page.locator(".lab").inner_text()
    for band in page.locator(".welcome").all():
        words = words.replace(band.inner_text(), "")
    return words.split()


@pytest.mark.parametrize("path", CHANGES)
def test_the_copied_link_opens_the_same_page_in_a_fresh_browser(visit, path):
    page = visit(path, permissions=["clipboard-read"])
    before = seen(page)
    for name in CHANGES[path]:
        control = page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("switch", name=name))
        control.or_(page.locator("summary", has_text=name)).click()
        settled(page)
    after = seen(page)
    page.get_by_role("button", name="Copy link").click()
    link = page.evaluate("navigator.clipboard.readText()")
    expect(page).to_have_url(link)
    assert seen(visit(link)) == after != before


def test_every_link_in_the_docs_opens_without_a_notice(visit):
    text = "".join(path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    links = sorted(set(re.findall(r"http://localhost:8501(/[^\s)>`\"]*)", text)))
    assert len(links) > 15
    page = visit("/")
    for link in links:
        assert not open_in_place(page, link).get_by_role("alert").inner_text(), link


def test_a_nonsense_parameter_gives_the_default_and_a_notice(visit):
    page = visit("/?theta=banana")
    expect(page.get_by_role("alert")).to_contain_text("“theta” cannot be used")
    expect(page.get_by_role("status", name="Gate")).to_have_text("AND")


@pytest.mark.parametrize("path", CHANGES)
def test_a_deep_link_to_a_cold_server_has_the_page_and_the_navigation(visit, path):
    with harness.serve(harness.streamlit_run(ROOT / "app.py")) as cold:
        page = visit(path, on=cold)
        expect(page.locator(f".on-{path[1:] or 'gates'} .card").first).to_be_visible()
        expect(page.get_by_role("link", name="Boundaries")).to_be_visible()


def test_controls_work_after_the_connection_drops_even_if_the_server_forgot(visit):
    with harness.serve(harness.CLASSROOM) as first:
        page = visit("/?gate=XNOR", on=first)
        page.get_by_role("button", name="Join").click()
        expect(page.get_by_role("img", name="QR code")).to_be_visible()
        expect(page.get_by_text(first.url)).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("button", name="OR", exact=True).click()
        settled(page)
    expect(page.get_by_text("ThetaLab has stopped")).to_be_visible()
    page.get_by_role("slider", name="θ0").fill("-30")  # Nobody is listening.
    with harness.serve(port=int(first.url.rsplit(":", 1)[1])):
        expect(page.get_by_role("status", name="Gate")).to_have_text("AND", timeout=30_000)
        page.get_by_role("slider", name="θ1").fill("40")
        expect(page.get_by_role("status", name="Gate")).to_have_text("x₁")


def test_a_reload_keeps_what_the_visitor_trained_and_the_other_pages(visit):
    page = visit("/train?model=network&step=3")
    page.get_by_role("button", name="Try it in the predictor").click()
    expect(page).to_have_url(re.compile("my-network"))
    before = seen(settled(page))
    page.reload()
    assert seen(settled(page)) == before
    expect(harness.go(page, "Train").get_by_role("slider", name="Step of the run")).to_have_value("3")


def test_a_browser_that_blocks_site_data_still_gets_the_page(visit):
    page = visit("/?gate=XNOR")
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('Denied'); } })")
    page.reload()
    expect(page.get_by_role("status", name="Gate")).to_have_text("XNOR")


def test_the_command_opens_a_browser_and_prints_no_advert(tmp_path):
    opened = tmp_path / "opened"
    (tmp_path / "browser.py").write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    command = [part for part in harness.THETALAB if part != "--no-browser"]
    with harness.serve(command, env={"BROWSER": f'"{sys.executable}" "{tmp_path / "browser.py"}" %s'}) as started:
        address = started.url.replace("127.0.0.1", "localhost")
        for _ in range(300):
            if opened.exists() and opened.read_text():
                break
            time.sleep(0.05)
        assert opened.read_text() == address
        assert address in started.log.read_text()
        assert "skills" not in started.log.read_text()


def test_an_address_typed_by_hand_finds_its_page(visit):
    assert visit("/gates?gate=XNOR").get_by_role("status", name="Gate").inner_text() == "XNOR"
    expect(visit("/Forward/")).to_have_url(re.compile("/forward$"))


@pytest.mark.parametrize(
    ("path", "headers", "code"),
    [("/", {"Host": "elsewhere.invalid"}, 403), ("/nothing", {}, 404), ("/transfer/guess/files/network.mat", {}, 404)],
)
def test_strangers_are_turned_away(server, path, headers, code):
    with pytest.raises(HTTPError, match=str(code)):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            urllib.request.Request(server.url + path, headers=headers)
        )


def test_the_wheel_runs_from_any_folder_on_loopback_only(visit, tmp_path):
    import psutil

    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert "thetalab.cli:main" in next(tmp_path.glob("site/*/entry_points.txt")).read_text()
    with harness.serve(cwd=tmp_path, env={"PYTHONPATH": os.fspath(tmp_path / "site")}) as installed:
        page = visit("/predictor?sample=1234&open=code", on=installed)
        expect(page.get_by_role("status", name="Network answer")).to_have_text(re.compile("^2"))
        expect(page.locator(".listings")).to_contain_text("def propagate")
        assert {c.laddr.ip for c in psutil.Process(installed.process.pid).net_connections()} == {"127.0.0.1"}


def test_the_command_starts_with_the_teachers_weights_and_guide(visit, tmp_path):
    thetalab.write_weights(thetalab.load_model("one-vs-all"), weights := tmp_path / "mine.mat")
    (guide := tmp_path / "own.toml").write_text(
        'format = 1\ntitle = "T"\n[[step]]\nlink = "/files"\nsay = "Look here."'
    )
    with harness.serve([*harness.THETALAB[:-1], "--weights", weights, "--guide", guide, "--port"]) as started:
        page = visit("/?guide=own", on=started)
        expect(page.get_by_role("region", name="Guide")).to_contain_text("Look here.")
        expect(page.get_by_role("status", name="Accuracy of your weights")).to_contain_text("%")
