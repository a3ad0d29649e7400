"""Reads a guide's TOML file, and tries every step, so that a mistake is found before a class finds it."""

import json
import re
import time
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from thetalab.data.errors import InputError
from thetalab.data.models import MODELS
from thetalab.data.upload import name_of
from thetalab.engine.tab import read_link
from thetalab.lessons import PAGES
from thetalab.lessons.guide import checks
from thetalab.lessons.guide.steps import PREDICTIONS, TASKS, Guide, Option, Range, Step
from thetalab.lessons.guide.values import VALUES
from thetalab.locale import _

FORMAT = 1
MOST_BYTES, MOST_STEPS, MOST_OPTIONS, MOST_LETTERS, MOST_SECONDS = 2**20, 200, 6, 400, 30
NUMBER = (int, float)
type Kinds = Mapping[str, type | tuple[type, ...]]
COMMON: Kinds = dict.fromkeys(["title", "link", "say", "check", "hint", "then", "solution"], str) | {
    "point": (str, list)
}
RANGE: Kinds = {"from": NUMBER, "to": NUMBER}
# For each check: its keys, and those of them that it cannot do without.
CHECKS: dict[str, tuple[Kinds, tuple[str, ...]]] = {
    "": ({}, ()),
    "choice": ({"options": list, "value": str}, ("options",)),
    "number": ({"value": str, "within": NUMBER}, ("value",)),
    "table": ({}, ()),
    "gate": ({"table": str, "changes": int}, ("table", "solution")),
    "reach": ({"value": str, **RANGE}, ("value", "solution")),
    "reads": ({"digit": int, "right": (str, list), "wrong": (str, list)}, ("digit", "solution")),
}
ONLY_ON = {"table": "gates", "gate": "gates", "reads": "predictor"}


class Mistake(Exception):
    """Its message is the cause."""


def _one_of(key: str, given: object, known: Any) -> None:
    if given not in list(known):
        raise Mistake(
            _(
                "“{key}” is “{given}”, but it must be one of these: {known}.",
                key=key,
                given=str(given)[:40],
                known=", ".join(filter(None, known)),
            )
        )


def _checked(table: object, kinds: Kinds, needed: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise Mistake(_("It must be a table of keys, as in the example in docs/guides.md."))
    for key, given in table.items():
        if key not in kinds:
            likely = get_close_matches(key.lower(), kinds, 1) or kinds
            raise Mistake(_("“{key}” is not a key here. Perhaps: {known}.", key=key[:40], known=", ".join(likely)))
        if not isinstance(given, kinds[key]) or (isinstance(given, bool) and kinds[key] is not bool):
            if kinds[key] is str:
                raise Mistake(_("“{key}” must be text, in quotes.", key=key))
            raise Mistake(_("“{key}” has the wrong kind of value. Numbers, true and false take no quotes.", key=key))
        if isinstance(given, str) and key not in ("link", "solution") and len(given) > MOST_LETTERS:
            raise Mistake(_("“{key}” is longer than {most} letters.", key=key, most=MOST_LETTERS))
    for key in needed:
        if table.get(key, "") == "":
            raise Mistake(_("“{key}” is missing.", key=key))
    return table


def _link(text: str) -> str:
    """As Copy link gives it, from any computer. Whether it was copied while presenting does not count."""
    parts = urlsplit(text.strip())
    name = parts.path.rstrip("/").rpartition("/")[2].lower() or next(iter(PAGES))
    _one_of("link", name, PAGES)
    query = {
        key: value
        for key, value in read_link(parts.query).items()
        if key not in ("present", "shown", "guide", "at", "answered", "away", "follow", "lang")
    }
    return "?".join(filter(None, [PAGES[name].address, urlencode(query, safe=",:~")]))


def _range(table: dict[str, Any]) -> Range:
    return Range(table.pop("from", -inf), table.pop("to", inf))


def _step(raw: object, number: int) -> Step:
    check = raw.get("check", "") if isinstance(raw, dict) else ""
    _one_of("check", check, CHECKS)
    table = _checked(raw, {**COMMON, **CHECKS[check][0]}, ("link", "say", *CHECKS[check][1]))
    table |= {key: _link(table[key]) for key in ("link", "solution") if table.get(key)}
    table |= {
        key: tuple(map(str, given)) if isinstance(given := table[key], list) else (given,)
        for key in ("point", "right", "wrong")
        if key in table
    }
    options = [
        _checked(option, {"text": str, "why": str, "right": bool, **RANGE}, ("text",))
        for option in table.pop("options", [])
    ]
    table["options"] = tuple(Option(range=_range(option), **option) for option in options)
    step, page = Step(range=_range(table), **{"title": str(number), **table}), checks.page_of(table["link"])
    if ONLY_ON.get(check, page) != page or checks.page_of(step.uncovered) != page:
        raise Mistake(_("Its check, its link and its solution must belong to the same page."))
    if step.value:
        _one_of("value", step.value, VALUES.get(page, {}))
    for name in (*step.right, *step.wrong):
        _one_of("right" if name in step.right else "wrong", name, MODELS)
    if check == "gate" and not re.fullmatch("[01]{4}", step.table):
        raise Mistake(_('“table” must be four outputs, such as "0110".'))
    if check == "choice" and not 2 <= len(options) <= MOST_OPTIONS:
        raise Mistake(_("A choice needs 2 to {most} options.", most=MOST_OPTIONS))
    return step


def _try(step: Step) -> None:
    start, end = (checks.opened(link, finish=step.check in TASKS) for link in (step.link, step.uncovered))
    for notice in (*start.visitor.notices, *end.visitor.notices):
        raise Mistake(notice)
    for name in step.point:
        _one_of("point", name, ["toolbar", *start.panel_names()])
    if step.check == "choice" and sum(checks.judge_answer(step, str(n)).right for n in range(len(step.options))) != 1:
        raise Mistake(_("Exactly one option must be right."))
    if step.check in PREDICTIONS:
        checks.right_answer(step)
    elif step.check and checks.judge_page(step, start).right:
        raise Mistake(_("The task is already solved when its link opens."))
    elif step.check and not (verdict := checks.judge_page(step, end)).right:
        raise Mistake(_("Its solution does not pass. {reason}", reason=verdict.reason))


def parse(text: str, name: str, file: str, tried: bool = True) -> Guide:
    place, deadline = 0, time.monotonic() + MOST_SECONDS
    try:
        document = tomllib.loads(text)
        if isinstance(version := document.get("format"), int) and version > FORMAT:
            raise Mistake(_("It has format {version}, which needs a newer ThetaLab.", version=version))
        _checked(document, {"format": int, "title": str, "step": list}, ("format", "title", "step"))
        if not 1 <= len(document["step"]) <= MOST_STEPS:
            raise Mistake(_("A guide has 1 to {most} steps.", most=MOST_STEPS))
        steps = []
        for raw in document["step"]:
            steps.append(_step(raw, place := place + 1))
            if tried:
                _try(steps[-1])
            if time.monotonic() > deadline:
                raise TimeoutError
        return Guide(name, document["title"], tuple(steps))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else len(text.splitlines())
        place = len(re.findall(r"(?m)^\s*\[\[\s*step", "\n".join(text.splitlines()[:line])))
        cause = _(
            'Line {line} is not TOML. Write key = value, with text between straight quotes ("), on one line.', line=line
        )
    except TimeoutError:
        cause = _("Its links take too long to train. Use fewer steps of training.")
    except (Mistake, ValueError) as error:
        cause = str(error)
    raise InputError(
        _("{file}, step {step}: {cause}", file=file, step=place, cause=cause)
        if place
        else _("{file}: {cause}", file=file, cause=cause)
    )


def read_guide(source: str | PathLike[str]) -> Guide:
    """It is known by its file's name, without the endings."""
    file = name_of(source)
    try:
        with Path(source).open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(_("{file} cannot be opened: {cause}.", file=file, cause=error.strerror)) from None
    if len(data) > MOST_BYTES:
        raise InputError(_("{file} is too large for a guide: the limit is 1 MB.", file=file))
    try:
        text = data.decode(
            json.detect_encoding(data)
        )  # UTF-8 or UTF-16, with or without a mark, as Notepad saves them.
    except UnicodeError:
        raise InputError(_("{file} is not Unicode text. Save it again, with the encoding UTF-8.", file=file)) from None
    return parse("\n".join(text.splitlines()), re.sub(r"\W+", "-", file.partition(".")[0].lower())[:40] or "own", file)
