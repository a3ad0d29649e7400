"""HTML and SVG that escape themselves: whatever is not `Markup` is text."""

from collections.abc import Iterable
from functools import lru_cache, partial
from html import escape

from markupsafe import Markup

# Text, markup, a number, or any nesting of them. None and False leave no trace, so `condition and child` works.
type Child = str | int | Iterable[Child] | None
type Classes = str | tuple[str | bool | None, ...]
_VOID = frozenset(["img", "input", "br"])


def _gather(children: Iterable[Child], pieces: list[str]) -> list[str]:
    for child in children:
        if type(child) is Markup:
            pieces.append(child)
        elif isinstance(child, str):
            pieces.append(escape(child, quote=False))
        elif child is None or child is False:
            continue
        elif hasattr(child, "__iter__"):
            _gather(child, pieces)
        else:
            pieces.append(str(child))
    return pieces


def _attribute(key: str, value: object) -> str:
    name = "class" if key == "css" else key.replace("_", "-")
    if isinstance(value, tuple):
        value = " ".join(filter(None, value))
    if isinstance(value, bool) and name.startswith("aria-"):
        value = str(value).lower()
    elif isinstance(value, float):
        value = f"{value:.1f}"
    if value is None or value is False or (value == "" and name == "class"):
        return ""
    return f" {name}" if value is True else f' {name}="{escape(str(value))}"'


_usual_attribute = lru_cache(maxsize=8192, typed=True)(_attribute)  # Most are the same from frame to frame.
_LONG = frozenset(["d", "href", "src", "style", "data_plot"])
_markup = partial(str.__new__, Markup)  # Markup's own constructor would cost a third of a tag.


def _opening(name: str, /, **attributes: object) -> str:
    return f"<{name}{''.join([(_attribute if k in _LONG else _usual_attribute)(k, v) for k, v in attributes.items()])}>"


_usual_opening = lru_cache(maxsize=16384, typed=True)(_opening)


def tag(name: str, /, *children: Child, **attributes: object) -> Markup:
    """`tag("b", words, css=("pos", chosen and "strong"), data_tip=tip)`.

    An attribute that is None or False is left out, except that ARIA's say "false". A float is a coordinate.
    """
    opening = (_usual_opening if _LONG.isdisjoint(attributes) else _opening)(name, **attributes)
    if name in _VOID:
        return _markup(opening)
    pieces = _gather(children, [opening])
    pieces.append(f"</{name}>")
    return _markup("".join(pieces))


def join(*children: Child) -> Markup:
    if len(children) == 1 and type(children[0]) is Markup:
        return children[0]
    return _markup("".join(_gather(children, [])))


def spaced(*children: Child, between: str = " ") -> Markup:
    return _markup(escape(between).join(filter(None, map(join, children))))


def bold(*children: Child, css: Classes = "") -> Markup:
    return tag("b", *children, css=css)


def span(*children: Child, css: Classes = "") -> Markup:
    return tag("span", *children, css=css)


def muted(*children: Child) -> Markup:
    return span(*children, css="muted")


def box(css: Classes, *children: Child) -> Markup:
    return tag("div", *children, css=css)
