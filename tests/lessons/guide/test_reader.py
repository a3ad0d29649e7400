"""Reading a guide's file."""

import re
import tomllib
from itertools import count
from pathlib import Path

import pytest

import thetalab
from thetalab.lessons import PAGES
from thetalab.lessons.guide import library
from thetalab.lessons.guide.reader import STEP_KEYS, parse, read_guide
from thetalab.lessons.questions import KINDS
from thetalab.lessons.questions.choice import Choice
from thetalab.locations import PACKAGE, ROOT

DOC = (ROOT / "docs" / "guides.md").read_text(encoding="utf-8")


EXAMPLE = re.search(r"```toml\n(.*?)```", DOC, re.S)[1]


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("lessons/guide/guides/*.toml")), ids=lambda path: path.name)
def test_our_guides_pass_what_a_teachers_must(path):
    """Reading tries each step: its link opens, one option is right, a task starts unsolved and can be solved."""
    steps = read_guide(path).steps
    assert len({step.title for step in steps}) == len(steps)
    assert all(step.hint and step.then and step.point for step in steps if step.question)
    for choice in (step.question for step in steps if isinstance(step.question, Choice)):
        assert [not option.why for option in choice.options] == [
            str(n) == choice.right_answer for n in range(len(choice.options))
        ]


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
        ('[[step]]\ntitle = "AND', 'title = "AND', "the line [[step]] is missing"),
        ('[[step]]\ntitle = "Add it up"\n', "", "[[step]] is missing above the first step"),
        ('[[step]]\ntitle = "AND', '[step]\ntitle = "AND', "step 2: Line 12: Each step begins with [[step]]"),
        ('[[step]]\ntitle = "Add', '[step]\ntitle = "Add', "Each step begins with [[step]]"),
        ('check = "gate"\n', "", "step 2: “check” is missing. With these keys it can be: gate"),
        ('point = "plane"', "plain = True", "Write true in small letters"),
        ("the bias.", r"\theta_0.", r"step 1: In “\theta”, the backslash"),
        ("the bias.", r"\alpha.", r"In “\alpha”, the backslash"),
        ('value = "z"', 'value = "z"\nwithin = -1', "“within” must be from 0"),
        ('value = "z"', 'value = "z"\nanswer = 3', "either “value”"),
        (
            '?gate=XNOR"',
            'predictor"\ncheck = "reads"\ndigit = 11\nsolution = "/predictor"',
            "“digit” must be from 0 to 9",
        ),
        ("changes = 1", 'allow = "everything"', "“allow” is “everything”"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_cause(tmp_path, right, wrong, message):
    assert right in EXAMPLE
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace(right, wrong), "utf-8")
    with pytest.raises(thetalab.InputError, match=re.escape(message)):
        read_guide(tmp_path / "mine.toml")


def test_every_check_key_and_value_is_documented():
    names = {
        *KINDS,
        *STEP_KEYS,
        *(key for kind in KINDS.values() for key in kind.keys),
        *(name for page in PAGES.values() for name in page.load().values),
    }
    assert [name for name in names if f"`{name}`" not in DOC] == []


@pytest.mark.parametrize(
    "link",
    ["localhost:8501/?row=2", "192.0.2.7:8501?row=2", "https://example.org/thetalab/?row=2&follow=1", "gates?row=2"],
)
def test_a_link_may_be_typed_as_people_type_it(link):
    assert parse(EXAMPLE.replace("http://localhost:8501/?row=2", link), "mine", "mine.toml").steps[0].link == "/?row=2"


def test_a_backslash_between_single_quotes_and_a_new_line_stay_as_typed():
    text = EXAMPLE.replace('"Start from the bias."', r"'See \theta'").replace("is a threshold", r"is\na threshold")
    first, second, *_ = parse(text, "mine", "mine.toml").steps
    assert (first.hint, second.then) == (r"See \theta", "The bias is\na threshold.")


def test_too_much_training_is_refused_by_its_steps_and_not_by_the_clock(monkeypatch):
    step = '[[step]]\nlink = "/boundaries?seed={}&step=30"\nsay = "?"\ncheck = "number"\nvalue = "network accuracy"\n'
    text = 'format = 1\ntitle = "Long"\n' + "".join(map(step.format, range(3)))
    monkeypatch.setattr("time.monotonic", count(step=1000).__next__)
    assert len(parse(text, "long", "long.toml").steps) == 3
    monkeypatch.setattr("thetalab.lessons.guide.reader.MOST_TRAINING", 70)
    with pytest.raises(thetalab.InputError, match="step 3: Its links take too long"):
        parse(text, "long", "long.toml")


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("saved").glob("*.toml")), ids=lambda path: path.name)
def test_guides_of_format_1_open_whole(student, path):
    """These are as an earlier release shipped them. Never edit one to make it pass."""
    page, steps = student("/files").upload("guide", path), tomllib.loads(path.read_text("utf-8"))["step"]
    for step in steps:
        assert step["say"] in page.text("guide-strip")
        if "check" in step:
            assert step["then"] in page.send("guide:solve").finish().status("Feedback")
        page.press("Continue")
    assert "That was the last step" in page.status("Summary")


@pytest.mark.parametrize("page", PAGES.values(), ids=list(PAGES))
def test_any_view_can_be_copied_as_a_step(tab, page):
    visitor = tab(page.address)
    text = visitor.button("Copy this view as a step of a guide").get("data-text")
    step = text.replace("{link}", f"http://localhost:8501{visitor.link}")
    assert parse(f'format = 1\ntitle = "Mine"\n{step}', "mine", "mine.toml").steps[0].link == page.address
