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
    """Only the name is kept. A verdict would go stale as soon as the student mended something that it calls."""
    if isinstance(function, FunctionType):
        CHECKED_AS[function] = name


def culprit(function: Callable[..., Any]) -> tuple[str, Fault] | None:
    """The name and the fault of the innermost wrong function that this one calls."""
    family = with_helpers(function)
    for helper in reversed(family[1:]):
        fault = fault_of(helper)
        if fault and not (fault.slip is NO_PENALTY and any(adds_penalty(caller, helper) for caller in family)):
            return helper.__name__, fault
    return None


def fault_of(helper: FunctionType) -> Fault | None:
    """A helper is checked again, if the student has checked it. A name alone could mislead, except for `sigmoid`."""
    if helper in CHECKED_AS:
        found = search(EXERCISES[CHECKED_AS[helper]], helper)
        return found if isinstance(found, Fault) else None
    found = search(EXERCISES["sigmoid"], helper) if our_name(helper.__name__) == "sigmoid" else None
    return found if isinstance(found, Fault) and found.slip and not found.trial.error else None


def adds_penalty(caller: FunctionType, helper: FunctionType) -> bool:
    """Whether the caller is a cost or a gradient that is built on the helper, as `regularized_cost` is on `cost`."""
    name = CHECKED_AS.get(caller) or our_name(caller.__name__)
    return name is not None and EXERCISES[name][0].part in ("J", "gradient") and helper in with_helpers(caller)[1:]
