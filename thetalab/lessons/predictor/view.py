"""The Predictor page: the input, and a panel for each model."""

from functools import partial

from markupsafe import Markup

from thetalab.data.scored import Model
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.engine.spotlight import Value
from thetalab.lessons.predictor import closer, reports
from thetalab.lessons.predictor.explanations import explanations
from thetalab.lessons.predictor.inputs import Input
from thetalab.lessons.predictor.mistakes import MISTAKES
from thetalab.lessons.predictor.panel import panel_card
from thetalab.lessons.predictor.state import LABEL, SIDES, PredictorState
from thetalab.locale import _, listed
from thetalab.locations import IN_BROWSER
from thetalab.views.markup import Child, bold, box, span, tag

COURSE_WEIGHTS = "97.52%"  # What the exercise states for ex3weights.mat, which is not ours to ship.


def _answer(side: str, page: Predictor) -> Value:
    """One side's answer, for a guide. Both answers and the label share one cover."""
    return Value(page.answer_of(page.panel(side).model), "answers")


class Predictor(PredictorState):
    values = {f"{side} answer": partial(_answer, side) for side in SIDES}

    def answer_of(self, model: Model) -> int:
        """What a model makes of the input as the page gives it, or −1 if there is none."""
        source = Input(self)
        return -1 if source.x is None else int(model.forward(*source.seen_by(model.net)).answer[0])

    def driving_tools(self) -> Child:
        return self.input == "samples" and box(
            "transport",
            c.button(c.icon("previous"), "move", -1, label=_("Previous"), key="ArrowLeft"),
            c.button(c.icon("next"), "move", 1, label=_("Next"), key="ArrowRight", css="primary"),
        )

    def toolbar(self) -> Child:
        inputs = {"samples": _("Samples"), "draw": _("Draw"), "picture": _("Picture")}
        if IN_BROWSER and self.input != "picture":
            del inputs["picture"]
        return [
            c.chips(_("Input"), "input", inputs, self.input, "presets"),
            self.input == "samples" and [self.driving_tools(), box("wide-only", self.disagreeing())],
            not self.closer and box("wide-only", self.explaining()),
            self.menu(),
            c.button(
                [c.icon("lens"), span(_("Look closer"))],
                "closer",
                "" if self.closer else "meant",
                label=_("Look closer"),
                pressed=bool(self.closer),
                css="toggle",
            ),
            not IN_BROWSER and c.paste_target("picture"),
            self.own_digits_badge(),
        ]

    def disagreeing(self) -> Markup:
        on = self.show == "disagree"
        return c.button(
            [tag("i"), _("They disagree")],
            "filter:show",
            "all" if on else "disagree",
            css="switch",
            role="switch",
            aria_checked=on,
        )

    def explaining(self) -> Markup:
        return c.switch(_("Details"), "explain", bool(self.details or self.left_unit or self.right_unit))

    def menu(self) -> Markup:
        exercise = not self.own and c.switch(_("As in the exercise"), "exercise", self.exercise)
        if self.input != "samples":
            framing = c.switch(_("Frame it as MNIST does"), "frame", self.frame)
            return c.menu(
                _("Options"), box("phone", self.explaining()), framing, exercise, marked=self.exercise or not self.frame
            )
        pools = {"held-out": _("Held out"), "all": _("All {count}", count=len(self.digits.y))}
        shows = {"all": _("Any"), "disagree": _("They disagree"), "wrong": _("Both wrong")}
        return c.menu(
            _("Options"),
            c.chips(_("Show"), "filter:show", shows, self.show),
            not self.exercise
            and bool(self.digits.held_out.any())
            and c.chips(_("Samples"), "filter:pool", pools, self.pool),
            c.button(_("Random"), "random", key="r"),
            box("phone", self.explaining()),
            exercise,
            marked=self.exercise or self.show == "wrong" or self.pool == "all",
        )

    def hint_stays(self) -> bool:
        return bool(self.mistakes) and not self.closer

    def hint(self) -> Child:
        if self.closer and (self.mistakes or self.left_off or self.right_off):
            return _("This looks at the models as they are. Your changes to them come back when you close it.")
        if self.mistakes:
            words = _(
                "Made on purpose: {mistakes}.", mistakes=listed(_(MISTAKES[name].title) for name in self.mistakes)
            )
            return [bold(words, css="neg"), " ", c.button(_("Correct it"), "mistakes", css="inline")]
        if self.closer:
            return {
                "meant": _("Say which digit you meant, and see which pixels counted for the answer instead."),
                "fool": _(
                    "Each pixel moves a little, the way that the gradient says. Can you see what the model sees?"
                ),
                "shift": _(
                    "Shift it by two pixels. Then choose the wide network, which was trained on shifted digits too."
                ),
                "templates": _(
                    "Each classifier has one weight for each pixel. Blue counts for its digit, and orange against."
                ),
            }[self.closer]
        if self.exercise and not {self.left, self.right} <= {"one-vs-all", "network"}:
            return _(
                "As in the exercise, one-vs-all and the network are trained on all 5000. The other models are not."
            )
        if self.exercise:
            return _(
                "Trained and scored on all 5000, so nothing is held out. The course’s own weights get {share}; our "
                "network trained for longer.",
                share=COURSE_WEIGHTS,
            )
        if self.input == "draw":
            return _(
                "Draw a digit. Then draw a small one in a corner, turn framing off in Options, and watch both models "
                "fail."
            )
        if self.input == "picture":
            return _("Photograph a digit or a few lines of them. Choose any digit to see why the models read it so.")
        if all(len(panel.chosen.net.thetas) == 1 for panel in self.sides):
            return _("Two models read the same digit. Step through the samples, and compare their answers.")
        return _(
            "Two models read the same digit. Step through the samples, and choose a hidden unit to see what it looks "
            "for."
        )

    def stage(self) -> Child:
        source = Input(self)
        x, card = source.x, source.card()
        label = int(self.digits.y[self.chosen]) if self.input == "samples" and not self.covered(LABEL) else None
        controls = self.closer and closer.controls(self, label if self.meant is None else self.meant)
        if self.closer == "templates":
            return [card, controls, closer.template_cards(self)]
        panels = [panel_card(self, panel, source, label) for panel in self.sides]
        if self.closer == "meant" and x is not None and not self.covered(1):
            return [card, controls, panels, self.part("footnote", closer.neighbours(self, x))]
        return [card, controls, panels, not self.closer and self.part("footnote", self.footnote())]

    def folds(self) -> dict[str, Fold]:
        return {
            "reports": Fold(_("Reports"), lambda: reports.reports(self)),
            "mistakes": Fold(_("Common mistakes"), lambda: reports.mistakes(self)),
            **explanations(),
        }

    def footnote(self) -> Markup:
        outputs = {panel.chosen.net.output for panel in self.sides}
        if outputs == {"sigmoid"}:
            words = _("Each score is a sigmoid of its own, a separate yes or no, so the ten need not sum to 1.")
        else:
            words = _("A model with softmax has scores that sum to 1. Sigmoid scores need not.")
        line: Child = "wide" in (self.left, self.right) and c.note(
            _("The wide network also trained on distorted and generated digits.")
        )
        return box("footnote muted small", c.note(words), line)
