"""The state of the Predictor page, and what each control does to it."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count
from math import gcd

import numpy as np

from nncore import Array
from thetalab.data import shelf
from thetalab.data.digits import CLASSES
from thetalab.data.handwriting import framing, pad, pictures
from thetalab.data.mistakes import MISTAKES, altered
from thetalab.data.shelf import Model
from thetalab.ui import fields
from thetalab.ui.fields import BadValue, Field
from thetalab.ui.lessons.shared import SampleLesson

SIDES = ("left", "right")
MOST_INK = 5000  # Coordinates. A digit takes a few hundred.
_MODELS = (*shelf.MODELS, *shelf.OWN_MODELS)


def _read_ink(text: str) -> tuple[bytes, ...]:
    """Each stroke is a tilde and the base64 of its x, y, x, y, … as bytes."""
    try:
        before, *encoded = text.split("~")
        strokes = tuple(urlsafe_b64decode(stroke + "==") for stroke in encoded)
        if (
            not before
            and sum(map(len, strokes)) <= MOST_INK
            and all(stroke and len(stroke) % 2 == 0 for stroke in strokes)
        ):
            return strokes
    except ValueError:
        pass
    raise BadValue("a drawing as this page writes it")


def _write_ink(strokes: tuple[bytes, ...]) -> str:
    return "".join("~" + urlsafe_b64encode(stroke).decode().rstrip("=") for stroke in strokes)


def _read_mistakes(text: str) -> tuple[str, ...]:
    return fields.read_list(text, fields.choice(*MISTAKES).read, range(len(MISTAKES) + 1))


@dataclass(frozen=True)
class Panel:
    """One side's model: as chosen, with the mistakes made, and with its units switched off as well."""

    side: str
    chosen: Model
    whole: Model
    model: Model
    off: tuple[int, ...]


class PredictorState(SampleLesson):
    path = "predictor"
    keys = (("← →", "previous and next sample"), ("R", "a random sample"), ("U, C", "undo a stroke, clear the pad"))

    open = fields.choice("reports", "", "mistakes", "why", "code")
    input = fields.choice("samples", "draw", "picture")
    pool = fields.choice("held-out", "all")
    show = fields.choice("all", "disagree", "wrong")
    exercise = fields.flag()
    left = fields.choice("one-vs-all", *_MODELS)
    right = fields.choice("network", *_MODELS)
    left_unit = fields.whole(0, 0, 10**4)  # 0 follows the unit with the strongest vote.
    right_unit = fields.whole(0, 0, 10**4)
    left_off = fields.wholes((), 1, 10**4, range(201))
    right_off = fields.wholes((), 1, 10**4, range(201))
    ink = Field[tuple[bytes, ...]]((), _read_ink, _write_ink)
    copy = Field[int | None](None, SampleLesson.sample.read)  # A sample that lies on the pad, under the ink.
    frame = fields.flag(True)
    photo = fields.flag()  # The link was made with a picture, which it cannot carry.
    mistakes = Field[tuple[str, ...]]((), _read_mistakes, ",".join)
    cell = fields.wholes((), 0, CLASSES - 1, (0, 3))  # Side, label and answer in a confusion matrix.
    chart = fields.flag()

    panels: tuple[Panel, ...]
    picture: framing.Ink | None = None
    _panels_for: Hashable = None
    _stroke = ""
    _cleared: tuple[tuple[bytes, ...], int | None] = ((), None)

    def settle(self) -> None:
        super().settle()
        visitor = self.visitor
        if self.photo and not self.picture:
            visitor.notify("This link was made with a picture, which a link cannot carry. Choose one of your own.")
        self.photo = self.picture is not None
        self.exercise = self.exercise and not self.own
        self.check_sample("copy")
        chosen = [self.chosen_model(side) for side in SIDES]
        offs = [getattr(self, f"{side}_off") for side in SIDES]
        if self._panels_for != (key := (*chosen, *offs, self.mistakes)):
            wholes = [altered(model, self.mistakes) for model in chosen]
            self._panels_for, self.panels = (
                key,
                tuple(
                    Panel(side, model, whole, altered(model, self.mistakes, off) if off else whole, off)
                    for side, model, whole, off in zip(SIDES, chosen, wholes, offs, strict=True)
                ),
            )

    def forget_digits(self) -> None:
        self.sample = self.copy = None
        self._cleared = ((), None)

    def chosen_model(self, side: str) -> Model:
        if getattr(self, side) not in self.visitor.shelf.names:
            self.visitor.notify(
                "This link was made with someone’s own model, which a link cannot carry. A built-in one is shown."
            )
            self.on_model(side, self.link_fields()[side].default)
        name = getattr(self, side)
        retrained = self.exercise and name in ("one-vs-all", "network")
        model = shelf.as_in_the_exercise(name) if retrained else self.visitor.shelf.model(name)
        units = model.net.sizes[1] if len(model.net.thetas) > 1 else 0
        setattr(self, f"{side}_off", tuple(unit for unit in getattr(self, f"{side}_off") if unit <= units))
        if getattr(self, f"{side}_unit") > units:
            setattr(self, f"{side}_unit", 0)
        return model

    # Samples.

    @property
    def whole_pool(self) -> bool:
        return self.exercise or self.pool == "all" or not self.digits.held_out.any()

    def matching(self, show: str) -> Array:
        """The samples that stepping goes through."""
        digits = self.digits
        first, second = (panel.model.answers(digits) for panel in self.panels)
        wanted = {"all": True, "disagree": first != second, "wrong": (first != digits.y) & (second != digits.y)}[show]
        return np.flatnonzero((digits.held_out | self.whole_pool) & wanted)

    @property
    def chosen(self) -> int:
        """The sample on show. At first it is the one that the network reads best among one-vs-all's mistakes."""
        if self.sample is not None:
            return self.sample
        digits, pool = self.digits, self.matching(self.show)
        missed = pool[shelf.shipped("one-vs-all").answers(digits)[pool] != digits.y[pool]][:100]
        if not len(missed):
            return int(pool[0]) if len(pool) else 0
        scores = shelf.shipped("network").net.forward(digits.X[missed]).output
        return int(missed[scores[np.arange(len(missed)), digits.y[missed]].argmax()])

    def on_sample(self, text: str) -> None:
        self.set("sample", text)
        self.input, self.shown = "samples", 0

    def on_move(self, text: str) -> None:
        self.move_on(int(text))

    def move_on(self, direction: int) -> None:
        if self.input == "draw":
            self.on_clear("")
        elif self.input == "samples" and len(pool := self.matching(self.show)):
            place = (
                np.searchsorted(pool, self.chosen, "right") - 1 if direction > 0 else np.searchsorted(pool, self.chosen)
            )
            # The digits are sorted, so a class could guess the next. A long stride mixes them and still visits each.
            strides = count(round(0.38 * len(pool)) if self.visitor.presenting else 1)
            place += direction * next(stride for stride in strides if gcd(stride, len(pool)) == 1)
            self.on_sample(str(pool[place % len(pool)]))

    def on_random(self, _: str) -> None:
        if len(others := np.setdiff1d(self.matching(self.show), self.chosen, assume_unique=True)):
            self.on_sample(str(np.random.default_rng().choice(others)))

    def on_filter(self, name: str, text: str) -> None:
        self.sample = self.chosen
        self.set(name, text)
        if self.sample not in self.matching(self.show):
            self.move_on(1)

    # Drawings and pictures.

    def prepared(self) -> framing.Prepared | None:
        """What the pad or the picture becomes, or None if there is nothing."""
        ink = self.picture
        if self.input == "draw":
            strokes = [list(zip(stroke[::2], stroke[1::2], strict=True)) for stroke in self.ink]
            ink = pad.draw(strokes, None if self.copy is None else self.digits.X[self.copy])
        return framing.prepare(ink, self.frame) if ink else None

    def on_stroke(self, name: str, text: str) -> None:
        """A stroke arrives many times under one name, longer each time."""
        before = self.ink[:-1] if name == self._stroke else self.ink
        stroke = bytes(map(int, text.split(",")))
        if len(stroke) + sum(map(len, before)) > MOST_INK:
            self.visitor.notify("The pad is full. Undo a stroke, or clear it.")
        else:
            self.ink, self._stroke = (*before, stroke), name

    def on_undo(self, _: str) -> None:
        if self.ink or self.copy is not None:
            self.ink, self.copy, self._cleared = self.ink[:-1], self.copy if self.ink else None, ((), None)
        else:
            self.ink, self.copy = self._cleared
        self._stroke = ""

    def on_clear(self, _: str) -> None:
        if self.ink or self.copy is not None:
            self._cleared = self.ink, self.copy
        self.ink, self.copy, self._stroke, self.shown = (), None, "", 0

    def on_alter(self, _: str) -> None:
        self.on_clear("")
        self.copy, self.input = self.chosen, "draw"

    def on_upload(self, _: str) -> None:
        with self.visitor.uploads() as paths:
            self.picture = pictures.open_picture(paths[0])
        self.input, self.shown = "picture", 0

    # Models.

    def on_model(self, side: str, text: str) -> None:
        self.set(side, text)
        self.set(f"{side}_off", "")
        self.set(f"{side}_unit", "0")

    def on_silence(self, side: str, unit: str, text: str) -> None:
        others = [n for n in getattr(self, f"{side}_off") if n != int(unit)]
        self.set(f"{side}_off", fields.write_numbers(sorted([*others, *[int(unit)] * (text == "1")])))
        self.set(f"{side}_unit", unit)

    def on_mistake(self, name: str, text: str) -> None:
        self.mistakes = tuple(m for m in MISTAKES if (text == "1" if m == name else m in self.mistakes))
