"""The logo: a Θ whose bar is a weight."""

from thetalab.locale import _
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


def about() -> tuple[str, str]:
    """What follows the name, and then the licences."""
    return (
        _("neural logic gates and handwritten digits."),
        _("The code is under the MIT licence. The digits are from MNIST, by LeCun and Cortes (CC BY-SA 3.0)."),
    )
