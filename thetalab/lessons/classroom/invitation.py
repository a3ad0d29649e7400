"""The Join button, and the QR code behind it."""

from functools import lru_cache

from thetalab.engine import controls as c
from thetalab.engine import room
from thetalab.engine.companion import Companion
from thetalab.engine.events import looking
from thetalab.engine.tab import extended
from thetalab.locale import _
from thetalab.views.markup import Child, box, tag

LONGEST_CODE = 180  # Letters. A denser code cannot be scanned from the back row.


@lru_cache(maxsize=8)
def _code(address: str) -> str:
    import segno

    return str(segno.make_qr(address).svg_data_uri(light="white", border=3))


class Invitation(Companion):
    name = "invitation"

    shown = False

    @looking
    def on_show(self, text: str) -> None:
        self.shown = text == "1"

    @property
    def address(self) -> str:
        """The address for the QR code: the page on show, if it is short enough.

        The teacher's also makes students follow.
        """
        page = self.tab.page_address
        if self.tab.leads:
            page = extended(page if len(page) < LONGEST_CODE else "/", "follow=1")
        return room.ADDRESSES[0] + (page if len(page) < 2 * LONGEST_CODE else "")

    def tools(self) -> Child:
        if not room.ADDRESSES:
            return None
        first, *others = room.ADDRESSES
        invitation = self.shown and box(
            "invitation",
            c.button(c.icon("close"), "invitation:show", 0, label=_("Close"), key="Escape", css="quiet"),
            tag("img", src=_code(self.address), alt=_("QR code of the address"), data_address=self.address),
            c.note(first, css="address"),
            bool(others) and c.note(_("On other networks: {addresses}", addresses=", ".join(others))),
        )
        return [c.button(_("Join"), "invitation:show", 1, css="quiet join"), invitation]
