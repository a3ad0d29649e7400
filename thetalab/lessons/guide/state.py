"""Where a tab is in a guide, and what each control of the strip does."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from thetalab.data.upload import NamedFile
from thetalab.engine import fields
from thetalab.engine.companion import Companion
from thetalab.engine.events import Event, Kind, looking, unasked
from thetalab.engine.fields import BadValue
from thetalab.engine.presenting import CLICKER, REVEAL
from thetalab.engine.spotlight import Spotlight
from thetalab.lessons.guide import library, progress
from thetalab.lessons.guide.progress import RIGHT, SHOWN, TRIED, Progress
from thetalab.lessons.guide.steps import Guide, GuideStep
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.question import Question, Sheet, Verdict
from thetalab.lessons.questions.table import flipped
from thetalab.lessons.questions.task import Task
from thetalab.locale import _


@dataclass(frozen=True)
class Visit:
    """What has happened since the student came to this step."""

    typed: str = ""
    wrong: str | None = None  # The last answer that was checked and wrong. Its reason is made anew for each picture.
    hinted: bool = False
    answered: bool = False
    earned: bool = False  # By the student, and not by the solution or a link.
    standing: bool = False  # A task's page is right now, and was so when the student let go.
    work: Mapping[str, Any] | None = None  # A task's page when it last fitted, for "Back to this step".


def _is_guide(files: Sequence[NamedFile] | None) -> bool:
    """Whether an upload is a guide.

    Notepad adds .txt to a name, so ".toml" may stand anywhere in it, or the text may have to tell.
    """
    if not files:
        return False
    with files[0].path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"")  # UTF-16 has a zero beside each of these letters.
    return ".toml" in files[0].name.lower() or bool(re.search(rb"(?m)^\s*\[\[?step\]", start))


class GuideState(Companion):
    name = "guide"
    parameters = ("guide", "at", "answered", "away")

    guide: Guide | None = None
    closed: Guide | None = None  # The one that was open until its button was pressed.
    at, visit = 1, Visit()
    own: Mapping[str, Guide] = {}  # From this tab's Files page.
    progress: Mapping[str, Progress] = {}
    recalled = False  # The browser has said what it remembers.
    resuming = False  # The step is not known until then.
    lists_all = False  # The summary does.

    def inherit(self, earlier: Self) -> None:
        super().inherit(earlier)
        self.recalled = False

    @property
    def guides(self) -> dict[str, Guide]:
        return {**library.for_everyone(), **self.own}

    @property
    def step(self) -> GuideStep | None:
        """The step on show, or None at the summary, which follows the last step."""
        return self.guide.steps[self.at - 1] if self.guide and self.at <= len(self.guide.steps) else None

    @property
    def question(self) -> Question | None:
        return self.step.question if self.step else None

    @property
    def on_its_page(self) -> bool:
        return self.step is not None and self.tab.page == self.step.page

    @property
    def sheet(self) -> Sheet:
        return Sheet("guide:{}", self.visit.typed, _("Check"), at_once=True)

    def progress_in(self, guide: Guide) -> Progress:
        return self.progress.get(guide.name) or Progress()

    def record(self, result: str, wrong: str = "") -> None:
        """Note the present step's result in the student's progress. What a presenter does is not recorded."""
        if self.guide and self.question and not self.tab.visitor.presenting:
            done = self.progress_in(self.guide).with_result(self.guide.keys[self.at - 1], result, wrong)
            self.progress = {**self.progress, self.guide.name: done}

    # Links.

    def query(self) -> dict[str, str]:
        if not self.guide:
            return {}
        # Without `away`, a bare Gates page would be taken for a link that names only the step.
        away = self.step and self.step.link != "/" and self.tab.page_address in ("/", "/?present=1")
        query = {
            "guide": self.guide.name,
            "at": not self.resuming and str(self.at),
            "answered": self.visit.answered and "1",
            "away": away and "1",
        }
        return {name: str(text) for name, text in query.items() if text}

    def follow(self, query: Mapping[str, str]) -> None:
        before = (self.guide, self.at, self.visit.answered)
        answered = query.get("answered") == "1"
        if "guide" not in query:
            return self.on_close("")
        if query["guide"] not in self.guides:
            words = _("There is no guide “{name}” here. Open its file on the Files page.", name=query["guide"][:30])
            self.tab.visitor.notify(words)
            return self.on_close("")
        guide, at = self.guides[query["guide"]], 0
        with suppress(BadValue):
            at = fields.read_whole(query.get("at", ""), 1, len(guide.steps) + 1)
        if not at:
            return self.on_open(guide.name)
        if before != (guide, at, answered):
            self.begin(guide, at)
            self.visit = Visit(answered=answered)
        names_only_the_step = not self.tab.lesson.query() and not {"answered", "away"} & set(query)
        if self.step and self.step.link != "/" and self.tab.page == "gates" and names_only_the_step:
            self.turn(at)
        elif self.on_its_page and "own" not in query:
            self.tab.lesson.borrowed = True

    def show(self, link: str) -> None:
        presenting = self.tab.visitor.presenting
        self.tab.show(link, borrowed=True)
        self.tab.visitor.presenting = presenting

    def begin(self, guide: Guide, at: int, resuming: bool = False) -> None:
        self.guide, self.at, self.visit = guide, min(max(at, 1), len(guide.steps) + 1), Visit()
        self.resuming, self.lists_all = resuming, False
        if not resuming:
            self.progress = {
                **self.progress,
                guide.name: replace(self.progress_in(guide), at=self.at, moved=time.time()),
            }

    def turn(self, at: int, guide: Guide | None = None, resuming: bool = False) -> None:
        if guide := guide or self.guide:
            self.begin(guide, at, resuming)
            if self.step:
                self.show(self.step.link)

    # Moving about.

    def takes(self, event: Event, kind: Kind) -> bool:
        question, light = self.question, self.tab.lesson.spotlight
        if self.guide and event.name == CLICKER:
            self.click(1 if event.text == "next" else -1)
        elif event.name == REVEAL and self.on_its_page and (light.asking or light.covers):
            if not light.asking:
                raise BadValue(_("The next step asks about this."))
            if not self.tab.visitor.presenting:
                raise BadValue(_("Give your answer in the guide first."))
            self.on_solve("")
        elif (
            event.is_upload
            and (event.page or self.tab.page) == "files"
            and _is_guide(self.tab.visitor.inbox.uploads.get(event.text))
        ):
            self.load(event.text)
        elif (
            isinstance(question, Task)
            and self.on_its_page
            and not self.visit.answered
            and question.forbids(event.name, kind)
        ):
            raise BadValue(_("In this step, set the weights yourself."))
        else:
            return False
        return True

    def load(self, upload: str) -> None:
        """Read an uploaded guide and open it. A teacher's becomes her class's too."""
        from thetalab.lessons.guide.reader import read_guide

        with self.tab.visitor.inbox.read(upload) as files:
            guide = read_guide(files[0])
        self.own = {guide.name: guide}
        if self.tab.leads:
            library.share(guide)
        self.on_open(guide.name)

    @unasked
    def on_recall(self, text: str) -> None:
        self.progress = progress.merge(self.progress, progress.read(text))
        self.recalled = True
        if self.resuming and self.guide:
            self.on_open(self.guide.name)

    def on_open(self, name: str) -> None:
        """Open a guide where the student left it. With no name, it is the guide that they were in last."""
        guides = self.guides
        begun = [one for one in self.progress if one in guides]
        latest = max(begun, key=lambda one: self.progress[one].moved, default=library.SHIPPED[0])
        guide = guides.get(name) or guides[latest]
        if guide is self.closed and not self.guide and self.progress_in(guide).at == self.at:
            self.guide = guide
            self.on_return("")
        else:
            self.turn(self.progress_in(guide).at, guide, resuming=not self.recalled)

    def on_close(self, text: str) -> None:
        if self.guide:
            self.guide, self.closed = None, self.guide
            self.tab.give_back()

    def on_move(self, text: str) -> None:
        self.turn(self.at + int(text))

    def on_step(self, text: str) -> None:
        self.turn(fields.read_whole(text, 1, 999))

    def on_restart(self, text: str) -> None:
        if self.guide:
            fresh = Progress(restarted=time.time(), id=self.progress_in(self.guide).id)
            self.progress = {**self.progress, self.guide.name: fresh}
            self.turn(1)

    @looking
    def on_list(self, text: str) -> None:
        self.lists_all = True

    def on_return(self, text: str) -> None:
        """Go back to the step's page. A task's has the student's work on it, as it was before they strayed."""
        if not (step := self.step):
            return
        self.show(step.question.uncovered if step.question and self.visit.answered else step.link)
        if self.visit.work:
            self.tab.lesson.restore(
                {**self.visit.work, "visitor": self.tab.visitor, "playing": False, "borrowed": True}
            )
            self.tab.lesson.settle()

    def click(self, direction: int) -> None:
        """Apply a press of the clicker: Page Down uncovers the answer and then goes on, and Page Up retraces that."""
        if self.question and direction > 0 and not self.visit.answered:
            self.on_solve("")
        elif self.question and direction < 0 and self.visit.answered:
            self.turn(self.at)
        elif self.at + direction > 0:
            self.turn(self.at + direction)
            if direction < 0:
                self.on_solve("")

    # Answering.

    def on_type(self, text: str) -> None:
        self.visit = replace(self.visit, typed=text[:40])

    def on_flip(self, text: str) -> None:
        self.on_type(flipped(self.visit.typed, int(text)))

    def on_choose(self, text: str) -> None:
        self.on_type(text)
        self.on_check("")

    def on_check(self, text: str) -> None:
        """Judge a prediction's answer. A task that is right needs no check, so for one this says why it is not."""
        question, typed = self.question, self.visit.typed
        if isinstance(question, Task):
            self.visit = replace(self.visit, wrong="")
        elif isinstance(question, Prediction) and not self.visit.answered:
            if question.verdict(typed).right:
                self.finish(RIGHT)
            elif question.fits(self.tab.lesson):
                self.visit = replace(self.visit, wrong=typed)
                self.record(TRIED, question.tidied(typed))
            else:  # It may be right for the page that the student saw.
                self.on_return("")
                self.tab.visitor.notify(_("The page had changed, so that answer does not count. Look at it again."))

    def on_hint(self, text: str) -> None:
        self.visit = replace(self.visit, hinted=True)
        self.record(TRIED)

    def on_solve(self, text: str) -> None:
        self.finish(SHOWN)

    def uncover(self) -> None:
        """Show the answer because the class has given its own. It is nobody's result."""
        if self.question:
            self.visit = Visit(answered=True)
            self.show(self.question.uncovered)

    def finish(self, result: str) -> None:
        if question := self.question:
            self.visit = replace(self.visit, answered=True, earned=result != SHOWN, wrong=None)
            self.record(result)
            if isinstance(question, Prediction) or result == SHOWN:
                self.visit = replace(self.visit, work=None)
                self.show(question.uncovered)

    # Each picture.

    verdict = Verdict(False)  # On a task's page, as it is being drawn.

    def work(self) -> None:
        """Judge the task anew.

        It is right only while its page is, and becomes right only once the student has let go.
        """
        if not isinstance(task := self.question, Task):
            return
        lesson = self.tab.lesson
        if self.on_its_page:
            lesson.work()
        self.verdict = task.judge("", lesson)
        standing = self.verdict.right and (self.visit.standing or not (self.tab.holding or lesson.glancing))
        work = lesson.snapshot() if task.fits(lesson) else self.visit.work
        self.visit = replace(self.visit, standing=standing, work=work)
        if standing and not self.visit.answered:
            self.finish(RIGHT)

    def spotlight(self) -> Spotlight | None:
        if not (self.guide and self.step and self.on_its_page):
            return None
        light = self.step.spotlight(self.sheet, self.visit.answered)
        sketch = self.question.sketch if self.question and self.visit.hinted and not self.visit.answered else ""
        return replace(light, covers=light.covers | self.guide.covers_ahead(self.at), sketch=sketch)
