"""The truth table, and the chosen row written out."""

from markupsafe import Markup

import nncore
from nncore import Array, Forward, Network, sigmoid
from nncore.learning import losses
from nncore.network import ROUNDING
from thetalab.data import logic
from thetalab.data.logic import ROW_NAMES
from thetalab.engine import controls as c
from thetalab.lessons.gates.figures import HUES
from thetalab.lessons.gates.state import NAME, GateState
from thetalab.locale import _
from thetalab.views import tables
from thetalab.views.markup import Child, bold, box, span, tag
from thetalab.views.text import fixed, relation, score, total, typed, value_of, weighted_sum


def table_card(page: GateState, net: Network, rows: Forward) -> Markup:
    z, outputs = rows.z[-1][:, 0].tolist(), logic.bits(rows.z[-1][:, 0])
    Y = nncore.one_hot([int(bit) for bit in page.target or outputs], 1)
    each = losses(net, rows, Y)
    lines = []
    for i, x in enumerate(logic.ROWS.astype(int).tolist()):
        answer: list[Child] = [score(a) for a in rows.a[1][i]] if page.has_hidden else []
        answer += [
            total(z[i]),
            score(rows.output[i, 0], 4),
            *([fixed(each[i])] if page.shows_cost else []),
            _output(page, outputs[i], i),
        ]
        if page.hidden(i):
            found_z = page.spotlight.given == ("z", i) and page.selected[0] == len(net.sizes) and total(z[i])
            answer = [*[None] * (2 * page.has_hidden), found_z, None, _blank(page, i)]
        lines.append([*x, *answer, page.target and _target(page, outputs[i], i)])
    # The target's column is always there, so that a first click on an output moves nothing.
    head = [
        "x₁",
        "x₂",
        *(["a₁", "a₂"] if page.has_hidden else []),
        "z",
        "h(x)",
        *([_("cost")] if page.shows_cost else []),
        _("out"),
    ]
    marks = [{"data_send": "row", "data_value": i, "aria_current": i == page.row} for i in range(4)]
    target = span(_("target"), css="" if page.target else "unseen")
    table = tables.table(
        _("Truth table"), [*head, target], lines, "truth wide" if page.has_hidden or page.target else "truth", marks
    )
    steps = [
        c.button(
            c.icon("previous"), "row", (page.row - 1) % 4, label=_("Previous row"), key="ArrowUp", css="quiet upright"
        ),
        c.button(c.icon("next"), "row", (page.row + 1) % 4, label=_("Next row"), key="ArrowDown", css="quiet upright"),
    ]
    on_line = ", ".join(name for name, value in zip(ROW_NAMES, z, strict=True) if abs(value) < ROUNDING)
    warning = _("z = 0 at {rows}: h is exactly ½, which counts as 1.", rows=on_line)
    foot = on_line and not page.target and not page.rows_hidden and c.note(warning, css="warning")
    return page.card(
        "table", _("Truth table"), table, _formulas(page, net, rows), page.shows_cost and _cost(each), foot, more=steps
    )


def _blank(page: GateState, row: int) -> Markup:
    """A covered output. Where a guide asks for the table, it is the place to answer."""
    if not (blanks := page.spotlight.blanks):
        return c.cover(row)
    bit = blanks.filled[row]
    label = _("Your answer for {row}: {bit}", row=ROW_NAMES[row], bit=bit)
    return c.button(bit, blanks.event, row, label=label, css=("bit guess", bit != "?" and f"tint {HUES[bit]}"))


def _cost(each: Array) -> Markup:
    """The line that works out J as the mean of the rows' losses."""
    terms, J = [fixed(loss) for loss in each.tolist()], fixed(each.mean())
    working = f"= ({' + '.join(terms)}) / {len(terms)} {relation(sum(map(value_of, terms)) / len(terms), J)} "
    return c.status(_("Cost"), "J ", working, bold(J), css="mean-loss")


def _output(page: GateState, bit: str, row: int) -> Markup:
    if page.hidden(NAME) or page.challenge:  # A new target would uncover the rest, or change the task.
        return span(bit, css=("bit tint", HUES[bit]))
    label = _("Output for {row}: {bit}. Ask for the other", row=ROW_NAMES[row], bit=bit)
    return c.button(bit, "flip", row, label=label, css=("bit tint", HUES[bit]))


def _target(page: GateState, output: str, row: int) -> Child:
    bit = page.target[row]
    label = _("Target for {row}: {bit}. Flip it", row=ROW_NAMES[row], bit=bit)
    mark, spoken = ("✓", _("matched")) if output == bit else ("✗", _("not matched"))
    return [
        span(bit, css=("bit tint", HUES[bit]))
        if page.challenge or page.hidden(row)
        else c.button(bit, "flip", row, label=label, css=("bit tint", HUES[bit])),
        not page.hidden(row) and tag("b", mark, role="img", aria_label=spoken),
    ]


def _formulas(page: GateState, net: Network, rows: Forward) -> Markup:
    lines, covered = [], page.hidden(page.row)
    for (layer, unit), symbol in page.neurons.items():
        if (page.target and (layer, unit) != page.selected) or (layer == 3 and covered):
            continue
        z = total(rows.z[layer - 2][page.row, unit - 1])
        a = rows.a[layer - 1][page.row, unit - 1]
        inputs = [typed(x) if layer == 2 else score(x) for x in rows.a[layer - 2][page.row].tolist()]
        terms, by_hand = weighted_sum([typed(weight) for weight in net.thetas[layer - 2][unit - 1].tolist()], inputs)
        shown = score(a, 4)
        result = [f"{relation(by_hand, z)} g({z}) {relation(float(sigmoid(value_of(z))), shown)} ", bold(shown)]
        if covered:
            found_z = page.spotlight.given == ("z", page.row) and (layer, unit) == page.selected
            result = [f"{relation(by_hand, z)} g({z}) = ?" if found_z else "= ?"]
        lines.append(tag("p", span(symbol), span("= g(", terms, ") ", span(result, css="term"))))
    return box("formulas", lines)
