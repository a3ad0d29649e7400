"""`check` tries a student's function against nncore. It runs their code, so it is for Python only: no page calls it."""

from collections.abc import Callable
from typing import Any

from nncore.checks import as_choice
from thetalab.homework.exercises import EXERCISES
from thetalab.homework.slips import recognise
from thetalab.homework.trials import Trial
from thetalab.homework.verdict import Verdict, evidence


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """Whether `function` is a right "sigmoid", "cost", "predict", …, and if not, on what input and why.

    It is right if, in one of the usual styles, it gives nncore's answer on every case.
    """
    exercise = EXERCISES[as_choice(name, EXERCISES, "name")]
    if not callable(function):
        raise TypeError(f"check needs the function itself, as in check({name!r}, {name}), without a call's brackets.")
    cases, runs = exercise.cases(), list[list[Trial]]()
    for style in exercise.styles:
        if style.last_resort and not only_raises(runs[0]):
            continue
        runs.append([Trial(exercise, function, case, style) for case in cases])
        if all(trial.passed for trial in runs[-1]):
            return Verdict(True, f"✓ {name} is right on all {len(cases)} inputs.\n{style.note}".strip())
    return diagnosis(name, runs)


def only_raises(trials: list[Trial]) -> bool:
    """Whether the function refuses the plain call, and not because of a known slip."""
    return any(trial.error for trial in trials) and not recognise(trials)


def diagnosis(name: str, runs: list[list[Trial]]) -> Verdict:
    """The fault in the style that the function was most likely written for: the one in which it gets furthest."""
    runs = sorted(runs, key=progress, reverse=True)
    for trials in runs:
        if found := recognise(trials):
            slip, trial = found
            return Verdict(False, f"✗ {name}: {slip.name}.\n{slip.advice}", evidence(name, trial), slip.name)
    trial = next(trial for trial in runs[0] if not trial.passed)
    fault = "raises an error" if trial.error else "gives a wrong result"
    return Verdict(False, f"✗ {name} {fault}.", evidence(name, trial))


def progress(trials: list[Trial]) -> tuple[int, int]:
    """How many results are right, at least in their main part, and how many calls give a result at all."""
    return sum(trial.part != trial.exercise.part for trial in trials), sum(not trial.error for trial in trials)
