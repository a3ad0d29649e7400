"""Our guides, a teacher's own, and challenges."""

import re

import pytest

import thetalab
from thetalab.lessons.guide import checks, library, progress
from thetalab.lessons.guide.reader import CHECKS, read_guide
from thetalab.lessons.guide.values import VALUES
from thetalab.locations import PACKAGE, ROOT

DOC = (ROOT / "docs" / "guides.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", DOC, re.S)[1]


@pytest.fixture
def student(tab):
    return lambda link: tab(link).send("guide:recall")


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("lessons/guide/guides/*.toml")), ids=lambda path: path.name)
def test_our_guides_pass_what_a_teachers_must(path):
    """Reading tries each step: its link opens, one option is right, a task starts unsolved and can be solved."""
    steps = read_guide(path).steps
    assert len({step.title for step in steps}) == len(steps)
    assert all(step.hint and step.then and step.point for step in steps if step.check)
    assert all(
        option.why
        for step in steps
        for n, option in enumerate(step.options)
        if not checks.judge_answer(step, str(n)).right
    )


def test_a_wrong_answer_gets_a_reason_then_a_hint_then_the_solution(student):
    page = student("/?guide=week4&at=5")
    assert page.find("cover") and "Hint" not in page.text()
    assert "leaves out the bias" in page.send("guide:type", 20).send("guide:check").status("Feedback")
    assert "Show the solution" not in page.text()
    assert "20·1" in page.send("guide:hint").status("Feedback")
    assert page.send("reveal", 4).find("cover")
    assert page.send("guide:solve").status("Feedback").startswith("The answer: −10.")
    assert not page.find("cover")


@pytest.mark.parametrize(
    ("typed", "right"), [("80,200", True), ("80 200", True), ("８０２００", True), ("160000", False)]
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


def test_progress_of_version_1_resumes_and_ends_in_what_to_look_at_again(tab):
    results = '{"Follow the arrows": "right", "Catch a bug": "helped"}'
    saved = '{"format": 1, "guides": {"learning": {"at": 8, "results": ' + results + "}}}"
    page = tab("/?guide=learning").send("guide:recall", saved)
    assert page.link == "/backward?view=twins&guide=learning&at=8"
    page.send("guide:choose", 0).send("guide:move", 1)
    assert "Catch a bug" in page.status("Summary")
    assert "Follow the arrows" not in page.status("Summary")
    kept = progress.read(page.tree().find(".//*[@data-remember]").get("data-value"))["learning"]
    assert (kept.at, dict(kept.results)["Why start at random"]) == (9, "right")
    assert tab("/?guide=learning").send("guide:recall", '{"guides": 3').link.endswith("at=1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_example_in_the_docs_runs_as_notepad_saves_it(student, tmp_path, encoding):
    (tmp_path / "Mine.toml.txt").write_text(EXAMPLE.replace("Two", "<b>两</b>"), encoding, newline="\r\n")
    page = student("/files").upload("guide", tmp_path / "Mine.toml.txt")
    assert "<b>两</b>" in page.text()
    for _ in range(5):
        page.send("clicker", "next")
    assert page.link.endswith("guide=mine&at=4")
    assert "mine" not in library.for_everyone()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('say = "Turn', 'sya = "Turn', "step 2: “sya” is not a key here. Perhaps: say"),
        ('"0111"', "0111", "step 2: Line"),
        ('"0111"', '"0001"', "step 2: The task is already solved"),
        ("theta=-10,20,20", "theta=10,20,20", "step 2: Its solution does not pass"),
        ('"z"', '"zed"', "step 1: “value” is “zed”"),
        ("row=2", "row=7", "step 1: The link’s “row”"),
        ('point = "plane"', 'point = "plain"', "step 3: “point” is “plain”"),
        ('check = "gate"', "check = “gate”", "straight quotes"),
        ("format = 1", "format = 2", "newer ThetaLab"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_cause(tmp_path, right, wrong, message):
    assert right in EXAMPLE
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace(right, wrong), "utf-8")
    with pytest.raises(thetalab.InputError, match=re.escape(message)):
        read_guide(tmp_path / "mine.toml")


def test_every_check_key_and_value_is_documented():
    names = {
        *CHECKS,
        *(key for kinds, _ in CHECKS.values() for key in kinds),
        *(name for page in VALUES.values() for name in page),
    }
    assert [name for name in names - {""} if f"`{name}`" not in DOC] == []


def test_a_challenge_hides_the_help_and_its_link_shows_whether_it_is_right(tab):
    page = tab("/?target=0111").send("challenge", 1)
    assert not {"build", "learn", "gate", "flip", "descend"} & {node.get("data-send") for node in page.tree().iter()}
    assert "Not yet" in tab(page.link).status("Challenge")
    assert "This is right" in tab(page.send("weight:0", -1).send("weight:1", 3).send("weight:2", 2).link).status(
        "Challenge"
    )


def test_a_preset_does_not_do_a_gates_task(tab):
    page = tab("/?guide=week4&at=8").send("gate", "OR")
    assert page.status("Gate") == "AND"
    assert "set the weights yourself" in page.text()
