"""Numbers in rows and columns, as HTML."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from nncore import Array, Report
from thetalab.locale import _
from thetalab.views.markup import Child, Classes, bold, box, muted, span, tag
from thetalab.views.text import fixed, shape

type Shown = Sequence[Sequence[str]]  # A matrix's entries as they are printed.
type Cell = Callable[[int, int, str], Child]  # Draws the entry of a row and a column.


def table(
    label: str,
    head: Iterable[Child],
    rows: Iterable[Iterable[Child]],
    css: str = "",
    marks: Sequence[Mapping[str, object]] = (),
) -> Markup:
    """A plain table. `marks` holds the attributes of each row."""
    heading = tag("tr", [tag("th", name, scope="col") for name in head])
    body = [tag("tr", [tag("td", cell) for cell in row], **(marks[i] if marks else {})) for i, row in enumerate(rows)]
    return tag("table", tag("thead", heading), tag("tbody", body), css=("data", css), aria_label=label)


def printed(values: Array, write: Callable[[float], str]) -> Shown:
    return [[write(value) for value in row] for row in values.tolist()]


def entry(shown: str, css: Classes = "") -> Markup:
    return span(shown, css=css)


def matrix(name: str, shown: Shown, cell: Cell | None = None) -> Markup:
    """A matrix in brackets, above its name and shape."""
    cells = [cell(i, k, text) if cell else entry(text) for i, row in enumerate(shown) for k, text in enumerate(row)]
    brackets = tag("div", cells, css="brackets", style=f"--columns:{len(shown[0])}")
    return box("matrix", brackets, tag("p", bold(name), " ", muted(shape([len(shown), len(shown[0])]))))


def report_table(report: Report, label: str) -> Markup:
    columns = zip(report.precision, report.recall, report.f1, report.support, strict=True)
    rows = ([bold(k), *(fixed(x, 3) for x in shares), f"{support:,}"] for k, (*shares, support) in enumerate(columns))
    return table(label, [_("digit"), _("precision"), _("recall"), "F1", _("support")], rows, "report")


def confusion_table(C: Array, label: str, event: str, prefix: str, selected: str) -> Markup:
    """Right answers in blue and mistakes in orange. A cell sends `event` with "prefix,label,answer"."""
    worst = int((C - np.diag(np.diag(C))).max()) or 1  # The count of the commonest mistake.

    def cell(i: int, k: int, count: int) -> Markup:
        if not count:
            return muted("·")
        value = f"{prefix},{i},{k}"
        share = count / C[i].sum() if i == k else count / worst
        return tag(
            "button",
            count,
            css=("tint", "pos" if i == k else "neg"),
            style=f"--share:{10 + 40 * share:.0f}%",
            data_send=event,
            data_value=value,
            aria_pressed=value == selected,
            aria_label=_("{count} labelled {label} and answered {answer}", count=count, label=i, answer=k),
        )

    rows = ([bold(i), *(cell(i, k, n) for k, n in enumerate(row))] for i, row in enumerate(C.tolist()))
    return table(label, [span(_("label"), css="unseen"), *range(len(C))], rows, "confusion")
