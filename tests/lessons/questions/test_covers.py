"""Every value that a page offers is nowhere on that page while it is asked for, and is there afterwards."""

import re

import pytest

from thetalab.lessons import PAGES

GATE, SMALL = "theta=-3.17,2.41,1.93", "x=1.37,0.59,-1,0,1,0.5,-1,2,1,2,0,1"
NETWORK = "theta=-3.17,2.41,1.93,1.2,-2.6,-2.3,-0.7,3.1,2.9"
# Links on which the page would show the value, with numbers that nothing else there has.
SHOWN_AT = {
    ("gates", "z"): [f"/?{GATE}", f"/?{GATE}&target=0111&row=1", f"/?{NETWORK}&neuron=1&target=1001"],
    ("gates", "h"): [f"/?{GATE}", f"/?{NETWORK}&target=1001&surface=1"],
    ("gates", "cost"): [f"/?{GATE}&target=0111", "/?target=0111&learn=neuron&step=3"],
    ("gates", "best match"): [],
    ("forward", "z"): [f"/forward?{SMALL}&unit=2,1&step={step}" for step in (2, 3)]
    + [f"/forward?{SMALL}&step=4&activation=relu"],
    ("forward", "output z"): [f"/forward?{SMALL}&step={step}&batch=1" for step in (5, 6)],
    ("forward", "sum of outputs"): ["/forward?preset=vehicles&step=7&example=1"],
    ("forward", "weights"): ["/forward?layers=6,7&step=0"],
    ("backward", "cost"): ["/backward?view=network&step=0", "/backward?view=network&step=5&taken=2"],
    ("backward", "delta"): [f"/backward?view=network&edge=2,1,1&example=1&step={step}" for step in (1, 2, 3, 5)],
    ("backward", "source delta"): [f"/backward?view=network&edge=2,1,2&step={step}" for step in (3, 4)],
    ("backward", "gradient"): ["/backward?view=network&edge=2,1,1&step=5", "/backward?view=network&edge=1,2,0&step=4"],
    ("backward", "largest rise"): [],
    ("backward", "differences"): ["/backward?view=check&bugs=slope"],
    ("backward", "different units"): [],
    ("boundaries", "one-vs-all accuracy"): ["/boundaries?step=30&held=35"],
    ("boundaries", "network accuracy"): ["/boundaries?step=30&held=35&data=spiral"],
    ("boundaries", "terms"): ["/boundaries?degree=2", "/boundaries?degree=3"],
    ("digits", "pixel"): ["/digits?sample=1234&pixel=155"],
    ("predictor", "left answer"): [],
    ("predictor", "right answer"): [],
    ("train", "training accuracy"): [
        "/train?digit=8",
        "/train?model=one-vs-all&examples=1000",
        "/train?model=network&step=2",
    ],
    ("train", "held-out accuracy"): ["/train?model=one-vs-all&examples=100", "/train?model=network&step=2"],
    ("train", "always no"): ["/train?digit=8"],
}
# Where the answer is a word or a digit that the page has anyway: the link, and the words that would give it away.
SAID_AT = {
    ("gates", "best match"): ("/?theta=-30,20,20&target=0110", "One neuron cannot"),
    ("backward", "largest rise"): ("/backward?alpha=30", "too large"),
    ("backward", "different units"): ("/backward?view=twins&step=600", "are the same"),
    ("predictor", "left answer"): ("/predictor?sample=2937&open=reports&closer=meant", "8 ✗|counted for 8|Its z for 8"),
    ("predictor", "right answer"): ("/predictor?input=draw&ink=~PDK-Mnjc&closer=fool&size=0", "says 7|reads 7"),
}


@pytest.fixture
def ask(tab, tmp_path):
    def ask(link, question):
        text = f'format = 1\ntitle = "Mine"\n[[step]]\nlink = "{link}"\nsay = "What is it?"\n{question}'
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        page = tab("/files").upload("guide", tmp_path / "mine.toml").finish()
        assert "guide=mine" in page.link, page.text("notices")
        return page

    return ask


def all_words(page):
    """What is written, and what is spoken or shown on pointing."""
    below = [*page.find("toolbar"), *page.find("stage"), *page.find("fold")]
    names = ("aria-label", "aria-valuetext", "title", "data-tip")
    spoken = (node.get(name, "") for part in below for node in part.iter() for name in names)
    return " ".join([*map(page.words, below), *spoken])


def shows(page, value):
    """Whether a number on the page is this one: exactly, or rounded to two decimals or more."""
    for text in re.findall(r"−?\d[\d,]*\.?\d*", all_words(page).replace(", ", " ")):
        text = text.replace("−", "-").replace(",", "").rstrip(".")
        telling = len(text.partition(".")[2]) > 1 or float(text) == round(value, 6)
        if telling and abs(float(text) - value) <= 0.501 * 10.0 ** -len(text.partition(".")[2]):
            return True
    return False


def test_no_value_is_left_out():
    assert set(SHOWN_AT) == {(name, value) for name, page in PAGES.items() for value in page.load().values}
    assert {key for key, links in SHOWN_AT.items() if not links} == set(SAID_AT)


@pytest.mark.parametrize(("value", "link"), [(value, link) for (_, value), links in SHOWN_AT.items() for link in links])
def test_a_number_is_absent_until_it_is_given(ask, value, link):
    page = ask(link, f'check = "number"\nvalue = "{value}"')
    truth = page.tab.companions["guide"].question.truth.number
    assert not shows(page, truth)
    if page.button("Next step") is not None:
        assert not shows(page.send("move", 1), truth)
    assert shows(page.send("guide:solve").finish(), truth)


@pytest.mark.parametrize(("page", "value"), SAID_AT)
def test_a_telling_sentence_is_absent_until_the_answer_is_given(ask, page, value):
    link, words = SAID_AT[page, value]
    page = ask(link, f'check = "number"\nvalue = "{value}"')
    assert not re.search(words, all_words(page))
    assert re.search(words, all_words(page.send("guide:solve").finish()))


@pytest.mark.parametrize("more", ["", "&target=0111", "&target=1110&challenge=1"])
def test_a_table_is_absent_until_it_is_given(ask, more):
    nand, nor = (ask(f"/?theta={theta}{more}", 'check = "table"') for theta in ("30,-20,-20", "10,-20,-20"))
    for part in ("toolbar", "plane", "sigmoid", *(["target"] if more else [])):
        assert nand.markup(part) == nor.markup(part)
    assert nand.words(nand.find("truth")[0]) == nor.words(nor.find("truth")[0])
    assert nand.send("guide:solve").status("Gate") == "NAND"
