"""All ten classifiers, with λ as a slider, and the curve of accuracy against λ."""

from functools import partial
from math import log10

from markupsafe import Markup

from nncore import Network
from thetalab.data.scored import Model, group_name
from thetalab.engine import controls as c
from thetalab.lessons.train.section import Section, meter
from thetalab.lessons.train.state import FIRST_SLICE, LATER_SLICE, NO_LAMBDA, TrainState
from thetalab.locale import N_, _
from thetalab.locations import IN_BROWSER
from thetalab.training.digit_runs import Job, TrainingSet
from thetalab.training.optimisers import DESCENT_SECONDS, MOST_EXAMPLES, compare
from thetalab.views import charts, model_figures, plots
from thetalab.views.markup import Child, bold, box, spaced, span
from thetalab.views.text import fixed, number, significant

OPTIMISERS = {"descent": N_("Gradient descent"), "tnc": N_("The exercise’s TNC"), "lbfgs": N_("ThetaLab’s L-BFGS")}


def _start(source: TrainingSet, lam: float, start: Network | None) -> Job:
    return source.one_vs_all(lam, start).work(FIRST_SLICE)


def _result(source: TrainingSet, lam: float, job: Job, count: int) -> Model:
    about = N_("You trained it on {count} digits with λ = {lam}.")
    return source.model(N_("Your one-vs-all"), job.last.net, about, count=f"{len(source.y):,}", lam=significant(lam))


class OneVsAll(Section):
    def __init__(self, page: TrainState) -> None:
        super().__init__(page)
        self.source = source = page.source(0 if page.examples == "all" else int(page.examples))
        self.curve_done = source.next_on_curve is None
        self.job = page.visitor.kept(_start, source, page.lam, source.start_for(page.lam))
        self.result = page.visitor.kept(_result, source, page.lam, self.job, self.job.count)
        page.offer(self.result)
        comparing = page.compare and page.open == "optimisers" and not page.visitor.presenting
        self.comparison = page.visitor.kept(compare, source, page.lam) if comparing and not IN_BROWSER else None

    @property
    def trained(self) -> bool:
        return self.job.done and self.curve_done

    def busy(self) -> bool:
        return not self.trained or bool(self.comparison and self.comparison.next)

    def tick(self) -> None:
        if not self.job.done:
            self.job.work(2 * LATER_SLICE)
        elif lam := self.source.next_on_curve:
            if (job := self.page.visitor.kept(TrainingSet.curve_job, self.source, lam).work(LATER_SLICE)).done:
                self.source.add_to_curve(lam, job.last.net)
        elif self.comparison:
            self.comparison.advance()

    def tools(self) -> Child:
        return self.try_it()

    def hint(self) -> str:
        return _("Drag λ and all ten retrain. Then try 100 examples, and watch the two accuracies move apart.")

    @property
    def exponent(self) -> float:
        return max(log10(self.page.lam), -3) if self.page.lam else NO_LAMBDA

    def state(self) -> Child:
        last = self.job.last
        largest = number(abs(self.result.net.thetas[0][:, 1:]).max(), 3)
        if last.converged:
            return _("Converged: J = {cost}. The largest weight is {weight}.", cost=fixed(last.cost, 3), weight=largest)
        if not self.job.done:
            return _("Training… The largest weight is {weight}.", weight=largest)
        endless = _(
            "It has not converged. With λ = 0 and classes that a plane separates, the weights would grow for ever."
        )
        return c.note(_("It has not converged.") if self.page.lam else endless, css="warning")

    def stage(self) -> Child:
        page, count = self.page, len(self.source.y)
        place = len([size for size in page.sizes if size < count])
        settings = box(
            "settings",
            not page.spotlight.plain
            and c.setting(
                "λ",
                "exponent",
                round(self.exponent, 1),
                (NO_LAMBDA, 3, 0.1),
                significant(page.lam),
                meaning=_("Penalty"),
            ),
            c.setting(_("Training examples"), "size", place, (0, len(page.sizes), 1), f"{count:,}"),
        )
        body = [
            settings,
            model_figures.ten_classifiers(self.result.net),
            not page.spotlight.plain and c.status(_("Training"), self.state(), css="state"),
        ]
        return [
            page.card("weights", _("Ten classifiers"), body, more=self.downloads(), save=False),
            self.accuracy_card(),
        ]

    def accuracy_card(self) -> Markup:
        page = self.page
        accuracies = self.result.accuracies(page.digits)
        if page.spotlight.plain:
            return page.card("scores", _("Accuracy"), self.stats(accuracies), self.meters(accuracies), css="accuracy")
        shown = self.in_sight(accuracies)
        fits = sorted(self.source.curve.copy().items())
        curve = partial(
            charts.curves,
            [log10(lam) for lam, fit in fits],
            {group: [fit.accuracies[group] for lam, fit in fits] for group in shown},
            label=_("Accuracy against λ"),
            x_ticks={float(k): number(10.0**k, 3) for k in range(-3, 4)},
            now=self.exponent,
            shares=True,
        )
        return page.card(
            "scores",
            _("Accuracy"),
            self.stats(accuracies),
            charts.legend({group_name(group, page.digits): "" for group in shown}),
            bool(shown) and page.elastic("curve", (560, 390), curve),
            box("ends muted", span(_("← overfits")), bold("λ"), span(_("underfits →"))),
            css="accuracy",
        )

    def meters(self, accuracies: dict[str, float]) -> Child:
        shown = self.in_sight(accuracies)
        return box(
            "meters", [[c.note(group_name(group, self.page.digits)), meter(shown.get(group))] for group in accuracies]
        )

    def optimisers(self) -> Markup:
        title = _("Three ways downhill")
        words = _(
            "All three minimise the same J from θ = 0, on at most {count} examples. Gradient descent is stopped after "
            "{seconds} seconds, and the others stop by themselves.",
            count=MOST_EXAMPLES,
            seconds=DESCENT_SECONDS,
        )
        endless = not self.page.lam and c.note(
            _("With λ = 0, J may have no minimum. Each then stops early, by a rule of its own.")
        )
        if IN_BROWSER:
            return c.card("optimisers", title, c.note(_("This comparison needs the installed app.")), save=False)
        if not (comparison := self.comparison):
            return c.card(
                "optimisers",
                title,
                c.note(words),
                c.row(c.button(_("Run them"), "compare", 1, css="primary")),
                save=False,
            )
        runs = {
            _(OPTIMISERS[name]): (curve.seconds.tolist(), curve.costs.tolist())
            for name, curve in comparison.curves.copy().items()
        }
        results = [
            _("{name}: J = {cost} after {seconds} s", name=name, cost=bold(fixed(J[-1], 5)), seconds=fixed(t[-1]))
            for name, (t, J) in runs.items()
        ]
        running = comparison.next and _("Running {name}…", name=_(OPTIMISERS[comparison.next]))
        return c.card(
            "optimisers",
            title,
            c.note(words),
            endless,
            c.plot(plots.cost_against_time(runs), _("Cost against time for each optimiser")),
            c.status(_("Results"), spaced(*results, running, between=" · ")),
            tools=c.button(c.icon("close"), "compare", 0, label=_("Stop comparing"), css="quiet"),
        )
