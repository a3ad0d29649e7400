"""What the class got wrong, worst first: in the lecture, and in the summaries that students hand in as links."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from thetalab.engine import controls as c
from thetalab.engine.companion import Companion
from thetalab.engine.events import looking
from thetalab.engine.fields import BadValue
from thetalab.lessons.classroom import board, prompts
from thetalab.lessons.classroom.board import Poll
from thetalab.lessons.classroom.prompts import Prompt
from thetalab.lessons.guide import handin
from thetalab.lessons.guide.state import GuideState
from thetalab.lessons.guide.steps import Guide
from thetalab.lessons.questions.question import Answer
from thetalab.locale import _, ngettext, translate
from thetalab.views import tables
from thetalab.views.markup import Child, muted, tag
from thetalab.views.text import percent

MOST_SUMMARIES = 5000
LINK = re.compile(r"[?&]done=([^~\s&]*)~([-.\w]*?_z|[-.\w]*)")  # Pasting may run the links together.


class Row(NamedTuple):
    key: str
    prompt: Prompt
    answers: Sequence[Answer]
    poll: Poll | None = None  # Without one, the answers were handed in.

    @property
    def right(self) -> int:
        return sum(answer.right for answer in self.answers)

    @property
    def where(self) -> str:
        return _("In class") if self.poll else _("At home")


def _plain_cell(text: str) -> str:
    """The text as a CSV cell that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


class Review(Companion):
    name = "review"
    parameters = ("done",)

    shown = False
    summaries: Mapping[tuple[str, str], tuple[Guide, handin.Summary]] = {}  # By the guide's name and the student's id.

    def follow(self, query: Mapping[str, str]) -> None:
        if "done" in query:
            self.shown = True
            self.on_paste(f"?done={query['done']}")

    @looking
    def on_open(self, text: str) -> None:
        self.shown = text == "1"

    def on_paste(self, text: str) -> None:
        """Read the summaries that are linked in a pasted text. A student's later one replaces the earlier."""
        guides = self.tab.companion(GuideState).guides
        found = {}
        unread = 0
        links = LINK.findall(unquote(text))
        for name, rest in links:
            if name in guides and (summary := handin.read(guides[name], rest)):
                found[name, summary.id] = guides[name], summary
            else:
                unread += 1
        if len({*self.summaries, *found}) > MOST_SUMMARIES:
            return self.tab.visitor.notify(_("That is more than {most} summaries.", most=MOST_SUMMARIES))
        self.summaries = {**self.summaries, **found}
        if unread or (text.strip() and not links):
            self.tab.visitor.notify(
                ngettext(
                    "{n} link is not counted. It is cut short or is no summary, or its guide is not open here or has "
                    "changed.",
                    "{n} links are not counted. They are cut short or are no summaries, or their guide is not open "
                    "here or has changed.",
                    unread or 1,
                )
            )

    def rows(self) -> list[Row]:
        polls = board.BOARD.polls if self.tab.leads else []
        rows = [
            Row(poll.id, poll.prompt, list(poll.all().values()), poll)
            for poll in list(polls)
            if poll.answers and (poll.revealed or poll is not board.BOARD.poll)
        ]
        guides, handed_in = {}, defaultdict(list)
        for guide, summary in self.summaries.values():
            guides[guide.name] = guide
            for number, answer in summary.answers.items():
                handed_in[guide.name, number].append(answer)
        for (name, number), answers in handed_in.items():
            if number <= len(guides[name].steps) and (prompt := prompts.of_step(guides[name], number)):
                rows.append(Row(f"{name} {number}", prompt, answers))
        return sorted(rows, key=lambda row: (row.right / len(row.answers), -len(row.answers), row.prompt.number))

    def on_again(self, key: str) -> None:
        row = next((row for row in self.rows() if row.key == key), None)
        if self.tab.leads and (poll := board.BOARD.poll) and not poll.revealed:
            raise BadValue(_("The class is answering. Reveal the answers, or end the question."))
        self.shown = False
        if row and row.poll:
            board.BOARD.show_again(row.poll)
        elif row:
            self.tab.companion(GuideState).turn(row.prompt.number, row.prompt.guide)

    def download(self, name: str) -> bytes:
        file = io.StringIO()
        head = [
            _("Question"),
            _("Guide"),
            _("Where"),
            _("Answers"),
            _("Right"),
            _("Commonest wrong answer"),
            _("Given by"),
        ]
        lines: list[Sequence[object]] = [head]
        for row in self.rows():
            guide = row.prompt.guide
            wrong = row.prompt.question.commonest_wrong(row.answers)
            texts = map(_plain_cell, [row.prompt.title, translate(guide.title) if guide else "", row.where])
            slip = (_plain_cell(wrong.words), wrong.total) if wrong else ("", "")
            lines.append([*texts, len(row.answers), row.right, *slip])
        csv.writer(file).writerows(lines)
        return file.getvalue().encode("utf-8-sig")

    def line(self, row: Row) -> list[Child]:
        wrong = row.prompt.question.commonest_wrong(row.answers)
        share = row.right / len(row.answers)
        return [
            [row.prompt.title, " ", muted(row.where)],
            _("{right} of {count} ({share})", right=row.right, count=len(row.answers), share=percent(round(share, 2))),
            wrong and [wrong.words, " ", muted(f"× {wrong.total}")],
            c.button(_("Show it again"), "review:again", row.key),
        ]

    def strip(self) -> Child:
        if not self.shown:
            return None
        rows = self.rows()
        head = [_("Question"), _("Right"), _("Commonest wrong answer"), tag("span", _("Show it again"), css="unseen")]
        table = (
            tables.table(_("Results"), head, map(self.line, rows)) if rows else c.note(_("There are no answers yet."))
        )
        paste = c.cell_box(_("Students’ links"), "review:paste", "", placeholder=_("Paste them here"), css="typed")
        count = ngettext("{n} summary handed in", "{n} summaries handed in", len(self.summaries))
        tools = [
            bool(rows) and c.download("CSV", "results.csv", owner=self.name),
            c.button(c.icon("close"), "review:open", 0, label=_("Close"), key="Escape", css="quiet"),
        ]
        return c.card(
            "review",
            _("Results, the worst first"),
            c.row(c.labelled(_("Students’ links"), paste), c.status(_("Summaries"), count, css="muted")),
            tag("div", table, css="review-rows", tabindex=0),
            css="results",
            tools=tools,
            save=False,
        )
