"""What all the pages of one browser tab share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from thetalab.data.digits import Digits
from thetalab.data.workspace import STARTING, Workspace
from thetalab.engine.inbox import Inbox
from thetalab.engine.spotlight import Spotlight
from thetalab.locale import LANGUAGE


@dataclass
class _Share:
    result: Any


_SHARES: WeakValueDictionary[object, _Share] = WeakValueDictionary()  # Each lasts while some visitor keeps it.


def _share(make: Callable[..., object], arguments: tuple[object, ...]) -> _Share:
    key = make, arguments, LANGUAGE.get()
    return _SHARES.get(key) or _SHARES.setdefault(key, _Share(make(*arguments)))


@dataclass
class Visitor:
    workspace: Workspace = field(default_factory=STARTING.copy)
    inbox: Inbox = field(default_factory=Inbox)
    presenting: bool = False
    spotlight: Spotlight | None = None  # Of the tab's companions together. `frames.draw` works it out.
    notices: list[str] = field(default_factory=list)
    leaving_for: tuple[str | int, dict[str, str]] | None = None  # A page, or how many pages on; and events for it.
    rooms: dict[str, tuple[float, float]] = field(default_factory=dict)  # The size that each elastic figure has.
    results: dict[object, tuple[object, Any]] = field(default_factory=dict)
    needed: set[object] = field(default_factory=set)  # The results that were asked for since the last picture began.

    def notify(self, words: str) -> None:
        """Show a sentence until the visitor does something else."""
        if words not in self.notices and len(self.notices) < 3:
            self.notices.append(words)

    def go(self, path: str, **events: object) -> None:
        """Move to another page, which then handles these events."""
        self.leaving_for = path, {name: str(value) for name, value in events.items()}

    def kept[*Arguments, T](self, make: Callable[[*Arguments], T], *arguments: *Arguments, slot: str = "") -> T:
        """The result of `make(*arguments)`, made again only when the arguments change.

        Each `slot` keeps a result of its own.
        """
        last, key = self.results.get((make, slot)), (LANGUAGE.get(), *arguments)  # It may have words in it.
        self.needed.add((make, slot))
        if last is None or last[0] != key:
            last = self.results[make, slot] = key, make(*arguments)
        return last[1]

    def shared[*Arguments, T](self, make: Callable[[*Arguments], T], *arguments: *Arguments, slot: str = "") -> T:
        """As `kept`, but all the visitors who ask for the same get one result, which none of them may change."""
        return self.kept(_share, make, arguments, slot=f"{make.__qualname__} {slot}").result

    def forget_results(self, in_use: bool) -> None:
        """Free the results that the last picture did not need, and with `in_use` the others too."""
        self.results = {} if in_use else {key: kept for key, kept in self.results.items() if key in self.needed}

    def use_digits(self, digits: Digits | None) -> None:
        self.workspace.own_digits = digits
        self.workspace.edition += 1
        self.results.clear()  # They may hold on to the digits before.
