"""What every page has in common: state in fields, events that change it, and a picture of it."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlencode

from thetalab.ui import fields
from thetalab.ui.fields import BadValue, Field

if TYPE_CHECKING:
    from thetalab.ui.visitor import Visitor

PAGES = ("gates", "forward", "boundaries", "digits", "predictor", "train", "files")  # In the lecture's order.
Fold = tuple[str, Callable[[], str]]  # Its title, and what draws it once it is open.


class Lesson:
    """One page for one visitor.

    An event is a name and a text. It goes to the method `on_<name>` if there is one, and otherwise sets the field
    of that name. A name such as "weight:2" passes "2" as a first argument.
    """

    path: ClassVar[str]
    keys: ClassVar[tuple[tuple[str, str], ...]] = ()  # Each key of this page, and what it does.

    open = fields.choice("", "why", "code")  # Which fold below the page is open.
    shown = fields.whole(0, 0, 9)  # How many answers the presenter has revealed.

    def __init__(self, visitor: "Visitor") -> None:
        self.visitor = visitor
        self.playing = False

    # What each page fills in.

    def toolbar(self) -> str:
        return ""

    def hint(self) -> str:
        """One sentence that says what to try."""
        raise NotImplementedError

    def hint_stays(self) -> bool:
        """Whether the page would mislead without its hint, so that presenting mode must keep it."""
        return False

    def stage(self) -> str:
        raise NotImplementedError

    def folds(self) -> dict[str, Fold]:
        raise NotImplementedError

    def settle(self) -> None:
        """After each event: make fields that depend on each other, or on the visitor's files, agree."""

    def work(self) -> None:
        """Once for each picture, after all its events: whatever is too slow to do after each of them."""

    def busy(self) -> bool:
        """Whether there is work left. While there is, the browser asks for one `on_tick` after each picture."""
        return self.playing

    def pace(self) -> int:
        """Milliseconds to wait before the next tick, where the work is over too fast to watch."""
        return 0

    def on_tick(self, _: str) -> None:
        """Do a frame's worth of work."""

    def download(self, name: str) -> bytes:
        """The file behind one of the page's download links."""
        raise KeyError(name)

    def answers(self) -> int:
        """How many answers presenting mode covers."""
        return 0

    def move_on(self, direction: int) -> None:
        """What the clicker does once every answer shows (1), or none does (−1). A new question resets `shown`."""

    # Links and events.

    @classmethod
    @cache
    def link_fields(cls) -> dict[str, Field[Any]]:
        return {name: f for base in cls.__mro__ for name in vars(base) if isinstance(f := getattr(cls, name), Field)}

    def link(self) -> str:
        """The query that brings back this state. Defaults are left out."""
        values = ((name, field, getattr(self, name)) for name, field in self.link_fields().items())
        query = {name: field.write(value) for name, field, value in values if value != field.default}
        return urlencode(query | ({"present": "1"} if self.visitor.presenting else {}), safe=",:~")

    def follow(self, query: Mapping[str, str]) -> None:
        """Take the state from a link. What cannot be read keeps its default, with a notice."""
        for name, text in query.items():
            try:
                if name == "present":
                    self.on_present(text)
                elif field := self.link_fields().get(name):
                    setattr(self, name, field.read(text))
                else:
                    self.visitor.notify(f"This page has no “{name[:30]}”, so that part of the link is ignored.")
            except BadValue as error:
                self.reject(name, str(error))

    def reject(self, name: str, expected: str) -> None:
        """Put a field back to its default, and say why."""
        vars(self).pop(name, None)
        self.visitor.notify(f"The link’s “{name}” must be {expected}, so the default is shown.")

    def handle(self, event: str, text: str) -> None:
        name, *arguments = event.split(":")
        if method := getattr(self, f"on_{name}", None):
            method(*arguments, text)
        else:
            self.set(name, text)

    def set(self, name: str, text: str) -> None:
        setattr(self, name, self.link_fields()[name].read(text))

    def on_page(self, text: str) -> None:
        self.visitor.go(fields.choice(*PAGES).read(text))

    def on_play(self, text: str) -> None:
        self.playing = text == "1"

    # Presenting.

    def covered(self, answer: int) -> bool:
        """Whether this answer, counted from 0, is still hidden from the class."""
        return self.visitor.presenting and self.shown <= answer

    def on_present(self, text: str) -> None:
        self.visitor.presenting = fields.flag().read(text)

    def on_clicker(self, text: str) -> None:
        direction = 1 if text == "next" else -1
        if 0 <= self.shown + direction <= self.answers():
            self.shown += direction
        else:
            self.move_on(direction)

    def on_reveal(self, text: str) -> None:
        self.shown = max(self.shown, fields.read_whole(text, 0, 8) + 1)
