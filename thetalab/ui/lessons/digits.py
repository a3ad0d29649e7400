"""Digits: an image is a vector, and a label is one too."""

from collections.abc import Hashable, Iterable

import numpy as np

import nncore
from nncore import Array
from thetalab.data.digits import CLASSES, PIXELS, SIDE, transposed
from thetalab.ui import chrome, fields
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.shared import SampleLesson
from thetalab.views import digit_figures, raster

COLUMNS = 10
ARROWS = {"ArrowLeft": -1, "ArrowRight": 1, "ArrowUp": -COLUMNS, "ArrowDown": COLUMNS}


class DigitGrid(SampleLesson):
    path = "digits"
    keys = (("← → ↑ ↓", "choose a sample"), ("S", "shuffle"))

    seed = fields.whole(1, 0, 10**6)
    digit = fields.choice("all", *map(str, range(CLASSES)))
    course = fields.flag()  # As the course's file stores it.
    pixel = fields.whole(210, 0, PIXELS - 1)

    grid: list[int]
    _drawn: Hashable = None

    def settle(self) -> None:
        super().settle()
        digits = self.digits
        if self.digit != "all" and int(self.digit) not in digits.y:
            self.visitor.notify(f"These digits include no {self.digit}.")
            self.digit = "all"
        if self._drawn != (drawn := (self.visitor.shelf.edition, self.seed, self.digit)):
            pool = np.flatnonzero(digits.y == int(self.digit)) if self.digit != "all" else np.arange(len(digits.y))
            self._drawn = drawn
            self.grid = (
                np.random.default_rng(self.seed).choice(pool, min(len(pool), COLUMNS**2), replace=False).tolist()
            )
            self._means: dict[int, Array] = {}

    @property
    def chosen(self) -> int:
        return self.grid[0] if self.sample is None else self.sample

    def stored(self, X: Array) -> Array:
        return transposed(X) if self.course else X

    def answers(self) -> int:
        return 1

    def on_sample(self, text: str) -> None:
        self.set("sample", text)
        self.shown = 0

    def on_shuffle(self, _: str) -> None:
        self.seed, self.sample = self.seed + 1, None

    def on_digit(self, text: str) -> None:
        self.set("digit", text)
        self.sample = None

    def on_move(self, text: str) -> None:
        self.move_on(int(text))

    def move_on(self, direction: int) -> None:
        place = self.grid.index(self.chosen) + direction if self.chosen in self.grid else 0
        self.on_sample(str(self.grid[place % len(self.grid)]))

    def on_pixel(self, where: str, text: str) -> None:
        across, down = map(float, text.split(","))
        self.set(
            "pixel", str(int(down * SIDE) * SIDE + int(across * SIDE) if where == "image" else int(across * PIXELS))
        )

    def on_look(self, text: str) -> None:
        self.set("pixel", text)

    def on_predict(self, _: str) -> None:
        self.visitor.go("predictor", sample=self.chosen)

    def download(self, name: str) -> bytes:
        from thetalab.views import sheets

        return sheets.digit_sheet(
            self.stored(self.digits.X[self.grid]), {"digits.png": "png", "digits.pdf": "pdf"}[name]
        )

    def toolbar(self) -> str:
        arrows = (c.button("", "move", by, key=key) for key, by in ARROWS.items())
        return (
            c.chips("Digit", "digit", {"all": "All"} | {str(k): str(k) for k in range(CLASSES)}, self.digit)
            + c.button("Shuffle", "shuffle", key="s")
            + c.switch("As the course’s file stores it", "course", self.course)
            + f"<div hidden>{''.join(arrows)}</div>"
            + self.own_digits_badge()
        )

    def hint(self) -> str:
        if self.course:
            return "The file lists pixels column by column, so each digit lies on its side, and 0 has the label 10."
        return "Click a digit or use the arrow keys, then point at its pixels: to a model it is only these 400 numbers."

    def stage(self) -> str:
        x = self.stored(self.digits.X[self.chosen])
        predict = c.button("Ask the models" + c.icon("next"), "predict", css="primary")
        large = digit_figures.large_digit(x, self.pixel, f"Sample {self.chosen}, large")
        row = self.pixel // SIDE
        title = c.aside("Unrolled into x", f"{PIXELS} numbers, with row {row + 1} enlarged")
        cursor = c.slider("Pixel", "look", self.pixel, (0, PIXELS - 1, 1), f"{self.pixel + 1}: {x[self.pixel]:.2f}")
        return (
            c.part("grid", self.grid_card())
            + c.part("sample", c.card("sample", f"Sample {self.chosen}", large, tools=predict))
            + c.part("label", self.label_card())
            + c.part("vector", c.card("vector", title, digit_figures.unrolled(x, self.pixel), tools=cursor))
        )

    def grid_card(self) -> str:
        digits, focus = self.digits, self.chosen if self.chosen in self.grid else self.grid[0]
        buttons = [
            digit_figures.sample_button(
                i, digits.y[i], f'aria-pressed="{str(i == self.chosen).lower()}" tabindex="{0 if i == focus else -1}"'
            )
            for i in self.grid
        ]
        grid = digit_figures.sprite(self.stored(digits.X[self.grid]), COLUMNS, buttons, "Samples", "roving")
        title = c.aside(f"{len(self.grid)} of {len(digits.y):,} digits", f"X is {len(digits.y)}×{PIXELS}")
        return c.card(
            "grid", title, c.box("fill square", grid), tools=c.sheet_downloads("digits", "Digit sheet"), save=False
        )

    def label_card(self) -> str:
        digits = self.digits
        y = int(digits.y[self.chosen])
        if self.covered(0):
            return c.card("label", "Label", c.box("big-label", c.cover(0)))
        classes: Iterable[int] = range(1, CLASSES + 1) if self.course else range(CLASSES)
        target = nncore.one_hot([y], CLASSES)[0]
        cells = (
            f'<div><span class="muted">{k}</span><b class="tint {"pos" if target[k % CLASSES] else "neg"}">'
            f"{target[k % CLASSES]:.0f}</b></div>"
            for k in classes
        )
        if y not in self._means:
            self._means[y] = digits.X[digits.y == y].mean(axis=0)
        mean = digit_figures.captioned(
            raster.ink(self.stored(self._means[y])), f"The mean {y}, over {np.sum(digits.y == y):,} digits"
        )
        label = c.status("Label", f'<span class="muted">y =</span> {y or CLASSES if self.course else y}', "big-label")
        return c.card("label", "Label", label, c.note("As a one-hot vector"), c.box("one-hot", *cells), mean)

    def folds(self) -> dict[str, Fold]:
        return {
            "why": chrome.why(
                "An image is a vector: The 20×20 pixels are laid end to end, so each digit is one row of X. The model "
                "is not told which pixels are neighbours: shuffle them all in the same way and it learns just as well.",
                "Two traps in the course’s file: Octave lists an image column by column, so in Python "
                "<code>x.reshape(20, 20)</code> needs a <code>.T</code>. And Octave counts from 1, so the digit 0 has "
                "the label 10.",
                "Values beyond 0 and 1: These are MNIST’s 28×28 digits, made smaller by a bicubic filter, which "
                "overshoots a little beside sharp edges. MNIST is by Yann LeCun and Corinna Cortes (CC BY-SA 3.0).",
            ),
            "code": chrome.code(nncore.one_hot),
        }
