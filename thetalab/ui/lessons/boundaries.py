"""Boundaries: straight lines, hand-made features and a network's learned ones, on the same points."""

from functools import cache, lru_cache

import numpy as np

import nncore
from nncore import Array, Forward
from thetalab.data.digits import CLASSES, PIXELS
from thetalab.data.points import PATTERNS, REACH, Points, make_points
from thetalab.data.race import LAST_STEP
from thetalab.ui import chrome
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.boundary_state import MOST_DEGREE, MOST_HIDDEN, MOST_UNITS, PLANE, BoundaryState
from thetalab.views import charts, svg
from thetalab.views.diagram import Unit, diagram
from thetalab.views.plane import mark_icon
from thetalab.views.text import fixed, number, percent, shape, sign, sub, unit_name, weight_name

RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
SIDE = 268
DEGREES = {2: "quadratic", 3: "cubic"}


@cache
def pattern_icon(pattern: str) -> str:
    points = make_points(pattern, 4 if pattern == "vehicles" else 2, 0, 0, 0)
    dots = (
        svg.path("".join(f"M{x1:.1f} {-x2:.1f}h0" for x1, x2 in points.X[points.y == k][::2]), f"class-{k}")
        for k in np.unique(points.y)
    )
    view = f"{-REACH} {-REACH} {2 * REACH} {2 * REACH}"
    return f'<svg class="pattern" viewBox="{view}" aria-hidden="true">{"".join(dots)}</svg>'


@lru_cache(maxsize=32)
def point_marks(points: Points) -> str:
    training, held = ~points.held_out, points.held_out
    marks = (
        PLANE.marks(points.X[training], points.y[training], SIDE),
        PLANE.marks(points.X[held], points.y[held], SIDE, "held-out"),
    )
    return PLANE.overlay(SIDE, f"{training.sum()} training points and {held.sum()} held out", *marks, click="point")


class Boundaries(BoundaryState):
    _grid_features: tuple[object, Array] | None = None

    def answers(self) -> int:
        return int(self.degree > 1)

    def toolbar(self) -> str:
        race = self.race
        warning = c.note(
            f"The cost blew up: a learning rate of {number(race.rate)} overshoots. Lower it and rewind.", "warning"
        )
        return (
            c.transport(self.playing, self.step < LAST_STEP and not race.diverged)
            + f'<p class="counter"><span class="muted">Step</span> <b>{race.step:,}</b></p>'
            + c.number_select("Learning rate", "tune:rate", RATES, race.rate)
            + c.number_select("λ", "tune:lam", LAMBDAS, race.lam)
            + c.status("Training", warning * race.diverged)
        )

    def hint(self) -> str:
        return "Press play: logistic regression (one-vs-all) draws lines until you raise its degree; the network bends."

    def stage(self) -> str:
        race = self.race
        linear, network = race.runners
        if not self._grid_features or self._grid_features[0] is not linear:
            self._grid_features = linear, linear.features(PLANE.points)
        grids = linear.net.forward(self._grid_features[1]), network.net.forward(PLANE.points)
        costs = np.array(list((race.history | {race.step: race.costs}).values())).T
        return (
            c.part("data", self.data_card())
            + self.model_card(0, "One-vs-all", grids[0], costs[:2], self.degree_control())
            + c.part("layers", self.layers_card(grids[1]))
            + self.model_card(1, "Network", grids[1], costs[2:], self.weight_count())
        )

    def data_card(self) -> str:
        patterns = {name: pattern_icon(name) + title for name, title in PATTERNS.items()}
        names = self.class_names
        brushes = {k: mark_icon(k) + (name if self.data == "vehicles" else str(k)) for k, name in enumerate(names)}
        classes = c.box(
            "field", "<span>Classes</span>", c.stepper(str(len(names)), "classes", "setup:classes", len(names), 2, 4)
        )
        return c.card(
            "points",
            "Points",
            c.chips("Pattern", "setup:data", patterns, self.data, "patterns"),
            classes * (self.data != "vehicles"),
            c.setting("Noise", "setup:noise", self.noise, (0, 1.5, 0.05), number(self.noise)),
            c.setting(f"Held out {mark_icon(1, 'held-out')}", "setup:held", self.held, (10, 50, 5), f"{self.held}%"),
            c.box("", c.note("A click adds"), c.chips("Class of a new point", "brush", brushes, self.brush, "brushes")),
            tools=c.button("New", "setup:seed", self.seed + 1, label="New points and weights", css="quiet"),
            save=False,
        )

    def model_card(self, index: int, title: str, grid: Forward, costs: Array, foot: str) -> str:
        race = self.race
        X, y = race.sets[index][1]
        accuracy = percent(nncore.accuracy(y, race.runners[index].net.predict(X)))
        names = ("size", "speed") if self.data == "vehicles" else ("x₁", "x₂")
        untrained = not race.runners[index].net.thetas[0].any()
        z = None if untrained else grid.z[-1]
        plane = c.part(f"plane-{index}", PLANE.figure(z, SIDE, names, f"{title}: its regions and boundary"))
        planes = c.box("fill stacked", plane, c.part(f"points-{index}", point_marks(race.points)))
        steps = list(race.history | {race.step: []})
        curves = charts.curves(
            steps, {"training": costs[0], "held out": costs[1]}, (296, 104), f"{title}: cost at each step"
        )
        legend = charts.legend({"training J": fixed(costs[0, -1]), "held out": fixed(costs[1, -1])})
        score = c.status(f"{title} accuracy", f"<b>{accuracy}</b> held out", "score")
        below = c.part(f"costs-{index}", legend + curves), c.box("foot", c.part(f"foot-{index}", foot))
        return c.card(title.lower(), title, planes, *below, tools=c.part(f"score-{index}", score))

    def degree_control(self) -> str:
        terms = nncore.count_terms(PIXELS, self.degree)
        words = f"{DEGREES.get(self.degree, f'degree-{self.degree}')} terms" if self.degree > 1 else "inputs"
        features = self.race.runners[0].net.sizes[0]
        count = f"{terms:,}" if terms < 10**13 else f"{terms / 10**12:,.0f} trillion"
        count = c.cover(0) if self.answers() and self.covered(0) else count
        return c.setting(
            "Polynomial degree",
            "setup:degree",
            self.degree,
            (1, MOST_DEGREE, 1),
            f"{self.degree} ({features} features)",
        ) + c.note(f"A 20×20 image would need <b>{count}</b> {words} for each class.", "")

    def weight_count(self) -> str:
        sizes = (PIXELS, 25, CLASSES)
        own = nncore.count_weights(self.race.runners[1].net.sizes)
        return c.note(f"It learns its features, with {own} weights here.") + c.note(
            f"For a 20×20 image, {shape(sizes, '-')} needs <b>{nncore.count_weights(sizes):,}</b> weights in all.", ""
        )

    def layers_card(self, grid: Forward) -> str:
        net = self.race.runners[1].net
        units = [[Unit("x₁"), Unit("x₂")]] + [
            [Unit(picture=PLANE.thumbnail(a), name=f"Unit {i} of layer {j}") for i, a in enumerate(layer.T, 1)]
            for j, layer in enumerate(grid.a[1:], 2)
        ]
        selected = (self.unit[0], self.unit[1]) if self.unit else None
        figure = diagram(
            net, units, (400, 340 if self.unit else 480), scale=24, radius=22, margin=24, selected=selected
        )
        heads = (
            c.stepper("", f"units in layer {j + 2}", f"size:{j}", n, 1, MOST_UNITS) for j, n in enumerate(self.hidden)
        )
        depth = len(self.hidden)
        layers = c.stepper(f"{depth} hidden layer{'s' * (depth > 1)}", "layers", "depth", depth, 1, MOST_HIDDEN)
        foot = self.editor() if self.unit else c.note("Click a unit to pause and edit its weights.", "muted aside")
        return c.card(
            "units",
            shape(net.sizes, "-"),
            c.box("layer-heads", "<i></i>", *heads, "<i></i>"),
            figure,
            foot,
            tools=layers,
        )

    def editor(self) -> str:
        j, i = self.unit
        sliders = (
            c.box(
                "weight",
                f"<span>θ{sub(k)}</span>",
                c.slider(weight_name(j - 1, i, k), f"weight:{k}", round(w, 1), (-20, 20, 0.1), css=f"signed {sign(w)}"),
                f"<span>{number(w, 1)}</span>",
            )
            for k, w in enumerate(self.race.runners[1].net.thetas[j - 2][i - 1].tolist())
        )
        return c.box("editor", f"<b>Weights into {unit_name(j, i)}</b>", *sliders)

    def folds(self) -> dict[str, Fold]:
        return {
            "why": chrome.why(
                "One-vs-all: One logistic regression for each class, and the highest score wins. Two classes need just "
                "one. On x₁ and x₂ alone each draws a straight line.",
                "Polynomial features: Products such as x₁², x₁x₂ and x₂² bend the line. But n inputs have n(n+1)/2 "
                "quadratic terms, which is fine for 2 inputs and ruinous for 400 pixels.",
                "The network: Each unit of the first hidden layer draws one soft line, as a gate does. The next layer "
                "combines those lines into curves. Each small picture is one unit’s activation over the plane.",
                "Learning: Both models follow the gradient of the same cost, with Adam, which is gradient descent with "
                "a memory. The curves leave out the λ term. When held-out cost rises as training cost falls, the model "
                "is fitting noise: raise λ.",
            ),
            "code": chrome.code(
                nncore.polynomial_features, nncore.learning.cost_of, nncore.learning.backpropagate, nncore.adam
            ),
        }
