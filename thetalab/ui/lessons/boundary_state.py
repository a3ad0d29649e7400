"""The state of the Boundaries page, and what each control does to it."""

import time
from collections.abc import Hashable

from thetalab.data.points import PATTERNS, REACH, VEHICLES, make_points
from thetalab.data.race import LAST_STEP, Change, Race
from thetalab.ui import fields
from thetalab.ui.fields import BadValue, Field
from thetalab.ui.lesson import Lesson
from thetalab.views.plane import Plane

MOST_UNITS, MOST_HIDDEN, MOST_DEGREE, MOST_CHANGES = 8, 4, 8, 400
PLANE = Plane(-REACH, REACH)
_RANGES: dict[str, list[tuple[float, float]]] = {
    "rate": [(0.0001, 100)],
    "lam": [(0, 100)],
    "point": [(-REACH, REACH), (-REACH, REACH), (0, 3)],
    "weight": [(1, MOST_HIDDEN + 1), (1, MOST_UNITS), (0, MOST_UNITS), (-1000, 1000)],
}


def _change(step: int, what: str, values: list[str]) -> Change:
    ranges = zip(values, _RANGES[what], strict=True)
    return Change(step, what, tuple(fields.read_number(text, *span) for text, span in ranges))


def _read_changes(text: str) -> tuple[Change, ...]:
    try:
        items = [item.split(":") for item in text.split(",")[:MOST_CHANGES] if item]
        changes = (_change(fields.read_whole(step, 0, LAST_STEP), what, values) for step, what, *values in items)
        return tuple(sorted(changes, key=lambda change: change.step))
    except (ValueError, KeyError):
        raise BadValue("changes such as 120:rate:0.1, with commas between them") from None


def _write_changes(changes: tuple[Change, ...]) -> str:
    return ",".join(
        f"{step}:{what}:" + fields.write_numbers(values).replace(",", ":") for step, what, values in changes
    )


class BoundaryState(Lesson):
    path = "boundaries"
    keys = (("Space", "play or pause"), ("Page Down", "when presenting: play or pause"))

    data = fields.choice("circle", *PATTERNS)
    classes = fields.whole(2, 2, 4)
    noise = fields.real(0, 0, 1.5)
    held = fields.whole(25, 10, 50)  # Per cent.
    seed = fields.whole(0, 0, 10**6)
    degree = fields.whole(1, 1, MOST_DEGREE)
    hidden = fields.wholes((8, 8), 1, MOST_UNITS, range(1, MOST_HIDDEN + 1))
    rate = fields.real(0.03, *_RANGES["rate"][0])  # At the start. Later values are among the changes.
    lam = fields.real(0, *_RANGES["lam"][0])
    changes = Field[tuple[Change, ...]]((), _read_changes, _write_changes)
    step = fields.whole(0, 0, LAST_STEP)
    brush = fields.whole(1, 0, 3)
    unit = fields.wholes((), 1, MOST_UNITS, (0, 2))

    race: Race
    _start: Hashable = None

    @property
    def class_names(self) -> tuple[str, ...]:
        return VEHICLES if self.data == "vehicles" else tuple(f"class {k}" for k in range(self.classes))

    def fits(self, change: Change) -> bool:
        if change.what == "weight":
            layer, unit, source = map(int, change.values[:3])
            thetas = self.race.runners[1].net.thetas
            return layer <= len(thetas) and unit <= len(thetas[layer - 1]) and source < thetas[layer - 1].shape[1]
        return change.what != "point" or change.values[2] < len(self.class_names)

    def settle(self) -> None:
        classes = len(self.class_names)
        start = (self.data, classes, self.noise, self.held, self.seed, self.degree, self.hidden, self.rate, self.lam)
        if start != self._start:
            points = make_points(self.data, classes, self.noise, self.held / 100, self.seed)
            self._start, self.race = (
                start,
                Race(points, classes, self.hidden, self.degree, self.seed, self.rate, self.lam),
            )
            self.changes = tuple(change for change in self.changes if self.fits(change) and change.step <= self.step)
        self.race.catch_up(self.changes)
        self.brush = min(self.brush, classes - 1)
        if self.unit and not (self.unit[0] > 1 and self.fits(Change(0, "weight", (self.unit[0] - 1, self.unit[1], 0)))):
            self.unit = ()
        self.playing = self.playing and self.step < LAST_STEP and not self.race.diverged

    def busy(self) -> bool:
        return self.playing or self.race.step < self.step

    def on_tick(self, _: str) -> None:
        if self.race.step < self.step:  # A link's run is being replayed.
            deadline = time.perf_counter() + 0.04
            while self.race.step < self.step and time.perf_counter() < deadline:
                self.race.run(self.changes, self.step)
        elif self.playing:
            self.run(LAST_STEP)

    def run(self, until: int) -> None:
        self.race.run(self.changes, until)
        self.step = self.race.step

    def on_advance(self, _: str) -> None:
        self.playing = False
        if self.race.step == self.step < LAST_STEP:
            self.run(self.step + 1)

    def on_play(self, text: str) -> None:
        super().on_play(text)
        self.unit = () if self.playing else self.unit

    def move_on(self, direction: int) -> None:
        if direction > 0:
            self.on_play(str(int(not self.playing)))
        else:
            self.on_rewind("")

    def start_again(self) -> None:
        """Back to step 0, with the present rate, λ and points. Edited weights go."""
        self.rate, self.lam, self.step, self._start = self.race.rate, self.race.lam, 0, None
        self.changes = tuple(change._replace(step=0) for change in self.changes if change.what == "point")

    def on_rewind(self, _: str) -> None:
        self.playing = False
        self.start_again()

    def on_setup(self, name: str, text: str) -> None:
        self.set(name, text)
        if name == "data":
            self.changes = ()
        if name != "degree":  # The degree is nothing to the network, so the run is replayed to where it was.
            self.start_again()

    def on_size(self, layer: str, text: str) -> None:
        self.on_setup("hidden", ",".join(text if j == int(layer) else str(n) for j, n in enumerate(self.hidden)))

    def on_depth(self, text: str) -> None:
        self.on_setup("hidden", fields.write_numbers((self.hidden + self.hidden[-1:])[: int(text)]))

    def change(self, what: str, *values: object) -> None:
        """Note a change at this step. It replaces one to the same thing that no step has followed."""
        self.step = self.race.step
        change = _change(self.step, what, list(map(str, values)))
        changes = self.changes[: self.race.applied]
        if what != "point":
            changes = tuple(
                c for c in changes if (c.step, c.what, c.values[:-1]) != (self.step, what, change.values[:-1])
            )
        if len(changes) >= MOST_CHANGES:
            self.visitor.notify(f"A run holds {MOST_CHANGES} points and changes. Choose a pattern to start afresh.")
            return
        self.changes, self.race.applied = (*changes, change), len(changes)

    def on_tune(self, name: str, text: str) -> None:
        if self.step == 0 and not any(change.what == "weight" for change in self.changes):
            self.set(name, text)
        else:
            self.change(name, text)

    def on_point(self, text: str) -> None:
        x1, x2 = PLANE.at(*map(float, text.split(",")))
        self.change("point", round(x1, 1), round(x2, 1), self.brush)

    def on_unit(self, text: str) -> None:
        self.playing = False
        self.set("unit", "" if text == fields.write_numbers(self.unit) else text)

    def on_weight(self, source: str, text: str) -> None:
        self.change("weight", self.unit[0] - 1, self.unit[1], source, text)
