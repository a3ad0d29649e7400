"""A function's own signature says how to call it: which of its parameters stands for what.

A name that students use for something is believed, since a swap of arguments could otherwise undo a slip. Parameters
with other names are tried in the roles that are left.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter
from itertools import islice
from typing import Any, NamedTuple

from thetalab.homework.roles import fits

MOST_ORDERS = 24  # This is enough to try every order of four parameters whose names say nothing.
SETTING = re.compile(r"eps|tol|clip|seed|verbos|print|iter|epoch|step|disp", re.IGNORECASE)


class Slot(NamedTuple):
    """A slot is one parameter of a student's function, with the role that it is given in a call."""

    name: str
    role: str
    by_keyword: bool = False


type Call = tuple[Slot, ...]


def roles_of(call: Call) -> list[str]:
    return [slot.role for slot in call]


def choices(parameter: Parameter, form: Sequence[str], extras: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the roles that a parameter may take. One with a default has only those that it is named for, or λ."""
    name, default = parameter.name, parameter.default
    named = [role for role in dict.fromkeys([*form, *extras]) if fits(name, role)]
    if default is Parameter.empty:
        return named if any(fits(name, role) for role in known) else list(form)
    if isinstance(default, bool | str):
        return []
    is_setting = SETTING.search(name) or any(fits(name, role) for role in ("b", *extras))
    could_be_lam = "lam" in form and isinstance(default, int | float | None) and not is_setting
    return [*named, "lam"] if could_be_lam else named


def assignments(options: list[tuple[Parameter, list[str]]], taken: Call = ()) -> Iterator[Call]:
    """Yield every way to give each parameter a role of its own, or to leave it its default."""
    if not options:
        yield taken
        return
    (parameter, roles), *rest = options
    optional = parameter.default is not Parameter.empty
    by_keyword = parameter.kind is Parameter.KEYWORD_ONLY or (optional and parameter.kind != Parameter.POSITIONAL_ONLY)
    for role in roles:
        if role not in roles_of(taken):
            yield from assignments(rest, (*taken, Slot(parameter.name, role, by_keyword)))
    if optional:
        yield from assignments(rest, taken)


def complete(call: Call, form: Sequence[str]) -> bool:
    """Tell whether the call fills every role of the form.

    A `learning_rate` with no λ or steps beside it is the notes' name for λ, so a call that takes it for a rate fails.
    """
    roles = set(roles_of(call))
    return roles >= set(form) and ("rate" not in roles or bool(roles & {"lam", "steps"}))


def calls(function: Callable[..., Any], forms: Sequence[Sequence[str]], extras: Sequence[str]) -> list[Call]:
    """Return the ways to call the function with one of these forms, and with any of the extras that it names.

    Only those that fill the most parameters count, so a function that takes λ is always given it.
    """
    documented = tuple(Slot(role, role) for role in forms[0])
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some compiled functions have none.
        return [documented]
    named = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    known = [*(role for form in forms for role in form), *extras]
    found: list[Call] = []
    for form in forms:
        ways = assignments([(parameter, choices(parameter, form, extras, known)) for parameter in named])
        found += islice((call for call in ways if complete(call, form)), MOST_ORDERS)
    fullest = [call for call in dict.fromkeys(found) if len(call) == max(map(len, found))]
    may_be_documented = accepts(signature, documented) and not (fullest and contradicts(named, forms[0]))
    if may_be_documented and not any(roles_of(call) == list(forms[0]) for call in fullest):
        return [*fullest, documented]
    return fullest


def contradicts(parameters: list[Parameter], form: Sequence[str]) -> bool:
    """Tell whether some parameter is named for another place in this form than its own."""
    return any(
        not fits(parameter.name, own) and any(fits(parameter.name, role) for role in form)
        for parameter, own in zip(parameters, form, strict=False)
    )


def accepts(signature: inspect.Signature, call: Call) -> bool:
    try:
        signature.bind(*call)
    except TypeError:
        return False
    return True
