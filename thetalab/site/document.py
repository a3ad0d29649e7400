"""Python's side of one document of the site. static/worker.js calls it."""

import json
from typing import Protocol

from thetalab.data.digits import Digits
from thetalab.data.errors import InputError
from thetalab.engine import room
from thetalab.engine.frames import Conversation
from thetalab.engine.inbox import too_large
from thetalab.engine.tab import LOG, Tab
from thetalab.lessons import PAGES
from thetalab.lessons.classroom.review import Review
from thetalab.lessons.guide.strip import GuideStrip
from thetalab.lessons.language import LanguageSwitch
from thetalab.lessons.welcome import Welcome
from thetalab.locale import LANGUAGE
from thetalab.site import keeping
from thetalab.site.header import Header


def new_tab() -> Tab:
    """A tab with every page and the guide, but no class, which needs a server."""
    return Tab(PAGES, [Header, LanguageSwitch, Welcome, GuideStrip, Review])


class Buffer(Protocol):
    """JavaScript's bytes, as Pyodide hands them over."""

    byteLength: int

    def to_bytes(self) -> bytes: ...


class Document:
    def __init__(
        self, root: str, language: str, address: str, work: Buffer | None = None, digits: Buffer | None = None
    ) -> None:
        """Open the address, with the `work` and `digits` that the tab's last document left.

        `root` is the site's address.
        """
        room.OWN_ADDRESS = root
        LANGUAGE.set(language)
        self.tab = new_tab()
        if work:
            self._inherit(work.to_bytes(), digits.to_bytes() if digits else None)
        self.kept_digits: Digits | None = self.tab.visitor.workspace.own_digits
        self.tab.open(address)
        self.conversation = Conversation(self.tab)

    def _inherit(self, work: bytes, digits: bytes | None) -> None:
        earlier = new_tab()
        try:
            keeping.unpack_into(earlier, work, digits)
        except Exception:  # The address alone must still open.
            LOG.exception("What the browser kept cannot be read")
        else:
            self.tab.inherit(earlier)

    def turn(self, events: str) -> str:
        """The frame that answers these events. Both are JSON."""
        return self.conversation.turn(json.loads(events)).decode()

    def upload(self, number: str, name: str, content: Buffer) -> str:
        """Keep one more file of an upload in the tab's inbox. If it cannot be, this says why."""
        inbox = self.tab.visitor.inbox
        try:
            if content.byteLength > inbox.room_left():
                raise InputError(too_large())
            inbox.add(number, name).write_bytes(content.to_bytes())
        except InputError as error:
            inbox.drop(number)
            return str(error)
        return ""

    def download(self, page: str, name: str) -> bytes:
        return (self.tab.companions.get(page) or self.tab.lessons[page]).download(name)

    def work(self) -> bytes:
        return keeping.pack_work(self.tab)

    def new_digits(self) -> bytes | None:
        """The visitor's digits if they have changed since they were last kept. They are empty if there are none."""
        digits, before = self.tab.visitor.workspace.own_digits, self.kept_digits
        self.kept_digits = digits
        if digits is before:
            return None
        return keeping.pack_digits(digits) if digits else b""
