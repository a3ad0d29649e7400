"""The state of the Train page, what each control does to it, and the work that follows."""

import time
from collections.abc import Hashable

import numpy as np

from nncore import Network
from thetalab.data import study
from thetalab.data.optimisers import OPTIMISERS
from thetalab.data.shelf import Model
from thetalab.data.study import Film, Fit, Job, Study
from thetalab.ui import fields
from thetalab.ui.lessons.shared import DigitLesson

SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000)
MOST_AT_ONCE = 5000
MOST_RACED = 5000  # Examples in the comparison of optimisers.
NO_LAMBDA = -3.1  # The slider's place for λ = 0, just left of 0.001.
FIRST_SLICE, LATER_SLICE = 0.07, 0.025  # Seconds of work for a change, and for a frame that nobody waits for.


class TrainState(DigitLesson):
    path = "train"
    keys = (("Space", "play or pause the network’s training"),)

    open = fields.choice("", "optimisers", "why", "code")
    model = fields.choice("classifier", "one-vs-all", "network")
    digit = fields.whole(0, 0, 9)
    lam = fields.real(1, 0, 1000)
    examples = fields.choice("all", *map(str, SIZES))
    hidden = fields.wholes((25,), 1, 100, (1, 2))
    seed = fields.whole(0, 0, 10**6)
    step = fields.whole(0, 0, Film.LAST_STEP)
    compare = fields.flag()

    study: Study
    job: Job
    result: Model
    film: Film
    _study_for: Hashable = None
    _job_for: Hashable = None
    _film_for: Hashable = None
    _shown_for: Hashable = None
    _curve_job: tuple[Study, float, Job] | None = None
    _race_for: Hashable = None
    _ticked = False

    @property
    def waiting(self) -> bool:
        """A large set takes a second to prepare, so the page shows first, and the work starts with the first tick."""
        return not self._ticked and len(self.digits.y) > MOST_AT_ONCE

    def forget_digits(self) -> None:
        for name in ("study", "job", "film", "_curve_job"):
            vars(self).pop(name, None)
        self.step, self._ticked = 0, False

    def work(self) -> None:
        """Start whatever the settings ask for. A job that outlasts its first slice goes on in ticks."""
        shelf = self.visitor.shelf
        if self.waiting:
            return
        examples = {"classifier": study.EVERYTHING, "network": 0}.get(
            self.model, int(self.examples.replace("all", "0"))
        )
        if self._study_for != (source := (shelf.edition, examples)):
            self._study_for, self.study = source, study.study(self.digits, examples)
        if self._race_for != (source, self.lam):
            self._race_for = source, self.lam
            self.race: dict[str, tuple[list[float], list[float]]] = {}

        if self.model == "network":
            self.start_film()
        else:
            self.start_job()

    def start_film(self) -> None:
        if self._film_for != (key := (self._study_for, self.hidden, self.lam, self.seed)):
            self._film_for, self.film = key, Film(self.study, self.hidden, self.lam, self.seed)
        self.playing = self.playing and not self.at_end
        if self._shown_for != (shown := (key, self.frame)):
            about = f"You trained it for {self.frame} steps with λ = {self.lam:g} and seed {self.seed}."
            net = Network(self.film.frames[self.frame].thetas)
            self._shown_for, self.result = shown, self.study.model("Your network", net, about)
        if self.frame:
            self.visitor.shelf.own_models["my-network"] = self.result

    def start_job(self) -> None:
        self.playing, single = False, self.model == "classifier"
        if self._job_for != (key := (self._study_for, self.digit if single else self.lam)):
            self._job_for = key
            self.job = self.study.one_classifier(self.digit) if single else self.study.one_vs_all(self.lam)
            self.job.work(FIRST_SLICE)
        if self._shown_for != (shown := (key, self.job.count)):
            about = f"You trained it on {len(self.study.y):,} digits with λ = {self.lam:g}."
            self._shown_for, self.result = shown, self.study.model("Your one-vs-all", self.job.last.net, about)
        if not single:
            self.visitor.shelf.own_models["my-one-vs-all"] = self.result

    @property
    def frame(self) -> int:
        """The kept step that is on show."""
        return max(step for step in self.film.frames if step <= self.step)

    @property
    def at_end(self) -> bool:
        return self.film.ended and self.frame == max(self.film.frames)

    @property
    def racing(self) -> bool:
        return (
            self.model == "one-vs-all"
            and self.open == "optimisers"
            and self.compare
            and len(self.race) < len(OPTIMISERS)
        )

    def busy(self) -> bool:
        if self.waiting:
            return True
        if self.model == "network":
            return self.playing or (self.film.job.count < self.step and not self.film.ended)
        return not self.job.done or self.racing or (self.model == "one-vs-all" and self.study.next_on_curve is not None)

    def pace(self) -> int:
        return max(150 - 4 * self.step, 0) if self.playing else 0  # The first steps change the most.

    def on_tick(self, _: str) -> None:
        self._ticked = True
        self.work()
        if self.model == "network":
            self.roll_film()
        elif not self.job.done:
            self.job.work(2 * LATER_SLICE)
        elif self.racing:
            name = list(OPTIMISERS)[len(self.race)]
            rows = np.flatnonzero(self.study.seen)
            rows = rows[:: -(-len(rows) // MOST_RACED)]
            curve = OPTIMISERS[name](self.digits.X[rows], self.digits.y[rows], self.lam)
            self.race[name] = curve.seconds.tolist(), curve.costs.tolist()
        elif self.model == "one-vs-all" and (lam := self.study.next_on_curve):
            if not self._curve_job or self._curve_job[:2] != (self.study, lam):
                self._curve_job = self.study, lam, self.study.one_vs_all(lam)
            job = self._curve_job[2]
            job.work(LATER_SLICE)
            if job.done:
                self.study.curve[lam] = Fit(job.last.net, self.study.model("", job.last.net).accuracies(self.digits))
                self._curve_job = None

    def roll_film(self) -> None:
        film, deadline = self.film, time.perf_counter() + 2 * LATER_SLICE
        if film.job.count < self.step:  # A link's run is being replayed.
            while film.job.count < self.step and not film.ended and time.perf_counter() < deadline:
                film.extend()
        elif self.playing:
            self.one_step()

    def one_step(self) -> None:
        if self.step == self.film.job.count and not self.film.ended:
            self.film.extend()
        self.step = min([step for step in self.film.frames if step > self.step], default=self.film.job.count)

    def on_advance(self, _: str) -> None:
        self.playing = False
        self.work()
        self.one_step()

    def on_rewind(self, _: str) -> None:
        self.playing, self.step = False, 0

    def on_wind(self, text: str) -> None:
        self.set("step", text)
        self.playing = False

    def on_setup(self, name: str, text: str) -> None:
        self.set(name, text)
        self.step = 0

    def on_layer(self, index: str, text: str) -> None:
        sizes = [*map(str, self.hidden), "0"][:2]
        sizes[int(index)] = text
        self.on_setup("hidden", ",".join(size for size in sizes if size != "0"))

    def on_exponent(self, text: str) -> None:
        exponent = fields.read_number(text, NO_LAMBDA, 3)
        self.on_setup("lam", "0" if exponent < -3.05 else f"{10**exponent:.2g}")

    def on_size(self, text: str) -> None:
        self.set("examples", str([*self.sizes, "all"][fields.read_whole(text, 0, len(self.sizes))]))

    @property
    def sizes(self) -> list[int]:
        return [size for size in SIZES if size < (~self.digits.held_out).sum()]

    def on_sample(self, text: str) -> None:
        self.visitor.go("predictor", sample=text)

    def on_predict(self, _: str) -> None:
        self.visitor.go("predictor", **{"model:right" if self.model == "network" else "model:left": f"my-{self.model}"})

    def move_on(self, direction: int) -> None:
        if self.model == "network" and direction > 0 and not self.at_end:
            self.playing = not self.playing
        else:
            models = ["classifier", "one-vs-all", "network"]
            self.model = models[min(max(models.index(self.model) + direction, 0), 2)]
            self.shown = 0
