"""What the browser sends, and how a handler or a field says what kind of thing it is.

Whoever needs to treat some events differently, such as a guide or a class, asks for the kind and never for the name.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Event(NamedTuple):
    serial: int
    name: str
    text: str = ""
    page: str = ""  # The page that it was made on. The tab may have moved on before it arrives.
    draft: int = 0  # Events of one draft, as a number is typed or a stroke is drawn, each replace the one before.
    held: bool = False  # The visitor has not let go yet: it is part of a drag, a stroke or a number being typed.

    @property
    def is_upload(self) -> bool:
        return self.name.startswith("upload")


class Kind(Enum):
    UNASKED = auto()  # The browser sends it by itself.
    LOOK = auto()  # It is only a way of looking, and leaves the work as it is.
    SHORTCUT = auto()  # It finds an answer in the visitor's place.
    CHANGE = auto()  # It changes the work. An event that declares nothing is this.


def _declare[T](kind: Kind, declared: T) -> T:
    vars(declared)["kind"] = kind
    return declared


def unasked[T](handler: T) -> T:
    return _declare(Kind.UNASKED, handler)


def looking[T](handler_or_field: T) -> T:
    return _declare(Kind.LOOK, handler_or_field)


def shortcut[T](handler: T) -> T:
    return _declare(Kind.SHORTCUT, handler)


class Receiver:
    """Something that handles events.

    An event goes to the method `on_<name>`, and one such as "weight:2" passes "2" before the event's text.
    """

    def kind_of(self, event: str) -> Kind:
        name = event.partition(":")[0]
        return self.declared_kind(f"on_{name}", name)

    @classmethod
    @lru_cache(maxsize=2048)
    def declared_kind(cls, *attributes: str) -> Kind:
        """The kind of the first of these attributes that has one. An override keeps the kind of what it overrides."""
        found = (getattr(vars(base).get(name), "kind", None) for name in attributes for base in cls.__mro__)
        return next(filter(None, found), Kind.CHANGE)

    def handler(self, event: str) -> Callable[..., None] | None:
        return getattr(self, f"on_{event.partition(':')[0]}", None)

    def handle(self, event: str, text: str) -> None:
        if not (handler := self.handler(event)):
            raise KeyError(event)
        handler(*event.split(":")[1:], text)
