"""What a model computes at every point of a plane: h as colour, the boundary as a line, examples as marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from contourpy import LineType, contour_generator
from markupsafe import Markup

from nncore import OUTPUTS, Array, sigmoid
from thetalab.views import raster, svg
from thetalab.views.markup import Child, join, tag
from thetalab.views.text import number

# Each class has a shape as well as a colour: square, disc, triangle, diamond. They start at the mark's centre.
MARKS = ("m-3-3h6v6h-6z", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m0-4.5l4.2 7.4h-8.4z", "m0-4l4 4-4 4-4-4z")
LEFT, FOOT, EDGE = 26, 24, 2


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

    def marks(self, X: Array, y: Array, side: float, css: str = "") -> Markup:
        across, down = self.place(X, side)
        paths = []
        for k in np.unique(y):
            spots = zip(across[y == k].tolist(), down[y == k].tolist(), strict=True)
            paths.append(svg.path("".join(f"M{a:.1f} {b:.1f}{MARKS[k]}" for a, b in spots), f"mark class-{k} {css}"))
        return join(paths)

    def figure(
        self,
        z: Array | None,
        side: float,
        names: Sequence[str],
        label: str,
        *over: Child,
        output: str = "sigmoid",
        interactive: bool = False,
    ) -> Markup:
        """The outputs' z over the grid, (cells², K), under the elements `over`. With None, only the axes."""
        body = [svg.rect(LEFT, EDGE, side, side, "backing")]
        if z is not None:
            body.append(self._regions(z.reshape(self.cells, self.cells, -1), side, output))
        body.append(_axes(self, side, *names))
        return svg.figure(LEFT + side + EDGE, side + FOOT + EDGE, label, *body, *over, interactive=interactive)

    def overlay(self, side: float, label: str, *body: Child, event: str, when: str = "click") -> Markup:
        """A clear sheet to lie on `figure`, for what stays still while the regions move. The pointer sends `event`."""
        area = svg.pointer_area(LEFT, EDGE, side, side, event, when)
        return svg.figure(LEFT + side + EDGE, side + FOOT + EDGE, label, *body, area, css="overlay")

    def sheet(self, side: float, label: str, *body: Child) -> Markup:
        """The same for things that can be chosen."""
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
            picture, leads = raster.signed(2 * sigmoid(z[..., 0]) - 1, 1), [z[..., 0]]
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


def mark_icon(k: int, css: str = "") -> Markup:
    mark = svg.path(f"M6 6{MARKS[k]}", f"mark class-{k} {css}")
    return tag("svg", mark, css="icon", viewBox="0 0 12 12", aria_hidden=True)
