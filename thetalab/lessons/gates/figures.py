"""The pictures of a gate: its sigmoid, its planes, and why one neuron cannot be XNOR."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from nncore import Array, sigmoid
from thetalab.data.logic import ROW_NAMES, ROWS, bits
from thetalab.lessons.gates.line import PLANE
from thetalab.locale import _
from thetalab.views import svg
from thetalab.views.charts import Axes
from thetalab.views.markup import bold, box, join, tag
from thetalab.views.text import fixed, number, sub, total

HUES = {"1": "pos", "0": "neg", "?": "zero"}
NEARLY_SURE = 4.6  # g(4.6) ≈ 0.99
ROOM_FOR_FACTS = 110  # In a lower sigmoid, those two values would run into the rows' names.


def row_names(dots: Array, downward: Array, chosen: int, sideways: Array, rows: Sequence[int] = range(4)) -> Markup:
    """Each row's name below (1) or above (−1) its dot, (rows, 2). Names stack where rows land together."""
    if len(dots) == len(ROWS) and np.ptp(dots, axis=0).max() < 60:
        x, y = dots[(dots[:, 1] * downward[0]).argmax()]
        return svg.text(x + 1.6 * sideways[0], y + 23 * downward[0], _("all four"), "halo")
    taken, body = dots.tolist(), []
    for i, (x, y) in enumerate(dots.tolist()):
        x, y = x + sideways[i], y + 23 * downward[i]
        while any(abs(x - a) < 36 and abs(y - b) < 16 for a, b in taken):
            y += 4.25 * downward[i]
        taken.append([x, y])
        body.append(svg.text(x, y, ROW_NAMES[rows[i]], "halo strong" if rows[i] == chosen else "halo"))
    return join(body)


@lru_cache(256)
def _empty_sigmoid(axes: Axes) -> Markup:
    reach = axes.x_range[1]
    x_ticks = {float(t): number(t) for t in np.linspace(-reach, reach, 5)}
    left, right, top, floor = *axes.x([-NEARLY_SURE, NEARLY_SURE]), *axes.y([1, 0])
    along = np.r_[-reach, np.linspace(-8, 8, 41), reach]
    facts = float(floor - top) > ROOM_FOR_FACTS and [
        svg.text(left - 6, top + 16, f"g(−{NEARLY_SURE}) ≈ {fixed(float(sigmoid(-NEARLY_SURE)))}", "muted end"),
        svg.text(right + 6, floor - 16, f"g({NEARLY_SURE}) ≈ {fixed(float(sigmoid(NEARLY_SURE)))}", "muted start"),
    ]
    return join(
        svg.rect(left, top, right - left, floor - top, "track"),
        axes.grid(x_ticks, {0: "0", 0.5: "0.5", 1: "1"}),
        axes.rule(-NEARLY_SURE),
        axes.rule(NEARLY_SURE),
        facts,
        axes.curve(along, sigmoid(along), ""),
    )


def sigmoid_curve(z: Array, rows: Sequence[int], chosen: int, size: tuple[float, float]) -> Markup:
    """g(z), with a point for each of these rows of the truth table."""
    reach = next((r for r in (20, 40, 80, 160) if np.abs(z).max(initial=0) <= r), 3000)
    axes = Axes(size, (-reach, reach), (0, 1), left=36, top=20)
    body, outputs = [_empty_sigmoid(axes)], bits(z)
    xs, ys = axes.x(z).tolist(), axes.y(sigmoid(z)).tolist()
    for i in sorted(range(len(z)), key=lambda i: rows[i] == chosen):
        body.append(svg.circle(xs[i], ys[i], 8, ("dot", HUES[outputs[i]], rows[i] == chosen and "chosen")))
    inward = np.where(z > 0, 1, -1)  # The empty side of the curve.
    body.append(row_names(np.array([xs, ys]).T, inward, chosen, 22 * inward * (np.abs(z) < NEARLY_SURE * 1.3), rows))
    places = "; ".join(f"{ROW_NAMES[i]}: z = {total(value)}" for i, value in zip(rows, z.tolist(), strict=True))
    return svg.figure(*size, _("The sigmoid. {places}", places=places), *body)


def corners(places: Array, outputs: str, chosen: int, side: float, named: bool = False) -> Markup:
    """The four rows as dots that show their output. `named` adds which row each is, for planes where they move."""
    xs, ys = (values.tolist() for values in PLANE.place(places, side))
    body = []
    for i in sorted(range(len(xs)), key=lambda i: i == chosen):
        dot = svg.circle(xs[i], ys[i], 12, ("dot", HUES[outputs[i]], i == chosen and "chosen"))
        body.append(dot + svg.text(xs[i], ys[i], outputs[i], "on-dot"))
    if named:
        body.append(row_names(np.array([xs, ys]).T, np.where(places[:, 1] > 0.5, 1, -1), chosen, np.zeros(len(xs))))
    return join(body)


def contradiction(table: Sequence[str]) -> Markup:
    """The four inequalities that XOR or XNOR asks of one neuron, and the sum that they give two signs."""
    sums = ("θ₀", "θ₀ + θ₂", "θ₀ + θ₁", "θ₀ + θ₁ + θ₂")
    needs = ["≥ 0" if bit == "1" else "< 0" for bit in table]
    halves = (
        box(
            HUES[table[i]],
            [tag("p", f"{sums[n]} {needs[n]}") for n in (i, k)],
            tag("p", bold(f"2θ₀ + θ₁ + θ₂ {needs[i]}")),
        )
        for i, k in ((0, 3), (1, 2))
    )
    return box("proof", halves)


def downhill_arrow(slope: float, index: int) -> Markup:
    """An arrow beside a slider that points the way J falls, longer where J is steeper, with ∂J/∂θ under it."""
    length, way = 7 + 15 * min(abs(slope), 1) ** 0.5, -np.sign(slope)
    flat = abs(slope) < 0.0005
    arrow = (
        "M23 7h2"
        if flat
        else f"M{24 - way * length:.1f} 7h{2 * way * length:.1f}m{-6 * way:.0f} -5l{6 * way:.0f} 5l{-6 * way:.0f} 5"
    )
    places = {"weight": f"θ{sub(index)}", "slope": fixed(slope, 3)}
    label = (
        _("Raise {weight} to lower J: the slope is {slope}", **places)
        if way > 0
        else _("Lower {weight} to lower J: the slope is {slope}", **places)
    )
    label = _("J is flat along {weight}", **places) if flat else label
    picture = tag("svg", svg.path(arrow, "arrow"), viewBox="0 0 48 14", aria_hidden=True)
    return tag("span", picture, fixed(slope, 3), css="downhill", role="img", aria_label=label, title=label)
