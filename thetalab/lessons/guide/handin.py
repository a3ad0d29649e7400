"""A student's summary of a guide as a short text, which a link carries to the teacher. It names nobody."""

import re
import zlib
from contextlib import suppress
from typing import NamedTuple

from thetalab.lessons.guide.progress import HELPED, RIGHT, SHOWN, TRIED, Progress
from thetalab.lessons.guide.steps import Guide, GuideStep
from thetalab.lessons.questions.question import Answer

LETTERS = {RIGHT: "r", HELPED: "h", SHOWN: "s", TRIED: "t"}
# The student's random id, the guide's fingerprint, and for each step its result's letter and the first wrong answer.
FORM = re.compile(r"1_([0-9a-f]{8})_([0-9a-f]{8})_([-.0-9a-z_]*)_z")


class Summary(NamedTuple):
    id: str
    answers: dict[int, Answer]  # By the number of the step. Only one given at the first try is right.


def _fingerprint(guide: Guide) -> str:
    return f"{zlib.crc32('|'.join(guide.keys).encode()):08x}"


def write(guide: Guide, progress: Progress) -> str:
    def mark(key: str) -> str:
        letter = LETTERS.get(progress.results.get(key, ""), "")
        return letter and letter + re.sub(r"[^-.0-9e]", "", progress.wrong.get(key, ""))

    return f"1_{progress.id}_{_fingerprint(guide)}_{'_'.join(map(mark, guide.keys))}_z"


def _answer(step: GuideStep, mark: str) -> Answer:
    given = ""
    with suppress(ValueError):
        given = mark[1:] if step.question and step.question.in_words(mark[1:]) else ""
    return Answer(mark[0] == LETTERS[RIGHT], given)


def read(guide: Guide, text: str) -> Summary | None:
    """The summary in a link that a student handed in.

    It is None if the text is cut short, or belongs to another guide or another edition of it.
    """
    found = FORM.fullmatch(text)
    if not found or found[2] != _fingerprint(guide) or len(marks := found[3].split("_")) != len(guide.steps):
        return None
    steps = enumerate(zip(guide.steps, marks, strict=True), 1)
    return Summary(found[1], {n: _answer(step, mark) for n, (step, mark) in steps if mark and step.question})
