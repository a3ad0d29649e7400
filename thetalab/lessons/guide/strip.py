"""The guide's button, and its strip."""

from markupsafe import Markup

from thetalab.engine import controls as c
from thetalab.lessons.guide import handin, progress
from thetalab.lessons.guide.progress import RIGHT
from thetalab.lessons.guide.state import GuideState
from thetalab.lessons.guide.steps import Guide, GuideStep
from thetalab.lessons.questions.links import link_to
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.task import Task
from thetalab.locale import _, translate
from thetalab.views.markup import Child, bold, box, muted, span, tag

KEY = "thetalab-guides"
MOST_LISTED = 6


class GuideStrip(GuideState):
    def tools(self) -> Child:
        words = [c.icon("guide"), span(_("Guide"), css="stays")]
        event = "guide:close" if self.guide else "guide:open"
        return [
            c.button(words, event, label=_("Guide"), pressed=bool(self.guide), css="quiet"),
            c.remembered(KEY, "guide:recall", progress.write(self.progress) if self.recalled else None),
        ]

    def strip(self) -> Child:
        if not (guide := self.guide):
            return None
        step = self.step
        words, answers = (self.words(step), self.controls(step)) if step else self.summary(guide)
        return tag(
            "section",
            self.navigation(guide),
            box("guide-words", words),
            box("guide-answers", answers),
            css="guide",
            role="region",
            aria_label=_("Guide"),
            data_once=True,
        )

    def navigation(self, guide: Guide) -> Markup:
        count, results = len(guide.steps), self.progress_in(guide).results
        steps = {
            n: f"{n}. {translate(step.title)}{' ✓' * (results.get(key) == RIGHT)}"
            for n, (step, key) in enumerate(zip(guide.steps, guide.keys, strict=True), 1)
        }
        guides = {name: translate(other.title) for name, other in self.guides.items()}
        return box(
            "guide-steps",
            c.button(c.icon("previous"), "guide:move", -1, label=_("Previous step of the guide"), enabled=self.at > 1),
            c.menu(
                f"{min(self.at, count)} / {count}",
                c.select(_("Lesson"), "guide:open", guides, guide.name),
                c.select(_("Go to"), "guide:step", steps | {count + 1: _("Summary")}, self.at),
                c.button(_("Results of a class"), "review:open", 1, css="quiet"),
                once=True,
            ),
            c.button(c.icon("next"), "guide:move", 1, label=_("Next step of the guide"), enabled=self.at <= count),
        )

    @property
    def solved(self) -> bool:
        """Whether what the step says afterwards is true of the screen."""
        return self.visit.standing if isinstance(self.question, Task) else self.visit.answered

    @property
    def strayed(self) -> bool:
        """Whether the page on show is no longer the one that the step is about."""
        question, lesson = self.question, self.tab.lesson
        if not self.on_its_page or not question:
            return not self.on_its_page
        if isinstance(question, Task):
            return not question.fits(lesson)
        if self.visit.answered:
            return lesson.settings() != question.last_settings
        return lesson.settings() != question.first_settings or not question.fits(lesson)

    def reason(self) -> str:
        question, wrong = self.question, self.visit.wrong
        if isinstance(question, Task):
            asked = (wrong is not None or self.strayed) and self.on_its_page and not self.verdict.right
            return self.verdict.reason if asked else ""
        if isinstance(question, Prediction) and wrong is not None:
            return question.verdict(wrong).reason or _("That is not it.")
        return ""

    def words(self, step: GuideStep) -> Child:
        if not self.solved:
            reason = self.reason()
            hint = self.visit.hinted and muted(translate(step.hint))
            news = c.status(_("Feedback"), reason and span(reason, css="neg"), " ", hint)
            return [c.note(translate(step.say), css="say"), news]
        if self.visit.earned:
            verdict = _("✓ Right.")
        elif isinstance(step.question, Prediction):
            verdict = _("The answer: {answer}.", answer=step.question.in_words(step.question.right_answer))
        else:
            verdict = _("This is one solution.") if step.question else ""
        return [
            c.note(translate(step.say), css="say asked"),
            c.status(_("Feedback"), bold(verdict, css="pos"), " ", translate(step.then)),
        ]

    def controls(self, step: GuideStep) -> Child:
        """The answer box and the buttons for a step. Trying things out on its page never takes a prediction's away."""
        question = step.question
        visit = self.visit
        strayed = self.strayed
        if not self.on_its_page or (strayed and isinstance(question, Task) and not visit.answered):
            return c.button(_("Back to this step"), "guide:return", css="primary")
        back = strayed and c.button(_("Back to this step"), "guide:return", css="quiet")
        if visit.answered or not question:
            # It names the next step, so that a second click on it cannot skip one.
            onward = c.button([_("Continue"), c.icon("next")], "guide:step", self.at + 1, css="primary")
            return [back, not self.tab.visitor.presenting and onward]
        tried = visit.wrong is not None
        if visit.hinted or (tried and not step.hint):
            help_: Child = c.button(_("Show the solution"), "guide:solve", css="quiet")
        else:
            help_ = tried and c.button(_("Hint"), "guide:hint", css="quiet")
        return [question.box(self.sheet), help_, back]

    def summary(self, guide: Guide) -> tuple[Child, Child]:
        done, presenting = self.progress_in(guide), self.tab.visitor.presenting
        steps = enumerate(zip(guide.steps, guide.keys, strict=True), 1)
        again = [(n, step) for n, (step, key) in steps if step.question and done.results.get(key) != RIGHT]
        listed = [] if presenting else again if self.lists_all else again[:MOST_LISTED]
        links = [c.button(translate(step.title), "guide:step", n, css="inline") for n, step in listed]
        if 0 < len(listed) < len(again):
            links.append(
                c.button(_("and {count} more", count=len(again) - len(listed)), "guide:list", css="inline quiet")
            )
        if not again:
            outcome = _("You answered every question right the first time.")
        else:
            outcome = _("These are worth another look:") if listed else ""
        words = [c.note(bold(_("That was the last step.")), " ", outcome, css="say"), c.row(links)]

        names = list(self.guides)
        following = [
            c.button(translate(self.guides[name].title), "guide:open", name, css="primary")
            for name in names[names.index(guide.name) + 1 :][:1]
        ]
        link = link_to("/", {"done": f"{guide.name}~{handin.write(guide, done)}"})
        hand_in = bool(done.results) and not presenting and tag(
            "button", c.icon("link"), span(_("Copy a link for your teacher")), data_do="copy", data_address=link,
            data_done=_("Copied"),
        )  # fmt: skip
        return c.status(_("Summary"), words), [hand_in, c.button(_("Start again"), "guide:restart"), following]
