"""The address says what the page shows, and what a link cannot carry belongs to the tab."""

import random
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import thetalab
from scripts import harness
from scripts.harness import go, settled, spot
from tests.browser.screens import thorough
from thetalab.lessons import PAGES


class Network:
    """The tab's WebSockets, which can be cut."""

    def __init__(self, page):
        self.page, self.ends, self.up = page, [], True
        page.route_web_socket("**", self.connect)
        settled(page.reload() and page)

    def connect(self, socket):
        if self.up:
            self.ends += [socket, socket.connect_to_server()]
        else:
            socket.close()

    def cut(self):
        self.up, ends, self.ends = False, self.ends, []
        for end in ends:
            end.close()
        self.page.wait_for_selector(".lab.offline")

    def mend(self):
        self.up = True
        self.page.wait_for_selector(".lab:not(.offline)")


@pytest.fixture
def files(tmp_path, digits):
    thetalab.write_weights(thetalab.load_model("network"), tmp_path / "mine.npz")
    np.savez(tmp_path / "set.npz", X=digits.X[::25], y=digits.y[::25])
    return {"weights": tmp_path / "mine.npz", "digits": tmp_path / "set.npz"}


def upload(page, what, path):
    page.get_by_label("Choose or drop").set_input_files(path)
    expect(page.get_by_role("status", name=f"How the {what} were read")).to_contain_text(path.name)


def seen(page):
    """Its words, without the band of a first visit, and its controls' values, once the address has caught up."""
    settled(page).wait_for_timeout(200)
    script = """() => [...document.querySelectorAll(".screen :is(input, select)")].map((control) => control.value)
      .concat([...document.querySelectorAll(".screen > :not([data-part=welcome-strip])")].map((one) => one.textContent))
      .concat(document.querySelector(".fold")?.textContent)"""
    return settled(page).evaluate(script)


LINKS = [
    "/?gate=XNOR",
    "/forward?preset=xnor",
    "/backward?view=network&step=2",
    "/boundaries?data=xor&step=40",
    "/digits?digit=3",
    "/predictor?sample=12",
    "/train?model=network&step=4",
    "/files?seed=3",
]


@thorough
@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_moves_keeps_both_rules(visit, server, files, seed):
    """The twin is given nothing but addresses, and the same files."""
    rng, page, twin, loaded = random.Random(seed), visit("/"), visit("/"), {}
    network = Network(page)

    def edit():
        controls = page.locator(
            ".screen button[data-send]:not([aria-disabled], [data-send=play], [data-send=builtin], "
            "[data-send=learn]):visible"
        )
        for _ in range(2):
            if count := settled(page) and controls.count():
                controls.nth(rng.randrange(count)).click()

    def bring():
        what = rng.choice(list(files))
        loaded[what] = files[what]
        for visitor in (page, twin):
            upload(go(visitor, "Files"), what, files[what])

    def travel():
        page.get_by_role("link", name=rng.choice(list(PAGES.values())).title, exact=True).click()

    def back():
        if page.evaluate("navigation.canGoBack"):
            page.go_back()

    def offline():
        network.cut()
        rng.choice([travel, back, lambda: page.evaluate("location.reload()")])()
        page.wait_for_timeout(100)
        network.mend()

    moves = [edit, edit, bring, travel, back, back, page.go_forward, page.reload, offline, offline]
    links = [lambda link=link: page.goto(server.url + link) for link in LINKS[seed::2]]
    plan = [move for link in links for move in (link, edit, *rng.sample(moves, 4))]
    for number, move in enumerate([bring, *plan]):
        move()
        ours = seen(page)
        twin.goto(page.url)
        assert seen(twin) == ours, (number, move, page.url)
        expect(page).to_have_title(re.compile(f"^{page.locator('h1').text_content()} "), timeout=20_000)
        assert "cannot carry" not in page.get_by_role("alert").inner_text()
    go(page, "Files")
    for what, path in loaded.items():
        expect(page.get_by_role("status", name=f"How the {what} were read")).to_contain_text(path.name)


def test_a_model_outlives_a_link_another_site_and_a_reload_without_network(visit, server, files):
    page = visit("/files")
    network = Network(page)
    upload(page, "weights", files["weights"])
    chosen = page.get_by_label("Right model", exact=True)
    page.goto(server.url + "/predictor?right=loaded")
    expect(chosen).to_have_value("loaded")
    page.goto("data:text/html,elsewhere")
    page.go_back()
    expect(chosen).to_have_value("loaded")
    network.cut()
    page.reload()
    network.mend()
    expect(chosen).to_have_value("loaded")
    assert not page.get_by_role("alert").inner_text()


def test_back_on_a_phone_after_the_server_was_restarted(visit):
    with harness.serve() as first:
        page = visit("/?gate=NOR", on=first, width=390, height=664)
        for menu, name in (".pager", "Forward"), (".toolbar", "XNOR"), (".pager", "Digits"):
            settled(page).locator(f"{menu} summary").click()
            settled(page).get_by_role("button", name=name, exact=True).click()
        settled(page)
    with harness.serve(port=int(first.url.rsplit(":", 1)[1])):
        page.go_back()
        expect(page.locator(".on-forward .phone [data-value=xnor]")).to_have_attribute("aria-pressed", "true")
        page.go_back()
        expect(page.get_by_role("status", name="Gate")).to_have_text("NOR")
        expect(page).to_have_url(first.url + "/?gate=NOR")


def test_a_stroke_after_a_reload_joins_the_one_before(visit):
    page = visit("/predictor?input=draw")
    for across in (0.3, 0.6):
        page.mouse.click(*spot(page.get_by_label("Drawing pad"), across))
        settled(page).wait_for_timeout(200)
        settled(page.reload() and page)
    assert page.url.count("~") == 2


def test_two_uploads_at_once_arrive_although_the_page_is_left(visit, files):
    page, held = visit("/files"), []
    page.route("**/transfer/**", lambda route: held.append(route))
    for path in files.values():
        page.get_by_label("Choose or drop").set_input_files(path)
    go(page, "Digits")
    for route in reversed(held):
        route.continue_()
    expect(page.get_by_text("100 of 200 digits")).to_be_visible()
    expect(go(page, "Files").get_by_role("status", name="How the weights were read")).to_contain_text("mine.npz")


def test_dark_is_remembered_for_every_page(visit, server):
    page = visit("/")
    page.get_by_test_id("stMainMenu").get_by_role("button").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.goto(server.url + "/digits")
    expect(settled(page).locator(".card").first).to_have_css("background-color", "rgb(24, 31, 44)")
