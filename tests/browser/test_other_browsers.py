"""Every page and its main interaction in Firefox, in WebKit, and in a Chromium that lacks what Safari 17 lacks."""

import glob
import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from scripts import harness
from tests.needs import need
from thetalab import load_model, write_weights
from thetalab.lessons import PAGES
from thetalab.lessons.guide import library
from thetalab.lessons.questions import Choice, Number, Table
from thetalab.lessons.questions.prediction import Prediction

# What to click on each page, and words that then appear.
MOVES = {
    "gates": ("[data-send=gate][data-value=XNOR]", "a₂: NOR"),
    "forward": ("[data-send=move][data-value='1']", "Add the bias unit to layer 1"),
    "backward": ("[data-send=sums]", "Step 1"),
    "boundaries": ("[data-send=advance]", "Step 1"),
    "digits": ("[data-send=digit][data-value='7']", "The mean 7"),
    "predictor": ("[data-send=move][data-value='1']", "No. 539"),
    "train": ("[data-send=digit][data-value='3']", "Is it a 3?"),
    "files": ("[data-send=open]", "Two conventions"),
}


@contextmanager
def firefox():
    binary, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    need(all([binary, driver]), "this browser and its driver")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    for name in (
        "app.update.enabled",
        "toolkit.telemetry.enabled",
        "datareporting.policy.dataSubmissionEnabled",
        "network.captive-portal-service.enabled",
        "network.connectivity-service.enabled",
    ):
        options.set_preference(name, False)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


@contextmanager
def webkit():
    binary, driver = next(iter(glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")), None), shutil.which("WebKitWebDriver")
    need(all([binary, driver, shutil.which("Xvfb")]), "this browser and its driver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = binary
    options.add_argument("--automation")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE
    ) as screen:
        try:
            service = webdriver.WebKitGTKService(
                driver, env=os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
            )
            with webdriver.WebKitGTK(options, service) as started:
                yield started
        finally:
            screen.terminate()


@pytest.fixture(params=[firefox, webkit])
def driver(request, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with request.param() as started:
        started.set_window_size(1366, 860)
        yield started


@pytest.fixture
def until(driver):
    """Waits for a script to give something."""
    waiting = WebDriverWait(driver, 60, 0.05)
    return lambda script: waiting.until(lambda _: driver.execute_script(f"return {script}"), script)


def test_every_page_works(server, driver, until):
    driver.get(server.url)
    for name, page in PAGES.items():
        until(  # Streamlit hides its links until it has measured them.
            f"document.querySelector('.lab') && [...document.querySelectorAll('a')].find((a) => a.textContent === "
            f"'{page.title}' && a.checkVisibility({{opacityProperty: true, visibilityProperty: true}}))"
        ).click()
        selector, words = MOVES[name]
        until(f"document.querySelector(`.lab[data-idle=true] .on-{name} {selector}`)").click()
        until(f"document.querySelector('.lab').textContent.includes('{words}')")
    driver.get(server.url + "/predictor?input=draw")
    stroke = webdriver.ActionChains(driver).move_to_element_with_offset(
        until("document.querySelector('canvas')"), 0, -90
    )
    stroke.click_and_hold().move_by_offset(0, 90).move_by_offset(-4, 90).release().perform()
    until("document.querySelector(`[aria-label='Network answer']`).textContent === '1'")
    # A saved figure, which must have its colours.
    driver.execute_script(
        "URL.createObjectURL = (blob) => (window.saved = blob, '#'); HTMLAnchorElement.prototype.click = () => {}"
    )
    if (more := until("document.querySelector('.card.right .opener')")).is_displayed():  # It has no mouse.
        more.click()
    until("document.querySelector('.card.right .saver')").click()
    assert until("window.saved?.size") > 40_000


def test_on_the_site_a_student_finishes_week4_and_keeps_a_file(site, driver, until, tmp_path):
    def control(selector):
        return until(f"document.querySelector(`.lab[data-idle=true] {selector}`)")

    def press(event, value=None):
        control(f"[data-send='guide:{event}']" + ("" if value is None else f"[data-value='{value}']")).click()

    def shows(words):
        until(f"document.querySelector('.lab[data-idle=true]')?.textContent.includes({json.dumps(words)})")

    driver.get(f"{site.url}/?guide=week4")
    for number, step in enumerate(library.for_everyone()["week4"].steps, 1):
        shows(step.say)
        question = step.question
        if isinstance(question, Choice):
            press("choose", question.right_answer)
        elif isinstance(question, Number):
            control("[data-send='guide:type']").send_keys(question.right_answer + Keys.ENTER)
        elif isinstance(question, Table):
            for row, bit in enumerate(question.right_answer):
                while control(f"[data-send='guide:flip'][data-value='{row}']").text != bit:
                    press("flip", row)
            press("check")
        elif question:
            for event in ("check", "hint", "solve"):
                press(event)
        shows("✓ Right." if isinstance(question, Prediction) else step.then)
        press("step", number + 1)
    shows("That was the last step.")

    write_weights(load_model("network"), tmp_path / "mine.mat")
    control(".site-pages [data-page=files]").click()
    control(".on-files [type=file]").send_keys(str(tmp_path / "mine.mat"))
    shows("A 400-25-10 network")
    driver.refresh()
    shows("A 400-25-10 network")


def test_every_page_works_without_iterator_helpers(browser, server):
    page = harness.new_page(browser)
    page.add_init_script("delete Iterator.prototype.toArray")
    for name, entry in PAGES.items():
        page.goto(server.url + entry.address)
        harness.settled(page).locator(MOVES[name][0]).first.click()
        expect(page.locator(".lab")).to_contain_text(MOVES[name][1])
    page.context.close()


def test_a_browser_that_is_too_old_is_told_what_it_needs(browser, server):
    page = harness.new_page(browser)
    page.add_init_script("delete HTMLElement.prototype.showPopover")
    page.goto(server.url)
    expect(page.locator("body")).to_have_text(
        "ThetaLab needs a newer browser: Safari 17 (iOS 17), Chrome 114 or Firefox 128, or later."
    )
    page.context.close()
