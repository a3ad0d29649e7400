"""The teacher's bar above the page."""

from thetalab.engine import controls as c
from thetalab.lessons.classroom.board import Poll
from thetalab.lessons.classroom.results import results
from thetalab.lessons.classroom.teacher import TeacherState
from thetalab.locale import _, ngettext
from thetalab.views.markup import Child, bold, box, tag


class Teacher(TeacherState):
    def strip(self) -> Child:
        if not self.tab.leads:
            return None
        project = not self.is_projector and c.button(_("Make this window the projector"), "lead:project", css="quiet")
        body = self.poll_bar(poll) if (poll := self.board.poll) else self.idle_bar()
        return tag("section", body, project, css="class-bar", role="region", aria_label=_("Class"), data_once=True)

    def idle_bar(self) -> Child:
        prompt = self.askable
        if not self.is_projector:
            words = _("The class follows your other window. It does not see this one.")
        elif prompt:
            words = _("You lead the class. Press Join to show its QR code.")
        else:
            words = _("To ask the class, open a guide’s question, a gate, or the drawing pad.")
        chooses_digit = self.is_projector and prompt and not prompt.guide and prompt.drawn
        return [
            c.note(words, css="muted grow"),
            bool(chooses_digit) and c.select(_("Digit"), "lead:digit", {k: str(k) for k in range(10)}, self.digit),
            c.button(_("Results"), "review:open", 1, css="quiet"),
            c.button(_("Ask the class"), "lead:ask", enabled=bool(prompt), css="primary"),
        ]

    def poll_bar(self, poll: Poll) -> Child:
        viewing, view = self.viewing == poll.id, f"lead:view:{poll.id}"
        if poll.revealed:
            next_ = c.button(_("Answers"), view, int(not viewing), pressed=viewing, css="toggle")
        elif poll.prompt.drawn and not viewing:
            next_ = c.button(_("Preview the drawings"), view, 1, css="primary")
        else:
            next_ = c.button(_("Reveal the answers"), "lead:reveal", poll.id, css="primary")
        words = c.note(poll.prompt.words, css="say")
        in_strip = self.guide.step is poll.prompt.step  # The guide says it already.
        return [
            box("grow", not in_strip and words),
            c.status(_("Answers"), bold(ngettext("{n} answer", "{n} answers", len(poll.answers)))),
            next_,
            c.button(_("End the question"), "lead:end", poll.id),
            viewing and box("card results", in_strip and words, results(poll)),
        ]
