"""Every task of our guides: its hint solves it, and "Right" is said only where its sentence is true."""

import random
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from tests.controls import Controls
from thetalab.lessons.guide import library
from thetalab.lessons.questions.task import Task

SEVEN, NARROW_SEVEN = ["60,50,190,50,120,220"], ["96,47,168,44,140,135,116,218", "80,148,137,145"]


def query(page):
    return dict(parse_qsl(page.link.partition("?")[2]))


def only(page, *names):
    """Whether the link has no other parameters than these, and ways of looking."""
    looks = {"guide", "at", "answered", "zoom", "open", "unit", "brush", "shown", "stages", "left_unit", "right_unit"}
    looks |= {"details", "sums"}
    return set(query(page)) <= {*names, *looks}


def numbers(text):
    return [float(number.replace("−", "-")) for number in re.findall(r"[-−]?\d+\.?\d*", text)]


def weights(page):
    return numbers(query(page).get("theta", {"OR": "-10,20,20"}.get(query(page).get("gate"), "")))


def reads(page, side):
    return page.status(f"{side} answer")[0]


def hidden_layer_is_the_lectures(page):
    return weights(page)[:12] == [-1, 3, -1, 0.5, 0.5, -1.5, 2, 1, -2, 1, 1, -3]


def output_z(page):
    hidden = 1 / (1 + np.exp(-np.reshape(weights(page)[:12], (3, 4)) @ [1, 1, 0.5, -1]))
    return weights(page)[12:] @ np.r_[1, hidden]


# For each task: the events that follow its hint to the letter, and its sentence as read off the page and its link.
TASKS = {
    ("week4", 2): (
        [("setup:degree", 2)],
        lambda page: only(page, "degree", "step") and page.status("One-vs-all accuracy").startswith("100%"),
    ),
    ("week4", 4): (
        [("play", 1), *[("tick",)] * 140, ("play", 0)],
        lambda page: (
            query(page)["data"] == "spiral"
            and only(page, "data", "step")
            and numbers(page.status("Network accuracy"))[0] >= 95
        ),
    ),
    ("week4", 8): (
        [("weight:0", -10)],
        lambda page: page.status("Gate") == "OR" and np.sum(np.array(weights(page)) != [-30, 20, 20]) == 1,
    ),
    ("week4", 10): ([("weight:0", -10), ("weight:1", 0), ("weight:2", 20)], lambda page: page.status("Gate") == "x₂"),
    ("week4", 12): (
        [("weight:0", -10)],
        lambda page: page.status("Gate") == "XNOR" and query(page)["target"] == "1001",
    ),
    ("week4", 16): (
        [("weight:2:1:0", -5)],
        lambda page: (
            only(page, "theta", "step", "batch", "wb") and hidden_layer_is_the_lectures(page) and output_z(page) < 0
        ),
    ),
    ("week4", 18): (
        [("choose:image", "0.78,0.38")],
        lambda page: query(page)["sample"] == "1234" and numbers(page.text("sample").partition("=")[2])[0] >= 0.9,
    ),
    ("week4", 21): (
        [("stroke", stroke) for stroke in SEVEN],
        lambda page: only(page, "input", "ink") and reads(page, "Network") == "7",
    ),
    ("week4", 22): (
        [("clear",), *(("stroke", stroke) for stroke in NARROW_SEVEN)],
        lambda page: only(page, "input", "ink") and reads(page, "Network") == "7" != reads(page, "One-vs-all"),
    ),
    ("week4", 24): (
        [("size", 8)],
        lambda page: (
            query(page)["model"] == "one-vs-all"
            and only(page, "model", "examples", "digit", "hidden")
            and numbers(page.status("Accuracy"))[1] >= 88
        ),
    ),
    ("week4", 25): (
        [("size", 0.15)],
        lambda page: (
            only(page, "sample", "closer", "size") and query(page)["sample"] == "2937" and reads(page, "Network") == "3"
        ),
    ),
    ("learning", 1): ([("descend",)] * 4, lambda page: page.status("Gate") == "OR" == page.text("target").split()[1]),
    ("learning", 2): (
        [("pace", 1.7)],
        lambda page: only(page, "alpha", "step") and "too large" in page.status("Descent"),
    ),
    ("learning", 6): (
        [("take",)] * 5,
        lambda page: (
            only(page, "view", "step", "taken", "rate", "edge") and page.lesson.descent[page.lesson.taken].cost < 0.3
        ),
    ),
}


def right(page):
    return "✓ Right" in page.text("guide-strip")


def test_no_task_is_left_out():
    guides = {name: library.for_everyone()[name] for name in library.SHIPPED}
    steps = ((name, n, step) for name, guide in guides.items() for n, step in enumerate(guide.steps, 1))
    assert {(name, n) for name, n, step in steps if isinstance(step.question, Task)} == set(TASKS)


@pytest.mark.parametrize(("name", "at"), TASKS)
def test_the_hint_solves_it_and_random_gestures_are_right_only_where_its_sentence_is_true(student, name, at):
    (hint, holds), rng = TASKS[name, at], random.Random(at)
    page = student(f"/?guide={name}&at={at}").finish()
    for _round in range(4):
        page.send("guide:step", at).finish()
        assert not right(page)
        for event in hint:
            page.send(*event)
        assert right(page.finish())
        assert holds(page)
        if rng.random() < 0.5:
            page.send("guide:step", at)
        for _gesture in range(14):
            events = Controls(page.html, rng).events
            for elsewhere in ("guide", "review", "present", "predict", "backward"):
                events.pop(elsewhere, None)
            held = rng.random() < 0.3
            page.send(*rng.choice(rng.choice(list(events.values()))), held=held)
            for _tick in range(3 * page.frame["busy"]):
                page.send("tick")
            assert not right(page) or holds(page), page.link
            assert not right(page.send("release")) or holds(page), page.link
            if page.button("Back to this step") is not None and rng.random() < 0.5:
                page.press("Back to this step")
