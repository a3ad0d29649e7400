"""The one diagram of a network: units in columns, and a line for each weight, as wide as the weight is large."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from nncore import OUTPUTS, Array, Network
from thetalab.locale import _
from thetalab.views import raster, svg
from thetalab.views.markup import Child, Classes, tag
from thetalab.views.text import shape, sign, typed, weight_name

type Point = tuple[float, float]


@dataclass(frozen=True)
class Unit:
    """How one unit looks: a picture of what it computes, or a disc coloured by its activation."""

    text: str = ""
    picture: Array | None = None  # A square of activations. In a layer, all units have one or none has.
    activation: float | None = None
    caption: str = ""
    name: str = ""  # A unit with a name can be selected.
    dead: bool = False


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
        label = tag("title", _("Dead: it gives 0 for every example"))
        body.append(tag("path", label, d=f"M{x - r:.0f} {y + r:.0f}L{x + r:.0f} {y - r:.0f}", css="dead"))
    return body


def _words(centre: Point, r: float, unit: Unit) -> Child:
    """What is written on a unit and under it. It lies outside the unit's button, whose name does not change."""
    x, y = centre
    size = "large" if r > 22 and len(unit.text) < 6 else ""
    return [
        unit.text and svg.text(x, y, unit.text, size),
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
) -> Markup:
    """The network with a bias unit above each layer but the last.

    Layers and units count from 1, as in the lecture. Clicking a named unit sends `unit` with "layer,unit".
    `numbers` writes each weight on its line. With `named_edges`, pointing at a line names it and a click sends
    `edge` with "layer,unit,source". Lines outside Θ⁽lit_layer⁾ fade. `widths` are drawn in place of the weights.
    `captions` keeps room under each unit, so that nothing moves when one appears.
    """
    width, height = size
    margin = min(margin, width / 9)
    foot = 24 if captions or any(unit.caption for layer in units for unit in layer) else 0
    below, above = max(net.sizes) / 2, max(max(net.sizes[:-1]) / 2 + 1, net.sizes[-1] / 2)  # Rows from the middle.
    pitch = min((height - foot - 6) / (above + below), 5 * radius)
    r = min(radius, pitch / 2 - (12 if captions else 2), (width - 2 * margin) / (len(net.sizes) - 1) / 3.6)
    # places[j][i] is unit i of layer j + 1. Real units are centred, and the bias sits one row above them.
    middle = (height - foot + pitch * (above - below)) / 2
    places = [
        [(x, middle + (i - (count + 1) / 2) * pitch) for i in range(count + 1)]
        for x, count in zip(np.linspace(margin, width - margin, len(net.sizes)).tolist(), net.sizes, strict=True)
    ]

    reaches = [r if layer[0].picture is not None else min(r, 26) for layer in units]
    lines, labels = [], []
    for j, theta in enumerate(net.thetas, 1):
        for i, row in enumerate(theta.tolist(), 1):
            for k, weight in enumerate(row):
                (x1, y1), (x2, y2) = places[j - 1][k], places[j][i]
                chosen = selected == (j + 1, i)
                ends = (x1 + (reaches[j - 1] if k else min(r, 24)), y1), (x2 - reaches[j], y2)
                link = f"{j},{i},{k}" if named_edges else None
                css = "chosen" if chosen_edge == (j, i, k) else "" if lit_layer in (None, j) else "faded"
                lines.append(edge(*ends, float(widths[j - 1][i - 1, k]) if widths else weight, scale, css, link))
                if named_edges:
                    lines.append(_grip(ends, j, i, k, weight))
                if numbers:
                    labels.append(_label(x1 + 0.42 * (x2 - x1), y1 + 0.3 * (y2 - y1), weight, chosen))

    discs: list[Child] = [neuron(layer[0], min(r, 24), Unit("+1"), "bias") for layer in places[:-1]]
    for j, layer in enumerate(units, 1):
        pictures, reach = [unit.picture for unit in layer if unit.picture is not None], reaches[j - 1]
        if pictures:
            column, reach = _pictures(np.array(pictures), places[j - 1][1], r, pitch)
            discs.append(column)
        for i, unit in enumerate(layer, 1):
            x, y = places[j - 1][i]
            body: Child = _shape((x, y), reach, unit)
            if unit.name:
                corner = 5 if pictures else round(reach + 3)
                ring = svg.rect(x - reach - 3, y - reach - 3, 2 * reach + 6, 2 * reach + 6, "ring", rx=corner)
                body = svg.pressable("unit", f"{j},{i}", unit.name, [ring, body], selected == (j, i))
            discs.append([body, _words((x, y), reach, unit)])
    label = _("Diagram of a {shape} network", shape=shape(net.sizes, "-"))
    return svg.figure(width, height, label, *lines, *labels, *discs, interactive=True)


@lru_cache(maxsize=2048)
def _grip(ends: tuple[Point, Point], j: int, i: int, k: int, weight: float) -> Markup:
    """A line's wide, unseen twin, since a thin dashed line is hard to point at."""
    link, tip = f"{j},{i},{k}", f"{weight_name(j, i, k)} = {typed(weight)}"
    return svg.path(_curve(*ends), "grip", data_link=link, data_tip=tip, data_send="edge", data_value=link)


def _pictures(pictures: Array, first: Point, r: float, pitch: float) -> tuple[Markup, float]:
    """A layer's pictures as one image with clear gaps, which is far quicker than one for each, and their exact r."""
    count, cells, _ = pictures.shape
    gap = round(cells * (pitch / (2 * r) - 1))
    r = pitch * cells / (cells + gap) / 2
    column = np.hstack([2 * pictures - 1, np.zeros((count, gap, cells))]).reshape(-1, cells)
    return svg.image(first[0] - r, first[1] - r, 2 * r, count * pitch, raster.signed(column, 1.1), ""), r


@lru_cache(maxsize=2048)
def _label(x: float, y: float, weight: float, strong: bool) -> Markup:
    words = typed(weight, 1)
    half = 4.6 * len(words) + 7
    pill = svg.rect(x - half, y - 11, 2 * half, 22, "pill", rx=11)
    return pill + svg.text(x, y, words, (sign(weight), strong and "strong"))
