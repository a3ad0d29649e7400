"""Curves and bars that move with the pointer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from nncore import Array
from thetalab.views import svg
from thetalab.views.markup import bold, join, span, tag
from thetalab.views.text import fixed, score, sign, significant


@dataclass(frozen=True)
class Axes:
    """A picture of `size` that shows these ranges, with room for tick labels on the left and below."""

    size: tuple[float, float]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    left: float = 44
    top: float = 12

    def x(self, values: ArrayLike) -> Array:
        return np.interp(np.asarray(values), self.x_range, (self.left, self.size[0] - 22))

    def y(self, values: ArrayLike) -> Array:
        return np.interp(np.asarray(values), self.y_range, (self.size[1] - 26, self.top))

    def grid(self, x_ticks: Mapping[float, str], y_ticks: Mapping[float, str]) -> Markup:
        body = [svg.text(float(self.x(x)), self.size[1] - 10, words, "muted") for x, words in x_ticks.items()]
        for value, words in y_ticks.items():
            y = float(self.y(value))
            body += [
                svg.line(self.left, y, self.size[0] - 22, y, "grid"),
                svg.text(self.left - 7, y, words, "muted end"),
            ]
        return join(body)

    def curve(self, x: ArrayLike, y: ArrayLike, css: str) -> Markup:
        return svg.path(svg.trace(self.x(x), self.y(y)), f"curve {css}")

    def rule(self, x: float) -> Markup:
        return svg.line(float(self.x(x)), self.top, float(self.x(x)), self.size[1] - 26, "rule")


def round_ticks(low: float, high: float, most: int = 3) -> list[float]:
    """Round values from at or below `low` to at or above `high`, in about `most` steps."""
    rough = max(high - low, 1e-6) / most
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
    first = floor(low / step + 1e-9)
    return [k * step for k in range(first, max(ceil(high / step - 1e-9), first + 1) + 1)]


def curves(
    x: Sequence[float] | Array,
    series: Mapping[str, Sequence[float] | Array],
    size: tuple[float, float],
    label: str,
    *,
    x_ticks: Mapping[float, str] | None = None,
    now: float | None = None,
    shares: bool = False,
) -> Markup:
    """One or two curves: training (solid), then held out (dashed). Costs start from 0; `shares` end at 100%.

    `now` marks a place along x, where each curve gets a dot.
    """
    x_ticks = x_ticks or {tick: f"{tick:,.0f}" for tick in round_ticks(0, max(x[-1], 10))}
    values = np.array(list(series.values()), float)
    if shares:
        ticks = [1 - tick for tick in round_ticks(0, max(1 - values.min(initial=1), 0.03), 4)[::-1] if tick <= 1]
    else:
        ticks = round_ticks(0, values.max(), 3 if size[1] > 130 else 2)
    axes = Axes(size, (min(x_ticks), max(x_ticks)), (ticks[0], ticks[-1]), left=48 if shares else 38)
    body = [axes.grid(x_ticks, {tick: f"{tick:.0%}" if shares else significant(tick, 4) for tick in ticks})]
    if now is not None:
        body.append(axes.rule(now))
    keep = np.unique(np.linspace(0, len(x) - 1, min(len(x), 120)).astype(int))  # More points would not show.
    for row, css in zip(values if len(x) else [], ("training", "held-out"), strict=False):
        body.append(axes.curve(np.asarray(x)[keep], row[keep], css))
        at = x[-1] if now is None else now
        if x[0] <= at <= x[-1]:
            body.append(svg.circle(float(axes.x(at)), float(axes.y(np.interp(at, x, row))), 4, f"dot {css}"))
    return svg.figure(*size, label, *body)


def legend(entries: Mapping[str, str]) -> Markup:
    """The key to `curves`, with each curve's present value."""
    items = (
        span(tag("i", css=("swatch", css)), name, " ", bold(value))
        for (name, value), css in zip(entries.items(), ("training", "held-out"), strict=False)
    )
    return tag("p", items, css="legend")


def score_bars(h: Array, winner: int | None, size: tuple[float, float], label: str) -> Markup:
    """One bar from 0 to 1 for each class, with its class below. The two best have their score above."""
    pitch, values = size[0] / len(h), h.tolist()
    named = [] if winner is None else [winner, *np.argsort(h, kind="stable")[-2:].tolist()]
    body = [_score_bar(k, round(h_k, 2), k == winner, k in named, pitch, size[1]) for k, h_k in enumerate(values)]
    return svg.figure(*size, f"{label}. {spoken_scores(values)}", *body, css="scores")


def spoken_scores(h: Sequence[float]) -> str:
    return ", ".join([f"{k}: {score(h_k)}" for k, h_k in enumerate(h)])


@lru_cache(2048)
def _score_bar(k: int, h: float, wins: bool, named: bool, pitch: float, height: float) -> Markup:
    x = pitch * (k + 0.5)
    tall = height - 42
    css = "strong" if wins else "muted"
    return join(
        svg.rect(x - 11, 20, 22, tall, "track", rx=3),
        svg.rect(x - 11, 20 + tall * (1 - h), 22, tall * h, ("bar pos", not wins and "faded"), rx=3),
        svg.text(x, 9, fixed(h) if named else "", css),
        svg.text(x, height - 9, str(k), f"{css} large"),
    )


def signed_bars(values: Array, size: tuple[float, float], label: str) -> Markup:
    """One bar for each class, up from a middle line if positive and down if negative."""
    pitch, reach = size[0] / len(values), (size[1] - 20) / 2
    scale = reach / max(float(np.abs(values).max()), 1)
    body, tips = [svg.line(0, reach, size[0], reach, "grid")], []
    for k, value in enumerate(values.tolist()):
        tips.append(f"{k}: {fixed(value)}")
        x, top = pitch * (k + 0.5), reach - scale * max(value, 0)
        body.append(svg.rect(x - 7, top, 14, scale * abs(value), ("bar", sign(value)), data_tip=tips[-1]))
        body.append(svg.text(x, size[1] - 9, str(k), "muted"))
    return svg.figure(*size, f"{label}. {', '.join(tips)}", *body)
