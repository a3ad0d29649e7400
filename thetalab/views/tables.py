"""Numbers in rows and columns, as HTML."""

from collections.abc import Callable, Iterable, Sequence

from nncore import Array, Report
from thetalab.views.text import fixed, number, shape, sign


def table(
    label: str, head: Iterable[str], rows: Iterable[Iterable[str]], css: str = "", marks: Sequence[str] = ()
) -> str:
    """A plain table. `marks` holds the attributes of each row."""
    heading = "".join(f'<th scope="col">{name}</th>' for name in head)
    body = "".join(
        f"<tr {marks[i] if marks else ''}>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>"
        for i, row in enumerate(rows)
    )
    return (
        f'<table class="data {css}" aria-label="{label}"><thead><tr>{heading}</tr></thead><tbody>{body}</tbody></table>'
    )


def entry(value: float, css: str = "") -> str:
    """One number of a matrix."""
    return f'<span class="{css}">{number(value, 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0)}</span>'


def matrix(name: str, values: Array, cell: Callable[[int, int, float], str] | None = None) -> str:
    """A matrix in brackets, above its name and shape. `cell(row, column, value)` may draw the entries."""
    cells = "".join(
        cell(i, k, value) if cell else entry(value, sign(value))
        for i, row in enumerate(values.tolist())
        for k, value in enumerate(row)
    )
    return (
        f'<div class="matrix"><div class="brackets" style="--columns:{values.shape[1]}">{cells}</div>'
        f'<p><b>{name}</b> <span class="muted">{shape(values.shape)}</span></p></div>'
    )


def report_table(report: Report, label: str) -> str:
    columns = zip(report.precision, report.recall, report.f1, report.support, strict=True)
    rows = (
        [f"<b>{k}</b>", *(fixed(x, 3) for x in shares), f"{support:,}"] for k, (*shares, support) in enumerate(columns)
    )
    return table(label, ["digit", "precision", "recall", "F1", "support"], rows, "report")


def confusion_table(C: Array, label: str, event: str, prefix: str, selected: str) -> str:
    """Right answers in blue and mistakes in orange. A cell sends `event` with "prefix,label,answer"."""
    worst = max(int(C[i, k]) for i in range(len(C)) for k in range(len(C)) if i != k) or 1

    def cell(i: int, k: int, count: int) -> str:
        if not count:
            return '<span class="muted">·</span>'
        value, share = f"{prefix},{i},{k}", count / C[i].sum() if i == k else count / worst
        return (
            f'<button class="tint {"pos" if i == k else "neg"}" style="--share:{10 + 40 * share:.0f}%" '
            f'data-send="{event}" data-value="{value}" aria-pressed="{str(value == selected).lower()}" '
            f'aria-label="{count} labelled {i} and answered {k}">{count}</button>'
        )

    rows = ([f"<b>{i}</b>", *(cell(i, k, n) for k, n in enumerate(row))] for i, row in enumerate(C.tolist()))
    return table(label, ['<span class="unseen">label</span>', *map(str, range(len(C)))], rows, "confusion")
