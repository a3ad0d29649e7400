"""Where a tab is in a guide, and what each control of the strip does."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from thetalab.engine import fields
from thetalab.engine.companion import Companion, Pages
from thetalab.engine.fields import BadValue
from thetalab.lessons.guide import checks, library, progress
from thetalab.lessons.guide.progress import HELPED, RIGHT, SHOWN, Progress
from thetalab.lessons.guide.steps import PREDICTIONS, TASKS, Guide, Step
from thetalab.locale import _

SHORTCUTS = ("gate", "build", "flip", "learn")  # These would do a gate's task for the student.


class GuideState(Companion):
    name = "guide"
    parameters = ("guide", "at", "answered", "away")

    def __init__(self, tab: Pages) -> None:
        super().__init__(tab)
        self.guide: Guide | None = None
        self.last = library.SHIPPED[0]  # The guide that the button opens.
        self.own: dict[str, Guide] = {}  # From this tab's Files page.
        self.progress: dict[str, Progress] | None = None  # None until the browser has said what it remembers.
        self.resuming = False
        self.at = 1
        self.begin()

    def begin(self) -> None:
        self.answered, self.answer, self.reason, self.tries, self.hinted, self.result = False, "", "", 0, False, ""

    def inherit(self, earlier: Self) -> None:
        vars(self).update(vars(earlier), tab=self.tab, progress=None)

    @property
    def guides(self) -> dict[str, Guide]:
        return library.for_everyone() | self.own

    @property
    def step(self) -> Step | None:
        """None at the summary, which follows the last step."""
        return self.guide.steps[self.at - 1] if self.guide and self.at <= len(self.guide.steps) else None

    @property
    def results(self) -> dict[str, str]:
        return dict((self.progress or {}).get(self.last, Progress()).results)

    @property
    def away(self) -> bool:
        """Whether the student has wandered off: to another page or, before a prediction, to another question."""
        if not (step := self.step):
            return False
        if self.tab.page != checks.page_of(step.link):
            return True
        if step.check not in PREDICTIONS or self.answered:
            return False
        return checks.asks_another(step, self.tab.lesson)

    # Links.

    def query(self) -> dict[str, str]:
        if not self.guide:
            return {}
        query = {
            "guide": self.guide.name,
            "at": "" if self.resuming else str(self.at),
            "answered": "1" if self.answered else "",
        }
        if self.step and self.step.link != "/" and self.tab.page_address in ("/", "/?present=1"):
            query["away"] = "1"  # Or it would be taken for a link that names only the step.
        return {name: text for name, text in query.items() if text}

    def follow(self, query: Mapping[str, str]) -> None:
        before, self.guide, self.resuming = (
            (self.guide, self.at, self.answered),
            self.guides.get(query["guide"]) if "guide" in query else None,
            False,
        )
        if not self.guide:
            if "guide" in query:
                self.tab.visitor.notify(
                    _("There is no guide “{name}” here. Open its file on the Files page.", name=query["guide"][:30])
                )
            return
        self.last, self.at = self.guide.name, 0
        with suppress(BadValue):
            self.at = fields.read_whole(query.get("at", ""), 1, len(self.guide.steps) + 1)
        if not self.at:
            self.on_open(self.last)
        elif (
            set(query) <= {"guide", "at", "present", "lang", "lead"}
            and self.tab.page == "gates"
            and self.step
            and self.step.link != "/"
        ):
            self.turn(self.at)  # A link written by hand names only the step.
        elif before != (self.guide, self.at, query.get("answered") == "1"):
            self.begin()
            self.answered = query.get("answered") == "1"

    def show(self, link: str) -> None:
        presenting = self.tab.visitor.presenting
        self.tab.visitor.asking = None
        self.tab.show(link)
        self.tab.visitor.presenting = presenting

    def turn(self, at: int) -> None:
        if self.guide:
            self.at, self.resuming = min(max(at, 1), len(self.guide.steps) + 1), False
            self.begin()
            if self.step:
                self.show(self.step.link)

    # Events.

    def takes(self, event: str, text: str) -> bool:
        if self.guide and event == "clicker":
            self.click(1 if text == "next" else -1)
        elif event == "reveal" and self.step and self.tab.visitor.asking:
            self.on_solve("") if self.tab.visitor.presenting else self.tab.visitor.notify(
                _("Give your answer in the guide first.")
            )
        elif event in SHORTCUTS and self.step and self.step.check == "gate" and not (self.answered or self.away):
            self.tab.visitor.notify(_("In this step, set the weights yourself."))
        elif event == "upload:guide":
            self.load(text)
        else:
            return super().takes(event, text)
        return True

    def load(self, upload: str) -> None:
        from thetalab.lessons.guide.reader import read_guide

        with self.tab.visitor.inbox.read(upload) as files:
            guide = read_guide(files[0])
        self.own = {guide.name: guide}
        self.on_open(guide.name)

    def on_recall(self, text: str) -> None:
        self.progress = progress.read(text)
        if self.resuming and self.guide:
            self.on_open(self.guide.name)

    def on_open(self, name: str) -> None:
        """Where the student left it."""
        self.guide = self.guides.get(name or self.last) or self.guides[library.SHIPPED[0]]
        self.last = self.guide.name
        self.turn((self.progress or {}).get(self.last, Progress()).at)
        self.resuming = self.progress is None

    def on_close(self, text: str) -> None:
        self.guide = None

    def on_move(self, text: str) -> None:
        self.turn(self.at + int(text))

    def on_step(self, text: str) -> None:
        self.turn(fields.read_whole(text, 1, 999))

    def on_restart(self, text: str) -> None:
        self.progress = {**(self.progress or {}), self.last: Progress()}
        self.turn(1)

    def on_return(self, text: str) -> None:
        """A task's page is as the student left it."""
        if (step := self.step) and step.check in TASKS and checks.page_of(step.link) in self.tab.lessons:
            self.tab.turn_to(checks.page_of(step.link))
        elif step:
            self.show(step.uncovered if self.answered else step.link)

    def on_type(self, text: str) -> None:
        self.answer = text[:40]

    def on_bit(self, row: str, text: str) -> None:
        self.answer = checks.flipped(self.answer, int(row))

    def on_choose(self, text: str) -> None:
        self.on_type(text)
        self.on_check("")

    def on_check(self, text: str) -> None:
        if (step := self.step) and step.check and not self.answered and not self.away:
            predicted = step.check in PREDICTIONS
            verdict = checks.judge_answer(step, self.answer) if predicted else checks.judge_page(step, self.tab.lesson)
            if verdict.right:
                self.finish(HELPED if self.hinted or (self.tries and predicted) else RIGHT)
            else:
                self.reason, self.tries = verdict.reason or _("That is not it."), self.tries + 1

    def on_hint(self, text: str) -> None:
        self.hinted = True

    def on_solve(self, text: str) -> None:
        self.finish(SHOWN)

    def finish(self, result: str) -> None:
        if not (step := self.step):
            return
        self.answered, self.result, self.reason = True, result, ""
        if step.check in PREDICTIONS or result == SHOWN:
            self.show(step.uncovered)
        if self.progress is not None and not self.tab.visitor.presenting:
            self.progress = {
                **self.progress,
                self.last: Progress(self.at, tuple((self.results | {step.title: result}).items())),
            }

    def click(self, direction: int) -> None:
        """Page Down uncovers the answer and then goes on. Page Up retraces that."""
        asks = bool(self.step and self.step.check)
        if asks and direction > 0 and not self.answered:
            self.on_solve("")
        elif asks and direction < 0 and self.answered:
            self.turn(self.at)
        elif self.at + direction > 0:
            self.turn(self.at + direction)
            if direction < 0 and self.step and self.step.check:
                self.on_solve("")

    def work(self) -> None:
        step, visitor = self.step, self.tab.visitor
        here = step is not None and self.tab.page == checks.page_of(step.link)
        visitor.asking = step.check in PREDICTIONS and not self.answered if step and here else None
        visitor.pointed = step.point if step and here else ()
        if step and here and step.check in TASKS and not self.answered and not visitor.presenting:
            self.tab.lesson.work()
            if checks.judge_page(step, self.tab.lesson).right:
                self.on_check("")
        if self.guide and self.progress is not None and not self.resuming:
            self.progress = {**self.progress, self.last: Progress(self.at, tuple(self.results.items()))}
