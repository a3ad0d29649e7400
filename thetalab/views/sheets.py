"""Sheets of images for print, with matplotlib."""

from io import BytesIO

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from nncore import Array
from thetalab.data.digits import SIDE
from thetalab.locale import _
from thetalab.views import palette, raster
from thetalab.views.fonts import families

SIGNED = LinearSegmentedColormap.from_list("signed", [palette.ORANGE, "white", palette.BLUE])


def _sheet(images: Array, columns: int, kind: str, foot: str, names: list[str], **style: object) -> bytes:
    """All the images in one picture, which is a hundred times quicker than axes for each."""
    rows = -(-len(images) // columns)
    figure = Figure(figsize=(7.5, 7.2 * rows / columns + 0.6), layout="constrained")
    axes = figure.subplots()
    axes.imshow(raster.tiled(images, columns), interpolation="none", extent=(0, columns, rows, 0), **style)  # type: ignore[arg-type]
    axes.hlines(range(rows + 1), 0, columns, palette.GREY, lw=0.5)
    axes.vlines(range(columns + 1), 0, rows, palette.GREY, lw=0.5)
    for k, name in enumerate(names):
        axes.text(k % columns + 0.04, k // columns + 0.04, name, va="top", size=13, weight="bold")
    axes.set(xticks=[], yticks=[])
    axes.set_xlabel(foot, family=families())
    file = BytesIO()
    figure.savefig(file, format=kind, dpi=200)
    return file.getvalue()


def digit_sheet(images: Array, kind: str, mnist: bool) -> bytes:
    """Digits (m, 400), ten to a row, as "png" or "pdf". The ink is dark, to save toner."""
    foot = _("{count} handwritten digits of {side}×{side} pixels", count=len(images), side=SIDE)
    if mnist:
        foot += "\n" + _("From MNIST, by Yann LeCun and Corinna Cortes (CC BY-SA 3.0)")
    return _sheet(images, 10, kind, foot, [], cmap="gray_r", vmin=0, vmax=1)


def weight_sheet(weights: Array, kind: str, digits: bool) -> bytes:
    """Rows of 400 weights as images. With `digits`, row k is the classifier of digit k."""
    columns = 5 if digits else int(np.ceil(np.sqrt(len(weights))))
    names = list(map(str, range(len(weights)))) if digits else []
    foot = _("Weights: blue is positive and orange is negative. Each image has its own scale.")
    return _sheet(raster.normalised(weights), columns, kind, foot, names, cmap=SIGNED, vmin=-1, vmax=1)
