"""Equal starting weights: the hidden units get equal gradients, so they stay twins for ever."""

from functools import partial
from itertools import islice

import numpy as np
from markupsafe import Markup

import nncore
from nncore import GATES, Network
from thetalab.data.logic import ROWS
from thetalab.engine import controls as c
from thetalab.lessons.activations import dead_units
from thetalab.lessons.backward.equations import fine
from thetalab.lessons.backward.state import TWIN_STEPS, BackwardState
from thetalab.locale import _
from thetalab.views import tables
from thetalab.views.diagram import Unit, diagram, shades
from thetalab.views.markup import Child, bold, box
from thetalab.views.plane import Plane
from thetalab.views.text import fixed

PLANE = Plane(-0.3, 1.3, cells=48)
Y = GATES["XNOR"].predict(ROWS)
SEED = 0


class Run:
    """Gradient descent on XNOR, as far as anyone has asked for."""

    def __init__(self, equal: bool, activation: str) -> None:
        net = nncore.random_network((2, 3, 1), np.random.default_rng(SEED), activation=activation)
        start = net.with_thetas(np.full(theta.shape, 0.5) for theta in net.thetas) if equal else net
        self.walk, self.steps = (
            nncore.gradient_descent(start, ROWS, Y, 3 if activation == "sigmoid" else 0.3),
            list[nncore.Step](),
        )

    def at(self, step: int) -> nncore.Step:
        self.steps += islice(self.walk, max(step + 1 - len(self.steps), 0))
        return self.steps[step]


def tools(page: BackwardState) -> Child:
    wind = c.slider(_("Step of the run"), "step", page.step, (0, TWIN_STEPS, 1))
    return [
        c.transport(page.playing, page.step < TWIN_STEPS),
        box("wind", c.note(_("Step {step}", step=bold(page.step)), css=""), wind),
        page.options(1),
    ]


def hint(page: BackwardState) -> str:
    return _("Both networks learn XNOR. Press play, and compare the hidden units of each.")


def stage(page: BackwardState) -> Child:
    return [_card(page, "equal", _("Equal weights")), _card(page, "random", _("Random weights"))]


def step_of(page: BackwardState, name: str) -> nncore.Step:
    return page.visitor.kept(Run, name == "equal", page.activation, slot=name).at(page.step)


def _card(page: BackwardState, name: str, title: str) -> Markup:
    step = step_of(page, name)
    net: Network = step.net
    grid = net.forward(PLANE.points)
    dead = dead_units(net.forward(ROWS).a[1], net.activation)
    hidden = [
        Unit(picture=PLANE.thumbnail(a), dead=i in dead) for i, a in enumerate(shades(grid.a[1], net.activation).T)
    ]
    units = [[Unit("x₁"), Unit("x₂")], hidden, [Unit(picture=PLANE.thumbnail(grid.output[:, 0]))]]
    figure = page.elastic(name, (520, 340), partial(diagram, net, units, scale=8, radius=42, margin=44))
    twins = np.allclose(net.thetas[0], net.thetas[0][0], rtol=0, atol=1e-9)
    news = [
        not page.spotlight.asking
        and c.note(
            bold(_("The three hidden units are the same.") if twins else _("Each hidden unit is different.")), css=""
        ),
        c.note(
            _(
                "J ≈ {cost}, and {count} of 4 rows are right.",
                cost=fine(step.cost),
                count=int(np.sum(net.predict(ROWS) == Y)),
            ),
            css="",
        ),
    ]
    below = box("twin-facts", tables.matrix("Θ⁽¹⁾", tables.printed(net.thetas[0], fixed)), c.status(title, news))
    return page.card(name, title, figure, below, css="twin")
