"""Choosing a language, in a real browser."""

from playwright.sync_api import expect

from scripts.harness import settled


def test_the_browser_decides_and_a_switch_is_remembered_and_loses_nothing(visit, server):
    page, other = visit("/?theta=-10,20,20", locale="zh-CN"), visit("/?theta=-10,20,20")
    expect(page).to_have_title("逻辑门 · ThetaLab")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    page.get_by_role("link", name="前向传播").click()
    page.get_by_role("button", name="下一步").click()
    expect(page).to_have_url(server.url + "/forward?step=1")
    page.get_by_role("button", name="English").click()
    expect(page).to_have_title("Forward · ThetaLab")
    expect(page).to_have_url(server.url + "/forward?step=1")
    page.get_by_role("link", name="Gates").click()
    expect(page).to_have_url(server.url + "/?theta=-10,20,20")
    page.goto(server.url + "/digits")
    expect(settled(page).locator("h1")).to_have_text("Digits")
    expect(other.get_by_role("button", name="中文")).to_be_visible()


def test_streamlits_menu_is_chinese_too(visit):
    page = visit("/?lang=zh")
    page.get_by_role("button", name="主菜单").click()
    expect(page.get_by_role("menuitemradio", name="深色")).to_be_visible()
    expect(page.get_by_role("menuitem", name="关于")).to_be_visible()


def test_an_input_method_sets_off_no_shortcut(visit, server):
    page = visit("/forward?lang=zh")
    for composing in (True, False):
        page.dispatch_event("body", "keydown", {"key": "ArrowRight", "isComposing": composing})
    expect(settled(page)).to_have_url(server.url + "/forward?step=1")
