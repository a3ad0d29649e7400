"""The state of the Predictor page, and what each control does to it."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count
from math import gcd
from random import randrange

import numpy as np

from nncore import Array
from thetalab.data import scored
from thetalab.data.digits import CLASSES, Digits
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.writing import Writing
from thetalab.data.scored import Model
from thetalab.data.workspace import MODEL_NAMES
from thetalab.engine import fields, room
from thetalab.engine.events import looking
from thetalab.engine.fields import Field
from thetalab.lessons.predictor.drawing import Drawing, Strokes
from thetalab.lessons.predictor.mistakes import MISTAKES, Altered, altered
from thetalab.locale import N_, _

SIDES = ("left", "right")
LABEL = 2  # The presenter reveals the two answers, and then the label.


def _read_mistakes(text: str) -> tuple[str, ...]:
    return fields.read_list(text, fields.choice(*MISTAKES).read, range(len(MISTAKES) + 1))


@dataclass(frozen=True)
class Panel:
    """One side's model: as chosen, with the mistakes made, and with its units switched off as well."""

    side: str
    chosen: Model
    whole: Altered
    altered: Altered
    off: tuple[int, ...]

    @property
    def model(self) -> Model:
        return self.altered.scored


def _matching(digits: Digits, left: Model, right: Model, show: str, whole_pool: bool) -> Array:
    first, second = left.answers(digits), right.answers(digits)
    wanted = {"all": True, "disagree": first != second, "wrong": (first != digits.y) & (second != digits.y)}[show]
    return np.flatnonzero((digits.held_out | whole_pool) & wanted)


def _first_sample(digits: Digits, left: Model, right: Model, show: str, whole_pool: bool) -> int:
    """The sample to open with: of one-vs-all's mistakes, the one that the network reads best."""
    pool = _matching(digits, left, right, show, whole_pool)
    missed = pool[scored.shipped("one-vs-all").answers(digits)[pool] != digits.y[pool]][:100]
    if not len(missed):
        return int(pool[0]) if len(pool) else 0
    scores = scored.shipped("network").net.forward(digits.X[missed]).output
    return int(missed[scores[np.arange(len(missed)), digits.y[missed]].argmax()])


def _read_pad(ink: Strokes, copy: int | None, digits: Digits) -> Writing | None:
    strokes = [list(zip(stroke[::2], stroke[1::2], strict=True)) for stroke in ink]
    if copy is None:
        return pad.read(strokes)
    originals = digits.originals([copy])
    return pad.read(strokes, digits.X[copy], None if originals is None else originals[0])


class PredictorState(Drawing):
    path = "predictor"
    keys = {
        "← →": N_("previous and next sample"),
        "R": N_("a random sample"),
        "U, C": N_("undo a stroke, clear the pad"),
    }
    panels = {"input": "", "left": "input", "right": "input"}
    opening = {"open": ""}

    open = fields.choice("reports", "", "mistakes", "why", "code")
    input = fields.choice("samples", "draw", "picture")
    pool = fields.choice("held-out", "all")
    show = fields.choice("all", "disagree", "wrong")
    exercise = fields.flag()
    left = fields.choice("one-vs-all", *MODEL_NAMES)
    right = fields.choice("network", *MODEL_NAMES)
    left_unit = looking(fields.whole(0, 0, 10**4))  # 0 follows the unit with the strongest vote.
    right_unit = looking(fields.whole(0, 0, 10**4))
    left_off = fields.wholes((), 1, 10**4, range(201))
    right_off = fields.wholes((), 1, 10**4, range(201))
    details = looking(fields.flag())  # The runner-up, the ten templates, and every hidden unit.
    frame = fields.flag(True)
    stages = looking(fields.flag())
    photo = fields.flag()  # The link was made with a picture, which it cannot carry.
    mistakes = Field[tuple[str, ...]]((), _read_mistakes, ",".join)
    cell = looking(fields.wholes((), 0, CLASSES - 1, (0, 3)))  # Side, label and answer in a confusion matrix.
    chart = looking(fields.flag())
    place = fields.whole(0, 0, 9999)  # Which of several digits, in the order of reading.
    closer = fields.choice("", "meant", "fool", "shift", "templates")
    meant = fields.optional(fields.whole(0, 0, CLASSES - 1))
    say = fields.whole(3, 0, CLASSES - 1)
    size = fields.real(0.1, 0, 0.3)
    shift = fields.real(0, -5, 5)
    turn = fields.real(0, -90, 90)
    noise = fields.real(0, 0, 1)

    def driver(self) -> str:
        return "closer" if self.closer and self.zoom in SIDES else super().driver()

    def settle(self) -> None:
        super().settle()
        if self.photo and self.input == "picture" and not self.picture:
            self.visitor.notify(
                _("This link was made with a picture, which a link cannot carry. Choose one of your own.")
            )
        self.photo = self.input == "picture" and self.picture is not None
        self.exercise = self.exercise and not self.own
        for side in SIDES:
            if getattr(self, side) not in self.model_names:
                self.visitor.notify(
                    _(
                        "This link was made with someone’s own model, which a link cannot carry. A built-in one is "
                        "shown."
                    )
                )
                self.on_model(side, self.link_fields()[side].default)
            units = (self.chosen_model(side).net.sizes[1:-1] or (0,))[0]
            setattr(self, f"{side}_off", tuple(unit for unit in getattr(self, f"{side}_off") if unit <= units))
            if getattr(self, f"{side}_unit") > units:
                setattr(self, f"{side}_unit", 0)

    def handle(self, event: str, text: str) -> None:
        """Apply an event. The first sample depends on the models, but once it is on show it stays when they change."""
        source = self.input
        sample = self.chosen
        edition = self.edition
        super().handle(event, text)
        if self.sample is None and self.edition == edition and self.chosen != sample:
            self.sample = sample
        if self.input != source or (self.input == "samples" and self.chosen != sample):
            self.meant = None

    def settings(self) -> dict[str, object]:
        return super().settings() | {"sample": self.chosen if self.input == "samples" else None}

    # Models.

    @property
    def model_names(self) -> list[str]:
        return [name for name in self.workspace.names if not (self.borrowed and name in self.workspace.own_models)]

    def chosen_model(self, side: str) -> Model:
        name = getattr(self, side)
        retrained = self.exercise and name in ("one-vs-all", "network")
        return scored.as_in_the_exercise(name) if retrained else self.workspace.model(name)

    def panel(self, side: str) -> Panel:
        """One side's models. During a closer look, mistakes and units that are off do not apply."""
        model = self.chosen_model(side)
        mistakes, off = ((), ()) if self.closer else (self.mistakes, getattr(self, f"{side}_off"))
        whole = self.visitor.shared(altered, model, mistakes, slot=side)
        silenced = self.visitor.shared(altered, model, mistakes, off, slot=f"{side} off") if off else whole
        return Panel(side, model, whole, silenced, off)

    @property
    def sides(self) -> list[Panel]:
        return [self.panel(side) for side in SIDES]

    def on_model(self, side: str, text: str) -> None:
        self.set(side, text)
        self.set(f"{side}_off", "")
        self.set(f"{side}_unit", "0")

    def detailed(self, side: str) -> bool:
        return bool(self.details or getattr(self, f"{side}_unit") or getattr(self, f"{side}_off"))

    @looking
    def on_explain(self, text: str) -> None:
        self.set("details", text)
        self.left_unit = self.right_unit = 0

    def on_silence(self, side: str, unit: str, text: str) -> None:
        others = set(getattr(self, f"{side}_off")) - {int(unit)}
        self.set(f"{side}_off", fields.write_numbers(sorted(others | {int(unit)} if text == "1" else others)))
        self.set(f"{side}_unit", unit)

    def on_mistake(self, name: str, text: str) -> None:
        self.mistakes = fields.switched(self.mistakes, MISTAKES, name, text)
        self.closer = ""

    # Samples.

    @property
    def whole_pool(self) -> bool:
        return self.exercise or self.pool == "all" or not self.digits.held_out.any()

    @property
    def filter(self) -> tuple[Digits, Model, Model, str, bool]:
        return self.digits, self.panel("left").model, self.panel("right").model, self.show, self.whole_pool

    @property
    def matching(self) -> Array:
        """The samples that stepping goes through."""
        return self.visitor.shared(_matching, *self.filter)

    @property
    def chosen(self) -> int:
        return self.visitor.shared(_first_sample, *self.filter) if self.sample is None else self.sample

    def on_sample(self, text: str) -> None:
        self.set("sample", text)
        self.input = "samples"

    def on_move(self, text: str) -> None:
        if len(pool := self.matching):
            forwards = int(text) > 0
            place = np.searchsorted(pool, self.chosen, "right" if forwards else "left") - forwards
            # The digits are sorted, so a class could guess the next. A long stride mixes them and still visits each.
            strides = count(round(0.38 * len(pool)) if self.visitor.presenting else 1)
            place += int(text) * next(stride for stride in strides if gcd(stride, len(pool)) == 1)
            self.sample = int(pool[place % len(pool)])

    def on_random(self, text: str) -> None:
        if len(others := self.matching[self.matching != self.chosen]):
            self.sample = int(others[randrange(len(others))])

    def on_filter(self, name: str, text: str) -> None:
        self.sample = self.chosen
        self.set(name, text)
        if self.sample not in self.matching:
            self.on_move("1")

    # Drawings and pictures.

    @property
    def picture(self) -> Writing | None:
        return None if self.borrowed else self.workspace.picture

    @property
    def writing(self) -> Writing | None:
        """The digits on the pad or in the picture, or None if there are none."""
        if self.input == "draw":
            return self.visitor.kept(_read_pad, self.ink, self.copy, self.digits)
        return self.picture if self.input == "picture" else None

    @property
    def nothing(self) -> str:
        """The words that say why there is no digit to read."""
        return _("Nothing is drawn") if self.input == "draw" else _("No picture yet")

    def put(self, ink: Strokes, copy: int | None) -> None:
        super().put(ink, copy)
        self.place = 0
        if not ink:
            self.meant = None

    def on_alter(self, text: str) -> None:
        self.put((), self.chosen)
        self.input = "draw"

    def on_upload(self, what: str, upload: str) -> None:
        from thetalab.data.handwriting import pictures  # It needs Pillow, which the site lacks.

        with self.visitor.inbox.read(upload) as files:
            most = room.MAX_PIXELS if room.ADDRESSES else pictures.MAX_PIXELS
            self.workspace.picture = pictures.open_writing(files[0], most)
        self.input, self.place, self.meant = "picture", 0, None

    # Presenting.

    def question(self) -> Hashable:
        subject = {"samples": self.chosen, "draw": (self.ink, self.copy), "picture": self.picture}
        return self.input, subject[self.input], self.edition

    def answers(self) -> int:
        return LABEL + (self.input == "samples")

    def move_on(self, direction: int) -> bool:
        if self.input == "samples" and len(self.matching) > 1:
            self.on_move(str(direction))
        elif self.input == "draw" and direction > 0 and (self.ink or self.copy is not None):
            self.on_clear("")
        elif self.input == "draw" and direction < 0 and self.before and not self.ink:
            self.on_undo("")
        else:
            return False
        return True
