"""The Boundaries page: the points, both models' planes, and the network's units."""

from functools import cache, partial

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Array, Forward
from thetalab.data.digits import CLASSES, PIXELS
from thetalab.data.points import PATTERNS, REACH, VEHICLES, Points, make_points
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.activations import dead_units
from thetalab.lessons.boundaries.explanations import explanations
from thetalab.lessons.boundaries.state import MOST_DEGREE, MOST_HIDDEN, MOST_UNITS, PLANE, BoundaryState
from thetalab.lessons.boundaries.values import ACCURACY, VALUES, held_out_share
from thetalab.locale import _, cached_words, ngettext
from thetalab.training.plane_run import LAST_STEP, PlaneRun, features
from thetalab.views import charts, svg
from thetalab.views.diagram import Unit, diagram, shades
from thetalab.views.markup import Child, bold, box, muted, span, tag
from thetalab.views.plane import mark_icon
from thetalab.views.text import fixed, percent, shape, sign, significant, sub, typed, unit_name, weight_name

RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
SIDE = 380


@cache
def pattern_icon(pattern: str) -> Markup:
    points = make_points(pattern, 4 if pattern == "vehicles" else 2, 0, 0, 0)
    dots = (
        svg.path("".join(f"M{x1:.1f} {-x2:.1f}h0" for x1, x2 in points.X[points.y == k][::2]), f"class-{k}")
        for k in np.unique(points.y)
    )
    return tag("svg", dots, css="pattern", viewBox=f"{-REACH} {-REACH} {2 * REACH} {2 * REACH}", aria_hidden=True)


@cache
def grid_features(degree: int) -> Array:
    return features(PLANE.points, degree)


@cached_words(32)
def point_marks(points: Points) -> Markup:
    training, held = ~points.held_out, points.held_out
    marks = (
        PLANE.marks(points.X[training], points.y[training], SIDE),
        PLANE.marks(points.X[held], points.y[held], SIDE, "held-out"),
    )
    label = _("{training} training points and {held} held out", training=training.sum(), held=held.sum())
    return PLANE.overlay(SIDE, label, *marks, event="point")


class Boundaries(BoundaryState):
    values = VALUES

    def driving_tools(self) -> Child:
        return [
            c.transport(self.busy(), self.busy() or (self.step < LAST_STEP and not self.run.diverged)),
            c.note(_("Step {step}", step=bold(f"{self.run.step:,}")), css="counter"),
        ]

    def toolbar(self) -> Child:
        run = self.run
        return [
            self.driving_tools(),
            self.points_card(),
            not self.spotlight.plain and self.menu(),
            c.status(_("Training"), self.news(run)),
        ]

    def menu(self) -> Markup:
        classes = c.stepper(str(self.classes), "classes", self.classes, (2, 4), _("Fewer classes"), _("More classes"))
        held = c.setting(
            _("Held out"), "setup:held", self.held, (10, 50, 5), f"{self.held}%", mark_icon(1, "held-out"), _("Points:")
        )
        rate, lam = self.setting("rate"), self.setting("lam")
        return self.options(
            self.sizes[-1],
            c.row(
                c.number_select(_("Learning rate"), "tune:rate", RATES, rate),
                c.number_select("λ", "tune:lam", LAMBDAS, lam, _("Penalty")),
            ),
            self.data != "vehicles" and c.labelled(_("Classes"), classes),
            c.setting(_("Noise"), "setup:noise", self.noise, (0, 1.5, 0.05), significant(self.noise)),
            held,
            c.button(_("New points and weights"), "shuffle"),
            event="setup:",
            marked=(rate, lam, self.noise) != (BoundaryState.rate.default, 0, 0),
        )

    def news(self, run: PlaneRun) -> Child:
        if self.replaying:
            return c.note(_("Replaying the run to step {step}…", step=f"{self.step:,}"))
        if run.diverged:
            words = _(
                "The cost has jumped up: a learning rate of {rate} is too large. Choose a smaller one.",
                rate=significant(run.now.rate),
            )
            return c.note(words, css="warning")
        later = next((change.step for change in self.in_use if change.step > self.step), None)
        return later and c.note(_("The run has a change at step {step}.", step=f"{later:,}"))

    def hint(self) -> str:
        if self.activation == "linear":
            return _("With no activation, a network of any depth can only draw straight lines.")
        if self.activation == "relu":
            return _("Each ReLU unit adds a corner. One that gives 0 at every point is dead, and is crossed out.")
        if self.activation == "tanh":
            return _("tanh runs from −1, orange, to 1, blue. It has the sigmoid’s shape, and often learns faster.")
        if self.kind(self.sizes[-1])[1] == "softmax":
            return _("With softmax the network’s outputs sum to 1 at every point: where one rises, the others fall.")
        return _(
            "Press play: both models learn to split the colours. One-vs-all draws lines until you raise its degree."
        )

    def stage(self) -> Child:
        run = self.run
        linear, network = run.now.nets
        grids = linear.forward(grid_features(self.degree)), network.forward(PLANE.points)
        below = self.editor(network.thetas) if self.unit else not self.spotlight.plain and self.costs_card(run)
        return [
            self.model_card(run, 0, grids[0], self.degree_control(linear.sizes[0])),
            box("column", self.units_card(run, grids[1]), below),
            self.model_card(run, 1, grids[1], not self.spotlight.plain and [self.brush_row(), self.weight_count()]),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def points_card(self) -> Markup:
        patterns = {name: [pattern_icon(name), span(_(title))] for name, title in PATTERNS.items()}
        return self.card("points", None, c.chips(_("Pattern"), "setup:data", patterns, self.data, "patterns"))

    def brush_row(self) -> Markup:
        vehicles = self.data == "vehicles"
        brushes = {k: [mark_icon(k), _(VEHICLES[k]) if vehicles else k] for k in range(self.class_count)}
        undo = bool(self.added) and c.button(c.icon("undo"), "undo", label=_("Undo"), key="u", css="quiet")
        chips = c.chips(_("Class of a new point"), "brush", brushes, self.brush, "brushes")
        return box("row brush", c.note(_("Click a plot to add a point:")), chips, undo)

    def costs_card(self, run: PlaneRun) -> Markup:
        history, charts_ = run.history | {run.step: run.now.costs}, []
        costs = np.array(list(history.values())).T
        for index, title in enumerate((_("One-vs-all"), _("Network"))):
            training, held = costs[2 * index : 2 * index + 2]
            label = _("{model}: cost at each step", model=title)
            curves = partial(charts.curves, list(history), {"training": training, "held-out": held}, label=label)
            legend = charts.legend({_("training"): fixed(training[-1]), _("held out"): fixed(held[-1])})
            heading = c.note(bold(_("{model}: cost J", model=title)), css="")
            charts_.append(
                box("", self.part(f"costs-{index}", heading, legend, self.elastic("cost", (200, 76), curves)))
            )
        return self.card("costs", None, charts_)

    def model_card(self, run: PlaneRun, index: int, grid: Forward, foot: Child) -> Markup:
        name, title = ("network", _("Network")) if index else ("one-vs-all", _("One-vs-all"))
        net, plain = run.now.nets[index], self.spotlight.plain
        axes = (_("size"), _("speed")) if self.data == "vehicles" else ("x₁", "x₂")
        z = grid.z[-1] if net.thetas[0].any() else None
        plane = self.part(
            f"plane-{index}",
            PLANE.figure(z, SIDE, axes, _("{model}: its regions and boundary", model=title), output=net.output),
        )
        share = bold("?" if self.withholds(ACCURACY) else percent(held_out_share(self, index)))
        accuracy = _("{share} right", share=share) if plain else _("{share} held out", share=share)
        return self.card(
            name,
            _("Simple model") if plain and not index else title,
            box("fill stacked", plane, self.part(f"points-{index}", point_marks(run.now.points))),
            box("foot", self.part(f"foot-{index}", foot)),
            tools=self.part(
                f"score-{index}",
                not plain and muted(_("Accuracy")),
                c.status(_("{model} accuracy", model=title), accuracy, css="score"),
            ),
        )

    def degree_control(self, inputs: int) -> Child:
        if self.spotlight.plain and self.spotlight.predicting and self.degree == 1:
            return None
        terms = nncore.count_terms(PIXELS, self.degree)
        count = f"{terms:,}" if terms < 10**13 else _("{count} trillion", count=f"{terms / 10**12:,.0f}")
        presenters = self.answers() and not self.visitor.spotlight and self.covered(0)
        asked = self.withholds(("terms", self.degree))
        shown = c.cover(0) if presenters or asked else bold(count)
        words = {
            1: _("A 20×20 image would need {count} inputs for each class.", count=shown),
            2: _("A 20×20 image would need {count} quadratic terms for each class.", count=shown),
            3: _("A 20×20 image would need {count} cubic terms for each class.", count=shown),
        }.get(self.degree) or _(
            "A 20×20 image would need {count} degree-{degree} terms for each class.", count=shown, degree=self.degree
        )
        value = _("{degree} ({count} features)", degree=self.degree, count=inputs)
        value = str(self.degree) if self.spotlight.plain else value
        return [
            c.setting(_("Polynomial degree"), "setup:degree", self.degree, (1, MOST_DEGREE, 1), value),
            (not self.spotlight.plain or self.degree > 1) and c.note(words, css=""),
        ]

    def weight_count(self) -> Child:
        sizes = (PIXELS, 25, CLASSES)
        count = bold(f"{nncore.count_weights(sizes):,}")
        words = _("For a 20×20 image, {shape} needs {count} weights in all.", shape=shape(sizes, "-"), count=count)
        return c.note(words, css="")

    def units_card(self, run: PlaneRun, grid: Forward) -> Markup:
        net, depth = run.now.nets[1], len(self.hidden)
        units = [[Unit("x₁"), Unit("x₂")]]
        at_points = net.forward(run.now.sets[1][0][0]) if net.activation == "relu" else grid
        for j, kind in enumerate([*[net.activation] * depth, net.output], 2):
            dead, pictures = dead_units(at_points.a[j - 1], kind), map(PLANE.thumbnail, shades(grid.a[j - 1], kind).T)
            units.append(
                [
                    Unit(picture=picture, name=_("Unit {unit} of layer {layer}", unit=i + 1, layer=j), dead=i in dead)
                    for i, picture in enumerate(pictures)
                ]
            )
        selected = (self.unit[0], self.unit[1]) if self.unit else None
        scrub = 0 if self.busy() else 0.1  # Hundreds of grips would slow a run down.
        figure = self.elastic(
            "units",
            (400, 340),
            partial(diagram, net, units, scale=24, radius=22, margin=24, selected=selected, scrub=scrub),
        )
        heads = (
            c.stepper(
                None,
                f"size:{j - 2}",
                n,
                (1, MOST_UNITS),
                _("Fewer units in layer {layer}", layer=j),
                _("More units in layer {layer}", layer=j),
            )
            for j, n in enumerate(self.hidden, 2)
        )
        text = ngettext("{n} hidden layer", "{n} hidden layers", depth)
        return self.card(
            "units",
            c.aside(shape(net.sizes, "-"), _("{count} weights", count=nncore.count_weights(self.sizes))),
            box("layer-heads", tag("i"), heads, tag("i")),
            figure,
            tools=c.stepper(text, "depth", depth, (1, MOST_HIDDEN), _("Fewer layers"), _("More layers")),
        )

    def editor(self, thetas: list[Array]) -> Markup:
        j, i = self.unit
        weights = dict(enumerate(thetas[j - 2][i - 1].tolist()))
        sliders = (
            box(
                "weight",
                span(f"θ{sub(k)}"),
                c.slider(weight_name(j - 1, i, k), f"weight:{k}", round(w, 1), (-20, 20, 0.1), css=("signed", sign(w))),
                span(typed(w, 1)),
            )
            for k, w in weights.items()
        )
        close = c.button(c.icon("close"), "unit", f"{j},{i}", label=_("Close"), css="quiet")
        title = _("Weights into {unit}", unit=unit_name(j, i))
        return self.card("editor", title, box("sliders", sliders), tools=close, save=False)
