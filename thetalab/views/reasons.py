"""Why a model answers as it does: its weights as images, and what each part added to z."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np

from nncore import Array, Forward, Network
from nncore.explain import contributions
from thetalab.views import raster, svg
from thetalab.views.diagram import Unit, edge, neuron
from thetalab.views.digit_figures import captioned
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


def ten_classifiers(net: Network) -> str:
    """Each classifier's weights, large, above its digit."""
    images = (captioned(weight_image(net, k), str(k), "crisp framed") for k in range(net.sizes[-1]))
    return f'<div class="ten">{"".join(images)}</div>'


def classifiers(net: Network, x: Array, ranked: list[int]) -> str:
    """The ten weight images and pixels × weights for the two best classes."""
    pitch, size = WIDTH / net.sizes[-1], 92
    body = [svg.tile(pitch * k + 2, 0, pitch - 4, weight_image(net, k)) for k in range(net.sizes[-1])]
    body.append(
        svg.text(WIDTH / 2, pitch + 9, "the weights: ink on blue counts for the digit, on orange against", "muted")
    )
    products = [contributions(net.thetas[0][k], x) for k in ranked[:2]]
    scale, pixels = 0.7 * float(np.abs(products).max()), raster.ink(x)
    for place, (k, product) in enumerate(zip(ranked, products, strict=False)):
        top, bias = 108 + 146 * place, net.thetas[0][k, 0]
        z = product.sum() + bias
        body.append(svg.text(0, top - 15, f"{('Winner', 'Runner-up')[place]}: {k}", "start strong large"))
        pictures = {"pixels": pixels, "weights": weight_image(net, k), "products": raster.signed(product, scale)}
        for column, (name, picture) in enumerate(pictures.items()):
            left = column * (size + 22)
            body += [svg.tile(left, top, size, picture), svg.text(left + size / 2, top + size + 11, name, "muted")]
            body.append(svg.text(left + size + 11, top + size / 2, ("×", "=", "")[column], "muted large"))
        # The sum takes the rounding, so that the three numbers add up as they are shown.
        for row, (name, value) in enumerate({"sum": round(z, 2) - round(bias, 2), "bias": bias, "z": z}.items()):
            y, css = top + 15 + 30 * row, "large strong" if name == "z" else "large"
            body += [
                svg.text(340, y, name, "start muted large"),
                svg.text(WIDTH, y, fixed(value), f"end {css} {sign(value)}"),
            ]
        body.append(svg.line(340, top + 60, WIDTH, top + 60, "grid"))
    return svg.figure(WIDTH, 366, "The classifiers’ weights, and pixels × weights for the two best", *body)


def forward_pass(net: Network, forward: Forward, votes: Array, event: str, selected: int, off: Collection[int]) -> str:
    """Input, hidden units lit by their activations, the strongest votes for the answer, and the outputs.

    Units count from 1. Of more than 25, it shows the most active, and always those selected or switched off.
    """
    a, h, winner = forward.a[1][0], forward.output[0], int(forward.answer[0])
    urgency = a + 2 * np.isin(np.arange(1, len(a) + 1), [selected, *off])
    shown = np.sort(np.argsort(-urgency, kind="stable")[:MOST_SHOWN]).tolist()
    left, pitch, size, height = 92, 55, 46, 276
    right = left + 5 * pitch - 4
    corners = {unit: (left + pitch * (n % 5), 3 + pitch * (n // 5)) for n, unit in enumerate(shown)}
    outputs = [(WIDTH - 15.0, 14 + 27.5 * k) for k in range(len(h))]

    body = [edge((64, height / 2), (left - 3, y + size / 2), 0, 1) for y in sorted({y for _, y in corners.values()})]
    body += [
        svg.tile(0, height / 2 - 32, 64, raster.ink(forward.a[0][0])),
        svg.text(32, height / 2 + 46, "input", "muted"),
    ]
    active = [unit for unit in shown if unit + 1 not in off]
    strongest = sorted(active, key=lambda unit: -abs(votes[unit, winner]))[:6]
    for unit in strongest[::-1]:
        (x, y), vote, scale = corners[unit], votes[unit, winner], 1.5 * abs(votes[strongest[0], winner]) or 1
        lane = y + size + 4.5
        body.append(edge((x + 6, lane), (right, lane), vote, scale) + edge((right, lane), outputs[winner], vote, scale))
        body.append(svg.rect(x - 1, y - 1, size + 2, size + 7, f"bar {sign(vote)}", 'rx="2"'))
    for unit, (x, y) in corners.items():
        silent = unit + 1 in off
        glow = f'opacity="{0.14 + 0.86 * a[unit] * (not silent):.2f}"'
        tile = svg.rect(x - 3, y - 3, size + 6, size + 6, "ring", 'rx="4"') + svg.tile(
            x, y, size, weight_image(net, unit), more=glow
        )
        tile += svg.text(x + size / 2, y + size / 2, "off", "strong") * silent
        label = f"Hidden unit {unit + 1}, activation {fixed(a[unit])}"
        body.append(svg.pressable(event, unit + 1, label, tile, unit + 1 == selected))
    body += [neuron(place, 12.5, Unit(str(k), activation=0.5 + h[k] / 2)) for k, place in enumerate(outputs)]
    return svg.figure(
        WIDTH,
        height,
        "The forward pass, from the input through the hidden units to ten outputs",
        *body,
        interactive=True,
    )


def weight_sheet(weights: Array) -> str:
    """Rows of 400 weights as a square sheet of images, each on its own scale."""
    columns = int(np.ceil(np.sqrt(len(weights))))
    rows, pitch = -(-len(weights) // columns), 500 / columns
    lines = "".join(f"M{pitch * k:.0f} 0v{pitch * rows:.0f}" for k in range(columns + 1))
    lines += "".join(f"M0 {pitch * k:.0f}h500" for k in range(rows + 1))
    picture = svg.image(0, 0, 500, pitch * rows, raster.signed(raster.tiled(raster.normalised(weights), columns), 1))
    return svg.figure(
        500, pitch * rows, f"The weight images of {len(weights)} hidden units", picture, svg.path(lines, "frame")
    )
