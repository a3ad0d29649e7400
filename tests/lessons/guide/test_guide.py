"""Our guides, a teacher's own, and challenges."""

import re

import numpy as np
import pytest

from thetalab.locale import speaking


def test_a_wrong_answer_gets_a_reason_then_a_hint_then_the_solution(student):
    page = student("/?guide=week4&at=5")
    assert page.find("cover") and "Hint" not in page.text()
    assert "leaves out the bias" in page.send("guide:type", 20).send("guide:check").status("Feedback")
    assert "Show the solution" not in page.text()
    assert "20·1" in page.send("guide:hint").status("Feedback")
    assert page.send("reveal", 4).find("cover")
    assert page.send("guide:solve").status("Feedback").startswith("The answer: −10.")
    assert "= g(−10) = ?" in page.text("table")  # The next step asks for that.


@pytest.mark.parametrize(
    ("typed", "right"), [("80,200", True), ("80 200", True), ("８０２００", True), ("160000", False), ("80000", False)]
)
def test_a_number_is_read_as_people_type_it(student, typed, right):
    assert (
        "Right" in student("/?guide=week4&at=3").send("guide:type", typed).send("guide:check").status("Feedback")
    ) == right


def test_any_right_solution_passes_live_and_a_wrong_one_is_told_why(student):
    for bias in (-10, -19.5, -0.5):
        assert "Right" in student("/?guide=week4&at=8").send("weight:0", bias).status("Feedback")
    page = student("/?guide=week4&at=8").send("weight:0", 10).send("guide:check")
    assert page.status("Feedback") == "With your Θ, row (0,0) has z = 10, so it gives 1. It should give 0."
    assert "changed 2 weights" in page.send("weight:1", 30).send("weight:0", -10).send("guide:check").status("Feedback")


def test_wandering_off_and_back_keeps_a_tasks_work_and_restores_a_question(student):
    page = student("/?guide=week4&at=10").send("weight:1", 0).go("digits")
    assert "Back to this step" in page.text()
    assert page.send("guide:return").link == "/?theta=10,0,-20&guide=week4&at=10"
    assert "Back to this step" in page.send("guide:step", 7).send("gate", "OR").text()
    assert page.send("guide:return").link == "/?guide=week4&at=7"


def test_a_preset_does_not_do_a_gates_task(tab):
    page = tab("/?guide=week4&at=8").send("gate", "OR")
    assert page.status("Gate") == "AND"
    assert "set the weights yourself" in page.text()


def right(page):
    return "✓ Right" in page.text("guide-strip")


def test_a_task_is_judged_on_what_stands_when_the_student_lets_go(student):
    page = student("/?guide=week4&at=8")
    for bias in (-25, -10, 5, 19.5):
        assert not right(page.send("weight:0", bias, held=True))
    assert not right(page.send("release"))
    assert "answered" not in page.link
    assert not right(page.send("weight:0", -10, held=True))
    assert right(page.send("release"))
    assert not right(page.send("weight:0", 19.5, held=True))
    assert page.button("Continue") is not None


def test_passing_over_a_pixel_is_not_choosing_it(student):
    page, bright = student("/?guide=week4&at=18"), "0.78,0.38"
    assert "= 0.9" in page.send("glance:image", bright).text("sample") or "= 1.0" in page.text("sample")
    assert not right(page)
    assert right(page.send("choose:image", bright))
    assert not right(page.send("glance:image", "0.01,0.01"))
    assert right(page.send("glance:image", ""))


@pytest.mark.parametrize(
    ("at", "events"),
    [
        (16, [("example", 1)]),
        (16, [("step", 2), ("weight:1:1:0", -50), ("weight:1:3:0", -50), ("step", 5)]),
        (2, [("setup:data", "blobs"), ("step", 300)]),
        (4, [("setup:data", "blobs"), ("step", 300)]),
        (24, [("model", "classifier")]),
        (25, [("sample", 1700)]),
    ],
)
def test_a_task_is_not_solved_by_changing_something_else(student, at, events):
    page = student(f"/?guide=week4&at={at}").finish()
    link = page.link
    for event in events:
        assert not right(page.send(*event).finish())
    assert page.press("Back to this step").finish().lesson.settings() == student(link).lesson.settings()


def test_going_back_to_the_step_keeps_the_work_on_it(student):
    page = student("/?guide=week4&at=16").send("weight:2:1:0", -1.2).send("example", 1)
    assert ",-1.2,3,-2,1.5" in page.press("Back to this step").link
    assert "example" not in page.link


def test_a_shortcut_does_a_task_only_where_the_step_allows_it(student):
    page = student("/?guide=week4&at=12")
    link = page.link
    for event in [("descend",), ("build",), ("learn", 1), ("flip", 0), ("gate", "XNOR")]:
        assert "set the weights yourself" in page.send(*event).text("notices")
        assert page.link == link
    assert "set the weights yourself" in student("/?guide=learning&at=1").press("Build it").text("notices")


def test_trying_things_leaves_the_question(student):
    page = student("/?guide=week4&at=11").send("weight:0", -30).send("weight:2", 20)
    assert "It can do better" in page.press("2").status("Feedback")
    assert right(page.press("3"))


def test_an_answer_to_a_page_that_has_changed_does_not_count_as_wrong(student):
    page = student("/?guide=week4&at=5").send("weight:0", 0).send("guide:type", 20).press("Check")
    assert "does not count" in page.text("notices")
    assert (page.link, page.status("Feedback")) == ("/?row=2&guide=week4&at=5", "")


def test_a_table_is_answered_in_the_table(student):
    page = student("/?guide=week4&at=7")
    for row in ("(0,0)", "(0,1)", "(1,0)", "(1,1)"):
        page.press(f"Your answer for {row}: ?")
    assert len(page.find("guess", "table")) == 4
    assert right(page.press("Your answer for (1,1): 0").press("Check"))


def test_a_reason_follows_a_change_of_language(student):
    page = student("/?guide=week4&at=5").send("guide:type", 20).press("Check")
    with speaking("zh"):
        assert "偏置" in page.send("release").status("反馈")


@pytest.mark.parametrize(("at", "answer"), [(2, "80,200"), (5, "0.0000"), (6, "AND"), (14, "−0.5 1.5")])
def test_a_step_does_not_give_away_the_next(student, at, answer):
    page = student(f"/?guide=week4&at={at}").send("guide:solve").finish()
    shown = {2: "one-vs-all", 5: "table", 6: "toolbar", 14: "step"}[at]
    assert page.find("cover", shown)
    assert answer not in page.text(shown).replace("AND OR NOR XNOR", "").replace("NAND XOR NOT", "")


@pytest.mark.parametrize(
    ("at", "words"),
    [(1, "vs-all|eld out|J|λ|egree"), (11, "cost|J"), (12, "cost|J"), (19, "λ"), (20, "held"), (24, "λ|J")],
)
def test_no_word_comes_before_it_is_explained(student, at, words):
    page = student(f"/?guide=week4&at={at}").finish()
    stage = page.words(page.find("stage")[0])
    assert not re.search(words, " ".join([stage, page.text("toolbar"), page.words(page.find("guide-words")[0])]))


def test_a_guide_uses_the_built_in_digits_and_leaves_the_students_own_alone(student, digits, tmp_path):
    np.savez(tmp_path / "set.npz", X=digits.X[::50], y=digits.y[::50])
    page = student("/train?model=one-vs-all&examples=20").finish()
    mine = page.visitor.workspace.own_models["my-one-vs-all"]
    page.go("files").upload("digits", tmp_path / "set.npz").press("Guide").send("guide:step", 24).finish()
    assert right(page.send("size", 8).finish())
    assert page.visitor.workspace.own_models["my-one-vs-all"] is mine
    assert "of 5,000 digits" in page.send("guide:step", 18).text()
    assert "of 100 digits" in page.press("Guide").text()
