"""The one diagram of a network: units in columns, and a line for each weight, as wide as the weight is large."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from nncore import OUTPUTS, Array, Network
from thetalab.locale import _
from thetalab.views import raster, svg
from thetalab.views.markup import Child, Classes, join, tag
from thetalab.views.text import shape, sign, typed, weight_name

type Point = tuple[float, float]
LOW_ROW = 0.65  # The height of the biases' row, where the other rows must also hold captions and numbers.
LABEL, LABEL_PITCH = 42, 25  # The width of a weight's number, and the distance from one to the next.


@dataclass(frozen=True)
class Unit:
    """How one unit looks: a picture of what it computes, or a disc coloured by its activation."""

    text: str = ""
    picture: Array | None = None  # A square of activations. In a layer, all units have one or none has.
    activation: float | None = None
    caption: str = ""
    name: str = ""  # A unit with a name can be selected.
    dead: bool = False
    event: str = "unit"  # What choosing it sends, with "layer,unit".


class Signal(NamedTuple):
    """One row of a truth table on its way through the network."""

    row: int
    carries: Sequence[Sequence[bool]]  # For each layer that is known, whether each unit is on.


def shades(a: Array, kind: str) -> Array:
    """A layer's activations on the colour scale, where 0 is orange, ½ is clear and 1 is blue.

    Where they can be negative or unbounded, 0 is clear. Full colour is then 1, or the largest in the column.
    """
    return a if kind in OUTPUTS else 0.5 + a / (2 * np.maximum(np.abs(a).max(axis=0), 1))


def edge(start: Point, end: Point, weight: float, scale: float, css: str = "", link: str | None = None) -> Markup:
    """A weight as a curve: solid blue if positive, dashed orange if negative, and widest from `scale` up."""
    width = 0.7 + 6.3 * min(abs(weight) / scale, 1)
    return _edge(start, end, round(width, 1), ("edge", sign(weight), css), link)


@lru_cache(maxsize=8192)
def _edge(start: Point, end: Point, width: float, css: Classes, link: str | None) -> Markup:
    return svg.path(_curve(start, end), css, stroke_width=width, data_link=link)


@lru_cache(maxsize=2048)
def _curve(start: Point, end: Point) -> str:
    (x1, y1), (x2, y2) = start, end
    bend = (x2 - x1) * 0.3
    return f"M{x1:.0f} {y1:.0f}C{x1 + bend:.0f} {y1:.0f} {x2 - bend:.0f} {y2:.0f} {x2:.0f} {y2:.0f}"


def cross(x: float, y: float, r: float) -> str:
    """Path data for a ×, which cannot be taken for a boundary as one long stroke could."""
    return f"M{x - r:.0f} {y - r:.0f}L{x + r:.0f} {y + r:.0f}M{x - r:.0f} {y + r:.0f}L{x + r:.0f} {y - r:.0f}"


def neuron(centre: Point, r: float, unit: Unit, css: str = "") -> Child:
    return [_shape(centre, r, unit, css), _words(centre, r, unit)]


def _shape(centre: Point, r: float, unit: Unit, css: str = "") -> list[Markup]:
    x, y = centre
    if unit.picture is not None:  # `_pictures` draws it.
        body = [svg.rect(x - r, y - r, 2 * r, 2 * r, "frame")]
    else:
        body = [svg.circle(x, y, r, ("disc", css))]
        if unit.activation is not None:
            lean = 2 * unit.activation - 1
            body.append(svg.circle(x, y, r, ("glow", sign(lean)), fill_opacity=f"{0.55 * min(abs(lean), 1):.2f}"))
    if unit.dead:
        strokes = cross(x, y, 0.4 * r if unit.picture is not None else 0.7 * r)
        body.append(tag("path", d=strokes, css="dead", data_tip=_("Dead: it gives 0 for every example")))
    return body


def _stacked(text: str) -> Child:
    """A name such as a₁⁽²⁾ as SVG text, with its index under its layer as the lecture writes it."""
    name, bracket, layer = text.partition("⁽")
    return join(name, tag("tspan", bracket, layer, dx="-0.38em", css="indices")) if bracket else text


def _words(centre: Point, r: float, unit: Unit) -> Child:
    """What is written on a unit and under it. It lies outside the unit's button, whose name does not change."""
    x, y = centre
    size = "large" if r > 22 and len(unit.text) < 6 else ""
    if unit.picture is not None and unit.activation is not None:  # What it gives for one example, on its corner.
        on = unit.activation >= 0.5
        badge = svg.circle(x + r, y - r, 12, ("dot", "pos" if on else "neg")) + svg.text(
            x + r, y - r, int(on), "on-dot"
        )
        return [badge, _words(centre, r, replace(unit, activation=None))]
    return [
        unit.text and svg.text(x, y, _stacked(unit.text), size),
        unit.caption and svg.text(x, y + r + 13, unit.caption, "strong halo"),
    ]


def diagram(
    net: Network,
    units: Sequence[Sequence[Unit]],
    size: Point,
    *,
    scale: float,
    radius: float = 20,
    margin: float = 46,
    selected: tuple[int, int] | None = None,
    lit_layer: int | None = None,
    numbers: bool = False,
    named_edges: bool = False,
    widths: Sequence[Array] = (),
    chosen_edge: tuple[int, ...] = (),
    captions: bool = False,
    scrub: float = 0,
    signal: Signal | None = None,
) -> Markup:
    """The network with a bias unit above each layer but the last.

    Layers and units count from 1, as in the lecture. Clicking a named unit sends `unit` with "layer,unit".
    `numbers` writes each weight on its line. With `named_edges`, pointing at a line names it and a click sends
    `edge` with "layer,unit,source". Lines outside Θ⁽lit_layer⁾ fade. `widths` are drawn in place of the weights.
    `captions` keeps room under each unit, so that nothing moves when one appears. With `scrub`, a line can be dragged
    in steps of that size, and sends `wire:layer,unit,source` with its new weight.
    """
    width, height = size
    margin = min(margin, width / 9)
    foot = 24 if captions or any(unit.caption for layer in units for unit in layer) else 0
    bias_row = LOW_ROW if numbers else 1
    below = max(net.sizes) / 2  # In rows from the middle.
    above = max(max(net.sizes[:-1]) / 2 + bias_row, net.sizes[-1] / 2)
    pitch = min((height - foot - 6) / (above + below), 5 * radius)
    r = min(radius, pitch / 2 - (12 if captions or numbers else 2), (width - 2 * margin) / (len(net.sizes) - 1) / 3.6)
    # places[j][i] is unit i of layer j + 1. Real units are centred, and the bias sits one row above them.
    middle = (height - foot + pitch * (above - below)) / 2
    places = [
        [(x, middle + ((i or (1 - bias_row) / 2) - (count + 1) / 2) * pitch) for i in range(count + 1)]
        for x, count in zip(np.linspace(margin, width - margin, len(net.sizes)).tolist(), net.sizes, strict=True)
    ]

    reaches = [r if layer[0].picture is not None else min(r, 26) for layer in units]
    if numbers and net.sizes[-1] == 1:  # Its caption must lie below its column of numbers.
        reaches[-1] = max(reaches[-1], 1.25 * LABEL_PITCH)
    lines, labels = [], []
    for j, theta in enumerate(net.thetas, 1):
        for i, row in enumerate(theta.tolist(), 1):
            for k, weight in enumerate(row):
                (x1, y1), (x2, y2) = places[j - 1][k], places[j][i]
                chosen = selected == (j + 1, i)
                start = (x1 + (reaches[j - 1] if k else min(r, 24)), y1)
                end = (x2 - reaches[j], y2)
                if numbers:  # Each line ends at its own number, and a unit's numbers stand in a column beside it.
                    apart = min(LABEL_PITCH, pitch / len(row)) if len(theta) > 1 else LABEL_PITCH
                    end = x2 - reaches[j] - LABEL / 2 - 5, y2 + apart * (k - (len(row) - 1) / 2)
                    labels.append(_label(end, f"{j},{i},{k}", weight, chosen, scrub))
                link = f"{j},{i},{k}" if named_edges or scrub else None
                css = "chosen" if chosen_edge == (j, i, k) else "" if lit_layer in (None, j) else "faded"
                if signal and j <= len(signal.carries):
                    on = k == 0 or signal.carries[j - 1][k - 1]
                    css = css if on else "quiet"
                    lines.append(_signal((start, end), signal.row if on else -1, j > 1))
                lines.append(edge(start, end, float(widths[j - 1][i - 1, k]) if widths else weight, scale, css, link))
                if link:
                    lines.append(_grip((start, end), (j, i, k), weight, named_edges, scrub, chosen_edge == (j, i, k)))

    discs: list[Child] = [neuron(layer[0], min(r, 24), Unit("+1"), "bias") for layer in places[:-1]]
    for j, layer in enumerate(units, 1):
        pictures = [unit.picture for unit in layer if unit.picture is not None]
        reach = reaches[j - 1]
        if pictures:
            column, reach = _pictures(np.array(pictures), places[j - 1][1], reach, max(pitch, 2 * reach))
            discs.append(column)
        for i, unit in enumerate(layer, 1):
            x, y = places[j - 1][i]
            body: Child = _shape((x, y), reach, unit)
            if unit.name:
                corner = 5 if pictures else round(reach + 3)
                ring = svg.rect(x - reach - 3, y - reach - 3, 2 * reach + 6, 2 * reach + 6, "ring", rx=corner)
                body = svg.pressable(unit.event, f"{j},{i}", unit.name, [ring, body], selected == (j, i))
            discs.append([body, _words((x, y), reach, unit)])
    label = _("Diagram of a {shape} network", shape=shape(net.sizes, "-"))
    return svg.figure(width, height, label, *lines, *labels, *discs, interactive=True)


@lru_cache(maxsize=256)
def _signal(ends: tuple[Point, Point], row: int, later: bool) -> Markup:
    """A dot that runs along a line once, when the row changes."""
    return svg.path(_curve(*ends), ("signal", row >= 0 and f"row-{row}", later and "later"), pathLength=1)


@lru_cache(maxsize=2048)
def _grip(
    ends: tuple[Point, Point], place: tuple[int, int, int], weight: float, named: bool, scrub: float, chosen: bool
) -> Markup:
    """A line's wide, unseen twin, since a thin dashed line is hard to point at. The chosen one takes arrow keys."""
    link, name = ",".join(map(str, place)), weight_name(*place)
    keyboard = {"tabindex": 0, "role": "slider", "aria_label": name, "aria_valuenow": f"{weight:g}"}
    return svg.path(
        _curve(*ends),
        "grip",
        data_link=link,
        data_tip=f"{name} = {typed(weight)}",
        data_scrub=bool(scrub) and f"{weight:g},{scrub:g}",
        **({"data_send": "edge", "data_value": link} if named else {}),
        **(keyboard if chosen and scrub else {}),
    )


def _pictures(pictures: Array, first: Point, r: float, pitch: float) -> tuple[Markup, float]:
    """A layer's pictures as one image with clear gaps, which is far quicker than one for each, and their exact r."""
    count, cells, _ = pictures.shape
    gap = round(cells * (pitch / (2 * r) - 1))
    r = pitch * cells / (cells + gap) / 2
    column = np.hstack([2 * pictures - 1, np.zeros((count, gap, cells))]).reshape(-1, cells)
    return svg.image(first[0] - r, first[1] - r, 2 * r, count * pitch, raster.signed(column, 1.1), ""), r


@lru_cache(maxsize=2048)
def _label(centre: Point, link: str, weight: float, strong: bool, scrub: float) -> Markup:
    (x, y), words = centre, typed(weight, 1)
    half = max(4.6 * len(words) + 4, LABEL / 2)
    x -= half - LABEL / 2  # A long number grows away from its unit.
    pill = svg.rect(x - half, y - 11, 2 * half, 22, "pill", rx=6)
    body = pill, svg.text(x, y, words, (sign(weight), strong and "strong"))
    return tag("g", body, css="wire-label", data_link=link, data_scrub=bool(scrub) and f"{weight:g},{scrub:g}")
