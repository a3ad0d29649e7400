"""The state of the Digits page, and what each control does to it."""

from collections.abc import Hashable

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, PIXELS, SIDE, Digits, transposed
from thetalab.engine import fields
from thetalab.engine.events import looking, unasked
from thetalab.engine.spotlight import Value
from thetalab.lessons.digit_pages import SampleLesson
from thetalab.locale import N_, _

COLUMNS = 10
NUMBERS = "numbers"  # The cover of the pixels' values.


def _draw(digits: Digits, digit: str, seed: int) -> list[int]:
    pool = np.arange(len(digits.y)) if digit == "all" else np.flatnonzero(digits.y == int(digit))
    return np.random.default_rng(seed).choice(pool, min(len(pool), COLUMNS**2), replace=False).tolist()


def _pixel_at(where: str, place: str) -> int:
    across, down = map(float, place.split(","))
    return (int(down * SIDE) * SIDE + int(across * SIDE) if where == "image" else int(across * PIXELS)) % PIXELS


def _pixel_value(page: DigitState) -> Value:
    return Value(float(page.stored(page.digits.X[page.chosen])[page.marked]), NUMBERS)


class DigitState(SampleLesson):
    path = "digits"
    keys = {"← → ↑ ↓": N_("choose a sample"), "S": N_("shuffle")}
    panels = {"grid": "", "sample": "grid", "label": "sample", "vector": "sample"}
    values = {"pixel": _pixel_value}

    seed = fields.whole(1, 0, 10**6)
    digit = fields.choice("all", *map(str, range(CLASSES)))
    course = fields.flag()  # As the course's file stores it.
    pixel = looking(fields.whole(210, 0, PIXELS - 1))

    glance: int | None = None

    def settle(self) -> None:
        super().settle()
        if not self.grid:
            self.visitor.notify(_("These digits include no {digit}.", digit=self.digit))
            self.digit = "all"

    @property
    def grid(self) -> list[int]:
        return self.visitor.kept(_draw, self.digits, self.digit, self.seed)

    @property
    def chosen(self) -> int:
        return self.grid[0] if self.sample is None else self.sample

    def stored(self, X: Array) -> Array:
        return transposed(X) if self.course else X

    def on_shuffle(self, text: str) -> None:
        self.seed, self.sample = (self.seed + 1) % 10**6, None

    def on_digit(self, text: str) -> None:
        self.set("digit", text)
        self.sample = None

    def place_after(self, steps: int) -> int:
        return self.grid.index(self.chosen) + steps if self.chosen in self.grid else 0

    def on_move(self, text: str) -> None:
        self.sample = self.grid[self.place_after(int(text)) % len(self.grid)]

    @property
    def marked(self) -> int:
        """The pixel on show: the one under the pointer, and else the one that was chosen."""
        return self.pixel if self.glance is None else self.glance

    @property
    def glancing(self) -> bool:
        return self.marked != self.pixel

    @unasked
    def on_glance(self, where: str, text: str) -> None:
        """Note the pixel under the pointer. The text is empty once the pointer has left."""
        self.glance = _pixel_at(where, text) if text else None

    @looking
    def on_choose(self, where: str, text: str) -> None:
        self.on_pixel(str(_pixel_at(where, text)))

    def on_pixel(self, text: str) -> None:
        self.set("pixel", text)
        self.glance = None

    def settings(self) -> dict[str, object]:
        return {"sample": self.chosen, "course": self.course, "own": self.own}

    def on_predict(self, text: str) -> None:
        self.visitor.go("predictor", sample=self.chosen)

    def question(self) -> Hashable:
        return self.edition, self.chosen

    def answers(self) -> int:
        return 1

    def move_on(self, direction: int) -> bool:
        if can := 0 <= self.place_after(direction) < len(self.grid):
            self.on_move(str(direction))
        return can
