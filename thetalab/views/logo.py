"""The logo: a Θ whose bar is a weight."""

from thetalab.views.markup import tag
from thetalab.views.palette import BLUE, ORANGE

LOGO = tag(
    "svg",
    tag("circle", cx=12, cy=12, r=9.8, stroke=BLUE),
    tag("path", d="M8 12h8", stroke=ORANGE, stroke_linecap="round"),
    xmlns="http://www.w3.org/2000/svg",
    viewBox="0 0 24 24",
    aria_hidden=True,
    fill="none",
    stroke_width=3.2,
)
