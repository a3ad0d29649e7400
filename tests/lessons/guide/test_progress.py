"""Progress is the student's work."""

import json

import pytest

from thetalab.lessons.guide import progress


def stored(page):
    return page.tree().find(".//*[@data-remember='thetalab-guides']").get("data-value")


def results(page, name="week4"):
    return json.loads(stored(page))["guides"][name]["results"]


def test_progress_of_version_1_resumes_and_ends_in_what_to_look_at_again(tab):
    results = '{"Follow the arrows": "right", "Catch a bug": "helped"}'
    saved = '{"format": 1, "guides": {"learning": {"at": 8, "results": ' + results + "}}}"
    page = tab("/?guide=learning").send("guide:recall", saved)
    assert page.link == "/backward?view=twins&guide=learning&at=8"
    page.send("guide:choose", 0).send("guide:move", 1)
    assert "Catch a bug" in page.status("Summary")
    assert "Follow the arrows" not in page.status("Summary")
    kept = progress.read(stored(page))["learning"]
    assert (kept.at, dict(kept.results)["Why start at random"]) == (9, "right")
    assert tab("/?guide=learning").send("guide:recall", '{"guides": 3').link.endswith("at=1")


def test_an_older_tab_adds_to_what_another_has_done(student):
    older, newer = student("/?guide=week4&at=5"), student("/?guide=week4&at=6")
    newer.send("guide:choose", 0).send("guide:open", "learning")
    older.send("guide:type", -10).send("guide:check").send("guide:recall", stored(newer))
    assert results(older) == {"A neuron adds": "right", "Then the sigmoid": "right"}
    assert "learning" in json.loads(stored(older))["guides"]
    assert stored(newer.send("guide:recall", stored(older))) == stored(older)


def test_starting_again_in_one_tab_is_not_undone_by_another(student):
    first = student("/?guide=week4&at=6").send("guide:choose", 0)
    second = student("/?guide=week4&at=26").send("guide:recall", stored(first)).press("Start again")
    assert (
        results(second.send("guide:recall", stored(first))) == results(first.send("guide:recall", stored(second))) == {}
    )


@pytest.mark.parametrize(
    ("events", "result"),
    [([("guide:choose", 1)], "helped"), ([("guide:choose", 1), ("guide:solve",)], "shown"), ([], "right")],
)
def test_coming_back_to_a_step_is_not_a_first_try(student, events, result):
    page = student("/?guide=week4&at=6")
    for event in events:
        page.send(*event)
    page.send("guide:move", -1).send("guide:move", 1).send("guide:choose", 0)
    assert results(page) == {"Then the sigmoid": result}


def test_two_steps_with_one_title_have_a_result_each(student, tmp_path):
    step = '[[step]]\ntitle = "Count"\nlink = "/"\nsay = "How many?"\ncheck = "number"\nanswer = 3\n'
    (tmp_path / "twice.toml").write_text('format = 1\ntitle = "Twice"\n' + 2 * step, "utf-8")
    page = student("/files").upload("guide", tmp_path / "twice.toml").send("guide:solve").press("Continue")
    page.send("guide:type", 3).press("Check")
    assert results(page, "twice") == {"Count": "shown", "Count #2": "right"}


def test_the_button_opens_the_guide_that_was_used_last(student):
    earlier = student("/?guide=week4&at=6").send("guide:open", "learning").send("guide:step", 3)
    assert student("/digits").send("guide:recall", stored(earlier)).press("Guide").link.endswith("guide=learning&at=3")


def test_closing_and_opening_keeps_an_unfinished_task(student):
    page = student("/?guide=week4&at=10").send("weight:1", 0).press("Guide")
    assert page.go("digits").press("Guide").link == "/?theta=10,0,-20&guide=week4&at=10"


def test_the_summary_can_list_every_step(student):
    page = student("/?guide=week4&at=26")
    assert "More examples" not in page.status("Summary")
    assert "More examples" in page.press("and 18 more").status("Summary")
