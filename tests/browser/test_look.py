"""Every page fits its screen, reads from the back row, and passes axe-core in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from scripts.harness import settled

DRAWING = "ink=~MjLIMshGeNw"
VIEWS = [
    "/?open=code",
    "/?gate=XNOR&open=why",
    "/?target=1001",
    "/?target=1001&learn=network&step=200",
    "/forward",
    "/forward?layers=8,8,8,8,8,8&batch=1&step=5",
    "/forward?preset=vehicles&batch=1&step=7",
    "/boundaries?step=100",
    "/boundaries?data=vehicles&hidden=8,8,8,8&unit=3,1&degree=8",
    "/digits",
    "/predictor?cell=0,3,5",
    f"/predictor?input=draw&{DRAWING}&left=wide&open=mistakes&mistakes=bias",
    "/predictor?input=picture&exercise=1",
    "/train?digit=8",
    "/train?model=one-vs-all&examples=100&lam=0&open=optimisers",
    "/train?model=network&step=4",
    "/files",
]

FAULTS = """(projector) => {
  const faults = [], main = document.querySelector("[data-testid=stMain]");
  if (main.scrollWidth > main.clientWidth) faults.push("scrolls sideways");
  if (!projector) return faults;
  const screen = document.querySelector(".screen");
  if (screen.getBoundingClientRect().bottom > innerHeight + 1) faults.push("needs scrolling");
  const texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (texts.nextNode()) {
    const node = texts.currentNode, element = node.parentElement;
    range.selectNode(node);
    const box = range.getBoundingClientRect(), card = element.closest(".card")?.getBoundingClientRect();
    if (!node.data.trim() || !box.width) continue;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a || 1);
    if (size < 13.95 && !element.closest("g[transform]")) faults.push(`${size.toFixed(1)} px: ${node.data}`);
    if (card && (box.bottom > card.bottom + 1 || box.right > card.right + 1 || box.left < card.left - 1)) {
      faults.push(`sticks out: ${node.data}`);
    }
  }
  return faults;
}"""


@pytest.mark.parametrize("link", VIEWS)
def test_it_fits_and_is_accessible(visit, link):
    page, faults = visit(link), []
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        page.wait_for_function(
            "(theme) => getComputedStyle(document.querySelector('.lab')).colorScheme === theme", arg=theme
        )
        found = Axe().run(page, context=".lab").response["violations"]
        faults += [
            (theme, v["id"], v["nodes"][0]["html"][:150]) for v in found if v["impact"] in ("serious", "critical")
        ]
    faults += page.evaluate(FAULTS, True)
    for width, height in ((390, 844), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(100)
        faults += [(width, fault) for fault in page.evaluate(FAULTS, width > 1000)]
    page.set_viewport_size({"width": 1366, "height": 768})
    page.keyboard.press("p")
    faults += [("presenting", fault) for fault in settled(page).evaluate(FAULTS, True)]
    while (covers := page.get_by_role("button", name="Reveal", exact=True)).count():
        covers.last.click()
        settled(page)
    faults += [("revealed", fault) for fault in page.evaluate(FAULTS, True)]
    assert not faults
