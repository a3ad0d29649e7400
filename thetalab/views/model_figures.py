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
from thetalab.views.diagram import Point, Unit, edge, neuron
from thetalab.views.digit_figures import captioned
from thetalab.views.markup import Child, box, join
from thetalab.views.text import fixed, sign

WIDTH = 460
PICTURE, TILE = 92, 46  # The sides of a classifier's picture and of a hidden unit's.
MOST_SHOWN = 25
_IMAGES: WeakKeyDictionary[Network, dict[int, str]] = WeakKeyDictionary()


def weight_image(net: Network, unit: int) -> str:
    """Row `unit` of Θ⁽¹⁾, counted from 0, without its bias. The network must not change afterwards."""
    images = _IMAGES.setdefault(net, {})
    if unit not in images:
        images[unit] = raster.signed(raster.normalised(net.thetas[0][unit, 1:]), 1)
    return images[unit]


def ten_classifiers(net: Network) -> Markup:
    """Each classifier's weights, large, above its digit."""
    images = (captioned(weight_image(net, k), str(k), "crisp framed") for k in range(net.sizes[-1]))
    return box("ten", images)


def classifiers(net: Network, x: Array, ranked: list[int]) -> Markup:
    """The ten weight images and pixels × weights for the two best classes."""
    images, pixels = tuple(weight_image(net, k) for k in range(net.sizes[-1])), raster.ink(x)
    body: list[Child] = [_all_weights(images)]
    products = [contributions(net.thetas[0][k], x) for k in ranked[:2]]
    scale = 0.7 * float(np.abs(products).max())
    for place, (k, product) in enumerate(zip(ranked, products, strict=False)):
        top, bias = 108 + 146 * place, float(net.thetas[0][k, 0])
        z = float(product.sum()) + bias
        pictures = pixels, images[k], raster.signed(product, scale)
        body += [svg.tile(column * (PICTURE + 22), top, PICTURE, picture) for column, picture in enumerate(pictures)]
        body.append(_product_words(k, bool(place), top))
        # The sum takes the rounding, so that the three numbers add up as they are shown.
        for row, (name, value) in enumerate([(_("sum"), round(z, 2) - round(bias, 2)), (_("bias"), bias), ("z", z)]):
            y, css = top + 15 + 30 * row, "large strong" if name == "z" else "large"
            body.append(svg.text(340, y, name, "start muted large"))
            body.append(svg.text(WIDTH, y, fixed(value), f"end {css} {sign(value)}"))
    return svg.figure(WIDTH, 366, _("The classifiers’ weights, and pixels × weights for the two best"), *body)


@cached_words(32)
def _all_weights(images: tuple[str, ...]) -> Markup:
    pitch, words = WIDTH / len(images), _("the weights: ink on blue counts for the digit, on orange against")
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


def forward_pass(
    net: Network, forward: Forward, votes: Array, winner: int, event: str, selected: int, off: Collection[int]
) -> Markup:
    """Input, hidden units lit by their activations, its strongest votes for the answer, and the outputs.

    Units count from 1. Of more than 25, it shows the most active, and always the selected one and the strongest.
    """
    a, h, given = forward.a[1][0], forward.output[0].tolist(), votes[:, winner]
    most = max(float(np.abs(a).max()), 1)
    strongest = [unit for unit in np.argsort(-np.abs(given))[:6].tolist() if given[unit]]
    urgency = np.abs(a) / most
    urgency[[unit - 1 for unit in off]] += 2
    urgency[[selected - 1, *strongest]] += 4
    shown = sorted(np.argsort(-urgency, kind="stable")[:MOST_SHOWN].tolist())
    left, pitch, height = 92, 55, 276
    right = left + 5 * pitch - 4
    corners = {unit: (left + pitch * (n % 5), 3 + pitch * (n // 5)) for n, unit in enumerate(shown)}
    outputs = [(WIDTH - 15.0, 14 + 27.5 * k) for k in range(len(h))]

    rows = sorted({corner[1] for corner in corners.values()})
    body: list[Child] = [edge((64, height / 2), (left - 3, y + TILE / 2), 0, 1) for y in rows]
    body += [
        svg.tile(0, height / 2 - 32, 64, raster.ink(forward.a[0][0])),
        svg.text(32, height / 2 + 46, _("input"), "muted"),
    ]
    for unit in strongest[::-1]:
        (x, y), vote, scale = corners[unit], float(given[unit]), 1.5 * abs(float(given[strongest[0]]))
        lane = y + TILE + 4.5
        body += [edge((x + 6, lane), (right, lane), vote, scale), edge((right, lane), outputs[winner], vote, scale)]
        body.append(svg.rect(x - 1, y - 1, TILE + 2, TILE + 7, f"bar {sign(vote)}", rx=2))
    for unit, a_unit in zip(shown, a[shown].tolist(), strict=True):
        lit = round(a_unit, 2), round(abs(a_unit) / most, 2)
        state = unit + 1 == selected, unit + 1 in off
        body.append(_hidden_unit(unit + 1, corners[unit], weight_image(net, unit), event, *lit, *state))
    body += [_output_unit(k, place, round(h[k], 2)) for k, place in enumerate(outputs)]
    return svg.figure(
        WIDTH,
        height,
        _("The forward pass, from the input through the hidden units to ten outputs"),
        *body,
        interactive=True,
    )


@cached_words(4096)
def _hidden_unit(
    unit: int, corner: Point, image: str, event: str, a: float, activity: float, selected: bool, silent: bool
) -> Markup:
    x, y = corner
    tile = [
        svg.rect(x - 3, y - 3, TILE + 6, TILE + 6, "ring", rx=4),
        svg.tile(x, y, TILE, image, opacity=0.14 + 0.86 * activity),
        silent and svg.text(x + TILE / 2, y + TILE / 2, _("off"), "strong"),
    ]
    return svg.pressable(event, unit, _("Hidden unit {unit}, activation {a}", unit=unit, a=fixed(a)), tile, selected)


@lru_cache(1024)
def _output_unit(digit: int, centre: Point, h: float) -> Markup:
    return join(neuron(centre, 12.5, Unit(str(digit), activation=0.5 + h / 2)))


def weight_sheet(weights: Array, dead: Collection[int] = ()) -> Markup:
    """Rows of 400 weights as a square sheet of images, each on its own scale. The `dead` are struck out."""
    columns = int(np.ceil(np.sqrt(len(weights))))
    rows, pitch = -(-len(weights) // columns), 500 / columns
    lines = "".join(f"M{pitch * k:.0f} 0v{pitch * rows:.0f}" for k in range(columns + 1))
    lines += "".join(f"M0 {pitch * k:.0f}h500" for k in range(rows + 1))
    picture = svg.image(0, 0, 500, pitch * rows, raster.signed(raster.tiled(raster.normalised(weights), columns), 1))
    strokes = "".join(
        f"M{pitch * (n % columns):.0f} {pitch * (n // columns + 1):.0f}l{pitch:.0f} {-pitch:.0f}" for n in dead
    )
    return svg.figure(
        500,
        pitch * rows,
        _("The weight images of {count} hidden units", count=len(weights)),
        picture,
        svg.path(lines, "frame"),
        strokes and svg.path(strokes, "dead"),
    )
