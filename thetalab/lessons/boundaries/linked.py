"""Points and their names as a link carries them: `points=5.1:3.5:0,7:3.2:1,…` and `names=length,width,kind,a,b`."""

import csv
import io
import re
from functools import lru_cache

import numpy as np

from thetalab.data.measured import HUGE, PLAIN_NAMES, Measured, as_name
from thetalab.data.points import MOST_CLASSES
from thetalab.engine.fields import BadValue, read_whole
from thetalab.locale import _

MOST_IN_A_LINK = 300
type Rows = tuple[tuple[float, float, int], ...]


def read_rows(text: str) -> Rows:
    items = [item.split(":") for item in text.split(",", MOST_IN_A_LINK)]
    if len(items) > MOST_IN_A_LINK:
        raise BadValue(_("A link holds up to {count} points.", count=MOST_IN_A_LINK))
    try:
        rows = tuple((float(x1), float(x2), read_whole(k, 0, MOST_CLASSES - 1)) for x1, x2, k in items)
    except ValueError:
        rows = ()
    if not rows or not np.all(np.abs(rows) <= HUGE):
        raise BadValue(_("It must be points such as 5.1:3.5:0, with commas between them."))
    if not np.all(np.ptp(rows, axis=0) / 2):
        raise BadValue(_("The points must differ in both inputs, and have two classes or more."))
    return rows


@lru_cache(64)  # The link is written for every frame.
def write_rows(rows: Rows) -> str:
    """The points as a link writes them, each number with the fewest digits that give it back exactly."""
    return ",".join(":".join(repr(value).removesuffix(".0").replace("+", "") for value in row) for row in rows)


def read_names(text: str) -> tuple[str, ...]:
    """The names in a link: of the two inputs, the label and the classes. One with a comma stands in quotes."""
    try:
        names = tuple(map(as_name, next(csv.reader([text]), [])))
    except csv.Error:
        names = ()
    if not all(names) or not 2 <= len(names) - len(PLAIN_NAMES) <= MOST_CLASSES:
        raise BadValue(_("It must name the two inputs, the label and each class, with commas between them."))
    return names


def write_names(names: tuple[str, ...]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
    return line.getvalue()


def read_digest(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{12}", text):
        raise BadValue(_("It must be copied whole from a link that ThetaLab made."))
    return text


def _plain_names(classes: int) -> tuple[str, ...]:
    return *PLAIN_NAMES, *map(str, range(classes))


def taken_apart(points: Measured) -> tuple[Rows, tuple[str, ...]]:
    """The rows and the names that a link needs for these points, without names that it would get anyway."""
    names = *points.columns, points.label, *points.classes
    rows = tuple((x1, x2, k) for (x1, x2), k in zip(points.X.tolist(), points.y.tolist(), strict=True))
    return rows, () if names == _plain_names(len(points.classes)) else names


@lru_cache(64)
def put_together(rows: Rows, names: tuple[str, ...]) -> Measured:
    """The points of a link. What has no name gets a plain one."""
    table = np.array(rows, float)
    y = table[:, 2].astype(int)
    first, second, label, *classes = names + _plain_names(y.max() + 1)[len(names) :]
    return Measured(table[:, :2], y, (first, second), tuple(classes), label)
