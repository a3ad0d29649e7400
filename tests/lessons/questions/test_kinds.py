"""Each kind of question judges from both sides, and its tally counts every answer."""

import pytest

from thetalab.lessons.guide import library
from thetalab.lessons.questions.choice import Choice, Option
from thetalab.lessons.questions.keys import Range
from thetalab.lessons.questions.links import opened
from thetalab.lessons.questions.number import Number
from thetalab.lessons.questions.reach import Reach
from thetalab.lessons.questions.table import Table


@pytest.mark.parametrize(
    ("name", "at", "right", "near_misses"),
    [
        ("week4", 3, ["80200", "80,200", "80.200", "8.02e4"], ["80201", "80199", "80.2"]),
        ("week4", 5, ["-10", "−10.00", "-10,0", "－１０", "-20/2", "-10.004"], ["-10.01", "-9.99", "10"]),
        ("week4", 14, ["12", "12.0"], ["11.99", "12.01", "9"]),
        ("week4", 19, ["90", "90 %", "89.6"], ["89.4", "90.6", "0.9"]),
        ("learning", 3, ["0.885", "0.88", ",89"], ["0.87", "0.9", "-0.885"]),
    ],
)
def test_a_number_is_right_in_any_style_and_a_near_miss_is_not(name, at, right, near_misses):
    question = library.for_everyone()[name].steps[at - 1].question
    assert [typed for typed in right + near_misses if question.verdict(typed).right] == right


@pytest.mark.parametrize(("stated", "within"), [(10285, 0.005), (0.00001, 0), (1 / 3, 0.0001)])
def test_a_stated_answer_is_shown_as_one_that_passes(stated, within):
    question = Number(link="/", stated=stated, within=within)
    assert question.verdict(question.in_words(question.right_answer)).right
    assert not question.verdict(str(stated + 2 * within + 1e-7 * (1 + stated))).right


@pytest.mark.parametrize(
    ("question", "given", "bars"),
    [
        (
            Choice(link="/", options=(Option("a"), Option("b", right=True), Option("c"))),
            "0 0 1 2 0",
            [("a", False, 3), ("b", True, 1), ("c", False, 1)],
        ),
        (Number(link="/", stated=2), "2 2.001 2,0 7 7.0", [("2", True, 3), ("7", False, 2)]),
        (
            Number(link="/", stated=0),
            "1 1 2 3 4 5 6 7 8",
            [("1", False, 2), *((n, False, 1) for n in "23456"), ("0", True, 0), ("Others", False, 2)],
        ),
        (Table(link="/"), "0111 0001 0111", [("0, 1, 1, 1", False, 2), ("0, 0, 0, 1", True, 1)]),
    ],
)
def test_a_tally_counts_every_answer(question, given, bars):
    answers = [question.answer(typed, None, "") for typed in given.split()]
    assert question.tally(answers) == bars
    assert question.commonest_wrong(answers) == next(bar for bar in bars if not bar[1])


def test_looking_at_another_row_does_not_reach_a_value():
    task = Reach(link="/?row=0", solution="/?row=0&theta=5,20,20", value="z", range=Range(0))
    assert not task.judge("", opened("/?row=3")).right
    assert task.judge("", opened("/?row=3&theta=0,-20,-20")).right
    assert not task.judge("", opened("/?row=0&theta=-0.01,20,20")).right
