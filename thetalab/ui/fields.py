"""The state that a link carries. A field reads its text in one way, whether from a link or from a control."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class BadValue(ValueError):
    """Text that a field cannot take. The message completes "It must be …"."""


class Field(Generic[T]):
    """An attribute of a lesson with a default, and a way from and to text."""

    def __init__(self, default: T, read: Callable[[str], T], write: Callable[[T], str] = str) -> None:
        self.default, self.read, self.write = default, read, write

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, lesson: None, owner: type) -> Self: ...
    @overload
    def __get__(self, lesson: object, owner: type) -> T: ...
    def __get__(self, lesson: object, owner: type) -> Any:
        return self if lesson is None else vars(lesson).get(self.name, self.default)

    def __set__(self, lesson: object, value: T) -> None:
        vars(lesson)[self.name] = value


def read_number(text: str, low: float, high: float) -> float:
    try:
        value = float(text.replace("−", "-").replace(",", "."))
        if low <= value <= high:
            return value
    except ValueError:
        pass
    raise BadValue(f"a number from {low:g} to {high:g}".replace("-", "−"))


def read_whole(text: str, low: int, high: int) -> int:
    if text.strip().isdecimal() and len(text) < 12 and low <= int(text) <= high:
        return int(text)
    raise BadValue(f"a whole number from {low} to {high}")


def read_list(text: str, read: Callable[[str], T], lengths: Collection[int]) -> tuple[T, ...]:
    items = text.split(",") if text else []
    if len(items) not in lengths:
        count = f"{min(lengths)} to {max(lengths)}" if len(lengths) > 2 else " or ".join(map(str, lengths))
        raise BadValue(f"{count} values with commas between them")
    return tuple(map(read, items))


def write_numbers(values: Iterable[float]) -> str:
    return ",".join(f"{value:z.10g}" for value in values)


def whole(default: int, low: int, high: int) -> Field[int]:
    return Field(default, lambda text: read_whole(text, low, high))


def real(default: float, low: float, high: float) -> Field[float]:
    return Field(default, lambda text: read_number(text, low, high), lambda value: write_numbers([value]))


def choice(default: str, *others: str) -> Field[str]:
    """One of these words, in any letter case."""
    options = {option.lower(): option for option in (default, *others)}

    def read(text: str) -> str:
        if text.strip().lower() not in options:
            raise BadValue("one of " + ", ".join(filter(None, options.values())))
        return options[text.strip().lower()]

    return Field(default, read)


def flag(default: bool = False) -> Field[bool]:
    return Field(default, lambda text: bool(read_whole(text, 0, 1)), lambda value: str(int(value)))


def numbers(limit: float, lengths: Collection[int]) -> Field[tuple[float, ...]]:
    """Numbers within ±limit. The default is none."""
    return Field((), lambda text: read_list(text, lambda t: read_number(t, -limit, limit), lengths), write_numbers)


def wholes(default: tuple[int, ...], low: int, high: int, lengths: Collection[int]) -> Field[tuple[int, ...]]:
    return Field(default, lambda text: read_list(text, lambda t: read_whole(t, low, high), lengths), write_numbers)
