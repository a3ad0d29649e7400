"""The pages that questions are about, as a new visitor gets them from a link."""

from collections.abc import Mapping
from urllib.parse import urlencode

from thetalab.engine.lesson import TICK, Lesson
from thetalab.engine.tab import Tab, extended
from thetalab.lessons import PAGES


def link_to(path: str, query: Mapping[str, str]) -> str:
    return extended(path, urlencode(query, safe=",:~"))


def page_of(link: str) -> str:
    return next((name for name, page in PAGES.items() if page.address == link.partition("?")[0]), "")


def opened(link: str) -> Lesson:
    """The page before any of its training has been done."""
    tab = Tab(PAGES)
    tab.show(link, borrowed=True)
    return tab.lesson


def trained(link: str) -> Lesson:
    """The page once the training that its link asks for is over."""
    lesson = opened(link)
    while lesson.on_its_way():
        lesson.handle(TICK, "")
    return lesson
