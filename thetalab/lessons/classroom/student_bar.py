"""A student's bar above the page: the teacher's words, or her question."""

from thetalab.engine import controls as c
from thetalab.lessons.classroom.board import Poll
from thetalab.lessons.classroom.student import StudentState
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.question import Answer, Question
from thetalab.locale import _, translate
from thetalab.views.markup import Child, bold, box, muted, tag


def _verdict(question: Question, mine: Answer) -> Child:
    if mine.right:
        return bold(_("✓ Your answer was right."), css="pos")
    if not isinstance(question, Prediction):
        return bold(_("✗ Your answer was not right."), css="neg")
    given = question.in_words(mine.given)
    answer = question.in_words(question.right_answer)
    return bold(_("✗ You said {given}. The answer: {answer}.", given=given, answer=answer), css="neg")


class Student(StudentState):
    def tools(self) -> Child:
        return self.in_class and c.remembered("thetalab-visitor", "class:recall", self.secret)

    def strip(self) -> Child:
        """The student's bar. Once the teacher has left, it has only the way back to the student's own work."""
        if not self.in_class:
            return None
        mine = bool(self.saved) and c.button(_("My work"), "class:mine")
        if self.board.has_teacher and self.poll and not self.poll.revealed:
            body, css = self.question_bar(self.poll), "class-bar guide"
        elif self.board.has_teacher or (self.following and not self.board.projection):
            follow = c.switch(_("Follow the teacher"), "class:follow", self.following)
            body, css = [self.news(), mine, follow], "class-bar"
        else:
            return mine and box("row left-behind", mine)
        return tag("section", body, css=css, role="region", aria_label=_("Class"), data_once=True)

    def news(self) -> Child:
        poll, projection = self.poll, self.board.projection
        mine = poll.answers.get(self.secret or "") if poll else None
        verdict = _verdict(poll.prompt.question, mine) if poll and mine and poll.revealed else None
        if not self.following:
            words: Child = None
        elif self.lacks_files:
            words = muted(_("The teacher is showing a file of her own. You see a built-in one in its place."))
        else:
            words = translate(projection.words) if projection else _("Waiting for the teacher…")
        return c.status(_("Teacher"), verdict, " ", words, css="grow")

    def question_bar(self, poll: Poll) -> Child:
        question = poll.prompt.question
        here = self.entered and self.tab.page == question.page
        fits = here and question.fits(self.tab.lesson)
        controls: list[Child] = []
        if not poll.closed and (fits or (here and isinstance(question, Prediction))):
            controls.append(question.box(self.sheet(poll)))
        if not poll.closed and not fits:
            controls.append(c.button(_("Open the question"), "class:question", poll.id, css="primary"))
        return [
            c.note(poll.prompt.words, css="say guide-words"),
            box("guide-answers", self.state(poll, here), controls),
        ]

    def state(self, poll: Poll, here: bool) -> Child:
        """A few words on whether the teacher has the answer that is on the screen."""
        if (self.secret or "") not in poll.answers:
            words = muted(_("Closed")) if poll.closed else None
        elif here and self.sent is not None and self.sent != self.state_of_answer(poll):
            words = bold(_("This change is not sent"), css="neg")
        else:
            words = muted(_("Sent") if self.sent is not None else _("You answered in another tab"))
        return c.status(_("Your answer"), words)
