"""Lines of arithmetic whose signs say whether the digits on the page bear them out."""

from markupsafe import Markup

from thetalab.views.markup import Child, bold, box, span, tag
from thetalab.views.text import fixed, relation, stacked


def fine(value: float) -> str:
    """An error or a gradient as text. These are small, so they get three places."""
    return fixed(value, 3)


def line(name: str, working: Child, by_hand: float, shown: str, covered: bool = False, sign: str = "=") -> Markup:
    """One line of the form "name = working = result". `by_hand` is what the working comes to."""
    result = "= ?" if covered else [relation(by_hand, shown), " ", bold(shown)]
    return tag("p", bold(stacked(name)), " ", span(f"{sign} ", working, " ", span(result, css="term")))


def lines(*children: Child) -> Markup:
    return box("lines", *children)
