"""Numbers and symbols as the lecture writes them."""

from collections.abc import Iterable

_SUB = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUP = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")


def fixed(value: float, places: int = 2) -> str:
    """0.50, −1.25: a real minus sign, and never −0."""
    return f"{value:z.{places}f}".replace("-", "−")


def number(value: float, places: int = 2) -> str:
    """0.5, −30: as `fixed`, without trailing zeros."""
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def percent(share: float) -> str:
    return f"{number(100 * share)}%"


def plus(value: float, places: int = 2) -> str:
    """A later term of a sum: "+ 20" or "− 20"."""
    return f"{'−' if round(value, places) < 0 else '+'} {number(abs(value), places)}"


def sub(index: int | str) -> str:
    return str(index).translate(_SUB)


def sup(layer: int) -> str:
    return f"({layer})".translate(_SUP)


def unit_name(layer: int, unit: int) -> str:
    """x₂ in layer 1, a₂⁽³⁾ after it. Layers and units count as in the lecture, and unit 0 is the bias."""
    return f"x{sub(unit)}" if layer == 1 else f"a{sub(unit)}{sup(layer)}"


def weight_name(layer: int, unit: int, source: int) -> str:
    """Θ⁽¹⁾₂₃: from unit 3 of layer 1 to unit 2 of the next."""
    return f"Θ{sup(layer)}{sub(unit)}{sub(source)}"


def shape(sizes: Iterable[int], between: str = "×") -> str:
    return between.join(map(str, sizes))


def sign(value: float) -> str:
    """The CSS class that colours a value."""
    return "pos" if value > 0 else "neg" if value < 0 else "zero"


def weighted_sum(theta: Iterable[float], inputs: Iterable[float]) -> str:
    """−30 + 20·1 + 20·0 as HTML, with each weight in its colour."""
    bias, *weights = theta
    terms = [f'<b class="{sign(bias)}">{number(bias)}</b>']
    for weight, value in zip(weights, inputs, strict=True):
        factor = number(value) if round(value, 2) >= 0 else f"({number(value)})"
        terms.append(f'<span class="term"><b class="{sign(weight)}">{plus(weight)}</b>·{factor}</span>')
    return " ".join(terms)
