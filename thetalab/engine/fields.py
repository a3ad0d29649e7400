"""The state that a link carries. A field reads its text in one way, whether from a link or from a control."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, overload

from thetalab.locale import _
from thetalab.views.text import significant


class BadValue(ValueError):
    """Text that a field cannot take. The message is a sentence that says what it can."""


class Field[T]:
    """An attribute of a lesson with a default, and a way from and to text."""

    def __init__(self, default: T, read: Callable[[str], T], write: Callable[[T], str] = str) -> None:
        self.default, self.read, self.write = default, read, write

    @overload
    def __get__(self, lesson: None, owner: type) -> Self: ...
    @overload
    def __get__(self, lesson: object, owner: type) -> T: ...
    def __get__(self, lesson: object, owner: type) -> Any:
        return self if lesson is None else self.default

    if TYPE_CHECKING:  # Without it, a value that is set hides the field, and is read as fast as any attribute.

        def __set__(self, lesson: object, value: T) -> None: ...


def _plain(text: str) -> str:
    """Full-width digits and signs, and the minus sign that the pages print, as ASCII."""
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).replace("⁄", "/").strip()


def read_number(text: str, low: float, high: float) -> float:
    """The number that a decimal, with a point or a comma, or a fraction such as 1/2 stands for.

    It keeps the ten digits that a link carries. Raises BadValue.
    """
    text = _plain(text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        whole_number, decimal = text.replace(",", ""), text.replace(",", ".")
        raise BadValue(
            _("Is that {whole} or {decimal}? Type it without the comma.", whole=whole_number, decimal=decimal)
        )
    top, slash, bottom = text.replace(",", ".").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        if low <= (value := float(top) / (float(bottom) if slash else 1)) <= high:
            return float(f"{value:.10g}")
    raise BadValue(_("It must be a number from {low} to {high}.", low=significant(low), high=significant(high)))


def read_whole(text: str, low: int, high: int) -> int:
    text = _plain(text)
    if text.isdecimal() and len(text) < 12 and low <= int(text) <= high:
        return int(text)
    raise BadValue(_("It must be a whole number from {low} to {high}.", low=low, high=high))


def read_list[T](text: str, read: Callable[[str], T], lengths: Collection[int]) -> tuple[T, ...]:
    items = text.split(",") if text else []
    if len(items) in lengths:
        return tuple(map(read, items))
    if len(lengths) == 1:
        raise BadValue(_("It must be {count} values with commas between them.", count=min(lengths)))
    if len(lengths) == 2:
        raise BadValue(
            _("It must be {few} or {many} values with commas between them.", few=min(lengths), many=max(lengths))
        )
    raise BadValue(
        _("It must be {few} to {many} values with commas between them.", few=min(lengths), many=max(lengths))
    )


def write_numbers(values: Iterable[float]) -> str:
    return ",".join(f"{value:z.10g}" for value in values)


def whole(default: int, low: int, high: int) -> Field[int]:
    return Field(default, lambda text: read_whole(text, low, high))


def real(default: float, low: float, high: float) -> Field[float]:
    return Field(default, lambda text: read_number(text, low, high), lambda value: write_numbers([value]))


def choice(default: str, *others: str) -> Field[str]:
    """A field that holds one of these words, which may be written in any letter case."""
    options = {option.lower(): option for option in (default, *others)}

    def read(text: str) -> str:
        if text.strip().lower() not in options:
            raise BadValue(_("It must be one of these: {options}.", options=", ".join(filter(None, options.values()))))
        return options[text.strip().lower()]

    return Field(default, read)


def flag(default: bool = False) -> Field[bool]:
    return Field(default, lambda text: bool(read_whole(text, 0, 1)), lambda value: str(int(value)))


def numbers(limit: float, lengths: Collection[int]) -> Field[tuple[float, ...]]:
    """A field that holds a list of numbers within ±limit, and is empty by default."""
    return Field((), lambda text: read_list(text, lambda t: read_number(t, -limit, limit), lengths), write_numbers)


def wholes(default: tuple[int, ...], low: int, high: int, lengths: Collection[int]) -> Field[tuple[int, ...]]:
    return Field(default, lambda text: read_list(text, lambda t: read_whole(t, low, high), lengths), write_numbers)


def stepped(value: int, text: str, limits: tuple[int, int]) -> int:
    """A count after a stepper has sent −1 or 1."""
    return min(max(value + int(text), limits[0]), limits[1])


def switched(chosen: Collection[str], options: Iterable[str], name: str, text: str) -> tuple[str, ...]:
    """The options that are on, in their own order, after the switch of this name has sent 0 or 1."""
    on = {*chosen, name} if text == "1" else {*chosen} - {name}
    return tuple(option for option in options if option in on)


def optional[T](field: Field[T]) -> Field[T | None]:
    """A field that reads text as `field` does, but is None by default."""
    return Field(None, field.read, lambda value: "" if value is None else field.write(value))
