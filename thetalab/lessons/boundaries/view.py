"""The Boundaries page: the points, both models' planes, and the network's units."""

from functools import cache, lru_cache, partial

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Array, Forward
from thetalab.data.digits import CLASSES, PIXELS
from thetalab.data.points import EMPTY, MOST_CLASSES, PATTERNS, REACH, Points, make_points
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.activations import dead_units
from thetalab.lessons.boundaries.data_menu import DOWNLOAD, data_menu, points_on_show
from thetalab.lessons.boundaries.explanations import explanations
from thetalab.lessons.boundaries.linked import MOST_IN_A_LINK
from thetalab.lessons.boundaries.source import IRIS
from thetalab.lessons.boundaries.state import MOST_DEGREE, MOST_HIDDEN, MOST_UNITS, PLANE, BoundaryState
from thetalab.lessons.boundaries.values import ACCURACY, VALUES, share_right
from thetalab.locale import _, cached_words, ngettext
from thetalab.training.plane_inputs import Inputs
from thetalab.training.plane_run import PlaneRun
from thetalab.views import charts, svg
from thetalab.views.diagram import Unit, diagram, shades
from thetalab.views.markup import Child, bold, box, muted, spaced, span, tag
from thetalab.views.plane import Ranges, mark_icon
from thetalab.views.text import fixed, percent, shape, sign, significant, sub, typed, unit_name, weight_name

RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
SIDE = 380
CROWD = 1_500  # With more points than this, marks of the usual size would hide each other and the boundary.


@cache
def pattern_icon(pattern: str) -> Markup:
    points = make_points(pattern, 4 if pattern == "vehicles" else 2, 0, 0, 0)
    dots = (
        svg.path("".join(f"M{x1:.1f} {-x2:.1f}h0" for x1, x2 in points.X[points.y == k][::2]), f"class-{k}")
        for k in np.unique(points.y)
    )
    return tag("svg", dots, css="pattern", viewBox=f"{-REACH} {-REACH} {2 * REACH} {2 * REACH}", aria_hidden=True)


@lru_cache(16)
def grid_inputs(inputs: Inputs) -> tuple[Array, Array]:
    return inputs.of(PLANE.points)


@cached_words(32)
def point_marks(points: Points, sprays: bool) -> Markup:
    training = ~points.held_out
    held = points.held_out
    small = len(points.y) > CROWD
    marks = (
        PLANE.marks(points.X[training], points.y[training], SIDE, small=small),
        PLANE.marks(points.X[held], points.y[held], SIDE, "held-out", small=small),
    )
    label = _("{training} training points and {held} held out", training=training.sum(), held=held.sum())
    if sprays:
        return PLANE.overlay(SIDE, label, *marks, event="spray", when="drag", press="point")
    return PLANE.overlay(SIDE, label, *marks, event="point")


class Boundaries(BoundaryState):
    values = VALUES

    def download(self, name: str) -> bytes:
        from thetalab.data.files import points_csv

        return points_csv({DOWNLOAD: points_on_show}[name](self))

    def driving_tools(self) -> Child:
        return [
            c.transport(self.busy(), self.busy() or self.can_go_on),
            c.note(_("Step {step}", step=bold(f"{self.run.step:,}")), css="counter"),
        ]

    def toolbar(self) -> Child:
        run = self.run
        return [
            self.driving_tools(),
            self.points_card(),
            not self.spotlight.plain
            and [self.part("data", data_menu(self)), self.menu(), c.paste_target("points", _("Pasted cells"))],
            c.status(_("Training"), self.news(run)),
        ]

    def menu(self) -> Markup:
        classes = c.stepper(
            str(self.classes), "classes", self.classes, (2, MOST_CLASSES), _("Fewer classes"), _("More classes")
        )
        held = c.setting(
            _("Held out"), "setup:held", self.held, (0, 50, 5), f"{self.held}%", mark_icon(1, "held-out"), _("Points:")
        )
        rate = self.setting("rate")
        lam = self.setting("lam")
        is_pattern = self.data in PATTERNS
        return self.options(
            self.sizes[-1],
            c.row(
                c.number_select(_("Learning rate"), "tune:rate", RATES, rate),
                c.number_select("λ", "tune:lam", LAMBDAS, lam, _("Penalty")),
            ),
            self.data != "vehicles" and not self.measured and c.labelled(_("Classes"), classes),
            is_pattern and c.setting(_("Noise"), "setup:noise", self.noise, (0, 1.5, 0.05), significant(self.noise)),
            self.source != EMPTY and held,
            c.button(_("New points and weights") if is_pattern else _("Shuffle and start again"), "shuffle"),
            event="setup:",
            marked=(rate, lam, self.noise * is_pattern) != (BoundaryState.rate.default, 0, 0),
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

    def hint_stays(self) -> bool:
        return self.is_missing

    def hint(self) -> Child:
        if self.is_missing:
            return _(
                "This link was made with a table of more than {count} points, which a link cannot carry. "
                "Drop that file here to see them.",
                count=MOST_IN_A_LINK,
            )
        if self.data == EMPTY:
            return _("Drag on a plot to spray points. Choose another class, spray again, and press play.")
        if not (measured := self.measured):
            return self.pattern_hint()
        if self.data == IRIS:
            about = [_("150 irises, measured by Edgar Anderson and published by Ronald Fisher in 1936.")]
        else:
            notes = self.shown_reading.points.notes if self.shown_reading else []
            about = [_("{count:,} points, classed by “{label}”.", count=len(measured.y), label=measured.label), *notes]
        return spaced(*about, _("The inputs are scaled for training, but the axes show their own units."))

    def pattern_hint(self) -> str:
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
        grids = [net.forward(X) for net, X in zip(run.now.nets, grid_inputs(run.now.inputs), strict=True)]
        below = self.editor(network.thetas) if self.unit else not self.spotlight.plain and self.costs_card(run)
        return [
            self.model_card(run, 0, grids[0], self.degree_control(linear.sizes[0])),
            box("column", self.units_card(run, grids[1]), below),
            self.model_card(run, 1, grids[1], self.network_foot()),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def points_card(self) -> Markup:
        patterns = {name: [pattern_icon(name), span(_(title))] for name, title in PATTERNS.items()}
        return self.card("points", None, c.chips(_("Pattern"), "setup:data", patterns, self.data, "patterns"))

    def network_foot(self) -> Child:
        """What stands under the network's plot. The brushes are the legend too, so named classes always get them."""
        if self.measured:
            return self.brush_row()
        return not self.spotlight.plain and [self.brush_row(), self.weight_count()]

    def brush_row(self) -> Markup:
        brushes = {k: [mark_icon(k), tag("span", name, title=name)] for k, name in enumerate(self.class_names)}
        undo = bool(self.added) and c.button(c.icon("undo"), "undo", label=_("Undo"), key="u", css="quiet")
        chips = c.chips(_("Class of a new point"), "brush", brushes, self.brush, "brushes")
        words = _("Drag on a plot to spray:") if self.data == EMPTY else _("Click a plot to add a point:")
        return box("row brush", c.note(words), chips, undo)

    def costs_card(self, run: PlaneRun) -> Markup:
        if not len(run.now.points.y):
            return self.card("costs", None, c.note(_("There are no points yet.")), css="idle")
        history, charts_ = run.history | {run.step: run.now.costs}, []
        steps = np.array(list(history))
        costs = np.array(list(history.values())).T
        has_points = ~np.isnan(costs[0])
        holds_out = run.now.points.held_out.any()
        names = [_("training"), _("held out")] if holds_out else [_("training")]
        for index, title in enumerate((_("One-vs-all"), _("Network"))):
            series = dict(zip(names, costs[2 * index :, has_points], strict=False))
            label = _("{model}: cost at each step", model=title)
            curves = partial(charts.curves, steps[has_points], series, label=label)
            places = 3 if self.measured else 2  # So that it can be compared with a book's.
            legend = charts.legend({name: fixed(curve[-1], places) for name, curve in series.items()})
            heading = c.note(bold(_("{model}: cost J", model=title)), css="")
            charts_.append(
                box("", self.part(f"costs-{index}", heading, legend, self.elastic("cost", (200, 76), curves)))
            )
        return self.card("costs", None, charts_)

    def model_card(self, run: PlaneRun, index: int, grid: Forward, foot: Child) -> Markup:
        name, title = ("network", _("Network")) if index else ("one-vs-all", _("One-vs-all"))
        net, plain = run.now.nets[index], self.spotlight.plain
        points = run.now.points
        label = _("{model}: its regions and boundary", model=title)
        z = grid.z[-1] if net.thetas[0].any() and len(points.y) else None
        plane = self.part(
            f"plane-{index}",
            PLANE.figure(z, SIDE, self.input_names, label, output=net.output, ranges=self.ranges()),
        )
        marks = self.part(f"points-{index}", point_marks(points, self.data == EMPTY))
        return self.card(
            name,
            _("Simple model") if plain and not index else title,
            box(("fill stacked", bool(self.measured) and "ruled"), plane, marks),
            box("foot", self.part(f"foot-{index}", foot)),
            tools=self.part(
                f"score-{index}",
                not plain and muted(_("Accuracy")),
                c.status(_("{model} accuracy", model=title), self.score(run, index), css="score"),
            ),
        )

    def ranges(self) -> Ranges | None:
        """What the edges of the plane stand for, where the points have units of their own."""
        if not (measured := self.measured):
            return None
        (left, bottom), (right, top) = measured.in_own_units(np.array([[-REACH], [REACH]])).tolist()
        return (left, right), (bottom, top)

    def score(self, run: PlaneRun, index: int) -> Child:
        if not len(run.now.points.y):
            return bold("–")
        share = bold("?" if self.withholds(ACCURACY) else percent(share_right(self, index)))
        if self.spotlight.plain:
            return _("{share} right", share=share)
        return (
            _("{share} held out", share=share) if run.now.points.held_out.any() else _("{share} training", share=share)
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
        training = run.now.sets[1][0][0]
        at_points = net.forward(training) if net.activation == "relu" and len(training) else grid
        for j, kind in enumerate([*[net.activation] * depth, net.output], 2):
            dead = dead_units(at_points.a[j - 1], kind)
            pictures = map(PLANE.thumbnail, shades(grid.a[j - 1], kind).T)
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
