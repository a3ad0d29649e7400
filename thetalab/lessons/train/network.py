"""The network's run, which can be played and wound back."""

from functools import partial

from markupsafe import Markup

import nncore
from thetalab.data.digits import CLASSES
from thetalab.data.scored import TRAINING, Model, group_name
from thetalab.engine import controls as c
from thetalab.engine import room
from thetalab.lessons.activations import dead_units
from thetalab.lessons.train.section import Section
from thetalab.lessons.train.state import LATER_SLICE, TrainState
from thetalab.locale import N_, _
from thetalab.training.digit_runs import NetworkRun
from thetalab.views import charts, model_figures
from thetalab.views.markup import Child, bold, box, spaced
from thetalab.views.text import fixed, shape, significant


def _result(run: NetworkRun, step: int, lam: float, seed: int) -> Model:
    about = N_("You trained it for {steps} steps with λ = {lam} and seed {seed}.")
    net = run.steps[step].net
    return run.source.model(
        N_("Your network"), net.with_thetas(net.thetas), about, steps=step, lam=significant(lam), seed=seed
    )


class NetworkSection(Section):
    def __init__(self, page: TrainState) -> None:
        super().__init__(page)
        self.run = run = page.visitor.kept(
            NetworkRun, page.source(0), page.hidden, page.network_lam, page.seed, page.activation, page.output
        )
        self.most = run.steps_within(room.MAX_RUN_BYTES) if room.ADDRESSES else NetworkRun.LAST_STEP
        page.step = min(page.step, self.most)
        run.catch_up(page.step)
        if page.step == run.count + 1:  # One press of Step is answered at once.
            run.reach(page.step, 0)
        self.step = min(page.step, run.count)  # The step on show. A link's run may still be on its way.
        self.at_end = (run.ended and self.step == run.count) or self.step == self.most
        if self.at_end:
            page.step, page.playing = self.step, False
        self.result = page.visitor.kept(_result, run, self.step, page.network_lam, page.seed)
        if self.step:
            page.offer(self.result)

    def busy(self) -> bool:
        return self.page.playing or self.step < self.page.step

    def tick(self) -> None:
        if self.step == self.page.step and self.page.playing:
            self.page.step += 1
        self.run.reach(min(self.page.step, self.most), 2 * LATER_SLICE)

    def tools(self) -> Child:
        wind = c.slider(_("Step of the run"), "step", self.step, (0, max(self.run.count, 1), 1))
        seed = c.labelled(_("Seed"), c.number_box(_("Seed"), "setup:seed", str(self.page.seed)))
        return [
            c.transport(self.busy(), not self.at_end),
            box("wind", c.note(_("Step {step}", step=bold(self.step)), css=""), wind),
            self.page.options(CLASSES, seed, event="setup:"),
            self.try_it(self.step > 0),
        ]

    def dead(self) -> list[int]:
        if self.page.activation != "relu":
            return []
        source = self.run.source
        return dead_units(self.run.steps[self.step].net.forward(source.digits.X).a[1][source.seen], "relu")

    def hint(self) -> str:
        if self.page.activation == "linear":
            return _("With no activation the layers add nothing: together they can do no more than one layer can.")
        if self.page.activation == "relu":
            return _("Press play. A ReLU unit that gives 0 for every training digit is dead, and is crossed out.")
        return _("Press play and watch the hidden units find strokes in the noise. Then drag the step back.")

    def news(self) -> str:
        if self.step < self.page.step:
            return _("Replaying the run to step {step}…", step=self.page.step)
        if not self.at_end:
            return ""
        if self.step == self.most < NetworkRun.LAST_STEP:
            return _(
                "In a class, a network this large stops at {steps} steps, to leave memory for others.", steps=self.step
            )
        if self.run.job.diverged:
            return _("The weights grew without limit, so the run stopped here.")
        if self.page.network_lam >= 30 and self.run.steps[-1].accuracies[TRAINING] < 0.5:
            return _("λ is so large that the weights have shrunk to almost 0. Choose a smaller λ.")
        if self.run.job.last.converged:
            return _("It has converged.")
        return _("The run stops at {steps} steps, before it has converged.", steps=self.step)

    def settings(self) -> Markup:
        page = self.page
        first, second = [*page.hidden, 0][:2]
        seconds = {0: _("none")} | {n: str(n) for n in sorted({10, 15, 25, 50, second} - {0})}
        return c.row(
            c.number_select(_("Hidden units"), "layer:0", (4, 9, 16, 25, 49, 100), first),
            c.select(_("Second layer"), "layer:1", seconds, second),
            c.number_select("λ", "setup:network_lam", (0, 0.1, 0.3, 1, 3, 10, 30), page.network_lam, _("Penalty")),
        )

    def stage(self) -> Child:
        page, net, steps = self.page, self.result.net, self.run.steps
        size = _("{shape}, {count} weights", shape=shape(net.sizes, "-"), count=f"{nncore.count_weights(net.sizes):,}")
        sheet = model_figures.weight_sheet(net.thetas[0][:, 1:], self.dead())
        now, along = steps[self.step], range(len(steps))
        shown = self.in_sight(now.accuracies)
        series = {group: [step.accuracies[group] for step in steps] for group in shown}
        accuracy = partial(charts.curves, along, series, label=_("Accuracy at each step"), now=self.step, shares=True)
        cost = partial(
            charts.curves, along, {"cost": [step.cost for step in steps]}, label=_("Cost at each step"), now=self.step
        )
        return [
            page.card("weights", c.aside(_("Hidden units"), size), sheet, more=self.downloads(), save=False),
            page.card(
                "scores",
                _("Accuracy during the run"),
                self.stats(now.accuracies),
                charts.legend({group_name(group, page.digits): "" for group in series}),
                bool(shown) and page.elastic("accuracy", (600, 170), accuracy),
                c.status(_("Training"), spaced(_("Cost J = {cost}.", cost=bold(fixed(now.cost, 3))), self.news())),
                page.elastic("cost", (600, 170), cost),
                self.settings(),
                css="accuracy run",
            ),
        ]
