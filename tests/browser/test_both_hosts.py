"""The site against the server: the same links and the same events must give the same words and numbers."""

import random
import re

import pytest

from scripts.harness import settled
from tests.controls import Controls
from tests.lessons.test_any_page import STARTS
from tests.test_docs import VERSION_1
from thetalab.lessons.guide import library

LINKS = [
    *(link.replace("&compare=1", "") for link in VERSION_1),
    *(f"{start}{'&' if '?' in start else '?'}open=code" for start in STARTS if start != "/files"),
    *(step.link for step in library.for_everyone()["learning"].steps),
    *(f"/predictor?open=&closer={way}&right=wide" for way in ("fool", "shift", "templates")),
    "/predictor?open=mistakes&course=1",
    "/train?model=one-vs-all&lam=0.02",
    "/train?model=network&activation=relu&output=softmax&step=4",
    "/boundaries?data=spiral&step=200",
    "/?embed=plane&gate=XNOR",
    "/?guide=week4&at=12",
    "/?theta=1e999,x&nonsense=1",
]
EVENTS_FROM_EACH_START = 5
# These depend on the clock or on chance, or lead to what only the installed app has.
LEFT_OUT = ("play", "clicker", "random", "compare", "input", "topic", "variants")
NOT_ON_BOTH = (
    ".site-pages, .site-menu, .card.class, .card.weights.empty, .card.optimisers, [data-value=picture], "
    "[data-download$='.png'], [data-download$='.pdf']"
)
READ = """(left) => {
  const copy = document.querySelector(".lab").cloneNode(true);
  copy.querySelectorAll(left).forEach((element) => element.remove());
  const texts = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT), words = [];
  while (texts.nextNode()) words.push(texts.currentNode.data);
  const values = [...copy.querySelectorAll("input")].map((input) => input.getAttribute("value"));
  const tips = [...copy.querySelectorAll("[data-tip]")].map((element) => element.dataset.tip);
  return [...words, ...values, ...tips].join(" ");
}"""
SEND = """([send, value]) => {
  const button = document.querySelector(".lab").appendChild(document.createElement("button"));
  Object.assign(button.dataset, { send, value });
  button.click();
  button.remove();
}"""
AT_REST = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
NUMBER = re.compile(r"\d+(?:\.\d+)?")
TRAINS_IN_FLOAT32 = re.compile(r"/train|templates|exercise|course=1")


def reading(page):
    """Its words, once its figures have been drawn for their room."""
    settled(page).evaluate(AT_REST)
    return settled(page).evaluate(READ, NOT_ON_BOTH)


def is_rounding(one, other):
    """Within one in the last place, or half a per cent."""
    last_place = 10 ** -len(one.partition(".")[2])
    return float(one) == pytest.approx(float(other), rel=0.005, abs=1.01 * last_place)


def compare(pages, *event):
    for page in pages:
        page.evaluate(SEND, event)
    ours, theirs = map(reading, pages)
    if TRAINS_IN_FLOAT32.search(pages[0].url + event[1]):
        assert NUMBER.sub("#", ours) == NUMBER.sub("#", theirs), event
        pairs = zip(NUMBER.findall(ours), NUMBER.findall(theirs), strict=True)
        assert [pair for pair in pairs if not is_rounding(*pair)] == [], event
    else:
        assert ours == theirs, event


@pytest.mark.parametrize("language", ["en", "zh"])
def test_both_hosts_show_the_same(visit, site, language):
    pages, rng = [visit(f"/?lang={language}"), visit(f"/?lang={language}", on=site)], random.Random(0)
    for link in dict.fromkeys(LINKS) if language == "en" else []:
        compare(pages, "address", link)
    for start in STARTS if language == "en" else ["/", "/predictor", "/?guide=week4&at=3"]:
        compare(pages, "address", start)
        for _ in range(EVENTS_FROM_EACH_START):
            events = Controls(pages[1].inner_html(".lab"), rng).events
            compare(pages, *rng.choice(rng.choice([events[name] for name in events if name not in LEFT_OUT])))
