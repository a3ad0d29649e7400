"""Buttons, sliders and cards. Each control names the event that it sends."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from markupsafe import Markup

from thetalab.engine import room
from thetalab.locale import _
from thetalab.locations import IN_BROWSER
from thetalab.views.markup import Child, Classes, bold, box, join, muted, span, tag
from thetalab.views.text import significant

type Span = tuple[float, float, float]  # Low, high and step.
_ICONS = {
    "play": "M8 5v14l11-7z",
    "pause": "M8 5v14M16 5v14",
    "step": "M6 6v12l8-6zM18 6v12",
    "rewind": "M5 5v5h5M5.5 10A7.2 7.2 0 1 1 5.6 15",
    "previous": "M15 5l-7 7 7 7",
    "next": "M9 5l7 7-7 7",
    "save": "M12 4v11M7 11l5 5 5-5M5 20h14",
    "open": "M12 17V5M7 9l5-5 5 5M5 20h14",
    "link": "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
    "present": "M3 5h18v11H3zM12 16v4M8 20h8",
    "plus": "M12 6v12M6 12h12",
    "minus": "M6 12h12",
    "undo": "M9 6L4 11l5 5M4 11h10a5 5 0 0 1 5 5v2",
    "enlarge": "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
    "screen": "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
    "guide": "M12 6C9.5 4.5 6 4.5 3 5v13c3-.5 6.5-.5 9 1 2.5-1.5 6-1.5 9-1V5c-3-.5-6.5-.5-9 1zv13",
    "lens": "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
    "embed": "M8 7l-5 5 5 5M16 7l5 5-5 5",
    "more": "M5 12h.5M11.75 12h.5M18.5 12h.5",
    "close": "M6 6l12 12M18 6L6 18",
}


@cache
def icon(name: str) -> Markup:
    return tag(
        "svg", tag("path", d=_ICONS[name]), css=("icon stroke", f"of-{name}"), viewBox="0 0 24 24", aria_hidden=True
    )


def row(*children: Child) -> Markup:
    return box("row", *children)


def note(*words: Child, css: Classes = "muted") -> Markup:
    return tag("p", *words, css=css)


def status(label: str, *words: Child, css: str = "") -> Markup:
    return tag("div", *words, role="status", aria_label=label, css=css)


def aside(title: Child, more: Child) -> Markup:
    """A title, and quieter words after it."""
    return join(title, " ", muted(more))


def labelled(label: str, control: Child, css: str = "") -> Markup:
    return box(("field", css), span(label), control)


def menu(title: Child, *body: Child, marked: bool = False, once: bool = False) -> Markup:
    """Settings that are one step away. It is `marked` while one is in use. With `once`, a choice closes it."""
    return tag(
        "details",
        tag("summary", title, icon("next"), css=marked and "marked"),
        box("choices", *body),
        css=("menu", once and "once"),
    )


def card(
    name: str, title: Child, *body: Child, css: Classes = "", tools: Child = None, save: bool = True, more: Child = None
) -> Markup:
    """A titled panel. `name` is its CSS class and the name of the picture that it saves.

    `tools` are always in sight. `more` shows on hover and focus, and on a touch screen behind one button.
    """
    saver = save and tag("button", icon("save"), css="quiet saver", data_do="save", aria_label=_("Save figure"))
    opener = tag("button", icon("more"), css="quiet opener", data_do="more", aria_label=_("More"))
    extras = bool(join(saver, more)) and box("extras", opener, box("", saver, more))
    head = title is not None and box("head", tag("h2", title), extras, tools)
    return tag("section", head, *body, css=("card", name, *([css] if isinstance(css, str) else css)), data_name=name)


def embed_button(panel: str) -> Markup:
    """A button that copies the `<iframe>` which shows this panel alone."""
    label = _("Copy the code for a slide")
    return tag(
        "button", icon("embed"), css="quiet embedder", data_embed=panel, data_done=_("Copied"), aria_label=label,
        title=label,
    )  # fmt: skip


def button(
    text: Child,
    event: str,
    value: object = "",
    *,
    label: str | None = None,
    key: str | None = None,
    pressed: bool | None = None,
    enabled: bool = True,
    css: Classes = "",
    **more: object,
) -> Markup:
    """A button, which `key` presses too. It needs a `label` if its text is only an icon."""
    return tag(
        "button",
        text,
        css=css,
        data_send=event,
        data_value=str(value),
        aria_label=label,
        title=label,
        data_key=key,
        aria_pressed=pressed,
        aria_disabled=not enabled or None,  # Unlike `disabled`, this keeps the keyboard's focus.
        **more,
    )


def disclosure(title: str, event: str, value: object, expanded: bool) -> Markup:
    """The heading of something that is drawn only while it is open."""
    return button([icon("next"), title], event, value, aria_expanded=expanded)


def chips(
    label: str, event: str, options: Mapping[Any, Child] | Iterable[Any], chosen: object, css: str = ""
) -> Markup:
    """One choice among a few, all in view."""
    texts = options if isinstance(options, Mapping) else {option: str(option) for option in options}
    buttons = [button(text, event, value, pressed=value == chosen) for value, text in texts.items()]
    return tag("div", buttons, css=("chips", css), role="group", aria_label=label)


def switch(text: str, event: str, on: bool) -> Markup:
    return button([tag("i"), text], event, int(not on), css="switch", role="switch", aria_checked=on)


def select(label: str, event: str, options: Mapping[Any, str], chosen: object, show_label: bool = True) -> Markup:
    items = [tag("option", text, value=str(value), selected=value == chosen) for value, text in options.items()]
    control = tag("select", items, data_send=event, aria_label=label)
    return tag("label", span(label), control, css="field") if show_label else control


def number_select(label: str, event: str, values: Sequence[float], chosen: float, meaning: str = "") -> Markup:
    """A drop-down list of numbers. A label that is only a symbol has its `meaning` before it."""
    options = {value: significant(value) for value in sorted({*values, chosen})}
    control = select(label, event, options, chosen, show_label=False)
    return tag("label", span(f"{meaning} {label}".strip()), control, css="field")


def slider(label: str, event: str, value: float, limits: Span, spoken: str | None = None, css: Classes = "") -> Markup:
    """A slider that sends while it is dragged."""
    low, high, step, now = (f"{number:g}" for number in (*limits, value))
    return tag(
        "input", type="range", css=css, aria_label=label, data_send=event, min=low, max=high, step=step, value=now,
        aria_valuetext=spoken,
    )  # fmt: skip


def setting(
    label: str, event: str, value: float, limits: Span, shown: str, sign: Child = None, meaning: str = ""
) -> Markup:
    """A slider under its name and value. A name that is only a symbol has its `meaning` before it."""
    return box(
        "setting",
        span(f"{meaning} {label}".strip(), sign and [" ", sign]),
        bold(shown),
        slider(label, event, value, limits, shown),
    )


def cell_box(label: str, event: str, shown: str, **more: object) -> Markup:
    """A number that can be typed over. It is a text box, since a number box would drop a “−” or a “/” unseen."""
    return tag(
        "input", type="text", aria_label=label, data_send=event, value=shown, style=f"--digits:{len(shown)}",
        autocomplete="off", **more,
    )  # fmt: skip


def number_box(label: str, event: str, shown: str) -> Markup:
    """A framed box for a number, in which the arrow keys count up and down."""
    shown = shown.replace("−", "-")
    return cell_box(label, event, shown, css="number", role="spinbutton", aria_valuenow=shown)


def stepper(text: Child, event: str, value: int, limits: tuple[int, int], fewer: str, more: str) -> Markup:
    """A count between a minus and a plus button. They send −1 or 1, so that two quick clicks count twice."""
    return box(
        "stepper",
        button(icon("minus"), event, -1, label=fewer, enabled=value > limits[0]),
        text and span(text),
        button(icon("plus"), event, 1, label=more, enabled=value < limits[1]),
    )


def transport(playing: bool, can_go_on: bool = True) -> Markup:
    """The three buttons that rewind, play or pause, and take one step."""
    picture, label = ("pause", _("Pause")) if playing else ("play", _("Play"))
    return box(
        "transport",
        button(icon("rewind"), "rewind", label=_("Rewind")),
        button(icon(picture), "play", int(not playing), label=label, key=" ", enabled=can_go_on, css="primary"),
        button(icon("step"), "advance", label=_("Step"), enabled=can_go_on),
    )


def back_and_next(step: int, last: int) -> Markup:
    """The two buttons that go through the steps of a computation. They send `move`."""
    back = button(icon("previous"), "move", -1, label=_("Step back"), key="ArrowLeft", enabled=step > 0)
    on = button(
        [_("Next"), icon("next")], "move", 1, label=_("Next step"), key="ArrowRight", enabled=step < last, css="primary"
    )
    return back + on


def cover(answer: int) -> Markup:
    """What stands in for an answer until the presenter reveals it."""
    return button("?", "reveal", answer, label=_("Reveal"), css="cover")


def file_input(text: str, what: str, *, accept: str | None = None, multiple: bool = False) -> Markup:
    """A place to choose or drop files. Once they have arrived, `on_upload(what, upload)` is called."""
    limit = room.upload_limit()
    field = tag("input", type="file", data_upload=f"upload:{what}", data_limit=limit, accept=accept, multiple=multiple)
    return tag("label", icon("open"), span(text), field, css="drop")


def remembered(key: str, event: str, value: str | None) -> Markup:
    """A text that the browser keeps between visits, or None until Python knows it.

    The browser sends what it has as `event`, at first and whenever another tab has changed it.
    """
    return tag("span", hidden=True, data_remember=key, data_recall=event, data_value=value)


def paste_target(what: str, text_as: str | None = None) -> Markup:
    """An unseen mark by which a file that is pasted anywhere on the page is uploaded as `what`.

    With `text_as`, so are pasted lines of text, as a file of that name.
    """
    target = tag("span", data_paste=text_as or True, data_upload=f"upload:{what}", data_limit=room.upload_limit())
    return span(target, css="unseen")


def download(text: str, name: str, label: str | None = None, owner: str | None = None) -> Markup:
    """A link to the file that `download(name)` makes: the lesson's, or that of the companion named `owner`."""
    return tag("button", icon("save"), text, data_download=name, data_owner=owner, aria_label=label)


def sheet_downloads(stem: str, as_png: str, as_pdf: str) -> Child:
    """Matplotlib draws these files, so the site does not offer them."""
    return not IN_BROWSER and download("PNG", f"{stem}.png", as_png) + download("PDF", f"{stem}.pdf", as_pdf)


def plot(figure: Mapping[str, Any], label: str) -> Markup:
    return tag("div", css="plot", role="group", aria_label=label, data_wait=_("Loading…"), data_plot=json.dumps(figure))
