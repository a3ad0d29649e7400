"""A trial is one call of a student's function. A run is its trials on every case, in one call and one style."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from nncore import Array, Network
from thetalab.homework.cases import Case
from thetalab.homework.exercises import RIGHT, Exercise, Trap
from thetalab.homework.guard import attempt
from thetalab.homework.results import numbers, parts_of
from thetalab.homework.roles import ROLES
from thetalab.homework.signatures import Call, Slot, roles_of
from thetalab.homework.styles import Style

RELATIVE = 2e-4  # This relative error is allowed, for float32 and for the ε that students add inside a logarithm.
USUAL_LAMS = (0.0, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0)


class Trial:
    """A trial is one call of a student's function on one case, with its result or its error.

    `got` is the result by part, and `part` is the first part that is wrong, or None. `changed` holds the arguments that
    the function wrote into.
    """

    def __init__(self, run: Run, case: Case) -> None:
        self.run, self.case = run, case
        passed, given = self.arguments(), self.arguments()
        in_order = [value for slot, value in passed.items() if not slot.by_keyword]
        by_keyword = {slot.name: value for slot, value in passed.items() if slot.by_keyword}
        self.result, self.error, self.places = attempt(partial(run.function, *in_order, **by_keyword))
        self.changed = {
            slot: now
            for slot, now in passed.items()
            if slot.role != "start" and not np.array_equal(np.ravel(now), np.ravel(given[slot]))
        }
        self.got = parts_of(self.result, run.exercise.part, case, run.style, run.takes("w"))
        self.part = next((part for part in self.got if not self.gave(part, RIGHT[part])), None)

    def arguments(self) -> dict[Slot, Any]:
        """Return the arguments in the run's style, as fresh copies."""
        style = self.run.style
        return {slot: style.shaped(slot.role, ROLES[slot.role].value(self.case, style)) for slot in self.run.call}

    @property
    def passed(self) -> bool:
        return self.part is None and not self.changed

    @property
    def has_right_shape(self) -> bool:
        return self.part is None or self.alike(self.part, RIGHT[self.part]) is not None

    def written(self, part: str, rule: Callable[[Case], Any]) -> Array:
        """Return the rule's value for this part of the answer, written in the run's style."""
        value, style = self.case.answer(rule), self.run.style
        if part == "gradient":
            return style.unrolled(value)
        return style.labels(value, self.case.net.sizes[-1]) if part == "classes" else np.asarray(value)

    def alike(self, part: str, rule: Callable[[Case], Any]) -> tuple[Array, Array] | None:
        """Return this part of the result and the rule's value, both squeezed, or None if their shapes then differ."""
        got = numbers(self.got.get(part))
        if got is None or got.squeeze().shape != (wanted := self.written(part, rule).squeeze()).shape:
            return None
        return got.squeeze(), wanted

    def gave(self, part: str, rule: Callable[[Case], Any], share: float = 1.0) -> bool:
        """Tell whether this part of the result equals the rule's value, in at least this share of its entries."""
        pair = self.alike(part, rule)
        return pair is not None and np.isclose(*pair, RELATIVE, self.run.exercise.tolerance).mean() >= share


@dataclass(eq=False)
class Run:
    """A run yields its trials, case by case. Each is made when it is asked for, as most runs fail their first."""

    exercise: Exercise
    function: Callable[..., Any]
    call: Call
    style: Style
    given: list[Case]
    made: list[Trial] = field(default_factory=list)

    def takes(self, role: str) -> bool:
        return role in roles_of(self.call)

    @cached_property
    def own_lam(self) -> float | None:
        """Return the λ that is fixed inside a function that takes none, or None where that does not apply.

        It is 0, unless the function trains: then it is the usual λ whose minimum is nearest to the function's result.
        """
        if self.takes("lam") or self.exercise.needs_penalty or "lam" not in self.exercise.forms[0]:
            return None
        case = self.given[0]
        pair = Trial(self, case).alike("theta", RIGHT["theta"]) if self.exercise.part == "theta" else None
        if pair is None:
            return 0.0
        trained = pair[0]
        return min(USUAL_LAMS, key=lambda lam: abs(trained - case.with_lam(lam).answer(RIGHT["theta"])).max())

    @cached_property
    def cases(self) -> list[Case]:
        """Return the given cases, changed to have the λ and the activations that are fixed inside the function."""
        cases = self.given if self.own_lam is None else [case.with_lam(self.own_lam) for case in self.given]
        takes_no_g = "g" in self.exercise.forms[0] and not self.takes("g")
        if self.style.kind or takes_no_g:
            return [replace(case, net=Network(case.net.thetas, *self.style.kind)) for case in cases]
        return cases

    def __iter__(self) -> Iterator[Trial]:
        for i, case in enumerate(self.cases):
            if i == len(self.made):
                self.made.append(Trial(self, case))
            yield self.made[i]

    @cached_property
    def failure(self) -> Trial | None:
        """Return the first trial that fails, or None if the function is right on every case."""
        return next((trial for trial in self if not trial.passed), None)

    def falls_into(self, trap: Trap) -> bool:
        """Tell whether the function goes wrong on the trap's input."""
        trial = Trial(self, trap.made_from(self.cases[0]))
        if trap.exact:
            return not trial.passed
        return not all(got is not None and np.isfinite(got).all() for got in map(numbers, trial.got.values()))
