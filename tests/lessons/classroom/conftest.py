import secrets

import pytest

from tests.page import Driver
from thetalab.engine import door, registry, room
from thetalab.lessons import new_tab
from thetalab.lessons.classroom import board
from thetalab.lessons.guide import library


class Hall:
    """A server with a class, which browsers join as they do over a socket."""

    def __init__(self, monkeypatch):
        self.patch = monkeypatch
        monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
        self.restart()

    def restart(self):
        self.patch.setattr(board, "BOARD", board.Board())
        self.patch.setattr(board, "GRACE", 3600)
        self.patch.setattr(registry, "TABS", {})
        self.patch.setattr(library, "_ADDED", {})
        self.patch.setattr(room, "TEACHER_KEY", secrets.token_urlsafe(16))

    def connect(self, address, tokens, secret=""):
        tab = registry.join(tokens[0], new_tab, address, tokens[1:], door.is_teacher(address, tokens))
        page = Driver(address, tab).send("guide:recall")
        return page if tab.leads else page.send("class:recall", secret)

    def visit(self, address, secret=""):
        return self.connect(address, [secrets.token_hex(8)], secret)

    def teacher(self, address="/"):
        return self.visit(f"{address}{'&' if '?' in address else '?'}lead={room.TEACHER_KEY}")

    def leave(self, page):
        page.tab.connections = 0
        page.tab.companions["lead"].left()

    def reload(self, page):
        self.leave(page)
        return self.connect(
            page.link, [secrets.token_hex(8), *page.tab.tokens], page.tab.companions["class"].secret or ""
        )

    def reconnect(self, page):
        """The same document, on a server that may not know it."""
        return self.connect(page.link, page.tab.tokens, page.tab.companions["class"].secret or "")


@pytest.fixture
def hall(tab, monkeypatch):
    return Hall(monkeypatch)


@pytest.fixture
def teacher(hall):
    return hall.teacher()


@pytest.fixture
def students(hall, teacher):
    return [hall.visit("/?follow=1") for _ in range(3)]
