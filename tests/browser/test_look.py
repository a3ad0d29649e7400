"""Every page fits every screen, reads from the back row, and passes axe-core in both themes."""

import re
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe

from scripts.harness import ROOT, new_page, settled
from tests.browser.screens import LOWEST, PHONE, PROJECTORS, THOROUGH, faults_at, open_in_place

THEMES = ("light", "dark")
DRAWING = "ink=~MjLIMshGeNw"

# A link, its main control, and that control's result.
VIEWS = [
    ("/", ".card.weights", ".plane .figure"),
    ("/?open=code", ".card.weights", ".plane .figure"),
    ("/?gate=XNOR&open=why", ".card.weights", ".plane .figure"),
    ("/?target=1001", ".card.weights", ".truth"),
    ("/?target=1001&learn=network&step=200", ".card.weights", ".truth"),
    ("/?theta=-19.96,20.125,-100.5&zoom=plane", ".card.weights", ".plane .figure"),
    ("/forward", "[data-send=move]", ".product"),
    ("/forward?layers=8,8,1&batch=1&step=2", "[data-send=move]", ".steps"),
    ("/forward?preset=vehicles&batch=1&step=5", "[data-send=move]", ".product"),
    ("/forward?preset=vehicles&batch=1&step=7&output=softmax", "[data-send=move]", ".steps"),
    ("/forward?wb=1&activation=relu&step=2", "[data-send=move]", ".product"),
    ("/forward?exercise=1", "[data-send=move]", ".step .elastic"),
    ("/forward?exercise=1&slip=bias", "[data-send=move]", ".step .elastic"),
    ("/forward?exercise=1&step=8", "[data-send=move]", ".step .elastic"),
    ("/predictor?open=&details=1", ".transport", ".left .answer"),
    ("/backward?step=1", "[data-send=pace]", ".outcome"),
    ("/backward", "[data-send=pace]", ".outcome"),
    ("/backward?view=network&step=3", "[data-send=move]", ".product"),
    ("/backward?view=network&step=5&taken=2", "[data-send=take]", ".cost"),
    ("/backward?view=check&bugs=slope", ".bugs .advice", ".check"),
    ("/backward?view=twins&step=90", ".transport", ".twin .elastic"),
    ("/boundaries?step=100", ".transport, .patterns", ".stacked"),
    ("/boundaries?data=vehicles&hidden=8,8,8,8&unit=3,1&degree=8&activation=relu", ".transport", ".stacked"),
    ("/digits", ".sprite", ".big-label"),
    ("/predictor?cell=0,3,5", ".transport", ".answer"),
    (f"/predictor?input=draw&{DRAWING}&left=wide&open=mistakes&mistakes=bias", ".pad", ".answer"),
    ("/predictor?input=picture&exercise=1", ".drop", ".answer"),
    ("/predictor?open=&closer=meant", ".closer", ".answer, .images"),
    ("/predictor?open=&closer=fool&right=wide", ".closer", ".answer, .after"),
    ("/predictor?open=&closer=shift&shift=2", ".closer", ".answer, .after"),
    ("/predictor?open=&closer=templates", ".closer", ".left .ten"),
    ("/predictor?open=&input=draw&ink=~HjxkPDzI~qjyqyA", ".pad", ".readings"),
    ("/train?digit=8", ".filter", ".rival"),
    ("/train?model=one-vs-all&examples=100&lam=0&open=optimisers", ".settings", ".scores .stats"),
    ("/train?model=network&step=4", ".transport", ".scores .stats"),
    ("/files", ".bring .drop", ".weights h2"),
]


@pytest.fixture(scope="session")
def visitor(browser, server):
    """One page for each language, which goes from view to view."""

    @cache
    def page_in(language):
        page = new_page(browser, locale=language)
        page.goto(server.url)
        return settled(page)

    return page_in


@pytest.mark.parametrize(("number", "view"), list(enumerate(VIEWS)), ids=[view[0] for view in VIEWS])
def test_it_fits_and_is_accessible(visitor, number, view):
    (link, *together), faults = view, []
    page = open_in_place(visitor("en-GB"), link)
    for size in [PHONE, *PROJECTORS]:
        faults += faults_at(page, size, ", ".join(together))
    for theme in THEMES if THOROUGH else [THEMES[number % 2]]:
        page.emulate_media(color_scheme=theme)
        page.wait_for_selector(f"html[data-theme={theme}]", state="attached")
        found = Axe().run(page, context=".lab").response["violations"]
        faults += [
            (theme, v["id"], v["nodes"][0]["html"][:150]) for v in found if v["impact"] in ("serious", "critical")
        ]
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(("link", "control", "result"), VIEWS, ids=[view[0] for view in VIEWS])
def test_it_fits_in_chinese(visitor, link, control, result):
    page, sizes = open_in_place(visitor("zh-CN"), link), [PHONE, *PROJECTORS] if THOROUGH else [PHONE, LOWEST]
    faults = [fault for size in sizes for fault in faults_at(page, size, f"{control}, {result}")]
    assert not faults, "\n".join(map(str, faults))


def presenting_links():
    text = "".join(path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    links = set(re.findall(r"http://localhost:8501(/[^\s)>`]*present=1[^\s)>`]*)", text))
    return sorted(links)[:: 1 if THOROUGH else 2]


@pytest.mark.parametrize("link", presenting_links())
def test_the_clicker_alone_reveals_every_answer_inside_the_window(visit, link):
    faults = []
    for size in PROJECTORS if THOROUGH else [LOWEST]:
        page = visit(link, width=size[0], height=size[1])
        start, states = settled(page).locator("h1").text_content(), set()
        for key in ["PageDown"] * 7 + ["PageUp"] * 7:
            faults += faults_at(page, size, ".cover, .screen [role=status]")
            states.add(page.locator(".screen").text_content())
            page.keyboard.press(key)
            page.wait_for_selector(".lab[data-idle=true], [aria-label=Pause]")
            if page.get_by_role("button", name="Pause").count():
                page.keyboard.press("PageDown")
            if key == "PageUp" and settled(page).locator("h1").text_content() != start:
                break
        assert len(states) > 2
    assert not faults, "\n".join(map(str, set(faults)))
