"""A tab's work as bytes, for the browser to keep until the tab's next document: a reload ends Python too.

What every document has anyway goes by name. The visitor's digits are large and seldom change, so they go apart.
"""

import io
import pickle
from typing import Any
from weakref import WeakKeyDictionary

from thetalab.data.digits import Digits, MnistDigits, built_in_digits
from thetalab.data.workspace import STARTING
from thetalab.engine.tab import Tab
from thetalab.lessons.guide import library
from thetalab.lessons.guide.steps import Guide

BUILT_IN = "built-in digits"
GIVEN = "given.pickle"  # The guide and the weights that the site was built with.


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, named: dict[str, object]) -> None:
        super().__init__(file)
        self.names = {id(thing): name for name, thing in named.items() if thing is not None}

    def persistent_id(self, thing: object) -> str | None:
        if isinstance(thing, MnistDigits):
            return BUILT_IN
        if isinstance(thing, Guide) and thing.name in library.SHIPPED and library.for_everyone()[thing.name] is thing:
            return thing.name
        return self.names.get(id(thing))

    def reducer_override(self, thing: object) -> Any:
        return (WeakKeyDictionary, (dict(thing),)) if isinstance(thing, WeakKeyDictionary) else NotImplemented


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, named: dict[str, object]) -> None:
        super().__init__(file)
        self.named = named

    def persistent_load(self, name: str) -> object:
        if name == BUILT_IN:
            return built_in_digits()
        return library.for_everyone()[name] if name in library.SHIPPED else self.named[name]


def _pack(thing: object, named: dict[str, object]) -> bytes:
    _Packer(file := io.BytesIO(), named).dump(thing)
    return file.getvalue()


def _unpack(packed: bytes, named: dict[str, object]) -> Any:
    return _Unpacker(io.BytesIO(packed), named).load()


def _named(tab: Tab, digits: Digits | None) -> dict[str, object]:
    return {"tab": tab, "visitor": tab.visitor, "own digits": digits}


def pack_digits(digits: Digits) -> bytes:
    return _pack(digits, {})


def pack_work(tab: Tab) -> bytes:
    """The bytes of all that `Tab.inherit` takes, except the visitor's digits."""
    visitor = tab.visitor
    work = visitor.workspace, visitor.rooms, visitor.spotlight, tab.lessons, tab.companions
    return _pack(work, _named(tab, visitor.workspace.own_digits))


def unpack_into(tab: Tab, work: bytes, digits: bytes | None) -> None:
    visitor, named = tab.visitor, _named(tab, _unpack(digits, {}) if digits else None)
    visitor.workspace, visitor.rooms, visitor.spotlight, tab.lessons, tab.companions = _unpack(work, named)


def pack_given() -> bytes:
    """The bytes of the guide and the weights that `--guide` and `--weights` have given to every tab."""
    guides = [guide for name, guide in library.for_everyone().items() if name not in library.SHIPPED]
    return _pack((guides, STARTING.weights, STARTING.weight_files), {})


def unpack_given(packed: bytes) -> None:
    guides, weights, files = _unpack(packed, {})
    for guide in guides:
        library.share(guide)
    if weights:
        STARTING.use_weights(weights, files)
