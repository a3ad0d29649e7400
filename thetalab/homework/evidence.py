"""This puts a failed call of a student's function into words: its input, what was expected, and what it gave."""

import linecache
import reprlib
from typing import Any

import numpy as np

from thetalab.homework.exercises import RIGHT
from thetalab.homework.guard import TooSlow
from thetalab.homework.reading import Place
from thetalab.homework.results import numbers
from thetalab.homework.trials import Trial
from thetalab.locale import _

WIDTH, LONGEST_ERROR = 80, 400  # The most characters in a line of numbers, and in an error's message.
MOST_SHOWN = 60  # A larger array is cut short.
EASY_TO_COUNT = 10  # A longer vector is given its shape.


def line(name: str, value: Any) -> str:
    """Return the text `name = value`, with an array's rows under each other."""
    start = f"  {name} = "
    if not isinstance(value, np.ndarray) and numbers(value) is None:
        return start + getattr(value, "__name__", reprlib.repr(value))
    array = np.asarray(value)
    text = np.array2string(
        array, WIDTH, precision=6, suppress_small=True, separator=", ", prefix=start, threshold=MOST_SHOWN
    )
    shape = _("(shape {shape})", shape=array.shape) if array.ndim > 1 or array.size > EASY_TO_COUNT else ""
    return f"{start}{text}  {shape}".rstrip()


def raised(error: BaseException, places: list[Place]) -> list[str]:
    """Return lines that give the error, and the last line of the student's own code that led to it."""
    what = f"{type(error).__name__}: {str(error)[:LONGEST_ERROR]}".rstrip(": ")
    lines = [_("It was stopped.") if isinstance(error, TooSlow) else _("It raised {error}", error=what)]
    for place in places[-1:]:
        source = linecache.getline(place.code.co_filename, place.line).strip()
        where = _("in {function}, line {number}", function=place.code.co_name, number=place.line)
        lines.append(f"  {where}: {source}" if source else f"  {where}")
    return lines


def evidence(name: str, trial: Trial, refusal: Trial | None) -> str:
    """Return the text that shows a failed trial. `refusal` adds the error that the call raised with flat vectors."""
    call = f"{name}({', '.join(slot.name for slot in trial.run.call)})"
    lines = [_("The smallest input that shows it, for {call}:", call=call)]
    lines += [line(slot.name, value) for slot, value in trial.arguments().items()]
    if trial.part:
        lines += [_("Expected:"), line(trial.part, trial.written(trial.part, RIGHT[trial.part]))]
        if trial.error:
            lines += raised(trial.error, trial.places)
        else:
            lines += [_("Got:"), line(trial.part, trial.got[trial.part])]
    if trial.changed:
        lines += [_("After the call:"), *(line(slot.name, value) for slot, value in trial.changed.items())]
    if refusal and refusal.error:
        lines += [
            "",
            _("With flat vectors, such as y of shape (m,), it gave no result."),
            *raised(refusal.error, refusal.places),
        ]
    return "\n".join(lines)
