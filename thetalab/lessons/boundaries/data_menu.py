"""The menu of points beyond the patterns: a table to bring, its columns, Iris, the empty plane, and the download."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from thetalab.data.measured import IRIS_COLUMNS, PLAIN_NAMES, Measured
from thetalab.data.points import EMPTY
from thetalab.engine import controls as c
from thetalab.lessons.boundaries.linked import MOST_IN_A_LINK
from thetalab.lessons.boundaries.source import IRIS
from thetalab.lessons.boundaries.state import BoundaryState
from thetalab.locale import _
from thetalab.views.markup import Child, box, span

DOWNLOAD = "points.csv"


def points_on_show(page: BoundaryState) -> Measured:
    """All the points of the plots, in their own units, with those that were added."""
    points, measured = page.run.now.points, page.measured
    if not measured:
        first, second = page.input_names
        return Measured(points.X, points.y, (first, second), page.class_names, PLAIN_NAMES[2])
    X = np.vstack([measured.X, measured.rounded(measured.in_own_units(points.X[len(measured.y) :]))])
    return Measured(X, points.y, measured.columns, measured.classes, measured.label)


def _input_choices(options: Mapping[int, str], chosen: tuple[int, ...]) -> Child:
    return [c.select(title, f"column:{k}", options, chosen[k]) for k, title in enumerate((_("Across"), _("Up")))]


def _column_choices(page: BoundaryState) -> Child:
    if page.data == IRIS:
        return _input_choices(dict(enumerate(map(_, IRIS_COLUMNS))), page.columns)
    if not (reading := page.shown_reading) or not reading.table.has_choice:
        return None
    inputs, labels = reading.options()
    return [_input_choices(inputs, reading.places), c.select(_("Label"), "column:2", labels, reading.places[2])]


def _title(page: BoundaryState) -> str:
    """The name of what is on show, if it was chosen in this menu."""
    if reading := page.shown_reading:
        return reading.table.file
    return _("From the link") if page.points else {IRIS: _("Iris"), EMPTY: _("Empty")}.get(page.data, "")


def data_menu(page: BoundaryState) -> Markup:
    reading, title = page.reading, _title(page)
    sets = [
        c.button(_("Iris"), "setup:data", IRIS, pressed=page.data == IRIS),
        c.button(_("Empty"), "setup:data", EMPTY, pressed=page.data == EMPTY),
        page.set_aside is not None and c.button(_("From the link"), "bring", "link", pressed=False),
        reading and c.button(span(reading.table.file), "bring", "table", pressed=bool(page.shown_reading)),
    ]
    too_many = _("A link carries up to {count} points, so these stay in this tab.", count=MOST_IN_A_LINK)
    menu = c.menu(
        span(title or _("Your data")),
        c.file_input(_("Choose, drop or paste a table"), "points", multiple=True),
        c.note(_("CSV, text, .mat or .npz. Each row has two numbers and a label.")),
        box("chips", sets),
        box("column-choices", _column_choices(page)),
        bool(page.table) and c.note(too_many),
        len(page.run.now.points.y) > 0 and c.download(_("Download these points as CSV"), DOWNLOAD),
        marked=bool(title),
    )
    return box("data-menu", menu)
