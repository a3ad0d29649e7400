"""A symptom shows a slip in a single trial: in its error, in its result's shape, or in what the function reads."""

import math
import re
from numbers import Real

import numpy as np

from thetalab.homework import reading
from thetalab.homework.cases import EXAMPLES
from thetalab.homework.exercises import RIGHT
from thetalab.homework.results import numbers
from thetalab.homework.roles import fits
from thetalab.homework.trials import Run, Trial

DROPPED = re.compile(r"removed in the NumPy 2|deprecated alias|'numpy' has no attribute 'asscalar'|name 'mat' is not")
ONE_NUMBER = re.compile(r"converted to Python scalars|setting an array element with a sequence")


def says(trial: Trial, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
    """Search the message of the trial's error for the pattern. Return None if there is no error or no match."""
    return re.search(pattern, str(trial.error)) if trial.error else None


def shape_got(trial: Trial) -> tuple[int, ...] | None:
    """Return the shape of the wrong part of the trial's result, or None if that part is not numbers."""
    return getattr(numbers(trial.got.get(trial.part or "")), "shape", None)


def returns_nothing(trial: Trial) -> bool:
    return trial.error is None and (trial.result is None or trial.result is ...)


def gives_math_an_array(trial: Trial) -> bool:
    """Tell whether the trial failed because a function of `math` was given an array."""
    if not (isinstance(trial.error, TypeError) and says(trial, ONE_NUMBER)):
        return False
    used = [value for place in trial.places[-1:] for value in reading.named_at(place)]
    return any(value is math or getattr(value, "__self__", None) is math for value in used)


def stray_globals(trial: Trial) -> list[str]:
    """Return the names of the globals that the function reads, or looks for, where it should use its arguments."""
    if isinstance(trial.error, NameError) and (missing := trial.error.name):
        return [missing] if any(fits(missing, role) for role in ("X", "y", "theta", "m", "lam")) else []
    read = (item for helper in reading.with_helpers(trial.run.function) for item in reading.outside(helper).items())
    return list(dict.fromkeys(name for name, value in read if is_stray(name, value, trial.run)))


def is_stray(name: str, value: object, run: Run) -> bool:
    """Tell whether this global should have been an argument, as data, weights, m and λ should.

    The layers' sizes and an optimiser's settings may be global.
    """
    if isinstance(value, np.ndarray):
        return value.shape[:1] == (EXAMPLES,) or any(fits(name, slot.role) for slot in run.call)
    if not isinstance(value, Real) or fits(name, "steps"):
        return False
    is_setting = run.exercise.part == "theta" and (fits(name, "rate") or not run.takes("lam"))
    return value == EXAMPLES or fits(name, "m") or (fits(name, "lam") and not is_setting)


def refused_sizes(trial: Trial) -> list[int]:
    """Return the two sizes that did not agree in a matrix product, the smaller first, or [] if none is named."""
    found = says(trial, r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)")
    return sorted(int(size) for size in found.groups() if size) if found else []


def one_short(trial: Trial) -> bool:
    """Tell whether a product was refused because one side has a layer's bias unit and the other has not."""
    return refused_sizes(trial) in [[units, units + 1] for units in trial.case.net.sizes[:-1]]


def on_its_side(trial: Trial) -> bool:
    """Tell whether a .T seems missing: a product was refused, a matrix met its transpose, or the result is one."""
    if trial.error:
        return bool(refused_sizes(trial) or says(trial, r"broadcast.*\((\d+), ?(\d+)\).*\(\2, ?\1\)"))
    shape = trial.written(trial.part, RIGHT[trial.part]).squeeze().shape if trial.part else ()
    return len(shape) == 2 and shape_got(trial) == shape[::-1]


def multiplies_entries(trial: Trial) -> bool:
    """Tell whether numpy refused a * between matrices that fit a matrix product, and whose shapes are not mirrored."""
    fitting = says(trial, r"broadcast.*\((\d+),(\d+)\) \(\2,(?!\1\))\d+\)")
    return bool(fitting) and any(reading.operator_at(place) == "*" for place in trial.places[-1:])


def spread_over_examples(trial: Trial) -> bool:
    """Tell whether a result, or an array that numpy refused, has a column for each example."""
    if trial.run.exercise.part not in ("J", "gradient"):
        return False
    m = len(trial.case.y)
    first, *rest = trial.case.net.thetas
    if trial.error:
        return not rest and bool(says(trial, rf"broadcast.*\(\d+, ?{m}\)"))
    return shape_got(trial) in [(m, m), (first.size, m)]


def gives_outputs(trial: Trial) -> bool:
    """Tell whether the function gave the outputs h where it should give classes."""
    if trial.part != "classes" or (got := numbers(trial.got["classes"])) is None:
        return False
    h = trial.case.answer(RIGHT["h"])
    return got.size == h.size and np.allclose(got.ravel(), h.ravel())
