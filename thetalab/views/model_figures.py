"""Why a model answers as it does: its weights as images, and what each part added to z."""

from collections.abc import Collection
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from markupsafe import Markup

from nncore import Array, Forward, Network
from nncore.explain import contributions
from thetalab.locale import _, cached_words
from thetalab.views import raster, svg
from thetalab.views.charts import spoken_scores
from thetalab.views.diagram import Point, cross, edge
from thetalab.views.digit_figures import captioned
from thetalab.views.markup import Child, box, join, tag
from thetalab.views.text import a_digit, fixed, sign

WIDTH = 460
PICTURE, TILE = 92, 46  # The sides of a classifier's picture and of a hidden unit's.
MOST_SHOWN, MOST_VOTERS = 25, 6
_IMAGES: WeakKeyDictionary[Network, dict[int, str]] = WeakKeyDictionary()


def weight_image(net: Network, unit: int) -> str:
    """The picture of row `unit` of Θ⁽¹⁾, counted from 0, without its bias. The network must not change afterwards."""
    images = _IMAGES.setdefault(net, {})
    if unit not in images:
        images[unit] = raster.signed(raster.normalised(net.thetas[0][unit, 1:]), 1)
    return images[unit]


def ten_classifiers(net: Network) -> Markup:
    """Each classifier's weights, large, above its digit."""
    images = (captioned(weight_image(net, k), str(k), "crisp framed") for k in range(net.sizes[-1]))
    return box("ten", images)


def classifiers(net: Network, x: Array, ranked: list[int], in_full: bool) -> Markup:
    """The picture of pixels × weights for the best class. `in_full` adds the second best, and all ten weight images."""
    images = tuple(weight_image(net, k) for k in range(net.sizes[-1]))
    pixels = raster.ink(x)
    products = [contributions(net.thetas[0][k], x) for k in ranked[: 1 + in_full]]
    scale = 0.7 * float(np.abs(products).max())
    if not in_full:
        k, side = ranked[0], 134
        pictures = pixels, images[k], raster.signed(products[0], scale)
        tiles = [svg.tile(column * (side + 29), 40, side, picture) for column, picture in enumerate(pictures)]
        label = _("Pixels × weights for the best class")
        return svg.figure(WIDTH, 270, label, tiles, _why_words(k, side))
    body: list[Child] = [_all_weights(images)]
    for place, (k, product) in enumerate(zip(ranked, products, strict=False)):
        top, bias = 108 + 146 * place, float(net.thetas[0][k, 0])
        z = float(product.sum()) + bias
        pictures = pixels, images[k], raster.signed(product, scale)
        body += [svg.tile(column * (PICTURE + 22), top, PICTURE, picture) for column, picture in enumerate(pictures)]
        body.append(_product_words(k, bool(place), top))
        # The sum takes the rounding, so that the three numbers add up as they are shown.
        for row, (name, value) in enumerate([(_("sum"), round(z, 2) - round(bias, 2)), (_("bias"), bias), ("z", z)]):
            y = top + 15 + 30 * row
            css = "large strong" if name == "z" else "large"
            body.append(svg.text(340, y, name, "start muted large"))
            body.append(svg.text(WIDTH, y, fixed(value), f"end {css} {sign(value)}"))
    return svg.figure(WIDTH, 366, _("The classifiers’ weights, and pixels × weights for the two best"), *body)


@cached_words(32)
def _why_words(digit: int, side: int) -> Markup:
    body = [svg.text(0, 16, _("Why {digit}?", digit=digit), "start strong large")]
    for column, (name, operator) in enumerate([(_("pixels"), "×"), (_("weights"), "="), (_("products"), "")]):
        left = column * (side + 29)
        body.append(svg.text(left + side / 2, side + 54, name, "muted"))
        body.append(svg.text(left + side + 14, 40 + side / 2, operator, "muted large"))
    words = _("Blue ink counts for {a_digit}, and orange against.", a_digit=a_digit(digit))
    return join(body, svg.text(WIDTH / 2, side + 96, words, "muted"))


@cached_words(32)
def _all_weights(images: tuple[str, ...]) -> Markup:
    pitch = WIDTH / len(images)
    words = _("the weights: ink on blue counts for the digit, on orange against")
    tiles = [svg.tile(pitch * k + 2, 0, pitch - 4, image) for k, image in enumerate(images)]
    return join(tiles, svg.text(WIDTH / 2, pitch + 9, words, "muted"))


@cached_words(64)
def _product_words(digit: int, second: bool, top: int) -> Markup:
    heading = _("Second: {digit}", digit=digit) if second else _("Winner: {digit}", digit=digit)
    body = [svg.text(0, top - 15, heading, "start strong large"), svg.line(340, top + 60, WIDTH, top + 60, "grid")]
    for column, (name, operator) in enumerate([(_("pixels"), "×"), (_("weights"), "="), (_("products"), "")]):
        left = column * (PICTURE + 22)
        body.append(svg.text(left + PICTURE / 2, top + PICTURE + 11, name, "muted"))
        body.append(svg.text(left + PICTURE + 11, top + PICTURE / 2, operator, "muted large"))
    return join(body)


def forward_pass(net: Network, forward: Forward, votes: Array, winner: int, event: str, label: str) -> Markup:
    """One network: the input, the hidden units that vote most on the answer, and the outputs as bars.

    Choosing a unit sends `event` with its number, counted from 1. A line joins only the two things at its ends.
    """
    a = forward.a[1][0]
    h = forward.output[0].tolist()
    given = votes[:, winner]
    shown = sorted(np.argsort(-np.abs(given), kind="stable")[:MOST_VOTERS].tolist())
    top, height, left, bars = 26, 384, 150, 318
    pitch, row = (height - top) / MOST_VOTERS, (height - top) / len(h)
    middle = (top + height) / 2
    answer_at = (bars - 26.0, top + row * (winner + 0.5))
    scale = 1.2 * float(np.abs(given).max()) or 1
    most = max(float(np.abs(a).max()), 1)
    body: list[Child] = [_headings(len(shown), len(a), left + TILE / 2)]
    for n, unit in enumerate(shown):
        y = middle + pitch * (n - (len(shown) - 1) / 2)
        body += [
            edge((80, middle), (left - 3, y), 0, 1),
            edge((left + TILE + 3, y), answer_at, float(given[unit]), scale),
        ]
        lit = round(float(a[unit]), 2), round(abs(float(a[unit])) / most, 2)
        body.append(_hidden_unit(unit + 1, (left, y - TILE / 2), weight_image(net, unit), event, *lit, False, False))
    body.append(svg.tile(0, middle - 40, 80, raster.ink(forward.a[0][0])))
    named = np.argsort(h, kind="stable")[-2:].tolist()
    outputs = [
        _output_bar(k, (bars, top + row * (k + 0.5)), round(h_k, 2), k == winner, k == winner or k in named)
        for k, h_k in enumerate(h)
    ]
    body.append(tag("g", outputs, css="scores", role="img", aria_label=f"{label}. {spoken_scores(h)}"))
    label = _("The forward pass, from the input through the hidden units to ten outputs")
    return svg.figure(WIDTH, height, label, *body, css="whole", interactive=True)


@cached_words(32)
def _headings(shown: int, units: int, hidden_at: float) -> Markup:
    hidden = _("{shown} of {count} hidden units", shown=shown, count=units)
    return join(
        svg.text(40, 8, _("input"), "muted"),
        svg.text(hidden_at + 12, 8, hidden, "muted"),
        svg.text(375, 8, _("outputs"), "muted"),
    )


@lru_cache(2048)
def _output_bar(digit: int, start: Point, h: float, wins: bool, named: bool) -> Markup:
    (x, y) = start
    length = 96
    css = "strong" if wins else "muted"
    return join(
        svg.text(x - 13, y, str(digit), f"{css} large"),
        svg.rect(x, y - 10, length, 20, "track", rx=3),
        svg.rect(x, y - 10, length * h, 20, ("bar pos", not wins and "faded"), rx=3),
        svg.text(WIDTH, y, fixed(h) if named else "", f"{css} end"),
    )


def hidden_units(net: Network, a: Array, event: str, selected: int, off: Collection[int]) -> Markup:
    """The first hidden layer, each unit lit by its activation. Of more than 25, it shows the most active."""
    most = max(float(np.abs(a).max()), 1)
    urgency = np.abs(a) / most
    urgency[[unit - 1 for unit in off]] += 2
    urgency[selected - 1] += 4
    shown = sorted(np.argsort(-urgency, kind="stable")[:MOST_SHOWN].tolist())
    pitch = TILE + 9
    tiles = [
        _hidden_unit(
            unit + 1,
            (4 + pitch * (n % 7), 4 + pitch * (n // 7)),
            weight_image(net, unit),
            event,
            round(float(a[unit]), 2),
            round(abs(float(a[unit])) / most, 2),
            unit + 1 == selected,
            unit + 1 in off,
        )
        for n, unit in enumerate(shown)
    ]
    return svg.figure(7 * pitch, 4 * pitch, _("The hidden units"), tiles, interactive=True)


@cached_words(4096)
def _hidden_unit(
    unit: int, corner: Point, image: str, event: str, a: float, activity: float, selected: bool, silent: bool
) -> Markup:
    x, y = corner
    tile = [
        svg.rect(x - 3, y - 3, TILE + 6, TILE + 6, "ring", rx=4),
        svg.tile(x, y, TILE, image, opacity=0.14 + 0.86 * activity),
    ]
    button = svg.pressable(event, unit, _("Hidden unit {unit}, activation {a}", unit=unit, a=fixed(a)), tile, selected)
    return join(button, silent and svg.text(x + TILE / 2, y + TILE / 2, _("off"), "strong"))


def weight_sheet(weights: Array, dead: Collection[int] = ()) -> Markup:
    """Rows of 400 weights as a square sheet of images, each on its own scale. The `dead` are struck out."""
    columns = int(np.ceil(np.sqrt(len(weights))))
    rows, pitch = -(-len(weights) // columns), 500 / columns
    lines = "".join(f"M{pitch * k:.0f} 0v{pitch * rows:.0f}" for k in range(columns + 1))
    lines += "".join(f"M0 {pitch * k:.0f}h500" for k in range(rows + 1))
    picture = svg.image(0, 0, 500, pitch * rows, raster.signed(raster.tiled(raster.normalised(weights), columns), 1))
    strokes = "".join(cross(pitch * (n % columns + 0.5), pitch * (n // columns + 0.5), 0.3 * pitch) for n in dead)
    return svg.figure(
        500,
        pitch * rows,
        _("The weight images of {count} hidden units", count=len(weights)),
        picture,
        svg.path(lines, "frame"),
        strokes and svg.path(strokes, "dead"),
    )
