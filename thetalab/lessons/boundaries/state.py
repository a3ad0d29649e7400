"""The state of the Boundaries page, and what each control does to it.

The fields say which run is wanted, and to which step. The run itself may still be on its way there.
"""

import time
from collections.abc import Hashable
from math import dist
from typing import TYPE_CHECKING

import numpy as np

from thetalab.data.measured import Measured
from thetalab.data.points import MOST_CLASSES, REACH
from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.engine.fields import BadValue, Field
from thetalab.engine.stepping import Stepping
from thetalab.lessons.boundaries.source import IRIS, PointSource
from thetalab.locale import N_, _
from thetalab.training.plane_run import LAST_STEP, Change, PlaneRun, Setup
from thetalab.views.plane import Plane

if TYPE_CHECKING:
    from thetalab.data.files.points import Reading

MOST_UNITS, MOST_HIDDEN, MOST_DEGREE, MOST_CHANGES = 8, 4, 8, 400
PLANE = Plane(-REACH, REACH)
# A spray's drops at each move, how far they scatter, and how close two may lie, in the plane's units.
DROPS, SCATTER, ELBOW_ROOM = 3, 0.35, 0.4
_RANGES: dict[str, list[tuple[float, float]]] = {
    "rate": [(0.0001, 100)],
    "lam": [(0, 100)],
    "point": [(-REACH, REACH), (-REACH, REACH), (0, MOST_CLASSES - 1)],
    "weight": [(1, MOST_HIDDEN + 1), (1, MOST_UNITS), (0, MOST_UNITS), (-1000, 1000)],
}


def _change(step: int, what: str, values: list[str]) -> Change:
    ranges = zip(values, _RANGES[what], strict=True)
    return Change(step, what, tuple(fields.read_number(text, *span) for text, span in ranges))


def _in_order(changes: list[Change]) -> tuple[Change, ...]:
    if len(changes) > MOST_CHANGES:
        raise BadValue(
            _("A run holds {count} points and changes. Choose a pattern to start again.", count=MOST_CHANGES)
        )
    return tuple(sorted(changes, key=lambda change: change.step))


def _read_changes(text: str) -> tuple[Change, ...]:
    try:
        items = [item.split(":") for item in text.split(",")[: MOST_CHANGES + 1] if item]
        changes = [_change(fields.read_whole(step, 0, LAST_STEP), what, values) for step, what, *values in items]
    except ValueError, KeyError:
        raise BadValue(_("It must be changes such as 120:rate:0.1, with commas between them.")) from None
    return _in_order(changes)


def _write_changes(changes: tuple[Change, ...]) -> str:
    return ",".join(
        f"{step}:{what}:" + fields.write_numbers(values).replace(",", ":") for step, what, values in changes
    )


class BoundaryState(PointSource, Stepping):
    path = "boundaries"
    keys = {
        "Space": N_("play or pause"),
        "U": N_("take back the last point"),
        "Page Down": N_("when presenting: play or pause"),
    }
    panels = dict.fromkeys(["one-vs-all", "units", "network"], "")

    noise = fields.real(0, 0, 1.5)
    held = fields.whole(25, 0, 50)  # Per cent.
    seed = fields.whole(0, 0, 10**6)
    degree = fields.whole(1, 1, MOST_DEGREE)
    hidden = fields.wholes((8, 8), 1, MOST_UNITS, range(1, MOST_HIDDEN + 1))
    rate = fields.real(0.03, *_RANGES["rate"][0])  # At the start. Later values are among the changes.
    lam = fields.real(0, *_RANGES["lam"][0])
    changes = Field[tuple[Change, ...]]((), _read_changes, _write_changes)
    step = fields.whole(0, 0, LAST_STEP)
    brush = looking(fields.whole(1, 0, MOST_CLASSES - 1))
    unit = looking(fields.wholes((), 1, MOST_UNITS, (0, 2)))
    strokes: tuple[int, ...] = ()  # How many points each click or drag has added, so that Undo takes back a whole one.

    @property
    def last_step(self) -> int:
        return LAST_STEP

    @property
    def sizes(self) -> tuple[int, ...]:
        return 2, *self.hidden, 1 if self.class_count == 2 else self.class_count

    @property
    def in_use(self) -> tuple[Change, ...]:
        """The changes that apply. Points of a class that was taken away are left out until it comes back."""
        classes = 0 if self.is_missing else self.class_count
        return tuple(c for c in self.changes if c.what != "point" or c.values[2] < classes)

    @property
    def run(self) -> PlaneRun:
        setup = Setup(
            self.source,
            self.class_count,
            self.noise,
            self.held / 100,
            self.seed,
            self.degree,
            self.hidden,
            self.rate,
            self.lam,
            *self.kind(self.sizes[-1]),
        )
        run = self.visitor.kept(PlaneRun, setup)
        run.aim(self.in_use, self.step)
        return run

    @property
    def replaying(self) -> bool:
        return self.run.step < self.step

    @property
    def can_go_on(self) -> bool:
        """Whether there are steps left, and points to learn from, now or later in the run."""
        run = self.run
        has_points = len(run.now.points.y) > 0 or any(change.what == "point" for change in self.in_use)
        return self.step < LAST_STEP and has_points and not run.diverged

    def setting(self, name: str) -> float:
        """The rate or λ at the step on show."""
        return getattr(self.run.now, name)

    def has_weight(self, layer: float, unit: float, source: float = 0) -> bool:
        return 1 <= layer < len(self.sizes) and unit <= self.sizes[int(layer)] and source <= self.sizes[int(layer) - 1]

    def settle(self) -> None:
        super().settle()
        fitting = tuple(c for c in self.changes if c.what != "weight" or self.has_weight(*c.values[:3]))
        if fitting != self.changes:
            self.visitor.notify(
                _("The link changes a weight that this network does not have, so that change is left out.")
            )
        self.changes, self.brush = fitting, min(self.brush, self.class_count - 1)
        if self.unit and not self.has_weight(self.unit[0] - 1, self.unit[1]):
            self.unit = ()

    def settings(self) -> dict[str, object]:
        """The work on the page. A rate or λ is the same setting whether it was chosen at the start or on the way."""
        latest = {c.what: c.values[0] for c in self.changes if c.what in ("rate", "lam")}
        edits = tuple(c[1:] for c in self.changes if c.what not in latest)
        return super().settings() | latest | {"changes": edits}

    def training_steps(self) -> int:
        return self.step

    # The run.

    def work(self) -> None:
        self.run.catch_up(self.in_use, self.step)
        self.playing = self.playing and (self.replaying or self.can_go_on)

    def busy(self) -> bool:
        return self.playing or self.replaying

    def on_its_way(self) -> bool:
        return self.replaying

    def on_tick(self, text: str) -> None:
        run, deadline = self.run, time.perf_counter() + 0.04
        run.catch_up(self.in_use, self.step)
        if self.playing and run.step == self.step < LAST_STEP:
            run.run(self.in_use, LAST_STEP)
            self.step = run.step
        while run.step < self.step and time.perf_counter() < deadline:
            run.run(self.in_use, self.step)

    def on_advance(self, text: str) -> None:
        super().on_advance(text)
        self.on_tick("")

    def on_play(self, text: str) -> None:
        """Play or pause. Pause stops a replay too, and the changes that it has not reached wait for their step."""
        super().on_play(text)
        if self.playing:
            self.unit = ()
        else:
            self.step = self.run.step

    def start_again(self) -> None:
        """Begin another run from step 0, with the latest rate and λ and all the points, but no edited weights."""
        latest = {c.what: c.values[0] for c in self.changes if c.step <= self.step}
        self.rate, self.lam, self.step = latest.get("rate", self.rate), latest.get("lam", self.lam), 0
        self.changes = tuple(change._replace(step=0) for change in self.changes if change.what == "point")

    # Other points.

    def start_with(self, source: str | Measured) -> None:
        self.take(source)
        self.start_again()
        self.changes, self.strokes = (), ()

    def use_reading(self, reading: Reading) -> None:
        """Show the points of a table that was just read. If a link was waiting for them, its run stays as it is."""
        if not (self.is_missing and reading.points.digest == self.table):
            self.start_with(reading.points)
        self.visitor.workspace.table = reading

    def on_upload(self, what: str, upload: str) -> None:
        from thetalab.data.files.points import choose, read_columns  # The page starts without the readers.

        with self.visitor.inbox.read(upload) as sources:
            self.use_reading(choose(read_columns(*sources)))

    def on_bring(self, text: str) -> None:
        """Show the visitor's table, or with "link" the points that were set aside."""
        if text == "link" and self.set_aside:
            self.start_with(self.set_aside)
        elif self.reading:
            self.use_reading(self.reading)

    def on_column(self, role: str, text: str) -> None:
        """Choose another column for input 0 or 1, or for the label, 2. Choosing the other input's swaps the two."""
        from thetalab.data.files.points import choose

        reading, place = self.shown_reading, int(text)
        before = reading.places if reading else self.columns
        after = [place if k == int(role) else before[int(role)] if p == place else p for k, p in enumerate(before)]
        if reading:
            inputs = None if role == "2" and place in before[:2] else after[:2]
            self.use_reading(choose(reading.table, inputs, after[2]))
        elif self.data == IRIS:
            self.set("columns", fields.write_numbers(after))
            self.start_with(IRIS)

    # Settings.

    def on_setup(self, name: str, text: str) -> None:
        if name == "data":
            self.start_with(text)
            return
        before = getattr(self, name)
        self.set(name, text)
        if name != "degree" and getattr(self, name) != before:  # The degree is nothing to the network: it replays.
            self.start_again()

    def on_shuffle(self, text: str) -> None:
        self.on_setup("seed", str((self.seed + 1) % 10**6))

    def on_classes(self, text: str) -> None:
        self.on_setup("classes", str(fields.stepped(self.classes, text, (2, MOST_CLASSES))))

    def on_size(self, layer: str, text: str) -> None:
        sizes = (fields.stepped(n, text, (1, MOST_UNITS)) if j == int(layer) else n for j, n in enumerate(self.hidden))
        self.on_setup("hidden", fields.write_numbers(sizes))

    def on_depth(self, text: str) -> None:
        depth = fields.stepped(len(self.hidden), text, (1, MOST_HIDDEN))
        self.on_setup("hidden", fields.write_numbers((self.hidden + self.hidden[-1:])[:depth]))

    # Changes along the way.

    def change(self, step: int, what: str, *values: object) -> None:
        """Note a change. It replaces one to the same thing at the same step."""
        new = _change(step, what, list(map(str, values)))
        others = (c for c in self.changes if what == "point" or (*c[:2], c.values[:-1]) != (*new[:2], new.values[:-1]))
        self.changes = _in_order([*others, new])

    def on_tune(self, name: str, text: str) -> None:
        """Set the rate or λ from the step on show. A rate that was too large is replaced from where it was chosen."""
        step = self.run.step
        if name == "rate" and self.run.diverged:
            self.step = step = max((c.step for c in self.changes if c.what == name and c.step <= step), default=0)
        if self.step == 0 and not any(change.step == 0 and change.what != "point" for change in self.changes):
            self.set(name, text)
        else:
            self.change(step, name, text)

    def on_point(self, text: str) -> None:
        if not self.is_missing:
            x1, x2 = PLANE.at(*map(float, text.split(",")))
            self.change(self.run.step, "point", round(x1, 1), round(x2, 1), self.brush)
            self.strokes += (1,)

    def on_spray(self, text: str) -> None:
        """Add points along a drag. They keep their distance from each other, so a pointer that rests adds few."""
        pointer, step = PLANE.at(*map(float, text.split(","))), self.run.step
        *earlier, count = self.strokes or (0,)
        for drop in np.random.default_rng(len(self.changes)).normal(pointer, SCATTER, (DROPS, 2)).round(1).tolist():
            places = (change.values[:2] for change in self.changes if change.what == "point")
            if max(map(abs, drop)) < REACH and all(dist(drop, place) >= ELBOW_ROOM for place in places):
                self.change(step, "point", *drop, self.brush)
                count += 1
        self.strokes = (*earlier, count)

    @property
    def added(self) -> list[int]:
        """Where the points that are on show stand among the changes."""
        in_use, step = set(self.in_use), self.run.step
        return [n for n, c in enumerate(self.changes) if c.what == "point" and c.step <= step and c in in_use]

    def on_undo(self, text: str) -> None:
        *earlier, count = self.strokes or (1,)
        self.strokes, last = tuple(earlier), self.added[-max(count, 1) :]
        self.changes = tuple(change for n, change in enumerate(self.changes) if n not in last)

    def on_unit(self, text: str) -> None:
        self.on_play("0")
        self.set("unit", "" if text == fields.write_numbers(self.unit) else text)

    def on_weight(self, source: str, text: str) -> None:
        if self.unit:
            self.on_play("0")
            self.change(self.step, "weight", self.unit[0] - 1, self.unit[1], source, text)

    def on_wire(self, link: str, text: str) -> None:
        layer, unit, source = link.split(",")
        self.set("unit", f"{int(layer) + 1},{unit}")
        self.on_weight(source, text)

    # Presenting.

    def question(self) -> Hashable:
        return self.degree

    def answers(self) -> int:
        return int(self.degree > 1)

    def move_on(self, direction: int) -> bool:
        return self.play_or_rewind(direction, self.can_go_on)
