"""One slim band above Gates on a first visit: what this is, and three ways in."""

from collections.abc import Mapping

from thetalab.engine import controls as c
from thetalab.engine import room
from thetalab.engine.companion import Companion
from thetalab.engine.events import Event, Kind, unasked
from thetalab.locale import _
from thetalab.views.markup import Child, tag

KEY, SEEN = "thetalab-welcome", "seen"
WAYS = {"xnor": "/?target=1001&slopes=0", "draw": "/predictor?open=&input=draw", "guide": "/?guide=week4"}


class Welcome(Companion):
    name = "welcome"

    remembered: str | None = None  # None until the browser has said.
    at_the_door = False  # The tab was opened at the bare address, and has been nowhere else.

    def follow(self, query: Mapping[str, str]) -> None:
        self.at_the_door = not query and self.tab.page_address == "/" and not room.ADDRESSES

    @unasked
    def on_recall(self, text: str) -> None:
        self.remembered = self.remembered or text

    def on_close(self, text: str) -> None:
        self.remembered = SEEN
        if text in WAYS:
            self.tab.open(WAYS[text])

    def takes(self, event: Event, kind: Kind) -> bool:
        """Count a press of the guide's own button as having used the band. The event is never taken."""
        if self.at_the_door and kind is Kind.CHANGE and event.name.partition(":")[0] in self.tab.companions:
            self.remembered = SEEN
        return False

    def work(self) -> None:
        self.at_the_door = self.at_the_door and self.tab.page == "gates" and not self.tab.visitor.presenting

    def tools(self) -> Child:
        return (self.at_the_door or self.remembered == SEEN) and c.remembered(KEY, "welcome:recall", self.remembered)

    def strip(self) -> Child:
        if not self.at_the_door or self.remembered != "":
            return None
        words = c.note(_("ThetaLab shows how a neural network works, from one neuron to reading handwriting."), css="")
        ways = {"xnor": _("Make XNOR"), "draw": _("Draw a digit"), "guide": _("Take the guide")}
        buttons = [
            c.button(title, "welcome:close", way, css="primary" * (way == "guide")) for way, title in ways.items()
        ]
        close = c.button(c.icon("close"), "welcome:close", label=_("Close"), css="quiet")
        return tag("section", words, c.row(buttons), close, css="welcome", aria_label=_("Welcome"), data_once=True)
