"""The Predictor's input: a sample, the pad or a picture, and the digits that were found there."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from nncore import Array, Network
from thetalab.data import scored
from thetalab.data.handwriting import framing, pad
from thetalab.data.handwriting.writing import Writing
from thetalab.engine import controls as c
from thetalab.lessons.predictor import closer
from thetalab.lessons.predictor.state import LABEL, PredictorState
from thetalab.locale import _, ngettext
from thetalab.locations import IN_BROWSER
from thetalab.views import digit_figures, raster, svg, tables
from thetalab.views.markup import Child, bold, box, muted, span, tag


class Written(NamedTuple):
    """Writing, with each of its digits ready for a model, in the order of reading."""

    writing: Writing
    prepared: list[framing.Prepared]

    @property
    def X(self) -> Array:
        return np.array([digit.x for digit in self.prepared])

    @property
    def originals(self) -> Array:
        return np.array([digit.original for digit in self.prepared])


def _prepare(writing: Writing, frame: bool) -> Written:
    return Written(writing, [framing.prepare(found.ink, frame) for line in writing.lines for found in line])


def _photo(writing: Writing) -> str:
    return raster.photograph(writing.picture)


def _struck_out(left: float, top: float, right: float, bottom: float) -> Markup:
    outline = f"M{left:.0f} {bottom:.0f}V{top:.0f}H{right:.0f}V{bottom:.0f}H{left:.0f}L{right:.0f} {top:.0f}"
    return svg.path(outline, "left-out")


class Input:
    def __init__(self, page: PredictorState) -> None:
        self.page, writing = page, page.writing
        self.written = writing and page.visitor.kept(_prepare, writing, page.frame)
        self.place = min(page.place, len(self.written.prepared) - 1) if self.written else 0
        self.prepared = self.written.prepared[self.place] if self.written else None

    @property
    def x(self) -> Array | None:
        if self.page.input == "samples":
            return self.page.digits.X[self.page.chosen]
        return self.prepared.x if self.prepared else None

    @property
    def original(self) -> Array | None:
        """The same image at 28×28, for a model with 784 inputs. Some sets of digits have none."""
        if self.page.input == "samples":
            return self.page.digits.originals([self.page.chosen])
        return self.prepared.original if self.prepared else None

    def seen_by(self, net: Network) -> tuple[Array, Array | None]:
        """The image that a model is given, at both sizes. One that a closer look has changed exists only at 20×20."""
        x = self.x
        assert x is not None
        seen = closer.seen_by(self.page, net, x)
        return seen, self.original if np.array_equal(seen, x) else None

    def card(self) -> Markup:
        return {"samples": self.sample_card, "draw": self.pad_card, "picture": self.picture_card}[self.page.input]()

    def place_in_pool(self, sample: int) -> str:
        pool = self.page.matching
        size, place = f"{len(pool):,}", int(np.searchsorted(pool, sample))
        kind = {
            ("all", True): _("{count} digits", count=size),
            ("all", False): _("{count} held-out digits", count=size),
            ("disagree", True): _("{count} digits where they disagree", count=size),
            ("disagree", False): _("{count} held-out digits where they disagree", count=size),
            ("wrong", True): _("{count} digits that both get wrong", count=size),
            ("wrong", False): _("{count} held-out digits that both get wrong", count=size),
        }[self.page.show, self.page.whole_pool]
        if sample in pool[place : place + 1]:
            return _("No. {place} of the {digits}", place=f"{place + 1:,}", digits=kind)
        return _("Not among the {digits}", digits=kind)

    def sample_card(self) -> Markup:
        page, sample = self.page, self.page.chosen
        covered = page.covered(LABEL)  # The digits are sorted, so a sample's number or place would tell its label.
        title = _("A sample") if covered else _("Sample {sample}", sample=sample)
        label = c.cover(LABEL) if covered else int(page.digits.y[sample])
        return page.card(
            "input",
            title,
            digit_figures.picture(raster.ink(page.panel("left").altered.prepare(page.digits.X[sample])), title),
            c.status(_("Label"), muted(_("labelled")), " ", label, css="big-label"),
            not covered and not page.spotlight.plain and c.note(self.place_in_pool(sample), css="muted centred"),
            c.button(_("Copy it to the drawing pad"), "alter", css="last"),
            css="of-sample",
            save=False,
        )

    def framing(self) -> Markup:
        shown = self.page.stages
        stages = self.prepared.stages if self.prepared and shown else []
        images = [digit_figures.captioned(raster.ink(image), caption) for caption, image in stages]
        heading = c.disclosure(_("How it becomes 400 numbers"), "stages", int(not shown), shown)
        return box("framing", heading, shown and (box("stages", images) if images else c.note(self.page.nothing)))

    def boxes(self, width: float, height: float) -> Child:
        """A box around each of several digits, with what the wide model reads there, and a stroke through the rest."""
        if not self.written:
            return None
        writing = self.written.writing
        boxes = [_struck_out(*np.multiply(place, [width, height] * 2).tolist()) for place in writing.left_out]
        if len(self.written.prepared) == 1:
            return boxes
        answers = scored.shipped("wide").net.predict(self.written.X).tolist()
        for n, found in enumerate(found for line in writing.lines for found in line):
            left, top, right, bottom = np.multiply(found.box, [width, height] * 2).tolist()
            answer = "" if self.page.covered(1) else f"{answers[n]}?" if found.unsure else answers[n]
            frame = svg.rect(
                left - 3, top - 3, right - left + 6, bottom - top + 6, ("found-box", found.unsure and "unsure"), rx=3
            )
            name = _("Digit {place} of {count}", place=n + 1, count=len(answers))
            boxes += [
                svg.pressable("place", n, name, frame, n == self.place),
                svg.text((left + right) / 2, max(top - 6, 0.06 * height), answer, "found-answer halo strong"),
            ]
        return boxes

    def readings(self) -> Child:
        """Each line as each model reads it. A digit there can be chosen too, since a tap on the pad would draw."""
        if not self.written or len(self.written.prepared) == 1:
            return None
        page, lines = self.page, self.written.writing.lines
        models = {panel.chosen: (panel.model, i) for i, panel in enumerate(page.sides)}
        models.setdefault(scored.shipped("wide"), (scored.shipped("wide"), 1))
        unsure = [found.unsure for line in lines for found in line]
        ends = np.cumsum([len(line) for line in lines]).tolist()
        rows = []
        for chosen, (model, answer) in reversed(models.items()):
            digits = [
                c.button(
                    "?" if page.covered(answer) else k,
                    "place",
                    n,
                    pressed=n == self.place,
                    css=("digit", unsure[n] and "unsure"),
                )
                for n, k in enumerate(model.forward(self.written.X, self.written.originals).answer.tolist())
            ]
            spelt = [box("line", digits[end - len(line) : end]) for line, end in zip(lines, ends, strict=True)]
            rows.append([_(chosen.title), c.status(_("{model} reads", model=_(chosen.title)), spelt)])
        dashed = any(unsure) and c.note(
            _("A dashed one may be two digits that touch, part of one, or no digit."), css="muted small"
        )
        return tag(
            "div",
            tables.table(_("The lines"), [span(name, css="unseen") for name in (_("Model"), _("Reading"))], rows),
            dashed,
            css="readings",
            tabindex=0,
        )

    def left_out(self) -> Child:
        count = len(self.written.writing.left_out) if self.written else 0
        words = ngettext("{n} mark is no digit, and is left out.", "{n} marks are no digits, and are left out.", count)
        return count > 0 and c.note(words, css="muted small")

    def best_reader(self) -> Child:
        """What the wide network makes of one digit. Of several, `readings` has it."""
        if not (self.written and self.prepared) or len(self.written.prepared) > 1 or self.page.covered(1):
            return None
        forward = scored.shipped("wide").net.forward(self.prepared.x)
        digit, h = bold(int(forward.answer[0])), forward.output[0]
        words = _("The best reader, the wide network, reads {digit}", digit=digit)
        return c.status(_("Wide model"), words, doubt(h) and [" ", muted(_("(unsure)"))], css="best-reader")

    def picture_card(self) -> Markup:
        if IN_BROWSER:
            lack = c.note(_("Reading a picture needs the installed app."))
            return self.page.card("input", _("Picture"), lack, css="empty", save=False)
        page = self.page
        chooser = c.file_input(_("Choose or take a picture"), "picture", accept="image/*,.heic,.heif")
        if not self.written:
            words = _(
                "A digit or lines of digits, in any pen, on plain or lined paper. PNG, JPEG, WebP, BMP or HEIC, up to"
                " 50 megapixels. You can also paste one."
            )
            return page.card("input", _("Picture"), chooser, c.note(words), css="empty", save=False)
        height, width = self.written.writing.picture.shape[:2]
        photo = svg.image(0, 0, width, height, page.visitor.kept(_photo, self.written.writing), "")
        sheet = [
            page.part("photo", svg.figure(width, height, _("Your picture"), photo)),
            page.part(
                "boxes",
                svg.figure(
                    width,
                    height,
                    _("The digits that were found"),
                    self.boxes(width, height),
                    css="overlay",
                    interactive=True,
                ),
            ),
        ]
        original = tag("div", sheet, css="original stacked", style=f"--shape:{width}/{height}")
        read = [self.best_reader(), self.readings(), self.left_out()]
        return page.card("input", _("Picture"), original, read, chooser, self.framing(), save=False)

    def pad_card(self) -> Markup:
        page = self.page
        size = pad.SIZE
        sketch = self.page.spotlight.sketch
        drawing = svg.figure(
            size,
            size,
            _("What is drawn"),
            svg.rect(0, 0, size, size, "slate"),
            page.copy is not None and svg.image(0, 0, size, size, raster.ink(page.digits.X[page.copy])),
            sketch and svg.path(sketch, "sketch"),
            not (self.written or sketch) and svg.text(size / 2, size / 2, _("Draw here"), "prompt"),
            svg.path(page.ink_path, "stroke-ink", stroke_width=pad.PEN),
            self.boxes(size, size),
            interactive=True,
        )
        canvas = tag("canvas", role="img", aria_label=_("Drawing pad"), width=512, height=512, data_pad=pad.PEN)
        tools = [c.button(_("Undo"), "undo", key="u"), c.button(_("Clear"), "clear", key="c")]
        below = box("under-pad", self.best_reader(), self.readings(), self.left_out(), self.framing())
        return page.card("input", _("Draw"), box("pad", drawing, canvas), below, tools=tools, save=False)


def doubt(h: Array) -> str:
    """Why a model with these scores is unsure, or nothing if it is not."""
    best, second = np.argsort(-h, kind="stable")[:2]
    if h[best] < 0.5:
        return _("Unsure: no score reaches 0.5")
    return _("Unsure: {digit} is almost as high", digit=second) if h[best] - h[second] < 0.25 else ""
