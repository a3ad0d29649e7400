"""`show` draws digits, points or a network in a notebook, and prints them in a terminal."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from nncore import Array, Network
from nncore.checks import as_labels, as_numbers
from thetalab.data.digits import MNIST_SIDE, PIXELS, SIDE, shrink
from thetalab.data.measured import Measured
from thetalab.views import palette, raster
from thetalab.views.scatter import scatter
from thetalab.views.sheets import SIGNED

MOST_IMAGES, COLUMNS = 100, 10
MOST_UNITS = 12  # In a layer of a diagram.
SHADES = np.array(list(" ░▒▓█"))
PRINTED = 3  # Digits side by side in a terminal.
COLOURS = "blue is positive, orange is negative"


@dataclass(frozen=True, repr=False)
class Picture:
    """Jupyter draws `figure`, which is matplotlib's, and a terminal prints `text`."""

    figure: Figure
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self.figure.savefig(file, format="png", dpi=100, bbox_inches="tight")
        return file.getvalue()


def show(x: Any, labels: Any = None, *, net: Any = None) -> Picture:
    """A picture of one digit or many, with a label on each if given, or of a network.

    It also takes what `load_digits`, `read_dataset`, `read_weights` and `from_model` give. `show(points, net)` draws
    what `read_points` gives, with the boundary of a model.
    """
    if isinstance(x, Measured):
        return Picture(*scatter(x, labels if net is None else net))
    x = getattr(x, "network", x)
    if isinstance(x, Network):
        draw = diagram if max(x.sizes) <= MOST_UNITS else first_layer if x.sizes[0] == PIXELS else matrices
        return Picture(draw(x), str(x))
    if hasattr(x, "X") and hasattr(x, "y"):
        x, labels = x.X, x.y if labels is None else labels
    images = as_images(x)
    names = [""] * len(images) if labels is None else as_labels(np.ravel(labels), len(images), name="labels").tolist()
    chosen = evenly(len(images))
    title = f"{len(chosen)} of {len(images)} digits" if len(chosen) < len(images) else ""
    images, names = images[chosen], [str(names[i]) for i in chosen]
    return Picture(grid(images, names, title, cmap="gray_r", vmin=0, vmax=1), printed(images, names))


def as_images(x: ArrayLike) -> Array:
    """(m, 400) with ink near 1, from flat or square images of 20×20 or 28×28."""
    images = as_numbers(x, "What show draws")
    for side in SIDE, MNIST_SIDE:
        if images.size and (images.shape[-1:] == (side**2,) or images.shape[-2:] == (side, side)):
            squares = images.reshape(-1, side, side) / (255 if images.max() > 16 else 1)
            return squares.reshape(-1, PIXELS) if side == SIDE else shrink(squares)
    raise ValueError(f"show draws a Network, or digits of 20×20 or 28×28 pixels, but the shape is {images.shape}.")


def evenly(count: int) -> Array:
    """At most MOST_IMAGES of `count` rows, none twice, and spread out, because the exercise's are sorted by class."""
    shown = min(count, MOST_IMAGES)
    return np.arange(shown) * count // shown


def printed(images: Array, names: list[str]) -> str:
    """The first few digits in shaded characters. A character is two pixels high."""
    halves = images[:PRINTED].reshape(-1, SIDE // 2, 2, SIDE).mean(axis=2).clip(0, 1)
    rows = SHADES[np.rint(halves * (len(SHADES) - 1)).astype(int)].swapaxes(0, 1)
    lines = ["│".join(map("".join, row)) for row in rows]
    heading = " ".join(name.center(SIDE) for name in names[:PRINTED]).rstrip()
    return "\n".join(filter(None, [heading, *lines, f"and {len(images) - PRINTED} more" if names[PRINTED:] else ""]))


def grid(images: Array, names: list[str], title: str, **style: Any) -> Figure:
    """Images (m, 400), ten to a row, each with its name in a corner."""
    columns = min(len(images), COLUMNS)
    tiles = raster.tiled(images, columns)
    inches = min(2.4, 7 / columns) / SIDE
    figure = Figure(figsize=(inches * tiles.shape[1], inches * tiles.shape[0]))
    axes = figure.add_axes((0, 0, 1, 1), title=title, xticks=[], yticks=[])
    axes.imshow(tiles, interpolation="nearest", **style)
    for k, name in enumerate(names):
        axes.text(k % columns * SIDE, k // columns * SIDE, name, va="top", color=palette.THEMED["blue-text"][0])
    return figure


def first_layer(net: Network) -> Figure:
    """What each unit after the pixels looks for. One-vs-all's are named by their class, and hidden units from 1."""
    units = evenly(net.sizes[1])
    weights = net.thetas[0][units, 1:]
    names = units + (len(net.thetas) > 1)
    title = f"Θ1 of {net!r}: {COLOURS}"
    return grid(raster.normalised(weights), list(map(str, names)), title, cmap=SIGNED, vmin=-1, vmax=1)


def matrices(net: Network) -> Figure:
    """Each Θ as a table of colours."""
    figure = Figure(figsize=(min(3.5 * len(net.thetas), 10), 3), layout="constrained")
    figure.suptitle(f"{net!r}: {COLOURS}")
    for j, theta in enumerate(net.thetas, 1):
        axes = figure.add_subplot(1, len(net.thetas), j, title=f"Θ{j}, {len(theta)} × {theta.shape[1]}")
        size = np.abs(theta).max() or 1
        axes.imshow(theta, SIGNED, vmin=-size, vmax=size, aspect="auto", interpolation="nearest")
    return figure


def diagram(net: Network) -> Figure:
    """Units in columns, each bias unit on top, and a line for each weight, as wide as the weight is large."""
    figure = Figure(figsize=(2.2 * len(net.sizes), 0.6 * max(net.sizes) + 1.6))
    axes = figure.add_axes((0, 0, 1, 1), title=f"{net!r}: {COLOURS}")
    axes.set_axis_off()
    axes.margins(0.12)
    heights = [(units + 1) / 2 - np.arange(units + 1) for units in net.sizes]
    largest = max(np.abs(theta).max() for theta in net.thetas) or 1
    for j, theta in enumerate(net.thetas):
        for (unit, source), weight in np.ndenumerate(theta):
            start, end = heights[j][source], heights[j + 1][unit + 1]
            colour, dashes = (palette.BLUE, "-") if weight >= 0 else (palette.ORANGE, "--")
            axes.plot([j, j + 1], [start, end], dashes, color=colour, lw=0.3 + 3.5 * abs(weight) / largest)
            if theta.size <= 12:
                box = {"color": "white", "pad": 1}
                axes.text(j + 0.8, 0.2 * start + 0.8 * end, f"{weight:.3g}", ha="center", va="center", bbox=box)
    disc = {"boxstyle": "circle", "fc": "white", "ec": palette.GREY}
    for j, column in enumerate(heights):
        last = j == len(net.thetas)
        for unit in range(last, len(column)):
            name = f"${'h' if last else 'a' if j else 'x'}_{{{unit}}}$" if unit else "+1"
            axes.text(j, column[unit], name, size=13, ha="center", va="center", bbox=disc)
    return figure
