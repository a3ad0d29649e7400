"""What surrounds every lesson: the tools in the header, notices, the folds below, and the list of keys."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from thetalab.ui import classroom
from thetalab.ui.controls import box, button, chips, icon, note, part, plain
from thetalab.ui.lesson import PAGES, Fold, Lesson
from thetalab.views.logo import LOGO
from thetalab.views.tables import table

KEYS = {
    "P": "start or stop presenting",
    "Page Down": "when presenting: reveal the next answer, then move on",
    "Page Up": "when presenting: cover it again, then move back",
    "Tab": "go to the next control; Enter presses it",
    "?": "show this list",
}


def page(lesson: Lesson) -> str:
    presenting = lesson.visitor.presenting
    hint = "" if presenting and not lesson.hint_stays() else part("hint", note(lesson.hint(), "hint"))
    tabs, fold = ("", "") if presenting else _folds(lesson)
    screen = box("screen", part("toolbar", box("toolbar", lesson.toolbar())), hint, box("stage", lesson.stage()), tabs)
    title = f'<h1 class="unseen">{lesson.path.title()}</h1>'
    notices = "".join(f"<p>{plain(words)}</p>" for words in lesson.visitor.notices)
    if notices:
        notices = box("notice", box("", notices), button(icon("close"), "notice", label="Dismiss", css="quiet"))
    alert = f'<div role="alert">{part("notices", notices)}</div>'
    header = part("header", _header(lesson.path, presenting, lesson.keys))
    return box(f"page on-{lesson.path}{' presenting' * presenting}", header, title, alert, screen, fold)


@cache
def _header(path: str, presenting: bool, keys: tuple[tuple[str, str], ...]) -> str:
    tools = [
        '<button class="quiet" popovertarget="join">Join</button>' * bool(classroom.ADDRESSES),
        f'<button class="quiet" data-do="copy" aria-label="Copy link">{icon("link")}<span>Copy link</span></button>',
        button(
            f"{icon('present')}<span>Present</span>",
            "present",
            int(not presenting),
            label="Present",
            key="p",
            pressed=presenting,
            css="quiet",
        ),
        '<button class="quiet" popovertarget="keys" data-key="?" aria-label="Keys">?</button>',
    ]
    if presenting:
        tools[:0] = [
            button(icon("previous"), "clicker", "back", label="Cover or go back", key="PageUp", css="quiet"),
            button(icon("next"), "clicker", "next", label="Reveal or go on", key="PageDown", css="quiet"),
        ]
    rows = ([f"<kbd>{key}</kbd>", action] for key, action in (dict(keys) | KEYS).items())
    popovers = f'<div popover id="keys">{table("Keys", ["Key", "What it does"], rows)}</div>'
    if classroom.ADDRESSES:
        popovers += f'<div popover id="join">{_invitation(classroom.ADDRESSES)}</div>'
    # On a narrow screen Streamlit would put its navigation in a sidebar that covers the page.
    pages = chips("Pages", "page", {page: page.title() for page in PAGES}, path, "phone pages")
    return pages + box("brand", LOGO, "<span>ThetaLab</span>") + box("tools", *tools) + popovers


def _invitation(addresses: list[str]) -> str:
    import segno

    code = segno.make_qr(addresses[0]).svg_data_uri(light="white", border=3)
    others = note("On other networks: " + ", ".join(addresses[1:])) * (len(addresses) > 1)
    return f'<img src="{code}" alt="QR code of the address">' + note(addresses[0], "address") + others


def _folds(lesson: Lesson) -> tuple[str, str]:
    folds = lesson.folds()
    tabs = "".join(
        f'<button data-send="open" data-value="{"" if name == lesson.open else name}" '
        f'aria-expanded="{str(name == lesson.open).lower()}">{icon("next")}{title}</button>'
        for name, (title, _) in folds.items()
    )
    body = folds[lesson.open][1]() if lesson.open in folds else ""
    return part("tabs", box("tabs", tabs)), box("fold", part("fold", body))


def why(*paragraphs: str) -> Fold:
    """The longer explanation. Each paragraph opens with a few words that become its heading, then a colon."""

    def draw() -> str:
        pairs = (paragraph.split(": ", 1) for paragraph in paragraphs)
        return box("prose", *(f"<section><h2>{title}</h2><p>{words}</p></section>" for title, words in pairs))

    return "How it works", draw


def code(*functions: Callable[..., Any]) -> Fold:
    """The real source of these `nncore` functions."""
    return "The code", lambda: box("listings", *map(_listing, functions))


@cache
def _listing(function: Callable[..., Any]) -> str:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    source = highlight(inspect.getsource(function), PythonLexer(), HtmlFormatter(nowrap=True))
    return f"<section><h2>{function.__module__.replace('.', '/')}.py</h2><pre>{source}</pre></section>"
