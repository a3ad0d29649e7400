"""The few SVG elements that all figures are made of. Colours and fonts come from CSS classes."""

from functools import lru_cache

from markupsafe import Markup

from nncore import Array
from thetalab.views.markup import Child, Classes, join, tag


def figure(width: float, height: float, label: str, *body: Child, css: str = "", interactive: bool = False) -> Markup:
    """A picture that scales to its place. `label` is its text alternative."""
    role = "group" if interactive else "img"
    return tag("svg", *body, css=("figure", css), viewBox=f"0 0 {width:g} {height:g}", role=role, aria_label=label)


def text(x: float, y: float, words: Child, css: Classes = "") -> Markup:
    """Text centred on (x, y), unless its class is `start` or `end`."""
    if isinstance(words, str | int):
        return _usual_text(round(x), round(y), words, css)
    return _text(round(x), round(y), words, css)


def _text(x: int, y: int, words: Child, css: Classes) -> Markup:
    return tag("text", words, x=x, y=y, css=css)


_usual_text = lru_cache(8192, typed=True)(_text)  # Most of a figure is the same from frame to frame.


def trace(x: Array, y: Array) -> str:
    """Path data through the points."""
    return "M" + " ".join(f"{a:.1f} {b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


def path(data: str, css: Classes, **more: object) -> Markup:
    return tag("path", d=data, css=css, **more)


@lru_cache(2048, typed=True)
def line(x1: float, y1: float, x2: float, y2: float, css: Classes) -> Markup:
    return path(f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}", css)


@lru_cache(4096, typed=True)
def rect(x: float, y: float, width: float, height: float, css: Classes, **more: object) -> Markup:
    return tag("rect", x=x, y=y, width=width, height=height, css=css, **more)


@lru_cache(2048, typed=True)
def circle(x: float, y: float, r: float, css: Classes, **more: object) -> Markup:
    return tag("circle", cx=x, cy=y, r=r, css=css, **more)


def image(x: float, y: float, width: float, height: float, address: str, css: str = "crisp", **more: object) -> Markup:
    return tag("image", x=x, y=y, width=width, height=height, preserveAspectRatio="none", css=css, href=address, **more)


def tile(x: float, y: float, size: float, address: str, opacity: float | None = None) -> Markup:
    """A square picture on a card-coloured backing, with a frame."""
    x, y, size = round(x), round(y), round(size)
    picture = image(x, y, size, size, address)
    if opacity is not None:  # On a tag of its own, so that a patch can change it without sending the picture.
        picture = tag("g", picture, opacity=f"{opacity:.2f}")
    return join(rect(x, y, size, size, "backing"), picture, rect(x, y, size, size, "frame"))


def pressable(event: str, value: object, label: str, body: Child, pressed: bool = False) -> Markup:
    """Part of a figure that acts as a button, for the pointer and the keyboard."""
    return tag(
        "g", body, role="button", tabindex=0, aria_label=label, aria_pressed=pressed, data_send=event, data_value=value
    )


def pointer_area(
    x: float, y: float, width: float, height: float, event: str, when: str, press: str | None = None
) -> Markup:
    """An unseen area that sends the pointer's place in it, as "x,y" from 0 to 1, on "click" or "drag".

    A drag begins with the event `press`, if there is one.
    """
    return rect(x, y, width, height, "area", data_press=press, **{f"data_{when}": event})
