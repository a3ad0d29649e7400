"""The slips that show in a single trial: in its error, in the shape of its result, or in what the function reads."""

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
    return re.search(pattern, str(trial.error)) if trial.error else None


def shape_got(trial: Trial) -> tuple[int, ...] | None:
    return getattr(numbers(trial.got.get(trial.part or "")), "shape", None)


def returns_nothing(trial: Trial) -> bool:
    return trial.error is None and (trial.result is None or trial.result is ...)


def gives_math_an_array(trial: Trial) -> bool:
    if not (isinstance(trial.error, TypeError) and says(trial, ONE_NUMBER)):
        return False
    used = [value for place in trial.places[-1:] for value in reading.named_at(place)]
    return any(value is math or getattr(value, "__self__", None) is math for value in used)


def stray_globals(trial: Trial) -> list[str]:
    """The notebook's variables that it reads where it should use its arguments, or that it expects to find there."""
    if isinstance(trial.error, NameError) and (missing := trial.error.name):
        return [missing] if any(fits(missing, role) for role in ("X", "y", "theta", "m", "lam")) else []
    read = (item for helper in reading.with_helpers(trial.run.function) for item in reading.outside(helper).items())
    return list(dict.fromkeys(name for name, value in read if is_stray(name, value, trial.run)))


def is_stray(name: str, value: object, run: Run) -> bool:
    """Data, weights, m and λ belong to one call. The layers' sizes and an optimiser's settings may be global."""
    if isinstance(value, np.ndarray):
        return value.shape[:1] == (EXAMPLES,) or any(fits(name, slot.role) for slot in run.call)
    if not isinstance(value, Real) or fits(name, "steps"):
        return False
    is_setting = run.exercise.part == "theta" and (fits(name, "rate") or not run.takes("lam"))
    return value == EXAMPLES or fits(name, "m") or (fits(name, "lam") and not is_setting)


def refused_sizes(trial: Trial) -> list[int]:
    """The two sizes that did not agree in a matrix product, the smaller first."""
    found = says(trial, r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)")
    return sorted(int(size) for size in found.groups() if size) if found else []


def one_short(trial: Trial) -> bool:
    """Whether a product was refused because one side has a layer's bias unit and the other has not."""
    return refused_sizes(trial) in [[units, units + 1] for units in trial.case.net.sizes[:-1]]


def on_its_side(trial: Trial) -> bool:
    """Whether a product was refused for another reason, a matrix met its mirror image, or the result is transposed."""
    if trial.error:
        return bool(refused_sizes(trial) or says(trial, r"broadcast.*\((\d+), ?(\d+)\).*\(\2, ?\1\)"))
    shape = trial.written(trial.part, RIGHT[trial.part]).squeeze().shape if trial.part else ()
    return len(shape) == 2 and shape_got(trial) == shape[::-1]


def multiplies_entries(trial: Trial) -> bool:
    """Whether numpy refused a * between two matrices that fit a matrix product, and are not each other's mirror."""
    fitting = says(trial, r"broadcast.*\((\d+),(\d+)\) \(\2,(?!\1\))\d+\)")
    return bool(fitting) and any(reading.operator_at(place) == "*" for place in trial.places[-1:])


def spread_over_examples(trial: Trial) -> bool:
    """Whether a result, or an array that numpy refused, has a column for each example."""
    if trial.run.exercise.part not in ("J", "gradient"):
        return False
    m, (first, *rest) = len(trial.case.y), trial.case.net.thetas
    if trial.error:
        return not rest and bool(says(trial, rf"broadcast.*\(\d+, ?{m}\)"))
    return shape_got(trial) in [(m, m), (first.size, m)]


def gives_outputs(trial: Trial) -> bool:
    """Whether it stops one step short of the classes."""
    if trial.part != "classes" or (got := numbers(trial.got["classes"])) is None:
        return False
    h = trial.case.answer(RIGHT["h"])
    return got.size == h.size and np.allclose(got.ravel(), h.ravel())
