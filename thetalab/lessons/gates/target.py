"""The card of a target: match it by hand, see why one neuron cannot, or watch it being learned."""

from functools import partial

from markupsafe import Markup

from thetalab.data import logic
from thetalab.engine import controls as c
from thetalab.lessons.gates import figures
from thetalab.lessons.gates.state import GateState
from thetalab.locale import _
from thetalab.views import charts
from thetalab.views.markup import Child, bold, box
from thetalab.views.text import fixed


def target_card(page: GateState) -> Markup:
    matches = sum(a == b for a, b in zip(page.outputs, page.target, strict=True))
    title = c.aside(
        _("Target: {gate}", gate=logic.gate_name(page.target)),
        not page.rows_hidden and _("· {count} of 4 rows match", count=matches),
    )
    if page.rows_hidden or page.spotlight.plain:
        return page.card("target", title, not page.rows_hidden and _body(page, matches), save=False)
    close = page.zoom != "target" and c.button(c.icon("close"), "target", label=_("Remove the target"), css="quiet")
    shapes = c.chips(_("Shape"), "hidden", {0: _("One neuron"), 1: _("Network")}, int(page.has_hidden))
    if page.challenge:
        leave = c.button(_("Leave the challenge"), "challenge", 0, css="quiet")
        return page.card("target", title, c.row(shapes, leave), _body(page, matches), save=False)
    helps = [c.button(_("Build it"), "build"), c.button(_("Learn it"), "learn", 1)]
    ways = c.row((page.has_hidden or page.impossible or page.shows_cost) and shapes, helps)
    gradient = not (page.learn or page.impossible) and c.switch(_("Show the gradient"), "slopes", page.slopes)
    for_teachers = not page.learn and c.button(_("Set it as a challenge"), "challenge", 1, css="quiet")
    body = ways, _body(page, matches), gradient and box("last", gradient)
    return page.card("target", title, body, tools=close, more=for_teachers, save=False)


def challenge_status(page: GateState) -> Markup:
    task = _("Challenge: make {gate}.", gate=logic.gate_name(page.target))
    verdict = (
        bold(_("✓ This is right."), css="pos")
        if page.outputs == page.target
        else bold(_("✗ Not yet right."), css="neg")
    )
    return c.status(_("Challenge"), task, " ", not page.rows_hidden and verdict, css="challenge")


def _body(page: GateState, matches: int) -> Child:
    if page.learn:
        return _learning(page)
    if page.answers() and page.covered(0):
        return c.row(c.note(_("Can one neuron match all four rows?"), css=""), c.cover(0))
    if page.impossible:
        return [
            c.note(_("One neuron cannot. Add up what its rows ask for:"), css=""),
            figures.contradiction(page.target),
            c.note(_("One sum cannot be both below 0 and at least 0."), css=""),
        ]
    if matches == 4:
        return c.note(_("Every row matches."))
    if page.shows_cost and not page.challenge and page.stalled:
        return c.note(
            _("J is almost flat here, so steps downhill get nowhere. Move a weight yourself, or press “Learn it”."),
            css="warning",
        )
    return c.note(_("It can be done. Move the weights until every row has a ✓."))


def _learning(page: GateState) -> Child:
    costs = [step.cost for step in page.attempt.steps[: page.step + 1]]
    words = _("Try {start}, step {step}: J = {cost}", start=page.start, step=page.step, cost=fixed(costs[-1], 3))
    offer = None
    if page.finished and page.attempt.solved:
        words = _("Try {start} solved it in {steps} steps.", start=page.start, steps=page.step)
    elif page.finished and page.impossible:
        words = _("Stopped: no line can do it.")
        offer = c.button(_("Why?"), "stop")
    elif page.finished:
        words = _("Try {start} has stopped improving.", start=page.start)
        offer = c.button(_("New start"), "restart", css="primary")
    curve = page.elastic(
        "cost", (370, 140), partial(charts.curves, range(len(costs)), {"cost": costs}, label=_("The cost at each step"))
    )
    return [c.row(c.transport(page.playing, not page.finished), c.status(_("Learning"), words), offer), curve]
