"""Predictor: one digit, two models, and why each answers as it does."""

from collections.abc import Hashable

import numpy as np

import nncore
from nncore import Array, explain
from thetalab.data import shelf
from thetalab.data.digits import PIXELS
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import Prepared
from thetalab.data.mistakes import MISTAKES
from thetalab.ui import chrome
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons import predictor_reports
from thetalab.ui.lessons.predictor_panel import doubt, panel_card
from thetalab.ui.lessons.predictor_state import PredictorState
from thetalab.views import digit_figures, raster, svg
from thetalab.views.text import fixed

LABEL = 2  # The presenter reveals the two answers, and then the label.
COURSE_WEIGHTS = "97.52%"  # What the exercise states for ex3weights.mat, which is not ours to ship.


class Predictor(PredictorState):
    _reports: tuple[Hashable, str] = (None, "")

    def answers(self) -> int:
        return LABEL + (self.input == "samples")

    def toolbar(self) -> str:
        tools = [
            c.chips(
                "Input", "input", {"samples": "Samples", "draw": "Draw", "picture": "Picture"}, self.input, "presets"
            )
        ]
        if self.input == "samples":
            pools = {"held-out": "Held out", "all": f"All {len(self.digits.y)}"}
            shows = {"all": "Any", "disagree": "They disagree", "wrong": "Both wrong"}
            tools += [
                c.chips("Samples", "filter:pool", pools, self.pool)
                * (not self.exercise and bool(self.digits.held_out.any())),
                c.chips("Show", "filter:show", shows, self.show),
                c.box(
                    "transport",
                    c.button(c.icon("previous"), "move", -1, label="Previous", key="ArrowLeft"),
                    c.button(c.icon("next"), "move", 1, label="Next", key="ArrowRight", css="primary"),
                ),
                c.button("Random", "random", key="r"),
            ]
        else:
            tools.append(c.switch("Frame it as MNIST does", "frame", self.frame))
        return "".join(tools) + (
            self.own_digits_badge() or c.box("push", c.switch("As in the exercise", "exercise", self.exercise))
        )

    def hint_stays(self) -> bool:
        return bool(self.mistakes)

    def hint(self) -> str:
        if self.mistakes:
            names = ", ".join(MISTAKES[name].title.lower() for name in self.mistakes)
            return f'<b class="neg">Made on purpose: {names}.</b> ' + c.button("Mend it", "mistakes", css="inline")
        if self.exercise:
            return (
                "Trained and scored on all 5000, so nothing is held out. The course’s own weights get "
                f"{COURSE_WEIGHTS}: they fit these digits less closely than our network, which ran to convergence."
            )
        return {
            "samples": "Step through the digits where they disagree, and click a hidden unit to see what it looks for.",
            "draw": "Draw a digit. Then draw a small one in a corner, turn framing off, and watch both models fail.",
            "picture": "Photograph one digit. The strip shows how it becomes the 400 numbers that the models see.",
        }[self.input]

    def stage(self) -> str:
        x: Array | None
        label = None
        if self.input == "samples":
            sample = self.chosen
            x, card = self.digits.X[sample], self.sample_card(sample)
            label = None if self.covered(LABEL) else int(self.digits.y[sample])
        else:
            prepared = self.prepared()
            x, card = prepared.x if prepared else None, self.handwriting_card(prepared)
        panels = (c.part(panel.side, panel_card(self, panel, x, label)) for panel in self.panels)
        return (
            c.part("glance", self.glance(x))
            + c.part("input", card)
            + "".join(panels)
            + c.part("footnote", self.footnote(x))
        )

    def glance(self, x: Array | None) -> str:
        """Both answers in one line, for a phone, where the panels are a scroll away."""
        line = ""
        for i, model in enumerate(panel.model for panel in self.panels):
            answer = "–" if x is None or self.covered(i) else model.net.predict(model.prepare(x))[0]
            line += f"<span>{model.title} <b>{answer}</b></span>"
        return c.note(line, "phone")

    def sample_card(self, sample: int) -> str:
        pool = self.matching(self.show)
        kind = {"all": "", "disagree": " where they disagree", "wrong": " that both get wrong"}[self.show]
        kind = ("digits" if self.whole_pool else "held-out digits") + kind
        place = np.searchsorted(pool, sample)
        where = f"No. {place + 1:,} of the" if sample in pool[place : place + 1] else "Not among the"
        label = c.cover(LABEL) if self.covered(LABEL) else str(self.digits.y[sample])
        return c.card(
            "input",
            f"Sample {sample}",
            digit_figures.picture(raster.ink(self.panels[0].model.prepare(self.digits.X[sample])), f"Sample {sample}"),
            c.status("Label", f'<span class="muted">labelled</span> {label}', "big-label"),
            c.note(f"{where} {len(pool):,} {kind}" if len(pool) else f"There are no {kind}", "muted centred"),
            c.button("Copy to the pad and alter it", "alter", css="last"),
        )

    def handwriting_card(self, prepared: Prepared | None) -> str:
        stages = (
            digit_figures.captioned(raster.ink(image), caption)
            for caption, image in (prepared.stages if prepared else [])
        )
        words = f"{'←' if self.frame else 'Last:'} the {PIXELS} numbers that the models see"
        strip = c.box("stages", *stages, c.note(words) * bool(prepared))
        if self.input == "picture":
            chooser = c.file_input("Choose or take a picture", "upload", accept="image/*,.heic,.heif")
            if not self.picture:
                words = (
                    "One digit, in any pen, on plain or lined paper. PNG, JPEG, WebP, BMP or HEIC, up to 50 megapixels."
                )
                return c.card("input empty", "Picture", chooser, c.note(words), save=False)
            return c.card("input", "Picture", c.box("original", self.photo_tag()), chooser, strip)
        size = pad.SIZE
        under = svg.rect(0, 0, size, size, "slate")
        if self.copy is not None:
            under += svg.image(0, 0, size, size, raster.ink(self.digits.X[self.copy]))
        elif not self.ink:
            under += svg.text(size / 2, size / 2, "Draw a digit here", "prompt")
        strokes = "".join("M" + " ".join(map(str, stroke)) + "h0" for stroke in self.ink)
        drawing = svg.figure(
            size, size, "What is drawn", under, f'<path d="{strokes}" class="stroke-ink" stroke-width="{pad.PEN}"/>'
        )
        canvas = f'<canvas role="img" aria-label="Drawing pad" width="512" height="512" data-pad="{pad.PEN}"></canvas>'
        tools = c.button("Undo", "undo", key="u") + c.button("Clear", "clear", key="c")
        return c.card("input", "Draw", c.box("pad", drawing, canvas), strip, tools=tools)

    def photo_tag(self) -> str:
        return digit_figures.picture(raster.photo(self.picture.picture), "Your picture", "") if self.picture else ""

    def footnote(self, x: Array | None) -> str:
        words = "Each score is a sigmoid of its own, a separate yes or no, so the ten need not sum to 1."
        wide = shelf.shipped("wide")
        if self.input != "samples" and x is not None and not self.covered(1):
            forward = wide.net.forward(x)
            h = forward.output[0]
            reading = f"<b>{forward.answer[0]}</b> ({fixed(h.max())}{', unsure' * bool(doubt(forward))})"
            line = c.status(
                "Wide model", f"The wide network, trained with distorted and generated digits too, reads {reading}"
            )
        else:
            line = "<p>The wide network also trained on distorted and generated digits.</p>" * (
                "wide" in (self.left, self.right)
            )
        return c.box("footnote muted small", c.note(words), line)

    def reports(self) -> str:
        key = (self._panels_for, self.visitor.shelf.edition, self.cell, self.chart)
        if self._reports[0] != key:
            self._reports = key, predictor_reports.reports(self)
        return self._reports[1]

    def folds(self) -> dict[str, Fold]:
        return {
            "reports": ("Reports", self.reports),
            "mistakes": ("Common mistakes", lambda: predictor_reports.mistakes(self)),
            "why": chrome.why(
                "One-vs-all: Each digit has one template of 400 weights. Ink on a blue pixel counts for that digit and "
                "ink on an orange one against it. One template must fit every way of writing it, which is the limit.",
                "The network: Each hidden unit is a template too, but for a stroke or gap that many digits share. The "
                "outputs weigh them. The lines show the six strongest votes for or against the answer.",
                "Held out: A model can learn its training digits by heart, so the honest score is on digits that it "
                "never saw: the last 100 of each class. The exercise scores on the training digits.",
                "Framing: Every MNIST digit was scaled to the same box and centred. The models know nothing else, so a "
                "drawing must be framed in the same way first.",
                f"The wide network: {shelf.shipped('wide').about}",
            ),
            "code": chrome.code(
                nncore.network.propagate, explain.contributions, explain.votes, nncore.confusion_matrix, nncore.report
            ),
        }
