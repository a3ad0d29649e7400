"""What `check` found, in words."""

import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from thetalab.homework.trials import Trial, numbers


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the function is right. `slip` is the name of its slip, where that is a known one."""

    ok: bool
    summary: str
    evidence: str = ""
    slip: str | None = None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"{self.summary}\n\n{self.evidence}".strip()

    def _repr_markdown_(self) -> str:
        headline, _, advice = self.summary.partition("\n")
        evidence = f"````text\n{self.evidence}\n````" if self.evidence else ""
        return "\n\n".join(filter(None, [f"**{headline}**", advice, evidence]))


def line(name: str, value: Any) -> str:
    """`name = value`, with an array's rows under each other, and a large one cut short."""
    start = f"  {name} = "
    if callable(value):
        return start + value.__name__
    if numbers(value) is None:
        return start + repr(value)[:200]
    array = np.asarray(value)
    text = np.array2string(array, 100, 6, True, ", ", start, threshold=60)
    shape = f"  (shape {array.shape})" if array.ndim > 1 or array.size > 10 else ""
    return start + text + shape + ("  (uint8)" if array.dtype == np.uint8 else "")


def raised(error: Exception) -> list[str]:
    """The error, and the last line of the student's own that led to it."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # The first is the call in `Trial`.
    own = [frame for frame in frames if "-packages" not in frame.filename]
    place = [f"  in {frame.name}, line {frame.lineno}: {frame.line}".rstrip(": ") for frame in own[-1:]]
    return [f"It raised {type(error).__name__}: {error}", *place]


def evidence(name: str, trial: Trial) -> str:
    """The failing input, and what was expected and got."""
    lines = [f"The smallest input that shows it, for {name}({', '.join(trial.arguments)}):"]
    lines += [line(*argument) for argument in trial.arguments.items()]
    if trial.part:
        lines += ["Expected:", line(trial.part, trial.expected(trial.part))]
        lines += raised(trial.error) if trial.error else ["Got:", line(trial.part, trial.got[trial.part])]
    if trial.changed:
        lines += ["After the call:", *(line(*argument) for argument in trial.changed.items())]
    return "\n".join(lines)
