"""Gradient checking: backpropagation beside the slope measured with two nearby costs."""

from markupsafe import Markup

import nncore
from nncore import Array, Network
from thetalab.engine import controls as c
from thetalab.lessons.backward.bugs import BUGS, gradient_with
from thetalab.lessons.backward.equations import line, lines
from thetalab.lessons.backward.state import BackwardState
from thetalab.locale import _, ngettext
from thetalab.views.markup import Child, bold, box, span
from thetalab.views.product import Product
from thetalab.views.tables import entry, printed
from thetalab.views.text import fixed, significant, sup, value_of, weight_name

PLACES = 4
TOLERANCE = 0.5 * 10.0**-PLACES


def tools(page: BackwardState) -> Child:
    return page.options(
        page.sizes[-1],
        page.preset_chips(),
        page.depth_stepper(),
        c.number_select("λ", "lam", (0, 0.1, 1, 10), page.lam, _("Penalty")),
    )


def hint(page: BackwardState) -> str:
    return _(
        "Change each weight by a tiny ε and see how J changes: that must match backpropagation. Then switch on a bug."
    )


def _measured(page: BackwardState, key: object) -> list[Array]:
    return nncore.numerical_gradient(page.net, page.X, page.labels, page.lam, 10.0**-page.epsilon)


def _differ(ours: Array, measured: Array) -> Array:
    """Where two gradients differ. They do so only where the digits that the page prints differ too."""
    return (abs(ours - measured) > TOLERANCE) & (ours.round(PLACES) != measured.round(PLACES))


def compare(page: BackwardState) -> tuple[list[Array], list[Array], list[Array]]:
    """For each Θ: backpropagation's gradient, the measured one, and where they differ."""
    net, epsilon = page.net, 10.0**-page.epsilon
    key = page.preset, page.layers, page.theta, page.x, page.y, page.activation, page.output, page.lam, epsilon
    ours = gradient_with(page.bugs, net, page.X, page.Y, page.lam)
    measured = page.visitor.kept(_measured, page, key)
    return ours, measured, list(map(_differ, ours, measured, strict=True))


def stage(page: BackwardState) -> Child:
    net, (ours, measured, wrong) = page.net, compare(page)
    switches = (
        [c.switch(_(title), f"bug:{name}", name in page.bugs), c.note(_(words))]
        for name, (title, words) in BUGS.items()
    )
    verdict = (
        c.row(c.note(_("Will the check pass?"), css=""), c.cover(0)) if page.covered(0) else _verdict(page, net, wrong)
    )
    shown = "10" + sup(-page.epsilon, brackets=False)
    title = c.aside(_("The gradient"), _("on all four examples, with λ = {lam}", lam=significant(page.lam)))
    return [
        page.card(
            "bugs",
            None,
            c.status(_("Check"), verdict, css="check"),
            c.setting("ε", "epsilon", page.epsilon, (0, 14, 1), shown, meaning=_("Tiny change")),
            box("advice", switches),
        ),
        page.card(
            "gradients",
            title,
            [_pair(page, j, *layer) for j, layer in enumerate(zip(ours, measured, wrong, strict=True), 1)],
            _nudge(page, net, measured),
        ),
    ]


def _verdict(page: BackwardState, net: Network, wrong: list[Array]) -> Child:
    count = sum(int(layer.sum()) for layer in wrong)
    weights = nncore.count_weights(net.sizes)
    if not count:
        more = (
            _("In this network the bug changes nothing.")
            if page.bugs
            else _("All {count} weights agree.", count=weights)
        )
        return [bold(_("✓ It passes"), css="pos"), " ", c.note(more, css="")]
    cause = ""
    if not page.bugs:
        corner = net.activation == "relu" and any((abs(z) < 1e-9).any() for z in net.forward(page.X).z[:-1])
        cause = _("ε is too small: the computer’s rounding error is larger than the change in J.")
        if page.epsilon < 7:
            cause = (
                _("A z is exactly 0, where ReLU has no slope.")
                if corner
                else _("ε is too large: J bends between the two points.")
            )
    words = ngettext("{n} of {count} weights differs.", "{n} of {count} weights differ.", count, count=weights)
    return [bold(_("✗ It fails"), css="neg"), " ", c.note(words, " ", cause, css="")]


def _pair(page: BackwardState, j: int, ours: Array, measured: Array, wrong: Array) -> Markup:
    product, covered = Product(), page.covered(0)

    def write(value: float) -> str:
        return fixed(value, PLACES)

    def ours_cell(i: int, k: int, shown: str) -> Markup:
        return entry(shown, "wrong" if wrong[i, k] and page.bugs and not covered else "")

    def measured_cell(i: int, k: int, shown: str) -> Markup:
        css = ("entry", page.edge == (j, i + 1, k) and "chosen", bool(wrong[i, k]) and not page.bugs and "wrong")
        label = f"{weight_name(j, i + 1, k)}: {shown}"
        return c.cover(0) if covered else c.button(shown, "edge", f"{j},{i + 1},{k}", css=css, label=label)

    left = product.matrix(_("{theta}, backpropagation", theta=f"Θ{sup(j)}"), printed(ours, write), ours_cell)
    sign = product.sign("?" if covered else "≠" if wrong.any() else "≈")
    return product.draw(left, [sign, product.matrix(_("measured"), printed(measured, write), measured_cell)])


def _nudge(page: BackwardState, net: Network, measured: list[Array]) -> Markup:
    (j, i, k), epsilon = page.edge, 10.0**-page.epsilon
    costs = []
    for nudge in (epsilon, -epsilon):
        nudged = net.with_thetas(net.thetas)
        nudged.thetas[j - 1][i - 1, k] += nudge
        costs.append(fixed(nncore.cost(nudged, page.X, page.labels, page.lam), min(page.epsilon + PLACES + 1, 16)))
    by_hand = (value_of(costs[0]) - value_of(costs[1])) / (2 * epsilon)
    working = [span(f"({costs[0]}", css="term"), " − ", span(f"{costs[1]}) / {significant(2 * epsilon)}", css="term")]
    return lines(
        c.note(_("For {weight}: (J(θ + ε) − J(θ − ε)) / 2ε", weight=weight_name(j, i, k))),
        line("", working, by_hand, fixed(measured[j - 1][i - 1, k], PLACES), page.covered(0)),
    )
