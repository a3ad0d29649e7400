"""What every page has in common: state in fields, events that change it, and a picture of it."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from thetalab.engine import controls, fields
from thetalab.engine.events import Kind, Receiver, looking, unasked
from thetalab.engine.fields import BadValue, Field
from thetalab.engine.spotlight import EVERYTHING, Spotlight, Value
from thetalab.engine.visitor import Visitor
from thetalab.locale import _
from thetalab.views.markup import Child, join, tag

type Size = tuple[float, float]
UNLIT = Spotlight()
CLICKER, REVEAL, TICK = "clicker", "reveal", "tick"  # Every page has these events.


class Fold(NamedTuple):
    """What opens below the page."""

    title: str
    draw: Callable[[], Child]


class Lesson(Receiver):
    """One page for one visitor.

    An event goes to the method `on_<name>` if there is one, and otherwise sets the field of that name.

    Attributes are replaced and never changed in place, so a copy of them is a snapshot to go back to. Whatever is
    slow to make comes from `visitor.kept`.
    """

    path: ClassVar[str]
    keys: ClassVar[Mapping[str, str]] = {}  # Each key of this page, and what it does.
    panels: ClassVar[Mapping[str, str]] = {}  # Those that can be enlarged, each with the one that drives it, if any.
    # What a link to one panel needs to say as well, if the page does not open with that panel.
    panel_links: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    values: ClassVar[Mapping[str, Callable[[Any], Value]]] = {}  # What a guide can ask about or wait for.
    # The fields of a bare address, where they are not the defaults that links have always had.
    opening: ClassVar[Mapping[str, str]] = {}

    open = looking(fields.choice("", "why", "code"))  # Which fold below the page is open.
    shown = looking(fields.whole(0, 0, 9))  # How many answers the presenter has revealed.
    zoom = looking(Field("", str))  # The enlarged panel.
    embed = looking(Field("", str))  # The same, but alone in the frame of a slide.

    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.playing = False
        # A guide or a teacher has set it up, so it neither shows the visitor's own files nor replaces their models.
        self.borrowed = False
        self.parts: dict[str, Markup] = {}

    # What each page fills in.

    def toolbar(self) -> Child:
        return None

    def driving_tools(self) -> Child:
        """The part of the toolbar that a panel needs when it stands alone."""
        return None

    def hint(self) -> Child:
        """One sentence that says what to try."""
        raise NotImplementedError

    def hint_stays(self) -> bool:
        """Whether the page would mislead without its hint, so that presenting mode must keep it."""
        return False

    def stage(self) -> Child:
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

    def on_its_way(self) -> bool:
        """Whether the page does not yet show what its fields ask for, so that it is too early to judge it."""
        return self.busy() and not self.playing

    @property
    def glancing(self) -> bool:
        """Whether it shows what the pointer is passing over, in place of what the visitor has chosen."""
        return False

    def is_all_in_its_link(self) -> bool:
        """Whether any visitor would get this very picture from its link, so that one picture can serve them all."""
        return not self.glancing

    def training_steps(self) -> int:
        """How much training its link asks for, in steps of a small network."""
        return 0

    def pace(self) -> int:
        """Milliseconds to wait before the next tick, where the work is over too fast to watch."""
        return 0

    @unasked
    def on_tick(self, text: str) -> None:
        """Do a frame's worth of work."""

    def download(self, name: str) -> bytes:
        """The file behind one of the page's download links."""
        raise KeyError(name)

    def question(self) -> Hashable:
        """What the class is being asked. Whenever it changes, the answers are covered again."""
        return None

    def answers(self) -> int:
        """How many answers presenting mode covers."""
        return 0

    def move_on(self, direction: int) -> bool:
        """What the clicker does once every answer shows (1), or none does (−1). False leads to the next page."""
        return False

    # Drawing.

    def part(self, name: str, *body: Child) -> Markup:
        """The place of a piece of the page that travels to the browser only when it changes."""
        self.parts[name] = join(*body)
        return tag("div", data_part=name)

    def card(
        self,
        name: str,
        title: Child,
        *body: Child,
        css: str = "",
        tools: Child = None,
        save: bool = True,
        more: Child = None,
    ) -> Markup:
        """A panel of the stage."""
        enlarged = name == self.zoom
        label = _("Back to all panels") if enlarged else _("Enlarge")
        zoom = name in self.panels and controls.button(
            controls.icon("close" if enlarged else "enlarge"),
            "zoom",
            "" if enlarged else name,
            label=label,
            key="Escape" if enlarged else None,
            css="quiet zoomer",
        )
        embed = name in self.panels and controls.embed_button(name)
        classes = (
            css,
            enlarged and "enlarged",
            name == self.driver() and "driver",
            name in self.spotlight.panels and "pointed",
        )
        if self.embed:
            return self.part(name, controls.card(name, title, *body, css=classes, tools=tools, save=False))
        extras = [more, embed, zoom]
        return self.part(name, controls.card(name, title, *body, css=classes, tools=tools, save=save, more=extras))

    def driver(self) -> str:
        """The panel that stays beside the enlarged one."""
        return self.panels.get(self.zoom, "")

    def panel_names(self) -> list[str]:
        self.parts = {}
        self.toolbar()
        self.stage()
        return [name for name, markup in self.parts.items() if markup.startswith('<section class="card')]

    def elastic(self, name: str, usual: Size, draw: Callable[[Size], Markup]) -> Markup:
        """A figure that is drawn to the shape of its place, once the browser has said what that is."""
        size = self.visitor.rooms.get(key := f"{self.path}-{name}", usual)
        sizes = {"data_usual": fields.write_numbers(usual), "data_size": fields.write_numbers(size)}
        return tag("div", draw(size), css="elastic", data_room=key, style=f"--shape:{usual[0]}/{usual[1]}", **sizes)

    def check_zoom(self) -> None:
        for name in ("zoom", "embed"):
            if getattr(self, name) not in ("", *self.panels):
                self.reject(name, _("It must be one of these: {options}.", options=", ".join(self.panels)))
        self.zoom = self.embed or self.zoom

    # Links.

    @classmethod
    @cache
    def link_fields(cls) -> dict[str, Field[Any]]:
        return {name: f for base in cls.__mro__ for name in vars(base) if isinstance(f := getattr(cls, name), Field)}

    def query(self) -> dict[str, str]:
        """The fields as text, without those that have their default."""
        own = vars(self)
        values = [(name, field, own[name]) for name, field in self.link_fields().items() if name in own]
        return {name: field.write(value) for name, field, value in values if value != field.default}

    @classmethod
    @cache
    def looks(cls) -> tuple[str, ...]:
        """The fields that are only ways of looking."""
        return tuple(name for name in cls.link_fields() if cls.declared_kind(name) is Kind.LOOK)

    def settings(self) -> dict[str, object]:
        """The work on the page, whichever way it is looked at or written in a link."""
        return {name: getattr(self, name) for name in self.link_fields() if name not in self.looks()}

    def link(self, without: Collection[str] = ()) -> str:
        """The query that brings back this state, or all of it but these fields."""
        query = self.query() | ({"open": self.staged_fold} if self.staged_fold else {})
        query |= {"present": "1"} if self.visitor.presenting else {}
        query = {name: text for name, text in query.items() if name not in without}
        if query == self.opening:
            return ""
        defaults = {name: (field := self.link_fields()[name]).write(field.default) for name in self.opening}
        return urlencode(query or defaults, safe=",:~")

    def follow(self, query: Mapping[str, str]) -> None:
        """Take the state from a link. What cannot be read keeps its default, with a notice."""
        if not query.keys() - {"embed"}:
            query = {**self.opening, **query}
        for name, text in {**self.panel_links.get(query.get("embed", ""), {}), **query}.items():
            try:
                if name == "present":
                    self.on_present(text)
                elif name in self.link_fields():
                    self.set(name, text)
                else:
                    self.visitor.notify(
                        _("This page has no “{name}”, so that part of the link is ignored.", name=name[:30])
                    )
            except BadValue as error:
                self.reject(name, str(error))
        self.check_zoom()

    def reject(self, name: str, reason: str) -> None:
        """Put a field back to its default, and say why."""
        vars(self).pop(name, None)
        self.visitor.notify(
            _("The link’s “{name}” cannot be used, so the default is shown. {reason}", name=name, reason=reason)
        )

    # Events.

    def handle(self, event: str, text: str) -> None:
        question, unseen = self.question(), None if self.visitor.presenting or not self.shown else self.query()
        presenting = self.visitor.presenting
        if self.handler(event):
            super().handle(event, text)
        else:
            self.set(event, text)
        self.settle()
        edited = presenting == self.visitor.presenting and unseen not in (None, self.query())
        if edited or self.question() != question:
            self.shown = self.answers() if (event, text) == (CLICKER, "back") else 0

    def set(self, name: str, text: str) -> None:
        setattr(self, name, self.link_fields()[name].read(text))

    def snapshot(self) -> dict[str, Any]:
        return dict(vars(self))

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.__dict__ = dict(snapshot)

    def on_play(self, text: str) -> None:
        self.playing = text == "1"

    # Covering answers: for a presenter, unless a guide or a class has a spotlight on the page.

    @property
    def spotlight(self) -> Spotlight:
        return self.visitor.spotlight or UNLIT

    @property
    def covering(self) -> bool:
        """Whether the page must not give answers away."""
        return self.spotlight.asking if self.visitor.spotlight else self.visitor.presenting

    def covered(self, answer: int) -> bool:
        """Whether this answer, counted from 0, is still hidden."""
        return self.spotlight.asking if self.visitor.spotlight else self.visitor.presenting and self.shown <= answer

    def withholds(self, cover: Hashable) -> bool:
        """Whether a value with this cover is asked for, now or in the next steps."""
        return cover in self.spotlight.covers or EVERYTHING in self.spotlight.covers

    @property
    def staged_fold(self) -> str:
        """The fold that takes the place of the panels while presenting. One that is open by default does not."""
        return vars(self).get("open", "") if self.visitor.presenting and not self.visitor.spotlight else ""

    def on_present(self, text: str) -> None:
        self.visitor.presenting = fields.flag().read(text)

    def on_clicker(self, text: str) -> None:
        direction, shown = 1 if text == "next" else -1, min(self.shown, self.answers())
        if self.staged_fold:
            self.open = ""
        elif 0 <= shown + direction <= self.answers():
            self.shown = shown + direction
        elif not self.move_on(direction):
            self.visitor.leaving_for = direction, {}

    def on_reveal(self, text: str) -> None:
        self.shown = max(self.shown, fields.read_whole(text, 0, 8) + 1)


class Page(NamedTuple):
    """An entry of the navigation. Its lesson is loaded when it is first opened."""

    title: str
    address: str
    load: Callable[[], type[Lesson]]
