"""The Predictor page: the input, and a panel for each model."""

import numpy as np
from markupsafe import Markup

from nncore import Array
from thetalab.data import scored
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import Prepared
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.predictor import reports
from thetalab.lessons.predictor.explanations import explanations
from thetalab.lessons.predictor.mistakes import MISTAKES
from thetalab.lessons.predictor.panel import doubt, panel_card
from thetalab.lessons.predictor.state import LABEL, PredictorState
from thetalab.locale import _
from thetalab.views import digit_figures, raster, svg
from thetalab.views.markup import Child, bold, box, muted, tag
from thetalab.views.text import fixed

COURSE_WEIGHTS = "97.52%"  # What the exercise states for ex3weights.mat, which is not ours to ship.


class Predictor(PredictorState):
    def toolbar(self) -> Child:
        inputs = {"samples": _("Samples"), "draw": _("Draw"), "picture": _("Picture")}
        stepping = box(
            "transport",
            c.button(c.icon("previous"), "move", -1, label=_("Previous"), key="ArrowLeft"),
            c.button(c.icon("next"), "move", 1, label=_("Next"), key="ArrowRight", css="primary"),
        )
        return [
            c.chips(_("Input"), "input", inputs, self.input, "presets"),
            self.input == "samples" and stepping,
            self.menu(),
            self.own_digits_badge(),
        ]

    def menu(self) -> Markup:
        exercise = not self.own and c.switch(_("As in the exercise"), "exercise", self.exercise)
        if self.input != "samples":
            framing = c.switch(_("Frame it as MNIST does"), "frame", self.frame)
            return c.menu(_("Options"), framing, exercise, marked=self.exercise or not self.frame)
        pools = {"held-out": _("Held out"), "all": _("All {count}", count=len(self.digits.y))}
        shows = {"all": _("Any"), "disagree": _("They disagree"), "wrong": _("Both wrong")}
        return c.menu(
            _("Options"),
            c.chips(_("Show"), "filter:show", shows, self.show),
            not self.exercise
            and bool(self.digits.held_out.any())
            and c.chips(_("Samples"), "filter:pool", pools, self.pool),
            c.button(_("Random"), "random", key="r"),
            exercise,
            marked=self.exercise or self.show != "all" or self.pool == "all",
        )

    def hint_stays(self) -> bool:
        return bool(self.mistakes)

    def hint(self) -> Child:
        if self.mistakes:
            words = _(
                "Made on purpose: {mistakes}.", mistakes=", ".join(_(MISTAKES[name].title) for name in self.mistakes)
            )
            return [bold(words, css="neg"), " ", c.button(_("Correct it"), "mistakes", css="inline")]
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
            return _("Photograph one digit, and see the 400 numbers that the models make of it.")
        return _(
            "Two models read the same digit. Step through the samples, and choose a hidden unit to see what it looks "
            "for."
        )

    def stage(self) -> Child:
        x: Array | None
        label = None
        if self.input == "samples":
            x, card = self.digits.X[self.chosen], self.sample_card(self.chosen)
            label = None if self.covered(LABEL) else int(self.digits.y[self.chosen])
        else:
            prepared = self.prepared()
            x, card = (
                prepared.x if prepared else None,
                self.pad_card(prepared) if self.input == "draw" else self.picture_card(prepared),
            )
        panels = [panel_card(self, panel, x, label) for panel in self.sides]
        return [card, panels, self.part("footnote", self.footnote(x))]

    def folds(self) -> dict[str, Fold]:
        return {
            "reports": Fold(_("Reports"), lambda: reports.reports(self)),
            "mistakes": Fold(_("Common mistakes"), lambda: reports.mistakes(self)),
            **explanations(),
        }

    def place_in_pool(self, sample: int) -> str:
        pool = self.matching
        size, place = f"{len(pool):,}", int(np.searchsorted(pool, sample))
        kind = {
            ("all", True): _("{count} digits", count=size),
            ("all", False): _("{count} held-out digits", count=size),
            ("disagree", True): _("{count} digits where they disagree", count=size),
            ("disagree", False): _("{count} held-out digits where they disagree", count=size),
            ("wrong", True): _("{count} digits that both get wrong", count=size),
            ("wrong", False): _("{count} held-out digits that both get wrong", count=size),
        }[self.show, self.whole_pool]
        if sample in pool[place : place + 1]:
            return _("No. {place} of the {digits}", place=f"{place + 1:,}", digits=kind)
        return _("Not among the {digits}", digits=kind)

    def sample_card(self, sample: int) -> Markup:
        title = _("Sample {sample}", sample=sample)
        label = c.cover(LABEL) if self.covered(LABEL) else int(self.digits.y[sample])
        return self.card(
            "input",
            title,
            digit_figures.picture(raster.ink(self.panel("left").altered.prepare(self.digits.X[sample])), title),
            c.status(_("Label"), muted(_("labelled")), " ", label, css="big-label"),
            c.note(self.place_in_pool(sample), css="muted centred"),
            c.button(_("Copy to the pad and alter it"), "alter", css="last"),
            css="of-sample",
        )

    def framing(self, prepared: Prepared | None) -> Child:
        stages = (
            [digit_figures.captioned(raster.ink(image), _(caption)) for caption, image in prepared.stages]
            if prepared
            else []
        )
        summary = tag("summary", c.icon("next"), _("How it becomes 400 numbers"))
        return tag("details", summary, box("stages", stages), css="framing")

    def picture_card(self, prepared: Prepared | None) -> Markup:
        chooser = c.file_input(_("Choose or take a picture"), "picture", accept="image/*,.heic,.heif")
        if not self.workspace.picture:
            words = _(
                "One digit, in any pen, on plain or lined paper. PNG, JPEG, WebP, BMP or HEIC, up to 50 megapixels."
            )
            return self.card("input", _("Picture"), chooser, c.note(words), css="empty", save=False)
        photo = digit_figures.picture(raster.photo(self.workspace.picture.picture), _("Your picture"), "")
        return self.card("input", _("Picture"), box("original", photo), chooser, self.framing(prepared))

    def pad_card(self, prepared: Prepared | None) -> Markup:
        size = pad.SIZE
        drawing = svg.figure(
            size,
            size,
            _("What is drawn"),
            svg.rect(0, 0, size, size, "slate"),
            self.copy is not None and svg.image(0, 0, size, size, raster.ink(self.digits.X[self.copy])),
            not prepared and svg.text(size / 2, size / 2, _("Draw a digit here"), "prompt"),
            svg.path(
                "".join(f"M{' '.join(map(str, stroke))}h0" for stroke in self.ink), "stroke-ink", stroke_width=pad.PEN
            ),
        )
        canvas = tag("canvas", role="img", aria_label=_("Drawing pad"), width=512, height=512, data_pad=pad.PEN)
        tools = [c.button(_("Undo"), "undo", key="u"), c.button(_("Clear"), "clear", key="c")]
        return self.card(
            "input", _("Draw"), box("pad", drawing, canvas), self.framing(prepared), tools=tools, save=False
        )

    def footnote(self, x: Array | None) -> Markup:
        outputs = {panel.chosen.net.output for panel in self.sides}
        if outputs == {"sigmoid"}:
            words = _("Each score is a sigmoid of its own, a separate yes or no, so the ten need not sum to 1.")
        else:
            words = _("A model with softmax has scores that sum to 1. Sigmoid scores need not.")
        line: Child = "wide" in (self.left, self.right) and c.note(
            _("The wide network also trained on distorted and generated digits.")
        )
        if self.input != "samples" and x is not None and not self.covered(1):
            forward = scored.shipped("wide").net.forward(x)
            reading = {"digit": bold(int(forward.answer[0])), "score": fixed(forward.output.max())}
            line = c.status(
                _("Wide model"),
                _(
                    "The wide network, trained with distorted and generated digits too, reads {digit} ({score}, "
                    "unsure)",
                    **reading,
                )
                if doubt(forward.output[0])
                else _(
                    "The wide network, trained with distorted and generated digits too, reads {digit} ({score})",
                    **reading,
                ),
            )
        return box("footnote muted small", c.note(words), line)
