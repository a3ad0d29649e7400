"""The guide's button, and its strip."""

from markupsafe import Markup

from thetalab.data.logic import ROW_NAMES
from thetalab.engine import controls as c
from thetalab.lessons.guide import checks, progress
from thetalab.lessons.guide.progress import RIGHT, SHOWN
from thetalab.lessons.guide.state import GuideState
from thetalab.lessons.guide.steps import PREDICTIONS, Guide, Step
from thetalab.locale import _, translate
from thetalab.views.markup import Child, bold, box, muted, span, tag

KEY = "thetalab-guides"
MOST_LISTED = 6


class GuideStrip(GuideState):
    def tools(self) -> Child:
        words = [c.icon("guide"), span(_("Guide"), css="stays")]
        button = c.button(
            words,
            "guide:close" if self.guide else "guide:open",
            label=_("Guide"),
            pressed=bool(self.guide),
            css="quiet",
        )
        return [
            button,
            c.remembered(KEY, "guide:recall", None if self.progress is None else progress.write(self.progress)),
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
        )

    def navigation(self, guide: Guide) -> Markup:
        count, done = len(guide.steps), self.answered or not (self.step and self.step.check)
        marks = {title: " ✓" if result == RIGHT else "" for title, result in self.results.items()}
        steps = {
            n: f"{n}. {translate(step.title)}{marks.get(step.title, '')}" for n, step in enumerate(guide.steps, 1)
        } | {count + 1: _("Summary")}
        guides = {name: translate(other.title) for name, other in self.guides.items()}
        return box(
            "guide-steps",
            c.button(c.icon("previous"), "guide:move", -1, label=_("Previous step of the guide"), enabled=self.at > 1),
            c.menu(
                f"{min(self.at, count)} / {count}",
                c.select(_("Lesson"), "guide:open", guides, guide.name),
                c.select(_("Go to"), "guide:step", steps, self.at),
                once=True,
            ),
            c.button(
                c.icon("next"),
                "guide:move",
                1,
                label=_("Next step of the guide"),
                enabled=self.at <= count,
                css=(done and "primary",),
            ),
        )

    def words(self, step: Step) -> Child:
        if not self.answered:
            news = [self.reason and span(self.reason, css="neg"), " ", self.hinted and muted(translate(step.hint))]
            return [c.note(translate(step.say), css="say"), c.status(_("Feedback"), news)]
        if self.result not in (SHOWN, ""):
            verdict = _("✓ Right.")
        elif step.check in PREDICTIONS:
            verdict = _("The answer: {answer}.", answer=checks.in_words(step, checks.right_answer(step)))
        else:
            verdict = _("This is one solution.") if self.result else ""
        return [
            c.note(translate(step.say), css="say asked"),
            c.status(_("Feedback"), bold(verdict, css="pos"), " ", translate(step.then)),
        ]

    def controls(self, step: Step) -> Child:
        if self.away:
            return c.button(_("Back to this step"), "guide:return", css="primary")
        if self.answered or not step.check:
            return not self.tab.visitor.presenting and c.button(
                [_("Continue"), c.icon("next")], "guide:move", 1, css="primary"
            )
        if self.hinted or (self.tries and not step.hint):
            help_: Child = c.button(_("Show the solution"), "guide:solve", css="quiet")
        else:
            help_ = self.tries > 0 and c.button(_("Hint"), "guide:hint", css="quiet")
        return [answer_controls(step, self.answer, "guide", _("Check")), help_]

    def summary(self, guide: Guide) -> tuple[Child, Child]:
        again = [
            (n, step) for n, step in enumerate(guide.steps, 1) if step.check and self.results.get(step.title) != RIGHT
        ]
        if not again or self.tab.visitor.presenting:
            words: Child = c.note(
                bold(_("That was the last step.")),
                " ",
                not again and _("You answered every question right the first time."),
                css="say",
            )
        else:
            links = [c.button(translate(step.title), "guide:step", n, css="inline") for n, step in again[:MOST_LISTED]]
            more = len(again) > MOST_LISTED and muted(_("and {count} more", count=len(again) - MOST_LISTED))
            words = [
                c.note(bold(_("That was the last step.")), " ", _("These are worth another look:"), css="say"),
                c.row(links, more),
            ]
        names = list(self.guides)
        following = [
            c.button(translate(self.guides[name].title), "guide:open", name, css="primary")
            for name in names[names.index(guide.name) + 1 :][:1]
        ]
        return c.status(_("Summary"), words), [c.button(_("Start again"), "guide:restart"), following]


def answer_controls(step: Step, answer: str, owner: str, send: str) -> Child:
    """How a question is answered, in the guide or in a class. The events go to the `owner`."""
    if step.check == "choice":
        return [
            c.button(translate(option.text), f"{owner}:choose", n, pressed=str(n) == answer, css="toggle option")
            for n, option in enumerate(step.options)
        ]
    controls: Child = None
    if step.check == "number":
        controls = c.cell_box(_("Your answer"), f"{owner}:type", answer, css="typed", data_enter=f"{owner}:check")
    elif step.check == "table":
        hues = {"0": "neg tint", "1": "pos tint"}
        controls = [
            box(
                "guess",
                muted(name),
                c.button(
                    bit,
                    f"{owner}:bit:{i}",
                    label=_("Your answer for {row}: {bit}", row=name, bit=bit),
                    css=("bit", hues.get(bit)),
                ),
            )
            for i, (name, bit) in enumerate(zip(ROW_NAMES, answer.ljust(4, "?"), strict=False))
        ]
    return [controls, c.button(send, f"{owner}:check")]
