"""Measured points for print, with the regions into which a model divides their plane."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure

import nncore
from nncore import Array, Network
from thetalab.data.measured import Measured
from thetalab.data.points import REACH
from thetalab.views import palette

CELLS = 300  # Along each side of the grid on which the model is asked.
MOST_DEGREE = 12
MARKERS = "so^D"  # The shapes that the classes have on the page.
CHINESE_FONTS = ("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Noto Sans CJK JP")


def classifier(model: Any) -> Callable[[Array], Array]:
    """What gives the model's class for each row of X. A Network with more than two inputs takes their products."""
    if isinstance(model, Network):
        degrees = {(d + 1) * (d + 2) // 2 - 1: d for d in range(1, MOST_DEGREE + 1)}
        if model.sizes[0] not in degrees:
            raise ValueError(f"{model!r} must have 2 inputs, or as many as nncore.polynomial_features makes of 2.")
        return lambda X: model.predict(nncore.polynomial_features(X, degrees[model.sizes[0]]))
    if callable(predict := getattr(model, "predict", model)):
        return predict
    raise ValueError(f"show draws points with a Network or a function of X, not with a {type(model).__name__}.")


def answers_of(model: Any, X: Array, classes: int) -> Array:
    answers = np.ravel(classifier(model)(X))
    if len(answers) != len(X) or not np.isin(answers, range(classes)).all():
        raise ValueError(f"The model must give each point one class from 0 to {classes - 1}, as in points.y.")
    return answers


def scatter(points: Measured, model: Any = None) -> tuple[Figure, str]:
    """The picture, and a line that says what it shows. The model takes the points in their own units."""
    figure = Figure(figsize=(6.4, 4.8), layout="constrained")
    axes, words = figure.add_subplot(), repr(points)[1:-1]
    colours = palette.CLASS_COLOURS[: len(points.classes)]
    if model is not None:
        across, up = np.meshgrid(*points.in_own_units(np.linspace(-REACH, REACH, CELLS)[:, None]).T)
        regions = answers_of(model, np.column_stack([across.ravel(), up.ravel()]), len(colours)).reshape(across.shape)
        axes.contourf(across, up, regions, np.arange(len(colours) + 1) - 0.5, colors=colours, alpha=0.18)
        for k in np.unique(regions)[1:]:
            axes.contour(across, up, regions == k, [0.5], colors=palette.SLATE, linewidths=1.2)
        share = nncore.accuracy(points.y, answers_of(model, points.X, len(colours)))
        axes.set_title(f"{share:.1%} of {len(points.y):,} points are right")
        words += f"\n{axes.get_title()}"
    (x1, x2), y = points.X.T, points.y
    size = np.clip(20_000 / len(y), 4, 28)  # Marks shrink as they crowd.
    marks = [
        axes.scatter(x1[y == k], x2[y == k], size, colour, marker=MARKERS[k], edgecolors="white", linewidths=0.4)
        for k, colour in enumerate(colours)
    ]
    legend = figure.legend(marks, points.classes, title=points.label, loc="outside right upper", frameon=False)
    fonts = ["DejaVu Sans", *(name for name in CHINESE_FONTS if name in font_manager.get_font_names())]
    names = axes.set_xlabel(points.columns[0]), axes.set_ylabel(points.columns[1]), legend.get_title()
    for text in (*names, *legend.get_texts()):
        text.set(parse_math=False, family=fonts)  # A name may have dollars in it, or be Chinese.
    return figure, words
