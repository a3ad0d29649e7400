"""What a model computes at every point of a plane: h as colour, the boundary as a line, examples as marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import floor, log10
from unicodedata import east_asian_width

import numpy as np
from contourpy import LineType, contour_generator
from markupsafe import Markup

from nncore import OUTPUTS, Array, sigmoid
from thetalab.views import raster, svg
from thetalab.views.charts import round_ticks
from thetalab.views.markup import Child, join, tag
from thetalab.views.text import number

# Each class has a shape as well as a colour: square, disc, triangle, diamond. They start at the mark's centre.
MARKS = ("m-3-3h6v6h-6z", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m0-4.5l4.2 7.4h-8.4z", "m0-4l4 4-4 4-4-4z")
LEFT, FOOT, EDGE = 26, 24, 2
OVERHANG = 0.008  # For each of its letters, the share of an axis that a number needs before the end.
SMALL = 0.5  # The size of the marks in a crowd.
TICK_LETTERS, NAME_LETTERS, PHONE_LETTERS = 36, 46, 22  # What fits along an axis: of all its numbers, and of its name.
type Ranges = tuple[tuple[float, float], tuple[float, float]]  # From the left to the right, and from the bottom up.


@dataclass(frozen=True)
class Plane:
    """The square from `low` to `high` on both axes, sampled on a grid of `cells` a side."""

    low: float
    high: float
    ticks: tuple[float, ...] = ()
    cells: int = 60

    @cached_property
    def axis(self) -> Array:
        return self.low + (np.arange(self.cells) + 0.5) * (self.high - self.low) / self.cells

    @cached_property
    def points(self) -> Array:
        """The grid, (cells², 2), row by row from the top left."""
        return np.stack(np.meshgrid(self.axis, self.axis[::-1]), axis=-1).reshape(-1, 2)

    @cached_property
    def _indices(self) -> Array:
        return np.indices((self.cells, self.cells), float)[::-1]

    def at(self, across: float, down: float) -> tuple[float, float]:
        """The point that lies these shares across and down the picture."""
        return self.low + across * (self.high - self.low), self.high - down * (self.high - self.low)

    def place(self, X: Array, side: float) -> tuple[Array, Array]:
        share = (X - self.low) / (self.high - self.low)
        return LEFT + side * share[:, 0], EDGE + side * (1 - share[:, 1])

    def thumbnail(self, a: Array) -> Array:
        """One unit's activation over the grid, as a small square."""
        return a.reshape(self.cells, self.cells)[1::2, 1::2]

    def marks(self, X: Array, y: Array, side: float, css: str = "", small: bool = False) -> Markup:
        """A mark for each example, in its class's shape."""
        places = np.column_stack(self.place(X, side))
        places = np.rint(places / SMALL).astype(int) if small else places.round(1)
        paths = [
            svg.path("".join(f"M{a} {b}{MARKS[k]}" for a, b in places[y == k].tolist()), f"mark class-{k} {css}")
            for k in np.unique(y)
        ]
        return tag("g", paths, css="crowd", transform=f"scale({SMALL})") if small else join(paths)

    def figure(
        self,
        z: Array | None,
        side: float,
        names: Sequence[str],
        label: str,
        *over: Child,
        output: str = "sigmoid",
        interactive: bool = False,
        ranges: Ranges | None = None,
    ) -> Markup:
        """The outputs' z over the grid, (cells², K), under the elements `over`. With None, only the axes.

        With `ranges`, the axes are numbered in those units.
        """
        body = [svg.rect(LEFT, EDGE, side, side, "backing")]
        if z is not None:
            body.append(self._regions(z.reshape(self.cells, self.cells, -1), side, output))
        body.append(_ruled_axes(side, ranges, *names) if ranges else _axes(self, side, *names))
        return svg.figure(LEFT + side + EDGE, side + FOOT + EDGE, label, *body, *over, interactive=interactive)

    def overlay(
        self, side: float, label: str, *body: Child, event: str, when: str = "click", press: str | None = None
    ) -> Markup:
        """A clear sheet to lie on `figure`, for what stays still while the regions move. The pointer sends `event`."""
        area = svg.pointer_area(LEFT, EDGE, side, side, event, when, press)
        sheet = tag(
            "g", *body
        )  # In one element, so that the area keeps its place, and its pointer, as marks are added.
        return svg.figure(LEFT + side + EDGE, side + FOOT + EDGE, label, sheet, area, css="overlay")

    def sheet(self, side: float, label: str, *body: Child) -> Markup:
        """A clear sheet to lie on `figure`, for things that can be chosen."""
        return svg.figure(LEFT + side + EDGE, side + FOOT + EDGE, label, *body, css="overlay", interactive=True)

    def border(self, lead: Array, side: float) -> str:
        """Path data for where these values over the grid are 0."""
        if np.abs(lead).max() <= 0.005:  # Weights that show as 0 have no border to speak of.
            return ""
        x, y = self._indices
        lines = contour_generator(x, y, lead.reshape(x.shape), line_type=LineType.Separate).lines(0.0)
        return "".join(self.contour(np.asarray(piece), side) for piece in lines)

    def image(self, address: str, side: float) -> Markup:
        return svg.image(LEFT, EDGE, side, side, address, "")

    def contour(self, piece: Array, side: float) -> str:
        """Path data for a line through the grid, which is stretched to the frame so that lines meet it."""
        across, down = piece.T * side / (self.cells - 1)
        return svg.trace(LEFT + across, EDGE + down)

    def _regions(self, z: Array, side: float, output: str) -> Markup:
        if z.shape[2] == 1:
            picture = raster.signed(2 * sigmoid(z[..., 0]) - 1, 1)
            leads = [z[..., 0]]
        else:
            ranked = np.sort(z, axis=2)
            best, second = ranked[..., -1], ranked[..., -2]
            h = OUTPUTS[output](ranked)
            picture = raster.tinted(z.argmax(axis=2), 0.15 + 0.85 * (h[..., -1] - h[..., -2]))
            leads = [own - np.where(own == best, second, best) for own in np.moveaxis(z, 2, 0)]
        # The border is where a class's lead over the others is 0.
        pieces = [self.border(lead, side) for lead in leads]
        veil = svg.rect(LEFT, EDGE, side, side, "veil")  # Marks must stand out from their own colour.
        return self.image(picture, side) + veil + svg.path("".join(pieces), "boundary")


@lru_cache(256)
def _axes(plane: Plane, side: float, across_name: str, up_name: str) -> Markup:
    body = [svg.rect(LEFT, EDGE, side, side, "frame")]
    across, down = plane.place(np.repeat(plane.ticks, 2).reshape(-1, 2), side)
    for tick, x, y in zip(plane.ticks, across, down, strict=True):
        body += [svg.text(x, side + 16, number(tick), "muted"), svg.text(LEFT - 13, y, number(tick), "muted")]
    body.append(svg.text(LEFT + side / 2, side + 15, across_name))
    turn = -90 if up_name[-1].isalpha() else 0  # A word is turned, and a symbol such as x₂ is not.
    return join(body, tag("g", svg.text(0, 0, up_name), transform=f"translate(12 {side / 2:.0f}) rotate({turn})"))


def _letters(texts: Iterable[str]) -> int:
    """The room that these take side by side, with gaps between them."""
    return sum(len(text) + 2 for text in texts)


def _ticks(low: float, high: float) -> dict[float, str]:
    """Round values within a range, as many as fit, each at its share of the way from `low` to `high`."""
    unit = 10.0 ** floor(log10(high - low)) if high - low > 1e-300 else 0
    for most in (7, 5, 3, 2) if unit else ():
        values = [unit * tick for tick in round_ticks(low / unit, high / unit, most) if low <= unit * tick <= high]
        ticks = {(value - low) / (high - low): _tick_text(value) for value in values}
        ticks = {share: text for share, text in ticks.items() if 1 - share > len(text) * OVERHANG}
        if _letters(ticks.values()) <= TICK_LETTERS:
            return ticks
    return {}


def _tick_text(value: float) -> str:
    """A number on an axis: 2010, but 20,000. Twelve digits leave out the computer's rounding."""
    text = f"{value:z,.12g}" if abs(value) >= 10_000 else f"{value:z.12g}"
    return text.replace("-", "−")


def _shortened(name: str, most: int) -> str:
    """The name without its middle if it is too long, since a unit stands at its end. A Chinese letter counts twice."""
    room = most * len(name) // sum(1 + (east_asian_width(letter) in "WF") for letter in name)
    return name if len(name) <= room else f"{name[: room - room // 3 - 1]}…{name[-(room // 3) :]}"


def _ruler(side: float, span: tuple[float, float], name: str, outwards: int) -> Markup:
    """An axis that runs to the right from the origin. Its numbers, and then its name, lie below (1) or above (−1)."""
    ticks = _ticks(*span)
    strokes = svg.path("".join(f"M{share * side:.1f} 0v{3 * outwards}" for share in ticks), "frame")
    # Where the numbers would touch on a phone, it shows every other one.
    thinned = len(ticks) * _letters([max(ticks.values(), key=len, default="")]) > PHONE_LETTERS
    numbers = (
        tag(
            "text", text, x=share * side, dy=f"{0.7 * outwards}em", css=("muted", thinned and k % 2 == 1 and "if-roomy")
        )
        for k, (share, text) in enumerate(ticks.items())
    )
    names = (
        tag("text", _shortened(name, most), x=side / 2, dy=f"{1.7 * outwards}em", css=css)
        for css, most in (("if-roomy", NAME_LETTERS), ("if-cramped", PHONE_LETTERS))
    )
    return join(strokes, numbers, names)


@lru_cache(64)
def _ruled_axes(side: float, ranges: Ranges, across_name: str, up_name: str) -> Markup:
    corner = f"translate({LEFT} {EDGE + side})"
    return join(
        svg.rect(LEFT, EDGE, side, side, "frame"),
        tag("g", _ruler(side, ranges[0], across_name, 1), transform=corner),
        tag("g", _ruler(side, ranges[1], up_name, -1), transform=f"{corner} rotate(-90)"),
    )


def mark_icon(k: int, css: str = "") -> Markup:
    mark = svg.path(f"M6 6{MARKS[k]}", f"mark class-{k} {css}")
    return tag("svg", mark, css="icon", viewBox="0 0 12 12", aria_hidden=True)
