"""This reads what a student's function refers to from its compiled code, since a notebook may have no source."""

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
    """A place is where a stack frame stood at an error. The frame itself would keep every array of the call alive."""

    code: CodeType
    line: int
    offset: int  # The position in the bytecode that the frame had reached.
    variables: dict[str, Any]  # The frame's globals.


def is_theirs(code: CodeType) -> bool:
    """Tell whether the student wrote this code, and not Python, a library or ThetaLab."""
    path = Path(code.co_filename)
    return not (
        "-packages" in code.co_filename
        or code.co_filename.startswith("<frozen")
        or any(map(path.is_relative_to, NOT_THEIRS))
    )


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode instructions of the code, and of the functions and lambdas inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def outside(function: FunctionType) -> dict[str, Any]:
    """Return the global and enclosing variables that the function reads, by name."""
    names = [step.argval for step in instructions(function.__code__) if step.opname == "LOAD_GLOBAL"]
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    return found | dict(inspect.getclosurevars(function).nonlocals)


def with_helpers(function: Callable[..., Any]) -> list[FunctionType]:
    """Return the function, and then each function of the student's that it leads to, the nearest first."""
    found: list[FunctionType] = []
    waiting = [function]
    for value in waiting:
        plain = value.func if isinstance(value, partial) else getattr(value, "__func__", value)
        if isinstance(plain, FunctionType) and plain not in found and is_theirs(plain.__code__):
            found.append(plain)
            waiting += filter(callable, outside(plain).values())
    return found


def mentions(function: Callable[..., Any], *wanted: float) -> bool:
    """Tell whether one of these numbers is written in the function or in its helpers.

    ±1 / number counts too, because Python works that out as it compiles.
    """
    steps = (step for helper in with_helpers(function) for step in instructions(helper.__code__))
    constants = (step.argval for step in steps if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"))
    entries = (entry for constant in constants for entry in (constant if isinstance(constant, tuple) else [constant]))
    return any(entry in (number, 1 / number, -1 / number) for entry in entries for number in wanted)


def reads(function: Callable[..., Any], *wanted: int) -> bool:
    """Tell whether the function or its helpers get one of these numbers from a global or a default argument."""
    values = (
        value
        for helper in with_helpers(function)
        for value in (*outside(helper).values(), *(helper.__defaults__ or ()))
    )
    return any(isinstance(value, Integral) and value in wanted for value in values)


def uses_matmul(function: FunctionType) -> bool:
    """Tell whether the function's code has the operator @."""
    return any(step.argrepr in ("@", "@=") for step in instructions(function.__code__))


def prefers_plain_arrays(function: Callable[..., Any]) -> bool:
    """Tell whether the student multiplies with @: in this function, or anywhere in a notebook with no np.matrix."""
    family = with_helpers(function)
    variables = [value for own in family[:1] for value in own.__globals__.values()]
    others = [value for value in variables if isinstance(value, FunctionType) and is_theirs(value.__code__)]
    names = {step.argval for other in others for step in instructions(other.__code__) if step.opcode in dis.hasname}
    has_matrices = bool(names & {"matrix", "asmatrix", "mat"}) or np.matrix in map(type, variables)
    return any(map(uses_matmul, family if has_matrices else family + others))


def their_places(error: BaseException) -> list[Place]:
    """Return the places in the student's code that led to the error, from the outermost inwards."""
    return [
        Place(frame.f_code, line, frame.f_lasti, frame.f_globals)
        for frame, line in walk_tb(error.__traceback__)
        if is_theirs(frame.f_code)
    ]


def operator_at(place: Place) -> str:
    """Return the operator, such as "*", that was being applied at this place."""
    return next((step.argrepr for step in dis.get_instructions(place.code) if step.offset == place.offset), "")


def named_at(place: Place) -> list[Any]:
    """Return the values of the globals that are named on the line of this place."""
    steps = (step for step in dis.get_instructions(place.code) if step.line_number == place.line)
    return [place.variables.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
