"""What a student's function refers to, read from its compiled code, since a notebook may have no source to show."""

import dis
import inspect
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from pathlib import Path
from traceback import walk_tb
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

import nncore

NOT_THEIRS = [Path(sysconfig.get_path("stdlib")), Path(nncore.__file__).parent, Path(__file__).parent]


class Place(NamedTuple):
    """What is worth keeping of a frame. The frame itself would keep every array of the call alive."""

    code: CodeType
    line: int
    offset: int  # How far it had come in its code.
    variables: dict[str, Any]


def is_theirs(code: CodeType) -> bool:
    """Whether the student wrote it, and not Python, a library or ThetaLab."""
    path = Path(code.co_filename)
    return not (
        "-packages" in code.co_filename
        or code.co_filename.startswith("<frozen")
        or any(map(path.is_relative_to, NOT_THEIRS))
    )


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the code, and of the functions and lambdas inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def outside(function: FunctionType) -> dict[str, Any]:
    """The variables that it reads from outside itself, by name."""
    names = [step.argval for step in instructions(function.__code__) if step.opname == "LOAD_GLOBAL"]
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    return found | dict(inspect.getclosurevars(function).nonlocals)


def with_helpers(function: Callable[..., Any]) -> list[FunctionType]:
    """The function, and then each function of the student's that it leads to, the nearest first."""
    found: list[FunctionType] = []
    waiting = [function]
    for value in waiting:
        plain = value.func if isinstance(value, partial) else getattr(value, "__func__", value)
        if isinstance(plain, FunctionType) and plain not in found and is_theirs(plain.__code__):
            found.append(plain)
            waiting += filter(callable, outside(plain).values())
    return found


def mentions(function: Callable[..., Any], *wanted: float) -> bool:
    """Whether one of these numbers is written in it or its helpers. Python has already worked out `1 / number`."""
    steps = (step for helper in with_helpers(function) for step in instructions(helper.__code__))
    constants = (step.argval for step in steps if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"))
    entries = (entry for constant in constants for entry in (constant if isinstance(constant, tuple) else [constant]))
    return any(entry in (number, 1 / number, -1 / number) for entry in entries for number in wanted)


def reads(function: Callable[..., Any], *wanted: int) -> bool:
    """Whether it or its helpers have one of these numbers from a global or from a default."""
    values = (
        value
        for helper in with_helpers(function)
        for value in (*outside(helper).values(), *(helper.__defaults__ or ()))
    )
    return any(isinstance(value, Integral) and value in wanted for value in values)


def writes_at(function: FunctionType) -> bool:
    return any(step.argrepr in ("@", "@=") for step in instructions(function.__code__))


def prefers_plain_arrays(function: Callable[..., Any]) -> bool:
    """Whether the student multiplies matrices with @: in this function, or in a notebook that has no np.matrix."""
    family = with_helpers(function)
    variables = [value for own in family[:1] for value in own.__globals__.values()]
    others = [value for value in variables if isinstance(value, FunctionType) and is_theirs(value.__code__)]
    names = {step.argval for other in others for step in instructions(other.__code__) if step.opcode in dis.hasname}
    has_matrices = bool(names & {"matrix", "asmatrix", "mat"}) or np.matrix in map(type, variables)
    return any(map(writes_at, family if has_matrices else family + others))


def their_places(error: BaseException) -> list[Place]:
    """The student's places on the way to the error, from the outermost inwards."""
    return [
        Place(frame.f_code, line, frame.f_lasti, frame.f_globals)
        for frame, line in walk_tb(error.__traceback__)
        if is_theirs(frame.f_code)
    ]


def operator_at(place: Place) -> str:
    return next((step.argrepr for step in dis.get_instructions(place.code) if step.offset == place.offset), "")


def named_at(place: Place) -> list[Any]:
    """The values of the globals that this line names."""
    steps = (step for step in dis.get_instructions(place.code) if step.line_number == place.line)
    return [place.variables.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
