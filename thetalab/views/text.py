"""Numbers and symbols as the lecture writes them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from nncore.network import ROUNDING
from thetalab.locale import _
from thetalab.views.markup import bold, join, spaced, span

_SUB = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUP = str.maketrans("0123456789()-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻")
_INDICES = re.compile("(⁽.⁾[₀-₉]+|[₀-₉]+⁽.⁾)")


def fixed(value: float, places: int = 2) -> str:
    """A number with this many places, a real minus sign, and never −0: 0.50, −1.25."""
    return f"{value:z.{places}f}".replace("-", "−")


def number(value: float, places: int = 2) -> str:
    """A number as `fixed` writes it, but without trailing zeros: 0.5, −30."""
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def percent(share: float) -> str:
    return f"{number(100 * share)}%"


@lru_cache(1024)
def significant(value: float, digits: int = 10) -> str:
    """A number that someone chose, with all its digits however small it is: 0.00001, −19.96."""
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-").replace("-", "−")


def is_short(value: float, places: int) -> bool:
    """Whether the value has no more decimal places than these, apart from the computer's rounding."""
    return abs(value - round(value, places)) < 1e-13 * max(abs(value), 1)


def typed(value: float, places: int = 2) -> str:
    """A weight or an input as text: with all its digits if someone typed it, and to `places` if it was learned."""
    return significant(value) if float(f"{value:.10g}") == value else number(value, places)


def places_apart(value: float, mark: float, places: int) -> int:
    """How many decimal places, at least `places`, keep a value near `mark` from printing as the mark itself."""
    if not ROUNDING / 4 <= abs(value - mark) <= 2 * 10.0**-places:
        return places
    return next((p for p in range(places, 11) if round(value, p) != round(mark, p)), places)


def total(z: float) -> str:
    """A weighted sum as text: with all its digits if it is short, and as 0 only where it counts as 0."""
    if abs(z) < ROUNDING:
        return "0"
    return number(z, 4 if is_short(z, 4) else places_apart(z, 0, 2))


def score(h: float, places: int = 2) -> str:
    """An activation as text, with enough places that it never prints as 0.5 unless it is."""
    return fixed(h, places_apart(h, 0.5, places))


def value_of(shown: str) -> float:
    return float(shown.replace("−", "-"))


def checks(by_hand: float, shown: str) -> bool:
    """Whether a reader who works a result out from the numbers on the page, and rounds it, gets what is shown."""
    places = len(shown.partition(".")[2]) or 2
    return abs(by_hand - value_of(shown)) < 0.4999 * 10.0**-places


def relation(by_hand: float, shown: str) -> str:
    return "=" if checks(by_hand, shown) else "≈"


def a_digit(digit: int) -> str:
    """The digit with its article: a 7, an 8."""
    return _("an {digit}", digit=digit) if digit == 8 else _("a {digit}", digit=digit)


def sub(index: int | str) -> str:
    return str(index).translate(_SUB)


def sup(layer: int, brackets: bool = True) -> str:
    return (f"({layer})" if brackets else str(layer)).translate(_SUP)


def unit_name(layer: int, unit: int) -> str:
    """A unit's symbol: x₂ in layer 1, and a₂⁽³⁾ after it.

    Layers and units count as in the lecture, and unit 0 is the bias.
    """
    return f"x{sub(unit)}" if layer == 1 else f"a{sub(unit)}{sup(layer)}"


def weight_name(layer: int, unit: int, source: int) -> str:
    """A weight's symbol. Θ⁽¹⁾₂₃ leads from unit 3 of layer 1 to unit 2 of the next."""
    return f"Θ{sup(layer)}{sub(unit)}{sub(source)}"


@lru_cache(1024)
def stacked(text: str) -> Markup:
    """A symbol such as Θ⁽¹⁾₁₀ as HTML, with the index under the layer as the lecture writes it."""
    pieces = _INDICES.split(text)
    return join(
        span(span(piece[:cut]), span(piece[cut:]), css="indices") if n % 2 and (cut := _cut(piece)) else piece
        for n, piece in enumerate(pieces)
    )


def _cut(indices: str) -> int:
    return indices.index("⁾") + 1 if indices[0] == "⁽" else indices.index("⁽")


def shape(sizes: Iterable[int], between: str = "×") -> str:
    return between.join(map(str, sizes))


def sign(value: float) -> str:
    """The CSS class that colours a value."""
    return "pos" if value > 0 else "neg" if value < 0 else "zero"


def factor(shown: str) -> str:
    """A number after a multiplication sign: 2, or (−2)."""
    return f"({shown})" if shown.startswith("−") else shown


def weighted_sum(theta: Sequence[str], inputs: Sequence[str]) -> tuple[Markup, float]:
    """The working of a sum, such as −30 + 20·1 + 20·0, and what its printed numbers add up to."""
    bias, *weights = theta
    terms, by_hand = [bold(bias, css=sign(value_of(bias)))], value_of(bias)
    for weight, value in zip(weights, inputs, strict=True):
        signed = f"− {weight[1:]}" if weight.startswith("−") else f"+ {weight}"
        terms.append(span(bold(signed, css=sign(value_of(weight))), "·", factor(value), css="term"))
        by_hand += value_of(weight) * value_of(value)
    return spaced(*terms), by_hand
