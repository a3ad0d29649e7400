"""This searches for a call and a style in which a function is right, or else for those that it was written for."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from thetalab.data.digits import CLASSES, PIXELS
from thetalab.homework import reading
from thetalab.homework.cases import EXAMPLES, HIDDEN, Sizes
from thetalab.homework.exercises import Exercise
from thetalab.homework.guard import TooSlow
from thetalab.homework.results import MOST_NUMBERS, count
from thetalab.homework.signatures import calls, roles_of
from thetalab.homework.slips import BROADCASTING, ENTRY_BY_ENTRY, SLIPS, Slip, imitated
from thetalab.homework.trials import Run, Trial

# One of these numbers in a function's code suggests that it takes the exercise's sizes for granted.
TELLING_SIZES = (EXAMPLES, *(units + more for units in (PIXELS, HIDDEN, CLASSES) for more in (-1, 0, 1)))


class Fault(NamedTuple):
    """A fault is what is wrong with a student's function."""

    trial: Trial  # The trial with the smallest input that shows the fault.
    slip: Slip | None  # The known mistake that explains it, if one does.
    refusal: Trial | None = None  # The error with flat vectors, if only columns or rows gave any result.


def runs_of(exercises: Sequence[Exercise], function: Callable[..., Any], sizes: Sizes) -> Iterator[Run]:
    """Yield a run for every way to call the function, in every style that has these sizes, the plainest first."""
    for exercise in exercises:
        cases = cache(exercise.cases)
        for call, style in product(calls(function, exercise.forms, exercise.extras), exercise.styles):
            if style.sizes is sizes and not ("w" in roles_of(call) and style.ones):
                yield Run(exercise, function, call, style, cases(sizes))


def search(exercises: Sequence[Exercise], function: Callable[..., Any]) -> Run | Fault | None:
    """Return the run in which the function is right, or else its fault, or None if no call fits its signature."""
    failures: list[Trial] = []
    for sizes in Sizes:
        if sizes is not Sizes.ANY and not may_assume(sizes, function, failures):
            break
        for run in runs_of(exercises, function, sizes):
            if run.style.last_resort and not refuses_vectors(run, failures):
                continue
            if run.failure is None and run.style.matrices and reading.prefers_plain_arrays(function):
                return Fault(likeliest(flat(failures)), ENTRY_BY_ENTRY)
            if run.failure is None:
                return run
            failures.append(run.failure)
            if is_runaway(run.failure):
                return fault(failures)
    return fault(failures) if failures else None


def is_runaway(trial: Trial) -> bool:
    """Tell whether the call never ended, or made a huge result of a small input.

    The search then stops, because every further call would cost as much again.
    """
    is_huge = trial.run.style.sizes is Sizes.ANY and count(trial.result) > MOST_NUMBERS
    return is_huge or isinstance(trial.error, TooSlow)


def flat(failures: list[Trial]) -> list[Trial]:
    """Return the trials in which every vector was passed with one axis."""
    return [trial for trial in failures if trial.run.style.is_flat]


def may_assume(sizes: Sizes, function: Callable[..., Any], failures: list[Trial]) -> bool:
    """Tell whether the function may have failed only because it takes the exercise's sizes for granted.

    A function with a known slip gets no second try.
    """
    if any(imitated(slip, trial.run) for trial in furthest(failures) for slip in SLIPS):
        return False
    if sizes is Sizes.LAYERS_AND_EXAMPLES:
        return reading.mentions(function, EXAMPLES)
    has_sizes = reading.mentions(function, *TELLING_SIZES) or reading.reads(function, *TELLING_SIZES)
    return has_sizes or not any(trial.has_right_shape for trial in failures)


def refuses_vectors(run: Run, failures: list[Trial]) -> bool:
    """Tell whether the run's call, with flat vectors, never gave a result of the right shape.

    Pairing each h with each y does not count: that is a slip to name, and no need for columns.
    """
    plain = [trial for trial in flat(failures) if trial.run.given is run.given and trial.run.call == run.call]
    return not any(trial.has_right_shape or BROADCASTING.symptom(trial) for trial in plain)


def right_so_far(trial: Trial) -> tuple[int, int]:
    """Return how many trials of the same run passed before this one, and how many parts of its result are right."""
    parts = [*trial.got, None]
    right_parts = 0 if trial.error else parts.index(trial.part)
    return trial.run.made.index(trial), right_parts


def furthest(failures: list[Trial]) -> list[Trial]:
    """Return the failed trials that got the most right before they went wrong."""
    best = max(map(right_so_far, failures), default=None)
    return [trial for trial in failures if right_so_far(trial) == best]


def likelihood(trial: Trial) -> tuple[int, list[int]]:
    """Return a key that sorts trials by how likely it is that the function was written for their style.

    A result of the right shape says most, and another result more than an error, unless it is a last resort's.
    Of two errors, the one that comes later in the student's code is their own.
    """
    if trial.has_right_shape:
        return 3, []
    if trial.error is None:
        return (0 if trial.run.style.last_resort else 2), []
    return 1, [place.offset for place in trial.places]


def likeliest(failures: list[Trial]) -> Trial:
    """Return the failed trial whose style the function was most likely written for.

    If numpy refuses the shapes both of flat vectors and of rows or columns, it is the one with flat vectors.
    """
    candidates = furthest(failures)
    plain = max(flat(candidates), key=likelihood, default=None)
    best = max(candidates, key=likelihood)
    if plain and isinstance(plain.error, ValueError) and isinstance(best.error, ValueError):
        return plain
    return best


def fault(failures: list[Trial]) -> Fault:
    """Return the fault that best explains these failed trials, with the first known slip that fits.

    A symptom counts only in the likeliest style. An imitation is exact, so it counts in any style that gets as far.
    """
    best, candidates = likeliest(failures), furthest(failures)
    for slip in SLIPS:
        if slip.symptom(best):
            return Fault(best, slip)
        if trial := next((trial for trial in candidates if imitated(slip, trial.run)), None):
            return Fault(trial, slip)
    plain = likeliest(flat(failures) or failures)
    return Fault(best, None, plain if plain.error and not best.error else None)
