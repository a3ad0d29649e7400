"""What surrounds every lesson: the tools in the header, notices, the folds below, and the list of keys."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from thetalab.engine.companion import Companion
from thetalab.engine.controls import button, disclosure, icon, menu, note
from thetalab.engine.lesson import Lesson, Page
from thetalab.engine.tab import extended
from thetalab.locale import N_, _, cached_words
from thetalab.views.logo import LOGO
from thetalab.views.markup import Child, box, join, span, tag
from thetalab.views.tables import table

KEYS = {
    "P": N_("start or stop presenting"),
    "Page Down": N_("when presenting: reveal the next answer, then move on"),
    "Page Up": N_("when presenting: cover it again, then move back"),
    "F": N_("when presenting: fill the screen"),
    "G": N_("copy this view as a step of a guide"),
    "Tab": N_("go to the next control; Enter presses it"),
    "?": N_("show this list"),
}


class Body(NamedTuple):
    """All of a page that its lesson draws: the places on the screen and below it, and the parts that fill them."""

    screen: Markup
    below: Markup
    parts: dict[str, Markup]

    @property
    def letters(self) -> int:
        return sum(map(len, self.parts.values()))


def body(lesson: Lesson) -> Body:
    lesson.start_picture()
    if lesson.embed:
        tools = lesson.part("toolbar", box("toolbar", lesson.driving_tools()))
        return Body(join(tools, _stage(lesson)), Markup(), lesson.parts)
    explains = not lesson.visitor.presenting and not lesson.visitor.spotlight  # Else a teacher or a guide does.
    toolbar = box(("toolbar", "toolbar" in lesson.spotlight.panels and "pointed"), lesson.toolbar())
    hint = (explains or lesson.hint_stays()) and lesson.part("hint", note(lesson.hint(), css="hint"))
    tabs, fold = _folds(lesson) if explains else (None, None)
    return Body(join(lesson.part("toolbar", toolbar), hint, _stage(lesson), tabs), join(fold), lesson.parts)


def page(lesson: Lesson, drawn: Body, pages: Mapping[str, Page], companions: Mapping[str, Companion]) -> Markup:
    """The outline of the whole page, with a place for each part. The parts are left in `lesson.parts`."""
    presenting, lesson.parts = lesson.visitor.presenting, dict(drawn.parts)
    heading = tag("h1", _(pages[lesson.path].title), css="unseen")
    notices = tag("div", lesson.part("notices", _notices(lesson.visitor.notices)), role="alert")
    if lesson.embed:
        foot = lesson.part("foot", _foot(pages[lesson.path].address, lesson.link(without=("embed", "zoom"))))
        return box(("page", f"on-{lesson.path}", "embedded"), heading, notices, box("screen", drawn.screen, foot))
    titles = tuple((name, entry.title, entry.address) for name, entry in pages.items())
    lesson.part("companions", [companion.tools() for companion in companions.values()])  # Its place is in the header.
    strips = [lesson.part(f"{name}-strip", companion.strip()) for name, companion in companions.items()]
    return tag(
        "div",
        lesson.part("header", _header(lesson.path, tuple(lesson.keys.items()), titles, presenting)),
        heading,
        notices,
        box("screen", strips, drawn.screen),
        drawn.below,
        css=("page", f"on-{lesson.path}", presenting and "presenting", lesson.spotlight.dims and "spotlit"),
        data_companions=" ".join(name for companion in companions.values() for name in companion.parameters),
    )


def _foot(address: str, query: str) -> Markup:
    """The line below a panel that stands alone, with a link to its whole page."""
    link = tag("a", LOGO, _("Open in ThetaLab"), href=extended(address, query), target="_blank")
    return box("way-out", link, _lost())


def _lost() -> Markup:
    words = _("ThetaLab has stopped, or the network is down. When it is back, this page goes on by itself.")
    return note(words, css="lost")


def _stage(lesson: Lesson) -> Markup:
    if lesson.staged_fold and (fold := lesson.folds().get(lesson.staged_fold)):
        close = button([icon("close"), fold.title], "open", key="Escape", css="quiet")
        return tag("div", close, lesson.part("fold", fold.draw()), css="fold staged", tabindex=0)
    return box(("stage", lesson.zoom in lesson.panels and "zoomed"), lesson.stage())


def _notices(notices: list[str]) -> Child:
    if not notices:
        return None
    dismiss = button(icon("close"), "notice", label=_("Dismiss"), css="quiet")
    return box("notice", box("", [tag("p", words) for words in notices]), dismiss)


@cached_words(64)
def _header(
    path: str, keys: tuple[tuple[str, str], ...], titles: tuple[tuple[str, str, str], ...], presenting: bool
) -> Markup:
    clicker = [
        button(icon("previous"), "clicker", "back", label=_("Cover or go back"), key="PageUp", css="quiet"),
        button(icon("next"), "clicker", "next", label=_("Reveal or go on"), key="PageDown", css="quiet"),
        tag(
            "button",
            icon("screen"),
            css="quiet",
            data_do="fullscreen",
            data_key="f",
            aria_label=_("Full screen"),
            title=_("Full screen"),
        ),
    ]
    copy = [icon("link"), span(_("Copy link"))]
    present = [icon("present"), span(_("Present"))]
    sharing = [
        tag("button", copy, css="quiet", data_do="copy", data_done=_("Copied"), aria_label=_("Copy link")),
        button(present, "present", int(not presenting), label=_("Present"), key="p", pressed=presenting, css="quiet"),
    ]
    list_keys = tag("button", "?", css="quiet", popovertarget="keys", data_key="?", aria_label=_("Keys"))
    tools = [presenting and clicker, box("sharing", sharing), list_keys]
    step = f'[[step]]\nlink = "{{link}}"\nsay = "{_("Write here what to look at.")}"\n'
    as_step = tag(
        "button", span(_("Copy this view as a step of a guide")), data_do="copy", data_text=step, data_key="g",
        data_done=_("Copied"),
    )  # fmt: skip
    rows = ([tag("kbd", key), _(action)] for key, action in (KEYS | dict(keys)).items())
    # On a narrow screen Streamlit would put its navigation in a sidebar that covers the page.
    pages = (
        tag("button", _(title), data_page=name, data_address=address, aria_pressed=name == path)
        for name, title, address in titles
    )
    here = next(_(title) for name, title, address in titles if name == path)
    pager = menu(
        here, tag("div", pages, css="pages", role="group", aria_label=_("Pages")), box("row", sharing), once=True
    )
    return join(
        box("brand", LOGO, span("ThetaLab"), box("phone pager", pager)),
        box("tools", tag("div", data_part="companions"), tools),
        tag("div", table(_("Keys"), [_("Key"), _("What it does")], rows), as_step, popover=True, id="keys"),
        _lost(),
    )


def _folds(lesson: Lesson) -> tuple[Markup, Markup]:
    folds = lesson.folds()
    tabs = [
        disclosure(fold.title, "open", "" if name == lesson.open else name, name == lesson.open)
        for name, fold in folds.items()
    ]
    body = lesson.open in folds and folds[lesson.open].draw()
    return lesson.part("tabs", box("tabs", tabs)), box("fold", lesson.part("fold", body))
