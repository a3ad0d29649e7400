"""Reads a guide's TOML file, and tries every step, so that a mistake is found before a class finds it."""

import json
import re
import tomllib
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

from thetalab.data.errors import InputError
from thetalab.data.upload import name_of
from thetalab.engine.tab import read_link
from thetalab.lessons import PAGES, new_tab
from thetalab.lessons.guide import syntax
from thetalab.lessons.guide.steps import Guide, GuideStep
from thetalab.lessons.questions import KINDS
from thetalab.lessons.questions.keys import NAMES, Keys, Mistake, checked, names, one_of
from thetalab.lessons.questions.links import link_to, opened, page_of
from thetalab.locale import _

FORMAT = 1
MOST_BYTES, MOST_STEPS = 2**20, 200
MOST_TRAINING = 200_000  # In steps of a small network, for all the different links that its questions need.
TEXTS = ("title", "link", "say", "check", "hint", "then", "solution")
STEP_KEYS: Keys = {**dict.fromkeys(TEXTS, str), "point": NAMES, "plain": bool}


def _link(text: str) -> str:
    """The page's own address, from a link as Copy link gives it on any computer or as people type it."""
    text = text.strip()
    has_bare_host = re.match(r"[\w-]+([.:][\w.:-]+)(/|\?|$)|localhost(/|\?|$)", text)
    parts = urlsplit(f"//{text}" if has_bare_host else text)
    name = parts.path.rstrip("/").rpartition("/")[2].lower()
    if not name or (name not in PAGES and parts.netloc and parts.path.endswith("/")):  # The app may lie under a path.
        name = next(iter(PAGES))
    one_of("link", name, PAGES)
    others = {"present", "shown", *(key for companion in new_tab().companions.values() for key in companion.parameters)}
    return link_to(
        PAGES[name].address, {key: text for key, text in read_link(parts.query).items() if key not in others}
    )


def _step(raw: object, number: int) -> GuideStep:
    keys = STEP_KEYS
    needed = ["link", "say"]
    check = raw.get("check", "") if isinstance(raw, dict) else ""
    if check != "":
        one_of("check", check, KINDS)
        keys = {**keys, **KINDS[check].keys}
        needed = [*needed, *KINDS[check].needed]
    elif isinstance(raw, dict) and (likely := _kinds_with(set(raw) - set(keys))):
        raise Mistake(_("“check” is missing. With these keys it can be: {known}.", known=", ".join(likely)))
    table = checked(raw, keys, needed)
    link = _link(table["link"])
    solution = table.get("solution") and _link(table["solution"])
    pages = {page_of(link), page_of(solution or link), *([KINDS[check].only_on] if check else [])} - {""}
    if len(pages) > 1:
        raise Mistake(_("Its check, its link and its solution must belong to the same page."))
    return GuideStep(
        table.get("title", str(number)),
        link,
        table["say"],
        KINDS[check].read(table, link, solution or "") if check else None,
        names(table, "point"),
        table.get("plain", False),
        table.get("hint", ""),
        table.get("then", ""),
    )


def _kinds_with(keys: set[str]) -> list[str]:
    return [name for name, kind in KINDS.items() if keys and keys <= set(kind.keys)]


def _try(step: GuideStep, training: dict[str, int]) -> None:
    """Raise `Mistake` unless the step works.

    `training` collects what each link asks for, so that too much is refused before it is done.
    """
    for link in dict.fromkeys([step.link, step.question.uncovered if step.question else step.link]):
        page = opened(link)
        for notice in page.visitor.notices:
            raise Mistake(notice)
        if step.question:
            training[link] = page.training_steps()
    for name in step.point:
        one_of("point", name, ["toolbar", *opened(step.link).panel_names()])
    if sum(training.values()) > MOST_TRAINING:
        raise Mistake(_("Its links take too long to train. Use fewer steps of training."))
    if step.question:
        step.question.try_out()


def parse(text: str, name: str, file: str, tried: bool = True) -> Guide:
    steps: list[GuideStep] = []
    place = 0
    training = dict[str, int]()
    words = syntax.swallowed_words(text)
    try:
        document = tomllib.loads(text)
        if isinstance(version := document.get("format"), int) and version > FORMAT:
            raise Mistake(_("It has format {version}, which needs a newer ThetaLab.", version=version))
        syntax.check_heading(document)
        checked(document, {"format": int, "title": str, "step": list}, ("format", "title", "step"))
        if not 1 <= len(document["step"]) <= MOST_STEPS:
            raise Mistake(_("A guide has 1 to {most} steps.", most=MOST_STEPS))
        for raw in document["step"]:
            place += 1
            syntax.check_backslashes(raw, words)
            steps.append(_step(raw, place))
            if tried:
                _try(steps[-1], training)
        return Guide(name, document["title"], tuple(steps))
    except tomllib.TOMLDecodeError as error:
        place, cause = syntax.explain(error)
    except RecursionError:
        cause = _("It must be a table of keys, as in the example in docs/guides.md.")
    except (Mistake, ValueError) as error:
        cause = str(error)
    raise InputError(
        _("{file}, step {step}: {cause}", file=file, step=place, cause=cause)
        if place
        else _("{file}: {cause}", file=file, cause=cause)
    )


def read_guide(source: str | PathLike[str]) -> Guide:
    """The guide in a TOML file. Its name is the file's, without the endings."""
    file = name_of(source)
    try:
        with Path(source).open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(_("{file} cannot be opened: {cause}.", file=file, cause=error.strerror)) from None
    if len(data) > MOST_BYTES:
        raise InputError(_("{file} is too large for a guide: the limit is 1 MB.", file=file))
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8 or UTF-16, as Notepad saves them.
    except UnicodeError:
        raise InputError(_("{file} is not Unicode text. Save it again, with the encoding UTF-8.", file=file)) from None
    return parse("\n".join(text.splitlines()), re.sub(r"\W+", "-", file.partition(".")[0].lower())[:40] or "own", file)
