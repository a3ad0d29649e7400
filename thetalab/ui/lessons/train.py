"""Train: one classifier, then all ten with λ as a slider, then the network."""

from math import log10

import numpy as np

import nncore
from thetalab.data.digits import CLASSES
from thetalab.data.optimisers import OPTIMISERS
from thetalab.data.shelf import HELD_OUT
from thetalab.data.study import Film
from thetalab.ui import chrome
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.shared import sample_sprite, stats
from thetalab.ui.lessons.train_state import MOST_RACED, NO_LAMBDA, TrainState
from thetalab.views import charts, digit_figures, plots, reasons
from thetalab.views.text import fixed, number, percent, shape

MOST_ERRORS = 20


class Train(TrainState):
    def answers(self) -> int:
        return {"classifier": 2, "one-vs-all": 1, "network": 0}[self.model]

    def download(self, name: str) -> bytes:
        from thetalab.views import sheets

        weights = self.result.net.thetas[0][:, 1:]
        return sheets.weight_sheet(
            weights, {"weights.png": "png", "weights.pdf": "pdf"}[name], digits=self.model != "network"
        )

    def toolbar(self) -> str:
        models = {"classifier": "One classifier", "one-vs-all": "One-vs-all", "network": "Network"}
        tools = [c.chips("Model", "model", models, self.model, "presets")]
        if self.waiting:
            return tools[0]
        if self.model == "classifier":
            tools.append(c.box("field", "<span>Is it a</span>", c.chips("Digit", "digit", range(CLASSES), self.digit)))
        elif self.model == "network":
            wind = c.slider("Step of the run", "wind", self.frame, (0, max(self.film.job.count, 1), 1))
            tools += [
                c.transport(self.playing, not self.at_end),
                c.box("wind", f"<p>Step <b>{self.frame}</b></p>", wind),
            ]
        if self.model != "classifier":
            trained = self.model != "network" or self.frame > 0
            tools.append(c.button("Try it in the predictor" + c.icon("next"), "predict", enabled=trained, css="push"))
        return "".join(tools) + self.own_digits_badge()

    def hint_stays(self) -> bool:
        return bool((self.digits.y == self.digits.y[0]).all())

    def hint(self) -> str:
        if self.hint_stays():
            return f'<b class="neg">Every image is a {self.digits.y[0]}, so there is nothing to tell apart.</b>'
        return {
            "classifier": "The exercise starts here. Before you admire the score, look at what “always no” gets.",
            "one-vs-all": "Drag λ and all ten retrain. Then try 100 examples, and watch the two accuracies part.",
            "network": "Press play and watch the hidden units find strokes in the noise. Then wind the run back.",
        }[self.model]

    def stage(self) -> str:
        if self.waiting:
            return c.status("Training", f"Preparing {len(self.digits.y):,} digits…", "working")
        return {"classifier": self.classifier, "one-vs-all": self.one_vs_all, "network": self.network}[self.model]()

    def classifier(self) -> str:
        digits, net, digit = self.digits, self.result.net, self.digit
        truth, said = digits.y == digit, self.result.answers(digits) == 1
        picture = digit_figures.picture(
            reasons.weight_image(net, 0), f"The weights of the classifier for {digit}", "crisp framed"
        )
        words = (
            f"Ink on blue says “yes, a {digit}”, and ink on orange says “no”. The bias is {fixed(net.thetas[0][0, 0])}."
        )
        scores = {"This classifier": float(np.mean(truth == said)), "Always “no”": float(np.mean(~truth))}
        bars = (
            c.box("rival", f"<span>{name}</span>", c.cover(i) if self.covered(i) else c.status(name, percent(share)))
            + f'<div class="meter"><i style="width:{share * (not self.covered(i)):.2%}"></i></div>'
            for i, (name, share) in enumerate(scores.items())
        )
        errors = []
        for title, wrong in (
            (f"Missed {digit}s", truth & ~said),
            (f"Others called a {digit}", said & ~truth),
        ):
            found = np.flatnonzero(wrong).tolist()
            errors.append(
                c.note(
                    f"{title}: <b>{len(found):,}</b>" + f", the first {MOST_ERRORS}" * (len(found) > MOST_ERRORS), ""
                )
            )
            errors.append(c.box("errors", sample_sprite(digits, found[:MOST_ERRORS], 10, title)))
        title = c.aside("Accuracy", f"trained and scored on all {len(digits.y)}, with λ = 1")
        return c.part(
            "weights",
            c.card("weights", f"Is it a {digit}? Its 400 weights", c.box("fill square", picture), c.note(words)),
        ) + c.part("scores", c.card("rivals", title, *bars, *errors * (not self.covered(0))))

    def one_vs_all(self) -> str:
        job, net, count = self.job, self.result.net, len(self.study.y)
        exponent = max(log10(self.lam), -3) if self.lam else NO_LAMBDA
        place = len([size for size in self.sizes if size < count])
        settings = c.box(
            "settings",
            c.setting("λ", "exponent", round(exponent, 1), (NO_LAMBDA, 3, 0.1), number(self.lam, 4)),
            c.setting("Training examples", "size", place, (0, len(self.sizes), 1), f"{count:,}"),
        )
        state = f"Converged: J = {fixed(job.last.cost, 3)}." if job.last.converged else "Training…"
        state += f" The largest weight is {number(abs(net.thetas[0][:, 1:]).max(), 3)}."
        if job.done and not job.last.converged:
            cause = " With λ = 0 and classes that a plane separates, the weights would grow for ever." * (self.lam == 0)
            state = c.note(f"It has not converged.{cause}", "warning")
        left = c.card(
            "weights",
            "Ten classifiers",
            settings,
            reasons.ten_classifiers(net),
            c.status("Training", state, "state"),
            tools=c.sheet_downloads("weights", "Weight images"),
        )

        accuracies = self.result.accuracies(self.digits)
        if self.covered(0):
            accuracies.pop(HELD_OUT, None)
        fits = sorted(self.study.curve.copy().items())
        series = {name: [fit.accuracies[name] for _, fit in fits] for name in accuracies}
        ticks = {float(k): number(10.0**k, 3) for k in range(-3, 4)}
        curve = charts.curves(
            [log10(lam) for lam, _ in fits],
            series,
            (560, 390),
            "Accuracy against λ",
            x_ticks=ticks,
            now=exponent,
            shares=True,
        )
        ends = c.box("ends muted", "<span>← overfits</span><b>λ</b><span>underfits →</span>")
        question = f'<p class="stat"><b>{c.cover(0)}</b> {HELD_OUT}</p>' * self.covered(0)
        scores = c.box("stats", stats(accuracies), question)
        right = c.card("accuracy", "Accuracy", scores, charts.legend(dict.fromkeys(accuracies, "")), curve, ends)
        return c.part("weights", left) + c.part("scores", right)

    def network(self) -> str:
        film, net, now = self.film, self.result.net, self.film.frames[self.frame]
        first, second = [*self.hidden, 0][:2]
        settings = c.row(
            c.number_select("Hidden units", "layer:0", (4, 9, 16, 25, 49, 100), first),
            c.select(
                "Second layer", "layer:1", {0: "none"} | {n: str(n) for n in sorted({10, 25, 50, second} - {0})}, second
            ),
            c.number_select("λ", "setup:lam", (0, 0.1, 0.3, 1, 3, 10, 30), self.lam),
            c.box("field", "<span>Seed</span>", c.number_box("Seed", "setup:seed", self.seed, "1")),
        )
        title = c.aside("Hidden units", f"{shape(net.sizes, '-')}, {nncore.count_weights(net.sizes):,} weights")
        left = c.card(
            "weights",
            title,
            reasons.weight_sheet(net.thetas[0][:, 1:]),
            tools=c.sheet_downloads("weights", "Weight images"),
        )

        steps = list(film.frames)
        series = {name: [frame.accuracies[name] for frame in film.frames.values()] for name in now.accuracies}
        costs = {"cost": [frame.cost for frame in film.frames.values()]}
        ending = (
            " It has converged."
            if film.job.last.converged
            else f" The run stops at {Film.LAST_STEP} steps, short of convergence."
        )
        right = c.card(
            "accuracy",
            "The run",
            settings,
            stats(now.accuracies),
            charts.legend(dict.fromkeys(series, "")),
            charts.curves(steps, series, (600, 170), "Accuracy at each step", now=self.frame, shares=True),
            c.status("Training", f"Cost J = <b>{fixed(now.cost, 3)}</b>.{ending * self.at_end}"),
            charts.curves(steps, costs, (600, 170), "Cost at each step", now=self.frame),
        )
        return c.part("weights", left) + c.part("scores", right)

    def optimisers(self) -> str:
        words = f"All three minimise the same J from θ = 0, on at most {MOST_RACED} examples. This takes seconds."
        if not self.compare:
            return c.card(
                "optimisers",
                "Three ways downhill",
                c.note(words),
                c.row(c.button("Run them", "compare", 1, css="primary")),
                save=False,
            )
        results = [f"{name}: J = <b>{fixed(J[-1], 5)}</b> after {fixed(t[-1])} s" for name, (t, J) in self.race.items()]
        results += [f"Running {name}…" for name in list(OPTIMISERS)[len(results) :][:1]]
        chart = c.plot(plots.cost_race(self.race), "Cost against time for each optimiser")
        stop = c.button(c.icon("close"), "compare", 0, label="Stop comparing", css="quiet")
        return c.card(
            "optimisers",
            "Three ways downhill",
            c.note(words),
            chart,
            c.status("Results", " · ".join(results)),
            tools=stop,
        )

    def folds(self) -> dict[str, Fold]:
        return {
            **(
                {"optimisers": ("Compare optimisers", self.optimisers)}
                if self.model == "one-vs-all" and not self.waiting
                else {}
            ),
            "why": chrome.why(
                "Accuracy can flatter: Nine digits in ten are not a 0, so “always no” is right nine times in ten. "
                "Ask which errors remain, as precision and recall do.",
                "λ: The cost charges (λ/2m) Σ θ² for large weights. With too little, the weights fit the quirks of the "
                "training digits and look like noise. With too much, they blur into each digit’s mean.",
                "More examples: A few digits can be learned by heart, so that training accuracy means nothing. "
                "With more of them the two accuracies close in on each other.",
                "Why it is quick: The optimiser, L-BFGS, learns the curvature of J as it goes, and the pixels are "
                "first turned and scaled so that the valley is round. The cost and gradient are the lecture’s own.",
            ),
            "code": chrome.code(
                nncore.learning.log_loss,
                nncore.learning.cost_of,
                nncore.learning.backpropagate,
                nncore.one_vs_all_steps,
                nncore.network_steps,
            ),
        }
