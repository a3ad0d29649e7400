"""No small wrong change to a right function passes. THETALAB_ALL_MUTANTS=1 tries every change, and not a sample."""

import os
from dataclasses import replace

import numpy as np
import pytest

from tests.homework.mutants import computes_the_same, mutants
from tests.homework.solutions import SOLUTIONS, edited, function_of, source_of
from thetalab import check
from thetalab.homework.exercises import EXERCISES, our_name
from thetalab.homework.search import search

SAMPLE = 3


def run_of(solution, function):
    return search(EXERCISES[our_name(SOLUTIONS[solution])], function)


def is_another_convention(run, other):
    """The course leaves free how classes are counted, who adds the ones, whether θ is a row, and a trainer's own λ."""
    free = ("labels", "ones", "rows", "last_resort", "notes")
    style = replace(other.style, **{name: getattr(run.style, name) for name in free})
    return (other.style, other.own_lam) != (run.style, run.own_lam) and style == run.style


@pytest.mark.parametrize("solution", SOLUTIONS)
def test_a_changed_function_passes_only_if_it_is_still_right(solution):
    rng, changed = np.random.default_rng(list(solution.encode())), mutants(source_of(solution))
    run = run_of(solution, function_of(solution))
    for source in rng.permutation(changed)[: None if os.environ.get("THETALAB_ALL_MUTANTS") else SAMPLE]:
        function = function_of(solution, source)
        if check(SOLUTIONS[solution], function):
            other = run_of(solution, function)
            assert is_another_convention(run, other) or computes_the_same(run, function, rng), source


def test_the_judge_of_changes_tells_a_wrong_one_from_a_harmless_one():
    run, rng = run_of("lecture.cost", function_of("lecture.cost")), np.random.default_rng(0)
    for new, same in [("(m + m)", True), ("(2.05 * m)", False)]:
        function = function_of("lecture.cost", edited("lecture.cost", "(2 * m)", new))
        assert computes_the_same(run, function, rng) == same
