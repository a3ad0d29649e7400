"""The state of the Boundaries page, and what each control does to it.

The fields say which run is wanted, and to which step. The run itself may still be on its way there.
"""

import time
from collections.abc import Hashable

from thetalab.data.points import PATTERNS, REACH, VEHICLES
from thetalab.engine import fields
from thetalab.engine.events import looking
from thetalab.engine.fields import BadValue, Field
from thetalab.lessons.activations import Activations
from thetalab.locale import N_, _
from thetalab.training.plane_run import LAST_STEP, Change, PlaneRun, Setup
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


class BoundaryState(Activations):
    path = "boundaries"
    keys = {
        "Space": N_("play or pause"),
        "U": N_("take back the last point"),
        "Page Down": N_("when presenting: play or pause"),
    }
    panels = dict.fromkeys(["one-vs-all", "units", "network"], "")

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
    brush = looking(fields.whole(1, 0, 3))
    unit = looking(fields.wholes((), 1, MOST_UNITS, (0, 2)))

    @property
    def class_count(self) -> int:
        return len(VEHICLES) if self.data == "vehicles" else self.classes

    @property
    def sizes(self) -> tuple[int, ...]:
        return 2, *self.hidden, 1 if self.class_count == 2 else self.class_count

    @property
    def in_use(self) -> tuple[Change, ...]:
        """Points of a class that was taken away wait for it to come back."""
        return tuple(c for c in self.changes if c.what != "point" or c.values[2] < self.class_count)

    @property
    def run(self) -> PlaneRun:
        setup = Setup(
            self.data,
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

    def setting(self, name: str) -> float:
        """The rate or λ at the step on show."""
        return getattr(self.run.now, name)

    def has_weight(self, layer: float, unit: float, source: float = 0) -> bool:
        return 1 <= layer < len(self.sizes) and unit <= self.sizes[int(layer)] and source <= self.sizes[int(layer) - 1]

    def settle(self) -> None:
        fitting = tuple(c for c in self.changes if c.what != "weight" or self.has_weight(*c.values[:3]))
        if fitting != self.changes:
            self.visitor.notify(
                _("The link changes a weight that this network does not have, so that change is left out.")
            )
        self.changes, self.brush = fitting, min(self.brush, self.class_count - 1)
        if self.unit and not self.has_weight(self.unit[0] - 1, self.unit[1]):
            self.unit = ()

    def settings(self) -> dict[str, object]:
        """A rate or λ is the same setting whether it was chosen at the start or on the way."""
        latest = {c.what: c.values[0] for c in self.changes if c.what in ("rate", "lam")}
        edits = tuple(c[1:] for c in self.changes if c.what not in latest)
        return super().settings() | latest | {"changes": edits}

    def training_steps(self) -> int:
        return self.step

    # The run.

    def work(self) -> None:
        self.run.catch_up(self.in_use, self.step)
        self.playing = self.playing and (self.replaying or (self.step < LAST_STEP and not self.run.diverged))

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
        self.playing, self.step = False, min(self.step + 1, LAST_STEP)
        self.on_tick("")

    def on_play(self, text: str) -> None:
        """Pause stops a replay too. The changes that it has not reached wait for their step."""
        super().on_play(text)
        self.step, self.unit = (self.step, ()) if self.playing else (self.run.step, self.unit)

    def on_rewind(self, text: str) -> None:
        """Play then gives the same run again: each change waits for its step."""
        self.playing, self.step = False, 0

    def start_again(self) -> None:
        """Another run from step 0, with the latest rate and λ and all the points. Edited weights go."""
        latest = {c.what: c.values[0] for c in self.changes if c.step <= self.step}
        self.rate, self.lam, self.step = latest.get("rate", self.rate), latest.get("lam", self.lam), 0
        self.changes = tuple(change._replace(step=0) for change in self.changes if change.what == "point")

    # Settings.

    def on_setup(self, name: str, text: str) -> None:
        before = getattr(self, name)
        self.set(name, text)
        if name == "data":
            self.start_again()
            self.changes = ()
        elif name != "degree" and getattr(self, name) != before:  # The degree is nothing to the network: it replays.
            self.start_again()

    def on_shuffle(self, text: str) -> None:
        self.on_setup("seed", str((self.seed + 1) % 10**6))

    def on_classes(self, text: str) -> None:
        self.on_setup("classes", str(fields.stepped(self.classes, text, (2, 4))))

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
        """It counts from the step on show. A rate that was too large is replaced from where it was chosen."""
        step = self.run.step
        if name == "rate" and self.run.diverged:
            self.step = step = max((c.step for c in self.changes if c.what == name and c.step <= step), default=0)
        if self.step == 0 and not any(change.step == 0 and change.what != "point" for change in self.changes):
            self.set(name, text)
        else:
            self.change(step, name, text)

    def on_point(self, text: str) -> None:
        x1, x2 = PLANE.at(*map(float, text.split(",")))
        self.change(self.run.step, "point", round(x1, 1), round(x2, 1), self.brush)

    @property
    def added(self) -> list[int]:
        """Where the points that are on show stand among the changes."""
        in_use, step = self.in_use, self.run.step
        return [n for n, c in enumerate(self.changes) if c.what == "point" and c.step <= step and c in in_use]

    def on_undo(self, text: str) -> None:
        last = self.added[-1:]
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
        if direction > 0 and self.step < LAST_STEP and not self.run.diverged:
            self.on_play(str(int(not self.playing)))
        elif direction < 0 and (self.step or self.playing):
            self.on_rewind("")
        else:
            return False
        return True
