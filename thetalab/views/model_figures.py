"""Why a model answers as it does: its weights as images, and what each part added to z."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np
from markupsafe import Markup

from nncore import Array, Forward, Network
from nncore.explain import contributions
from thetalab.locale import _
from thetalab.views import raster, svg
from thetalab.views.diagram import Unit, edge, neuron
from thetalab.views.digit_figures import captioned
from thetalab.views.markup import Child, box
from thetalab.views.text import fixed, sign

WIDTH = 460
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
    pitch, size = WIDTH / net.sizes[-1], 92
    body: list[Child] = [svg.tile(pitch * k + 2, 0, pitch - 4, weight_image(net, k)) for k in range(net.sizes[-1])]
    body.append(
        svg.text(WIDTH / 2, pitch + 9, _("the weights: ink on blue counts for the digit, on orange against"), "muted")
    )
    products = [contributions(net.thetas[0][k], x) for k in ranked[:2]]
    scale, pixels = 0.7 * float(np.abs(products).max()), raster.ink(x)
    for place, (k, product) in enumerate(zip(ranked, products, strict=False)):
        top, bias = 108 + 146 * place, net.thetas[0][k, 0]
        z = product.sum() + bias
        heading = _("Second: {digit}", digit=k) if place else _("Winner: {digit}", digit=k)
        body.append(svg.text(0, top - 15, heading, "start strong large"))
        pictures = pixels, weight_image(net, k), raster.signed(product, scale)
        for column, (name, picture) in enumerate(
            zip((_("pixels"), _("weights"), _("products")), pictures, strict=True)
        ):
            left = column * (size + 22)
            body += [svg.tile(left, top, size, picture), svg.text(left + size / 2, top + size + 11, name, "muted")]
            body.append(svg.text(left + size + 11, top + size / 2, ("×", "=", "")[column], "muted large"))
        # The sum takes the rounding, so that the three numbers add up as they are shown.
        for row, (name, value) in enumerate([(_("sum"), round(z, 2) - round(bias, 2)), (_("bias"), bias), ("z", z)]):
            y, css = top + 15 + 30 * row, "large strong" if name == "z" else "large"
            body += [
                svg.text(340, y, name, "start muted large"),
                svg.text(WIDTH, y, fixed(value), f"end {css} {sign(value)}"),
            ]
        body.append(svg.line(340, top + 60, WIDTH, top + 60, "grid"))
    return svg.figure(WIDTH, 366, _("The classifiers’ weights, and pixels × weights for the two best"), *body)


def forward_pass(
    net: Network, forward: Forward, votes: Array, winner: int, event: str, selected: int, off: Collection[int]
) -> Markup:
    """Input, hidden units lit by their activations, its strongest votes for the answer, and the outputs.

    Units count from 1. Of more than 25, it shows the most active, and always the selected one and the strongest.
    """
    a, h = forward.a[1][0], forward.output[0]
    activity = np.abs(a) / max(np.abs(a).max(), 1)
    strongest = [unit for unit in np.argsort(-np.abs(votes[:, winner]))[:6].tolist() if votes[unit, winner]]
    places = np.arange(len(a))
    urgency = activity + 2 * np.isin(places + 1, list(off)) + 4 * np.isin(places, [selected - 1, *strongest])
    shown = np.sort(np.argsort(-urgency, kind="stable")[:MOST_SHOWN]).tolist()
    left, pitch, size, height = 92, 55, 46, 276
    right = left + 5 * pitch - 4
    corners = {unit: (left + pitch * (n % 5), 3 + pitch * (n // 5)) for n, unit in enumerate(shown)}
    outputs = [(WIDTH - 15.0, 14 + 27.5 * k) for k in range(len(h))]

    rows = sorted({corner[1] for corner in corners.values()})
    body: list[Child] = [edge((64, height / 2), (left - 3, y + size / 2), 0, 1) for y in rows]
    body += [
        svg.tile(0, height / 2 - 32, 64, raster.ink(forward.a[0][0])),
        svg.text(32, height / 2 + 46, _("input"), "muted"),
    ]
    for unit in strongest[::-1]:
        (x, y), vote, scale = corners[unit], votes[unit, winner], 1.5 * abs(votes[strongest[0], winner]) or 1
        lane = y + size + 4.5
        body.append(edge((x + 6, lane), (right, lane), vote, scale) + edge((right, lane), outputs[winner], vote, scale))
        body.append(svg.rect(x - 1, y - 1, size + 2, size + 7, f"bar {sign(vote)}", rx=2))
    for unit, (x, y) in corners.items():
        silent = unit + 1 in off
        tile = [
            svg.rect(x - 3, y - 3, size + 6, size + 6, "ring", rx=4),
            svg.tile(x, y, size, weight_image(net, unit), opacity=f"{0.14 + 0.86 * activity[unit]:.2f}"),
            silent and svg.text(x + size / 2, y + size / 2, _("off"), "strong"),
        ]
        label = _("Hidden unit {unit}, activation {a}", unit=unit + 1, a=fixed(a[unit]))
        body.append(svg.pressable(event, unit + 1, label, tile, unit + 1 == selected))
    body += [neuron(place, 12.5, Unit(str(k), activation=0.5 + h[k] / 2)) for k, place in enumerate(outputs)]
    return svg.figure(
        WIDTH,
        height,
        _("The forward pass, from the input through the hidden units to ten outputs"),
        *body,
        interactive=True,
    )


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
