"""The few SVG elements that all figures are made of. Colours and fonts come from CSS classes."""

from html import escape

from nncore import Array


def figure(width: float, height: float, label: str, *body: str, css: str = "", interactive: bool = False) -> str:
    """A picture that scales to its place. `label` is its text alternative."""
    return (
        f'<svg class="figure {css}" viewBox="0 0 {width:g} {height:g}" role="{"group" if interactive else "img"}" '
        f'aria-label="{escape(label)}">{"".join(body)}</svg>'
    )


def text(x: float, y: float, words: str, css: str = "") -> str:
    """Text centred on (x, y), unless its class is `start` or `end`."""
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{css}">{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float, css: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" class="{css}"/>'


def trace(x: Array, y: Array) -> str:
    """Path data through the points."""
    return "M" + " ".join(f"{a:.1f} {b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


def path(data: str, css: str) -> str:
    return f'<path d="{data}" class="{css}"/>'


def rect(x: float, y: float, width: float, height: float, css: str, more: str = "") -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" class="{css}" {more}/>'


def circle(x: float, y: float, r: float, css: str, more: str = "") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r:.1f}" class="{css}" {more}/>'


def image(x: float, y: float, width: float, height: float, address: str, css: str = "crisp", more: str = "") -> str:
    return (
        f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" preserveAspectRatio="none" '
        f'class="{css}" href="{address}" {more}/>'
    )


def tile(x: float, y: float, size: float, address: str, more: str = "") -> str:
    """A square picture on a card-coloured backing, with a frame."""
    x, y, size = round(x), round(y), round(size)
    return (
        rect(x, y, size, size, "backing")
        + image(x, y, size, size, address, more=more)
        + rect(x, y, size, size, "frame")
    )


def pressable(event: str, value: object, label: str, body: str, pressed: bool = False) -> str:
    """Part of a figure that acts as a button, for the pointer and the keyboard."""
    return (
        f'<g role="button" tabindex="0" aria-label="{label}" aria-pressed="{str(pressed).lower()}" '
        f'data-send="{event}" data-value="{value}">{body}</g>'
    )


def pointer_area(x: float, y: float, width: float, height: float, event: str, when: str) -> str:
    """An invisible area that sends the pointer's place in it, as "x,y" from 0 to 1, on "hover" or on "click"."""
    return rect(x, y, width, height, "area", f'data-{when}="{event}"')
