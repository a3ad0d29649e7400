"""Buttons, sliders and cards as HTML. Each control names the event that it sends.

Arguments are HTML, so a caller escapes any text that came from a user.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from thetalab.ui import classroom
from thetalab.views.text import number

_CUT = "\ue000\x02"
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
    "close": "M6 6l12 12M18 6L6 18",
}


def part(name: str, html: str) -> str:
    """A piece of the page that travels to the browser only when it changes. Parts do not nest."""
    return f'<div data-part="{name}">{_CUT}{name}{_CUT}{html}{_CUT}</div>'


def split_parts(page: str) -> dict[str, str]:
    """Each part's HTML by name, with the rest of the page under "layout"."""
    pieces = page.split(_CUT)
    return {"layout": "".join(pieces[::3]), **dict(zip(pieces[1::3], pieces[2::3], strict=True))}


def plain(text: str) -> str:
    """A user's text as HTML that shows it as typed."""
    return escape(text).replace("\x02", "\ufffd")


def icon(name: str) -> str:
    return f'<svg class="icon stroke {name}" viewBox="0 0 24 24" aria-hidden="true"><path d="{_ICONS[name]}"/></svg>'


def box(css: str, *children: str) -> str:
    return f'<div class="{css}">{"".join(children)}</div>'


def row(*children: str) -> str:
    return box("row", *children)


def note(words: str, css: str = "muted") -> str:
    return f'<p class="{css}">{words}</p>'


def status(label: str, words: str, css: str = "") -> str:
    return f'<div role="status" aria-label="{label}" class="{css}">{words}</div>'


def aside(title: str, more: str) -> str:
    """A title, and quieter words after it."""
    return f'{title} <span class="muted">{more}</span>'


def card(name: str, title: str, *body: str, tools: str = "", save: bool = True) -> str:
    """A titled panel. `name` is its CSS class and the name of the picture that it saves."""
    saver = f'<button class="quiet saver" data-do="save" aria-label="Save figure">{icon("save")}</button>'
    head = f'<div class="head"><h2>{title}</h2>{tools}{saver * save}</div>'
    return f'<section class="card {name}" data-name="{name.replace(" ", "-")}">{head}{"".join(body)}</section>'


def button(
    text: str,
    event: str,
    value: object = "",
    *,
    label: str = "",
    key: str = "",
    pressed: bool | None = None,
    enabled: bool = True,
    css: str = "",
) -> str:
    """A button, which `key` presses too. It needs a `label` if its text is only an icon."""
    more = f' aria-label="{label}" title="{label}"' if label else ""
    more += f' data-key="{key}"' if key else ""
    more += "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    more += "" if enabled else ' aria-disabled="true"'  # Unlike `disabled`, this keeps the keyboard's focus.
    return f'<button class="{css}" data-send="{event}" data-value="{value}"{more}>{text}</button>'


def chips(label: str, event: str, options: Mapping[Any, str] | Iterable[Any], chosen: object, css: str = "") -> str:
    """One choice among a few, all in view."""
    texts = options if isinstance(options, Mapping) else {option: str(option) for option in options}
    buttons = "".join(button(text, event, value, pressed=value == chosen) for value, text in texts.items())
    return f'<div class="chips {css}" role="group" aria-label="{label}">{buttons}</div>'


def switch(text: str, event: str, on: bool) -> str:
    return (
        f'<button class="switch" role="switch" aria-checked="{str(on).lower()}" data-send="{event}" '
        f'data-value="{int(not on)}"><i></i>{text}</button>'
    )


def select(label: str, event: str, options: Mapping[Any, str], chosen: object, show_label: bool = True) -> str:
    items = "".join(
        f'<option value="{value}"{" selected" * (value == chosen)}>{text}</option>' for value, text in options.items()
    )
    control = f'<select data-send="{event}" aria-label="{label}">{items}</select>'
    return f'<label class="field"><span>{label}</span>{control}</label>' if show_label else control


def number_select(label: str, event: str, values: Sequence[float], chosen: float) -> str:
    return select(label, event, {value: number(value, 6) for value in sorted({*values, chosen})}, chosen)


def slider(
    label: str, event: str, value: float, span: tuple[float, float, float], spoken: str = "", css: str = ""
) -> str:
    """A slider over (low, high, step) that sends while it is dragged."""
    low, high, step = span
    more = f' aria-valuetext="{spoken}"' if spoken else ""
    return (
        f'<input type="range" class="{css}" aria-label="{label}" data-send="{event}" min="{low:g}" max="{high:g}" '
        f'step="{step:g}" value="{value:g}"{more}>'
    )


def setting(label: str, event: str, value: float, span: tuple[float, float, float], shown: str) -> str:
    """A slider under its name and value."""
    name = label.partition(" <")[0]
    return f'<div class="setting"><span>{label}</span><b>{shown}</b>{slider(name, event, value, span, shown)}</div>'


def number_box(label: str, event: str, value: float, step: str = "any") -> str:
    return (
        f'<input type="number" aria-label="{label}" data-send="{event}" step="{step}" value="{round(value, 2):z.10g}">'
    )


def cell_box(label: str, event: str, value: float, more: str = "") -> str:
    """An entry of a matrix that can be typed over."""
    return f'<input type="text" aria-label="{label}" data-send="{event}" value="{number(value, 3)}" {more}>'


def stepper(text: str, what: str, event: str, value: int, low: int, high: int) -> str:
    """− text +, for a count of `what`."""
    fewer = button(icon("minus"), event, value - 1, label=f"Fewer {what}", enabled=value > low)
    more = button(icon("plus"), event, value + 1, label=f"More {what}", enabled=value < high)
    return box("stepper", fewer, f"<span>{text}</span>" if text else "", more)


def transport(playing: bool, can_go_on: bool = True) -> str:
    """Rewind, play or pause, and step."""
    name = "Pause" if playing else "Play"
    return box(
        "transport",
        button(icon("rewind"), "rewind", label="Rewind"),
        button(icon(name.lower()), "play", int(not playing), label=name, key=" ", enabled=can_go_on, css="primary"),
        button(icon("step"), "advance", label="Step", enabled=can_go_on),
    )


def cover(answer: int) -> str:
    """What stands in for an answer until the presenter reveals it."""
    return button("?", "reveal", answer, label="Reveal", css="cover")


def file_input(text: str, event: str, *, accept: str = "", multiple: bool = False) -> str:
    """A place to choose or drop files. `event` is sent once they have arrived."""
    more = f' accept="{accept}"' * bool(accept) + " multiple" * multiple
    field = f'<input type="file" data-upload="{event}" data-limit="{classroom.upload_limit()}"{more}>'
    return f'<label class="drop">{icon("open")}<span>{text}</span>{field}</label>'


def download(text: str, name: str, label: str = "") -> str:
    """A link to the file that the lesson's `download(name)` makes."""
    more = f' aria-label="{label}"' if label else ""
    return f'<button data-download="{name}"{more}>{icon("save")}{text}</button>'


def sheet_downloads(stem: str, label: str) -> str:
    return box("row aside", *(download(k.upper(), f"{stem}.{k}", f"{label} as {k.upper()}") for k in ("png", "pdf")))


def plot(figure: Mapping[str, Any], label: str) -> str:
    return f'<div class="plot" role="group" aria-label="{label}" data-plot="{escape(json.dumps(figure))}"></div>'
