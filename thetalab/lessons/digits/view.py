"""The Digits page: a grid of samples, one of them large and unrolled, and its label."""

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Array
from thetalab.data.digits import CLASSES, PIXELS, SIDE, Digits
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.digits.explanations import explanations
from thetalab.lessons.digits.state import COLUMNS, NUMBERS, DigitState
from thetalab.locale import _
from thetalab.views import digit_figures, raster
from thetalab.views.markup import Child, bold, box, muted, tag

ARROWS = {"ArrowLeft": -1, "ArrowRight": 1, "ArrowUp": -COLUMNS, "ArrowDown": COLUMNS}


def _mean(digits: Digits, digit: int) -> Array:
    return digits.X[digits.y == digit].mean(axis=0)


class DigitGrid(DigitState):
    def download(self, name: str) -> bytes:
        from thetalab.views import sheets

        kind = {"digits.png": "png", "digits.pdf": "pdf"}[name]
        return sheets.digit_sheet(self.stored(self.digits.X[self.grid]), kind, mnist=not self.own)

    def driving_tools(self) -> Child:
        digits = {"all": _("All")} | {str(k): str(k) for k in range(CLASSES)}
        return c.chips(_("Digit"), "digit", digits, self.digit, "filter")

    def toolbar(self) -> Child:
        others = (
            c.button(_("Shuffle"), "shuffle", key="s"),
            c.switch(_("As the course’s file stores it"), "course", self.course),
        )
        return [
            self.driving_tools(),
            box("wide-only", c.row(others)),
            box("phone", c.menu("…", others, marked=self.course)),
            tag("div", [c.button("", "move", by, key=key) for key, by in ARROWS.items()], hidden=True),
            self.own_digits_badge(),
        ]

    def hint(self) -> str:
        if self.course:
            return _("The file lists pixels column by column, so each digit lies on its side, and 0 has the label 10.")
        return _("Choose a digit, then one of its pixels: to a model it is only these 400 numbers.")

    def stage(self) -> Child:
        x, sample = self.stored(self.digits.X[self.chosen]), self.chosen
        pixel, hidden = self.marked, self.withholds(NUMBERS)
        predict = c.button([_("Ask the models"), c.icon("next")], "predict", css="primary last leaves")
        # The digits are sorted, so a sample's number would tell its label.
        title = _("A sample") if self.covered(0) else _("Sample {sample}", sample=sample)
        large = digit_figures.large_digit(x, pixel, _("Sample {sample}, large", sample=sample), hidden)
        more = _("{count} numbers, with row {row} enlarged", count=PIXELS, row=pixel // SIDE + 1)
        cursor = c.slider(
            _("Pixel"), "pixel", pixel, (0, PIXELS - 1, 1), f"{pixel + 1}: {'?' if hidden else f'{x[pixel]:.2f}'}"
        )
        return [
            self.grid_card(),
            self.card("sample", title, large, predict),
            self.card("label", _("Label"), self.label()),
            self.card(
                "vector", c.aside(_("Unrolled into x"), more), digit_figures.unrolled(x, pixel, hidden), tools=cursor
            ),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def grid_card(self) -> Markup:
        digits, grid, chosen = self.digits, self.grid, self.chosen
        focus = chosen if chosen in grid else grid[0]
        buttons = [
            digit_figures.sample_button(i, digits.y[i], aria_pressed=i == chosen, tabindex=0 if i == focus else -1)
            for i in grid
        ]
        sprite = digit_figures.sprite(self.stored(digits.X[grid]), COLUMNS, buttons, _("Samples"), "roving")
        count = _("{shown} of {count} digits", shown=len(grid), count=f"{len(digits.y):,}")
        title = c.aside(count, ["· ", _("X is {shape}", shape=f"{len(digits.y)}×{PIXELS}")])
        tools = c.sheet_downloads("digits", _("Digit sheet as PNG"), _("Digit sheet as PDF"))
        return self.card("grid", title, box("fill square", sprite), more=tools, save=False)

    def label(self) -> Child:
        if self.covered(0):
            return box("big-label", c.cover(0))
        digits = self.digits
        y = int(digits.y[self.chosen])
        target = nncore.one_hot([y], CLASSES)[0].astype(int).tolist()
        cells = (
            box("", muted(k), bold(target[k % CLASSES], css=("tint", "pos" if target[k % CLASSES] else "neg")))
            for k in (range(1, CLASSES + 1) if self.course else range(CLASSES))
        )
        mean = raster.ink(self.stored(self.visitor.kept(_mean, digits, y, slot=str(y))))
        return [
            c.status(_("Label"), muted("y ="), " ", y or CLASSES if self.course else y, css="big-label"),
            c.note(_("As a one-hot vector")),
            box("one-hot", cells),
            digit_figures.captioned(
                mean, _("The mean {digit}, over {count} digits", digit=y, count=f"{np.sum(digits.y == y):,}")
            ),
        ]
