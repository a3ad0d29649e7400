"""A neuron's line z = 0 as something to take hold of: it slides, and it turns about its middle."""

from math import atan2, degrees, hypot

import numpy as np
from markupsafe import Markup

from nncore import Array
from thetalab.locale import _
from thetalab.views import svg
from thetalab.views.markup import Child, tag
from thetalab.views.plane import Plane

PLANE = Plane(-0.3, 1.3, ticks=(0, 1))
SHORTEST = 0.25  # A shorter stretch of the line has no room for two handles.
_SLIDE = "M0-6v12M-3-3.5l3-3 3 3M-3 3.5l3 3 3-3"
_TURN = "M-4.5 2.5A5 5 0 1 1 1 5M-6-1.5l1.5 4 4-1.5"


def ends(theta: Array) -> Array | None:
    """Where the line enters and leaves the picture, (2, 2), or None if it misses it."""
    found = []
    for side in (PLANE.low, PLANE.high):
        if theta[2]:
            found.append((side, -(theta[0] + theta[1] * side) / theta[2]))
        if theta[1]:
            found.append((-(theta[0] + theta[2] * side) / theta[1], side))
    inside = sorted(point for point in found if PLANE.low - 1e-9 <= min(point) and max(point) <= PLANE.high + 1e-9)
    return np.array([inside[0], inside[-1]]) if len(inside) > 1 else None


def _rounded(theta: Array, size: float) -> Array:
    """The weights rounded to halves, as the sliders go, unless they are so small that the line would jump."""
    step = 0.5 if size >= 10 else 0.1 if size >= 2 else 0.01
    return np.round(theta / step) * step


def slid(theta: Array, shift: Array) -> Array:
    """The weights whose line lies `shift` further on. Only the bias changes."""
    return np.r_[_rounded(theta[0] - theta[1:] @ shift, hypot(*theta[1:])), theta[1:]]


def middle(theta: Array) -> Array:
    stretch = ends(theta)
    return np.full(2, 0.5) if stretch is None else stretch.mean(axis=0)


def turned(theta: Array, angle: float) -> Array:
    """The weights, as large as before, whose line is turned anticlockwise about its middle."""
    weights = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ theta[1:]
    return _rounded(np.r_[theta[0] + (theta[1:] - weights) @ middle(theta), weights], hypot(*weights))


def angle_between(theta: Array, start: Array, end: Array) -> float:
    """How far a pointer that went from `start` to `end` has gone round the line's middle."""
    (x1, y1), (x2, y2) = start - middle(theta), end - middle(theta)
    return atan2(y2, x2) - atan2(y1, x1)


def _handle(event: str, label: str, value: float, place: tuple[float, float], glyph: Child, *more: Child) -> Markup:
    knob = svg.circle(0, 0, 11, "knob")
    reach = tag("circle", r=20, fill="transparent")  # For a finger.
    at = tag("g", reach, knob, glyph, transform=f"translate({place[0]:.1f} {place[1]:.1f})")
    return tag(
        "g", more, at, data_grab=event, data_nudge=f"nudge:{event}", tabindex=0, role="slider", aria_label=label,
        aria_valuenow=f"{value:.4g}",
    )  # fmt: skip


def handles(theta: Array, side: float) -> Child:
    if (stretch := ends(theta)) is None:
        return None
    xs, ys = PLANE.place(stretch, side)
    facing = degrees(atan2(theta[2], theta[1]))
    arrows = svg.path(_SLIDE, "glyph", transform=f"rotate({90 - facing:.0f})")
    grip = svg.path(svg.trace(xs, ys), "grip")
    slide = _handle("slide", _("Move the line"), theta[0], (xs.mean(), ys.mean()), arrows, grip)
    outer = 0.12 * xs[0] + 0.88 * xs[1], 0.12 * ys[0] + 0.88 * ys[1]
    roomy = hypot(*(stretch[1] - stretch[0])) > SHORTEST
    turn = roomy and _handle("turn", _("Turn the line"), facing, outer, svg.path(_TURN, "glyph"))
    return tag("g", slide, turn, css="line-handles")
