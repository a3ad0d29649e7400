"""The search for a call and a style in which a function is right, or else for the one that it was written for."""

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

TELLING_SIZES = (EXAMPLES, *(units + more for units in (PIXELS, HIDDEN, CLASSES) for more in (-1, 0, 1)))


class Fault(NamedTuple):
    trial: Trial  # The smallest that shows it.
    slip: Slip | None
    refusal: Trial | None = None  # Its error with flat vectors, where only columns or rows brought a result.


def runs_of(exercises: Sequence[Exercise], function: Callable[..., Any], sizes: Sizes) -> Iterator[Run]:
    """Every run at these sizes, the plainest first."""
    for exercise in exercises:
        cases = cache(exercise.cases)
        for call, style in product(calls(function, exercise.forms, exercise.extras), exercise.styles):
            if style.sizes is sizes and not ("w" in roles_of(call) and style.ones):
                yield Run(exercise, function, call, style, cases(sizes))


def search(exercises: Sequence[Exercise], function: Callable[..., Any]) -> Run | Fault | None:
    """The run in which the function is right, or else its fault. None means that no call fits its signature."""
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
    """Whether it never ended, or made a huge result of a small input. Every further call would cost as much again."""
    is_huge = trial.run.style.sizes is Sizes.ANY and count(trial.result) > MOST_NUMBERS
    return is_huge or isinstance(trial.error, TooSlow)


def flat(failures: list[Trial]) -> list[Trial]:
    return [trial for trial in failures if trial.run.style.is_flat]


def may_assume(sizes: Sizes, function: Callable[..., Any], failures: list[Trial]) -> bool:
    """Whether the exercise's sizes could explain these failures. A function that is simply wrong gets no second try."""
    if any(imitated(slip, trial.run) for trial in furthest(failures) for slip in SLIPS):
        return False
    if sizes is Sizes.LAYERS_AND_EXAMPLES:
        return reading.mentions(function, EXAMPLES)
    has_sizes = reading.mentions(function, *TELLING_SIZES) or reading.reads(function, *TELLING_SIZES)
    return has_sizes or not any(trial.has_right_shape for trial in failures)


def refuses_vectors(run: Run, failures: list[Trial]) -> bool:
    """Whether the same call with plain vectors never gives the right shape, and not from pairing each h with each y."""
    plain = [trial for trial in flat(failures) if trial.run.given is run.given and trial.run.call == run.call]
    return not any(trial.has_right_shape or BROADCASTING.symptom(trial) for trial in plain)


def right_so_far(trial: Trial) -> tuple[int, int]:
    """How many trials of its run passed before it, and how many parts of its own result are right."""
    parts = [*trial.got, None]
    return trial.run.made.index(trial), 0 if trial.error else parts.index(trial.part)


def furthest(failures: list[Trial]) -> list[Trial]:
    best = max(map(right_so_far, failures), default=None)
    return [trial for trial in failures if right_so_far(trial) == best]


def likelihood(trial: Trial) -> tuple[int, list[int]]:
    """How likely it is that the function was written for this trial's style.

    A result of the right shape says most, and another result more than an error, unless it is a last resort's.
    Of two errors, the one that comes later in the student's code is their own.
    """
    if trial.has_right_shape:
        return 3, []
    if trial.error is None:
        return (0 if trial.run.style.last_resort else 2), []
    return 1, [place.offset for place in trial.places]


def likeliest(failures: list[Trial]) -> Trial:
    """Where numpy refuses the shapes both of flat vectors and of our rows or columns, the first is the student's."""
    candidates = furthest(failures)
    plain = max(flat(candidates), key=likelihood, default=None)
    best = max(candidates, key=likelihood)
    return plain if plain and isinstance(plain.error, ValueError) and isinstance(best.error, ValueError) else best


def fault(failures: list[Trial]) -> Fault:
    """A symptom counts only in the likeliest style. An imitation is exact, so it counts in any that gets as far."""
    best, candidates = likeliest(failures), furthest(failures)
    for slip in SLIPS:
        if slip.symptom(best):
            return Fault(best, slip)
        if trial := next((trial for trial in candidates if imitated(slip, trial.run)), None):
            return Fault(trial, slip)
    plain = likeliest(flat(failures) or failures)
    return Fault(best, None, plain if plain.error and not best.error else None)
