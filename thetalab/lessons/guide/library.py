"""The guides that everyone has: ours, the one given to `thetalab --guide`, and the teacher's."""

from functools import cache
from os import PathLike
from pathlib import Path

from thetalab.lessons.guide.steps import Guide

SHIPPED = ("week4", "learning")
_ADDED: dict[str, Guide] = {}


@cache
def _shipped(name: str) -> Guide:
    from thetalab.lessons.guide.reader import parse

    path = Path(__file__).with_name("guides") / f"{name}.toml"
    return parse(path.read_text(encoding="utf-8"), name, path.name, tried=False)  # The tests try them.


def for_everyone() -> dict[str, Guide]:
    return {name: _shipped(name) for name in SHIPPED} | _ADDED


def add_to_all(path: str | PathLike[str]) -> str:
    from thetalab.lessons.guide.reader import read_guide

    return share(read_guide(path))


def share(guide: Guide) -> str:
    _ADDED[guide.name] = guide
    return guide.name


def work_out_answers() -> None:
    for guide in for_everyone().values():
        for step in guide.steps:
            if step.question:
                step.question.try_out()
