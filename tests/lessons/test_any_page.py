"""Properties of every page, under seeded random use and random links."""

import random
import re
from urllib.parse import quote

import pytest

from tests.controls import Controls
from thetalab.lessons import PAGES

ADDRESSES = [page.address for page in PAGES.values()]
STARTS = [
    "/",
    "/?target=0110",
    "/forward",
    "/forward?wb=1&activation=relu&step=2",
    "/backward",
    "/backward?view=network&step=3",
    "/backward?view=check",
    "/boundaries",
    "/boundaries?data=empty",
    "/digits",
    "/predictor",
    "/predictor?input=draw",
    "/train",
    "/files",
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("start", STARTS)
def test_random_use_breaks_nothing_and_the_link_brings_the_page_back(tab, start, seed):
    rng, page = random.Random(seed), tab(start)
    for turn in range(60):
        events = Controls(page.html, rng).events
        for name in (
            "predict",
            "backward",
            "guide",
            "glance",
            "browse",
            "clicker",
            "compare",
            *["sample", "step", "rewind"] * (start == "/train"),
        ):  # These leave, take long, or keep more of a run than its link says.
            events.pop(name, None)
        page.send(*rng.choice(rng.choice(list(events.values()))))
        for _ in range(3 * page.frame["busy"]):
            page.send("tick")
        assert not re.search(
            r"\b(nan|inf|None|False)\b", re.sub(r"<pre>.*?</pre>|data:image[^\")]*", "", page.html, flags=re.S)
        )
        assert not re.search(r"</?[a-z]+[ >]|&\w+;|\{\w+\}", page.text().partition("The code")[0]), (
            "markup is shown as text"
        )
        if turn % 30 == 29:
            page.send("play", 0).finish()
            again = tab(page.link).finish()
            assert again.link == page.link
            assert again.text() == page.send("notice").text()


@pytest.mark.parametrize("start", ADDRESSES)
def test_nonsense_in_any_parameter_gives_the_default_and_a_notice(tab, start):
    usual = tab(start)
    for name in [*usual.lesson.link_fields(), "present", "unknown"]:
        for nonsense in ("<img src=x>", "nan", "-99999", "9" * 5001, "1,2,,x"):
            page = tab(f"{start}?{name}={quote(nonsense)}")
            assert f"“{name}”" in page.text("notices")
            assert page.lesson.query() in ({}, usual.lesson.query())


@pytest.mark.parametrize("start", [address for address in ADDRESSES if address != "/train"])
def test_links_whose_parameters_disagree_still_open(tab, start):
    rng = random.Random(1)
    values = [
        "0",
        "1",
        "2",
        "8",
        "5000",
        "1,1",
        "8,8",
        "2,2,2",
        "1,2,3",
        "0110",
        "network",
        "wide",
        "loaded",
        "draw",
        "",
    ]
    values += ["vehicles", "0:weight:5:8:8:1", "0:point:0:0:3", "bias,sign", "AAAA"]
    for _ in range(40):
        query = {}
        for name, field in rng.sample(list(tab(start).lesson.link_fields().items()), 5):
            for value in rng.sample(values, len(values)):
                try:
                    field.read(value)
                except ValueError:
                    continue
                query[name] = value
                break
        page = tab(start + "?" + "&".join(f"{name}={value}" for name, value in query.items()))
        assert tab(page.link).link == page.link


def test_moving_between_pages_loses_nothing(tab):
    page = tab("/").send("weight:0", -5)
    link = page.link
    assert page.go("digits").go("gates").link == link
    assert page.open("/digits").open("/?gate=NOR").status("Gate") == "NOR"


@pytest.mark.parametrize("start", ADDRESSES)
def test_text_from_a_link_stays_text(tab, start):
    page = tab(f"{start}?{quote('<img src=x>&amp;')}=1")
    assert "“<img src=x>&amp;”" in page.text("notices")
    assert page.tree("notices").find(".//img") is None


@pytest.mark.parametrize("start", ADDRESSES)
def test_every_panel_that_offers_to_be_enlarged_can_be(tab, start):
    page = tab(start)
    for name in [button.get("data-value") for button in page.find("zoomer")]:
        assert [card.get("data-name") for card in tab(page.send("zoom", name).link).find("card enlarged")] == [name]
    assert bool(page.find("zoomed")) == (start != "/files")
