"""One neuron: the landscape of J over two of its weights, and the path of descent on it."""

from functools import partial
from math import log10

import numpy as np
from contourpy import LineType, contour_generator
from markupsafe import Markup

import nncore
from nncore import GATES, Array, Network
from nncore.learning import log_loss
from thetalab.data.logic import ROWS
from thetalab.engine import controls as c
from thetalab.lessons.backward.equations import fine, line, lines
from thetalab.lessons.backward.state import PATH_STEPS, WEIGHTS, BackwardState
from thetalab.locale import _, cached_words
from thetalab.views import charts, raster, svg, tables
from thetalab.views.markup import Child, bold, box, spaced, span
from thetalab.views.text import factor, fixed, significant, sub, typed, value_of

SIDE = 400
VIOLET = 3  # Of the class colours. Blue and orange mean signs, and J has none.


def costs(thetas: Array, y: Array) -> Array:
    """J for each row of weights: they are run side by side, as the units of one layer."""
    return log_loss(Network([thetas]).forward(ROWS).z[0], y[:, None]).mean(axis=0)


@cached_words(32)
def landscape(gate: str, held: int, value: float) -> tuple[Markup, float]:
    """The map of J over two weights while the third is held at `value`, and the lowest J on that map."""
    J = costs(np.insert(WEIGHTS.points, held, value, axis=1), GATES[gate].predict(ROWS)).reshape(WEIGHTS.cells, -1)
    height = np.sqrt((J - J.min()) / np.ptp(J))
    contours = contour_generator(z=height, line_type=LineType.Separate)
    rings = [
        WEIGHTS.contour(np.asarray(piece), SIDE) for level in np.arange(0.06, 1, 0.1) for piece in contours.lines(level)
    ]
    picture = WEIGHTS.image(raster.tinted(np.full(J.shape, VIOLET), 0.8 * (1 - height) ** 1.5), SIDE)
    names = [f"θ{sub(i)}" for i in range(3) if i != held]
    label = _("The cost J over two weights. The stronger the colour, the lower J")
    return WEIGHTS.figure(None, SIDE, names, label, picture, svg.path("".join(rings), "contour")), float(J.min())


def descend(gate: str, start: tuple[float, ...], held: int, alpha: float) -> Array:
    """θ after each step, (steps + 1, 3). The weight that is not on an axis stays."""
    path = [np.array(start)]
    y = GATES[gate].predict(ROWS)
    moves = np.arange(3) != held
    for _step in range(PATH_STEPS):
        path.append(path[-1] - alpha * moves * nncore.gradient(Network([path[-1]]), ROWS, y)[0][0])
    return np.array(path)


def path_costs(page: BackwardState) -> tuple[Array, Array]:
    path = descend(page.gate, page.first_weights, page.held, page.alpha)
    return path, costs(path, GATES[page.gate].predict(ROWS))


def verdict(page: BackwardState, end: Array, J: Array, lowest: float) -> str:
    if np.diff(J).max() > 1e-4:
        return _("The steps are too large: some make J larger.")
    if J[-1] < lowest + 0.01 and (Network([end]).predict(ROWS) != GATES[page.gate].predict(ROWS)).any():
        return _(
            "It gets as low as it can, but it has not learned {gate}: {weight} is held at {value}.",
            gate=page.gate,
            weight=f"θ{sub(page.held)}",
            value=typed(end[page.held]),
        )
    if J[-1] < lowest + 0.01:
        return _("It settles at the bottom.")
    return _("It is slow: after {steps} steps it has not arrived.", steps=PATH_STEPS)


def tools(page: BackwardState) -> Child:
    pairs = {held: ", ".join(f"θ{sub(i)}" for i in range(3) if i != held) for held in range(3)}
    choices = [
        c.labelled(_("Gate"), c.chips(_("Gate"), "gate", ["AND", "OR", "NOR", "NAND"], page.gate)),
        c.labelled(_("Weights"), c.chips(_("Weights"), "held", pairs, page.held)),
    ]
    return [
        c.setting(
            "α",
            "pace",
            round(log10(page.alpha), 2),
            (-1, 1.7, 0.01),
            significant(page.alpha),
            meaning=_("Learning rate"),
        ),
        c.menu(_("Options"), choices),
    ]


def hint(page: BackwardState) -> str:
    return _(
        "J says how wrong the neuron is, and is lowest where the colour is strongest. Drag the path’s start, or α."
    )


def stage(page: BackwardState) -> Child:
    y, (path, J) = GATES[page.gate].predict(ROWS), path_costs(page)
    picture, lowest = landscape(page.gate, page.held, page.first_weights[page.held])
    covered = page.covered(0)
    sheet = box(
        "fill stacked", page.part("ground", picture), page.part("path", _path(page, path[: 1 if covered else None]))
    )
    words = c.row(c.note(_("Where will it go?"), css=""), c.cover(0)) if covered else verdict(page, path[-1], J, lowest)
    title = c.aside(_("The cost J"), _("of a neuron that learns {gate}", gate=page.gate))
    curve = partial(charts.curves, range(len(J)), {"cost": J}, label=_("The cost at each step"), now=page.step)
    starts = (
        c.labelled(f"θ{sub(i)}", c.number_box(_("Start of weight {index}", index=i), f"start:{i}", typed(weight)))
        for i, weight in enumerate(page.first_weights)
    )
    outcome = page.part("outcome", c.status(_("Descent"), words, css="outcome"))
    map_ = page.card("landscape", title, sheet, outcome)
    sums = c.switch(_("Show the arithmetic"), "sums", page.sums)
    if not page.sums:
        falling = not covered and page.elastic("falling", (480, 400), curve)
        return [map_, page.card("update", _("The cost J at each step"), falling, box("last", sums), css="brief")]
    return [
        map_,
        page.card(
            "update",
            c.aside(_("Step {step}", step=page.step + 1), "θ ← θ − α ∂J/∂θ"),
            _update(page, path[page.step], path[page.step + 1], y),
            not covered and page.elastic("cost", (700, 130), curve),
            c.row(
                c.note(_("Start")),
                starts,
                c.note(_("{weight} is held still.", weight=f"θ{sub(page.held)}")),
                box("push", sums),
            ),
            tools=c.back_and_next(page.step, page.last_step),
        ),
    ]


def _path(page: BackwardState, path: Array) -> Markup:
    xs, ys = WEIGHTS.place(path[:, page.axes].clip(WEIGHTS.low, WEIGHTS.high), SIDE)
    now = min(page.step, len(path) - 1)
    return WEIGHTS.overlay(
        SIDE,
        _("The path of gradient descent"),
        svg.path(svg.trace(xs, ys), "curve descent"),
        svg.path("".join(f"M{x:.1f} {y:.1f}h0" for x, y in zip(xs.tolist(), ys.tolist(), strict=True)), "footprints"),
        svg.circle(xs[0], ys[0], 10, "handle"),
        svg.circle(xs[now], ys[now], 5.5, "dot"),
        event="place",
        when="drag",
    )


def _update(page: BackwardState, theta: Array, after: Array, y: Array) -> Child:
    net = Network([theta])
    h = net.forward(ROWS).output[:, 0]
    gradient = nncore.gradient(net, ROWS, y)[0][0]
    errors = [fine(error) for error in (h - y).tolist()]
    weights = [typed(weight, 3) for weight in theta.tolist()]
    rows = ([*map(typed, (*x, y[i])), fine(h[i]), errors[i]] for i, x in enumerate(ROWS))
    working = []
    for i in page.axes:
        inputs = nncore.add_bias(ROWS)[:, i].astype(int).tolist()
        slope = fine(gradient[i])
        name = f"θ{sub(i)}"
        terms = spaced(
            *(span(f"{factor(error)}·{x}", css="term") for error, x in zip(errors, inputs, strict=True)), between=" + "
        )
        mean = float(np.dot(list(map(value_of, errors)), inputs)) / len(ROWS)
        moved = value_of(weights[i]) - page.alpha * value_of(slope)
        working += [
            line(f"∂J/∂{name}", ["(", terms, f") / {len(ROWS)}"], mean, slope, page.covered(0)),
            not page.covered(0)
            and line(
                name, f"{weights[i]} − {significant(page.alpha)}·{factor(slope)}", moved, fine(after[i]), sign="←"
            ),
        ]
    now = c.note(
        "θ = ", bold(f"[{', '.join(weights)}]"), ", J ≈ ", bold(fixed(nncore.cost(net, ROWS, y), 3)), css="now"
    )
    return [now, tables.table(_("Errors"), ["x₁", "x₂", "y", "h(x)", "h − y"], rows, "errors-table"), lines(working)]
