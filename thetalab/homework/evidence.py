"""A failed trial in words: its input, and what was expected and got."""

import linecache
import reprlib
from typing import Any

import numpy as np

from thetalab.homework.exercises import RIGHT
from thetalab.homework.guard import TooSlow
from thetalab.homework.reading import their_frames
from thetalab.homework.results import numbers
from thetalab.homework.trials import Trial
from thetalab.locale import _

LONGEST_ERROR = 400  # Characters.
MOST_SHOWN = 60  # A larger array is cut short.
EASY_TO_COUNT = 10  # A longer vector is given its shape.


def line(name: str, value: Any) -> str:
    """`name = value`, with an array's rows under each other."""
    start = f"  {name} = "
    if not isinstance(value, np.ndarray) and numbers(value) is None:
        return start + getattr(value, "__name__", reprlib.repr(value))
    array = np.asarray(value)
    text = np.array2string(array, 100, 6, True, ", ", start, threshold=MOST_SHOWN)
    shape = _("(shape {shape})", shape=array.shape) if array.ndim > 1 or array.size > EASY_TO_COUNT else ""
    return f"{start}{text}  {shape}".rstrip()


def raised(error: BaseException) -> list[str]:
    """The error, and the last line of the student's own that led to it."""
    what = f"{type(error).__name__}: {str(error)[:LONGEST_ERROR]}".rstrip(": ")
    lines = [_("It was stopped.") if isinstance(error, TooSlow) else _("It raised {error}", error=what)]
    for frame, number in their_frames(error)[-1:]:
        code = linecache.getline(frame.f_code.co_filename, number).strip()
        place = _("in {function}, line {number}", function=frame.f_code.co_name, number=number)
        lines.append(f"  {place}: {code}" if code else f"  {place}")
    return lines


def evidence(name: str, trial: Trial) -> str:
    call = f"{name}({', '.join(slot.name for slot in trial.arguments)})"
    lines = [_("The smallest input that shows it, for {call}:", call=call)]
    lines += [line(slot.name, value) for slot, value in trial.arguments.items()]
    if trial.part:
        lines += [_("Expected:"), line(trial.part, trial.written(trial.part, RIGHT[trial.part]))]
        lines += raised(trial.error) if trial.error else [_("Got:"), line(trial.part, trial.got[trial.part])]
    if trial.changed:
        lines += [_("After the call:"), *(line(slot.name, value) for slot, value in trial.changed.items())]
    return "\n".join(lines)
