"""Lessons driven as the browser drives them, but with no browser and no server."""

import re
import shutil
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from thetalab.engine import frames, router
from thetalab.engine.events import Event
from thetalab.lessons import new_tab

INLINE = {"b", "span", "sup", "s", "code"}


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, {name: value or "" for name, value in attributes})
        if tag in ("img", "input", "br"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def words(element):
    """What a reader sees, with a space between blocks and cells."""

    def pieces(node, spaced):
        yield " " if spaced or node.tag not in INLINE else ""
        yield node.text or ""
        for child in node:
            yield from pieces(child, "brackets" in node.get("class", ""))
            yield " " * (child.tag not in INLINE) + (child.tail or "")

    return " ".join("".join(pieces(element, False)).split())


class Driver:
    words = staticmethod(words)

    def __init__(self, link, tab=None):
        self.tab = tab or new_tab()
        self.tab.connections, self.visitor = 1, self.tab.visitor
        if not tab:
            self.tab.open(link)
        self.look()

    def look(self):
        """Get a frame that no event asked for."""
        self.frame = frames.reply(self.tab)
        return self

    def send(self, name, text="", page="", draft=0, held=False):
        router.listen(self.tab, [Event(self.tab.handled + 1, name, str(text), page, draft, held)])
        return self.look()

    def open(self, link):
        return self.send("address", link)

    def go(self, page):
        return self.send("page", page)

    def button(self, name):
        """The button of this name, or None."""
        named = (node for node in self.tree().iter("button") if name == node.get("aria-label", words(node)))
        return next(named, None)

    def press(self, name):
        button = self.button(name)
        assert button is not None and "aria-disabled" not in button.attrib, f"{name} cannot be pressed"
        return self.send(button.get("data-send"), button.get("data-value"))

    def type(self, name, text):
        """Key by key."""
        draft = self.tab.handled + 1
        for end in range(1, len(text) + 1):
            self.send(name, text[:end], draft=draft)
        return self

    def finish(self, most=3000):
        for _ in range(most):
            if not self.frame["busy"]:
                return self
            self.send("tick")
        raise AssertionError("The page is still busy.")

    def upload(self, what, *paths):
        for path in paths:
            shutil.copy(path, self.visitor.inbox.add("1", path.name))
        return self.send(f"upload:{what}", 1)

    @property
    def lesson(self):
        return self.tab.lesson

    @property
    def link(self):
        return self.frame["address"]

    def markup(self, part="layout"):
        return re.sub(
            r'<div data-part="([^"]+)">', lambda found: "<div>" + self.markup(found[1]), str(self.frame["parts"][part])
        )

    @property
    def html(self):
        return self.markup()

    def tree(self, part="layout"):
        parser = Parser()
        parser.feed(f"<div>{self.markup(part)}</div>")
        return parser.tree.close()

    def find(self, classes, inside="layout"):
        """The elements that have all these classes, in a part or an element."""
        root = self.tree(inside) if isinstance(inside, str) else inside
        return [node for node in root.iter() if set(classes.split()) <= set(node.get("class", "").split())]

    def text(self, part="layout"):
        return words(self.tree(part))

    def status(self, label):
        return words(self.tree().find(f".//*[@role='status'][@aria-label='{label}']"))
