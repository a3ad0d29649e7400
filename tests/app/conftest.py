"""Lessons driven as the browser drives them, but with no browser and no server."""

import html
import re
from urllib.parse import urlsplit

import pytest
from thetalab.ui import chrome, frames
from thetalab.ui.lessons import boundaries, digits, files, forward, gates, predictor, train
from thetalab.ui.visitor import Visitor

KINDS = [
    gates.Gates,
    forward.Forward,
    boundaries.Boundaries,
    digits.DigitGrid,
    predictor.Predictor,
    train.Train,
    files.Files,
]


class Tab:
    def __init__(self, link):
        self.visitor = Visitor()
        self.open(link)

    def open(self, link):
        address = urlsplit(link)
        kind = {kind.path: kind for kind in KINDS}[address.path.strip("/") or "gates"]
        self.lesson = frames.arrive(self.visitor, kind, frames.read_link(address.query))
        self.frame = frames.reply(self.lesson, has=0)
        return self

    def send(self, name, text=""):
        frames.listen(self.visitor, [(self.visitor.handled + 1, name, str(text))])
        if self.visitor.leaving_for:
            return self.open(self.visitor.leaving_for[0])
        self.frame = frames.reply(self.lesson, has=0)
        return self

    def finish(self, most=3000):
        for _ in range(most):
            if not self.frame["busy"]:
                return self
            self.send("tick")
        raise AssertionError("The page is still busy.")

    def upload(self, event, *paths):
        for index, path in enumerate(paths):
            (self.visitor.inbox / str(index)).mkdir()
            (self.visitor.inbox / str(index) / path.name).write_bytes(path.read_bytes())
        return self.send(event)

    @property
    def link(self):
        return f"/{self.lesson.path}?{self.frame['link']}"

    @property
    def html(self):
        return chrome.page(self.lesson)

    def text(self, part=None):
        markup = self.frame["parts"][part] if part else " ".join(self.frame["parts"].values())
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())

    def status(self, label):
        found = re.search(rf'aria-label="{label}" class="[^"]*">(.*?)</div>', self.html)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", found[1])).split())


@pytest.fixture
def tab(caplog):
    """Opens links as new visitors. An event that raises fails the test."""
    tabs = []
    yield lambda link: tabs.append(Tab(link)) or tabs[-1]
    for opened in tabs:
        opened.visitor.leave()
    assert not [record.exc_text for record in caplog.get_records("call") if record.name == "thetalab"]
