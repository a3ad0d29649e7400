"""When a function fails, the cause may lie in another function of the student's that it calls."""

from collections.abc import Callable
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from thetalab.homework.exercises import EXERCISES, our_name
from thetalab.homework.reading import with_helpers
from thetalab.homework.search import Fault, search
from thetalab.homework.slips import NO_PENALTY

CHECKED_AS: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()


def remember(function: Callable[..., Any], name: str) -> None:
    """Note that the student has checked `function` as the exercise `name`.

    No verdict is kept: it would go stale as soon as the student mended something that the function calls.
    """
    if isinstance(function, FunctionType):
        CHECKED_AS[function] = name


def culprit(function: Callable[..., Any]) -> tuple[str, Fault] | None:
    """Return the name and the fault of the innermost wrong function that `function` calls, or None."""
    family = with_helpers(function)
    for helper in reversed(family[1:]):
        fault = fault_of(helper)
        if fault and not (fault.slip is NO_PENALTY and any(adds_penalty(caller, helper) for caller in family)):
            return helper.__name__, fault
    return None


def fault_of(helper: FunctionType) -> Fault | None:
    """Return the fault of a function that the student's function calls, or None if none is found.

    Only a helper that the student has checked before is tried. Its name alone could mislead, unless that is `sigmoid`.
    """
    if helper in CHECKED_AS:
        found = search(EXERCISES[CHECKED_AS[helper]], helper)
        return found if isinstance(found, Fault) else None
    found = search(EXERCISES["sigmoid"], helper) if our_name(helper.__name__) == "sigmoid" else None
    return found if isinstance(found, Fault) and found.slip and not found.trial.error else None


def adds_penalty(caller: FunctionType, helper: FunctionType) -> bool:
    """Tell whether `caller` is a cost or a gradient that is built on `helper`, as `regularized_cost` is on `cost`."""
    name = CHECKED_AS.get(caller) or our_name(caller.__name__)
    return name is not None and EXERCISES[name][0].part in ("J", "gradient") and helper in with_helpers(caller)[1:]
