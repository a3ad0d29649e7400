"""Plotly figures, for finished results that are explored by hovering or rotating.

They are plain dictionaries, which plotly.js draws as they are: building plotly's objects would cost a frame or ten.
"""

from collections.abc import Mapping, Sequence
from math import log10
from typing import Any

from nncore import Array
from thetalab.locale import _
from thetalab.views import palette

type Figure = dict[str, Any]
_AXIS = {"gridcolor": "rgba(132,144,163,0.3)", "zeroline": False}


def _figure(data: list[Figure], **layout: Any) -> Figure:
    clear = "rgba(0,0,0,0)"
    base = {
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "uirevision": "keep",
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02},
    }
    return {"data": data, "layout": base | {"margin": {"l": 70, "r": 10, "t": 10, "b": 50}} | layout}


def _axis(title: str, **more: Any) -> Figure:
    return _AXIS | {"title": {"text": title}} | more


def surface(axis: Array, h: Array) -> Figure:
    """h(x) over the input plane. Row i of h belongs to x₂ = axis[i]."""
    grid = axis.round(3).tolist()
    colours = [[0, palette.ORANGE], [0.5, palette.THEMED["well"][0]], [1, palette.BLUE]]
    trace = {
        "type": "surface", "x": grid, "y": grid, "z": h.round(3).tolist(), "colorscale": colours, "cmin": 0, "cmax": 1,
        "showscale": False, "hovertemplate": "h(%{x:.2f}, %{y:.2f}) = %{z:.3f}<extra></extra>",
    }  # fmt: skip
    scene = {f"{name}axis": _axis(title, tickvals=[0, 1]) for name, title in zip("xyz", ("x₁", "x₂", "h"), strict=True)}
    scene["zaxis"] |= {"range": [0, 1], "tickvals": [1]}
    scene |= {
        "camera": {"eye": {"x": 0.85, "y": -1.3, "z": 1.15}, "center": {"z": -0.2}},
        "aspectratio": {"x": 1, "y": 1, "z": 0.45},
    }
    return _figure([trace], scene=scene, margin=dict.fromkeys("lrtb", 0))


def cost_against_time(runs: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Figure:
    """Cost against seconds for each optimiser, on logarithmic axes."""
    styles = zip((palette.GREY, palette.VIOLET, palette.GREEN), ("dot", "dash", "solid"), strict=True)
    data = [
        {"type": "scatter", "name": name, "x": list(seconds), "y": list(costs), "line": {"color": colour, "dash": dash}}
        for (name, (seconds, costs)), (colour, dash) in zip(runs.items(), styles, strict=False)
    ]
    costs = [cost for seconds, curve in runs.values() for cost in curve if cost > 0] or [1]
    decades = max(round(log10(max(costs) / min(costs)) / 5), 1) if max(costs) > 100 * min(costs) else "D2"
    return _figure(
        data,
        xaxis=_axis(_("seconds"), type="log", dtick=1),
        yaxis=_axis(_("cost J"), type="log", dtick=decades, exponentformat="power", minorloglabels="complete"),
    )


def class_scores(f1: Mapping[str, Array]) -> Figure:
    """Each model's F1 for each digit."""
    styles = zip((palette.VIOLET, palette.GREEN), ("diamond", "circle"), strict=True)
    data = [
        {"type": "scatter", "mode": "markers", "name": name, "y": scores.round(3).tolist()}
        | {"marker": {"color": colour, "symbol": symbol, "size": 14}}
        for (name, scores), (colour, symbol) in zip(f1.items(), styles, strict=False)
    ]
    return _figure(data, xaxis=_axis(_("digit"), dtick=1), yaxis=_axis("F1"), hovermode="x unified")
