"""A new question starts covered, whatever brought it up."""

import pytest

ASKED = [
    ("/?shown=5", ("gate", "OR")),
    ("/?shown=5", ("flip", 0)),
    ("/?shown=5", ("flip", 1)),
    ("/forward?step=2&shown=1", ("example", 1)),
    ("/forward?step=2&shown=1", ("batch", 1)),
    ("/forward?step=2&shown=1", ("input:0:0", 7)),
    ("/forward?step=7&shown=1", ("preset", "vehicles")),
    ("/forward?step=2&shown=1", ("edge", "2,1,0")),
    ("/boundaries?degree=2&shown=1", ("setup:degree", 3)),
    ("/digits?shown=1", ("shuffle", "")),
    ("/digits?shown=1", ("digit", 3)),
    ("/predictor?shown=3", ("random", "")),
    ("/predictor?sample=2&shown=3", ("filter:show", "wrong")),
    ("/predictor?shown=3", ("alter", "")),
    ("/predictor?input=draw&shown=2", ("stroke", "9,9,99,99")),
    ("/train?shown=2", ("digit", 3)),
    ("/train?shown=2", ("model", "one-vs-all")),
]


@pytest.mark.parametrize(("link", "event"), ASKED)
def test_a_new_question_starts_covered(tab, link, event):
    page = tab(f"{link}&present=1")
    assert not page.find("cover")
    assert page.send(*event).find("cover")


def test_an_edit_outside_the_mode_is_a_new_question_but_a_look_is_not(tab):
    page = tab("/?shown=5&present=1")
    assert page.send("present", 0).send("present", 1).status("Gate") == "AND"
    assert page.send("weight:0", -10).status("Gate") == "OR"  # A drag in front of the class is shown live.
    assert page.send("present", 0).send("weight:0", 10).send("present", 1).status("Gate") == "?"


def test_nothing_else_gives_the_answer_away(tab):
    page = tab("/?gate=NOR&present=1&shown=2")
    assert "NOR" not in page.link
    assert page.tree().find(".//button[@data-send='flip']") is None
    assert tab(page.link).html == page.html
    assert tab(page.link).send("reveal", 4).send("clicker", "next").send("reveal", 4).status("Gate") == "XNOR"
    assert "truck" not in tab("/forward?preset=vehicles&step=7&example=3&present=1").text("toolbar")


@pytest.mark.parametrize("link", ["/?row=0", "/forward?step=0", "/digits?sample=3589", "/train?digit=1"])
def test_page_up_retraces_page_down(tab, link):
    page, way = tab(f"{link}&present=1"), []
    for _ in range(4 if "train" in link else 10):
        way.append(page.finish().text())
        page.send("clicker", "next")
    assert [page.send("clicker", "back").finish().text() for _ in way] == way[::-1]
    assert len(set(way)) == len(way)


def test_a_fold_that_is_asked_for_is_shown_to_the_class(tab):
    page = tab("/predictor?present=1&open=reports")
    assert page.find("confusion")
    assert tab(page.link).find("confusion")
    assert not page.send("clicker", "next").find("confusion")
    assert not tab("/predictor?present=1&sample=7").find("confusion")
