"""A page is drawn in parts. The largest are its panels, and one of those can be enlarged or stand alone."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from markupsafe import Markup

from thetalab.engine import controls, fields
from thetalab.engine.events import looking
from thetalab.engine.fields import Field
from thetalab.engine.linked import Linked
from thetalab.engine.spotlight import Spotlight
from thetalab.engine.visitor import Visitor
from thetalab.locale import _
from thetalab.views.markup import Child, join, tag

type Size = tuple[float, float]
UNLIT = Spotlight()


class Panels(Linked):
    """The part of a lesson that wraps its pictures in cards."""

    panels: ClassVar[Mapping[str, str]] = {}  # Those that can be enlarged, each with the one that drives it, if any.
    # What a link to one panel needs to say as well, if the page does not open with that panel.
    panel_links: ClassVar[Mapping[str, Mapping[str, str]]] = {}

    zoom = looking(Field("", str))  # The enlarged panel.
    embed = looking(Field("", str))  # The same, but alone in the frame of a slide.

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self.start_picture()

    def start_picture(self) -> None:
        """Forget what was drawn before."""
        self.parts: dict[str, Markup] = {}
        self.cards: list[str] = []  # The names of the parts that are panels.

    @property
    def spotlight(self) -> Spotlight:
        """What a guide or a class points at and covers on this page."""
        return self.visitor.spotlight or UNLIT

    def driver(self) -> str:
        """The name of the panel that stays beside the enlarged one."""
        return self.panels.get(self.zoom, "")

    def follow(self, query: Mapping[str, str]) -> None:
        if not query.keys() - {"embed"}:
            query = {**self.opening, **query}
        super().follow({**self.panel_links.get(query.get("embed", ""), {}), **query})
        for name in ("zoom", "embed"):
            if getattr(self, name) not in ("", *self.panels):
                reason = _("It must be one of these: {options}.", options=", ".join(self.panels))
                self.reject(name, reason if self.panels else "")
        self.zoom = self.embed or self.zoom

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
        """A panel of the stage. `controls.card` explains the arguments."""
        classes = (
            css,
            name == self.zoom and "enlarged",
            name == self.driver() and "driver",
            name in self.spotlight.panels and "pointed",
        )
        if self.embed:
            save, more = False, None
        elif name in self.panels:
            more = [more, controls.embed_button(name), self._zoom_button(name)]
        self.cards.append(name)
        return self.part(name, controls.card(name, title, *body, css=classes, tools=tools, save=save, more=more))

    def _zoom_button(self, name: str) -> Markup:
        if name == self.zoom:
            back = _("Back to all panels")
            return controls.button(controls.icon("close"), "zoom", "", label=back, key="Escape", css="quiet zoomer")
        return controls.button(controls.icon("enlarge"), "zoom", name, label=_("Enlarge"), css="quiet zoomer")

    def elastic(self, name: str, usual: Size, draw: Callable[[Size], Markup]) -> Markup:
        """A figure that is drawn to the shape of its place, once the browser has said what that is."""
        key = f"{self.path}-{name}"
        size = self.visitor.rooms.get(key, usual)
        sizes = {"data_usual": fields.write_numbers(usual), "data_size": fields.write_numbers(size)}
        return tag("div", draw(size), css="elastic", data_room=key, style=f"--shape:{usual[0]}/{usual[1]}", **sizes)
