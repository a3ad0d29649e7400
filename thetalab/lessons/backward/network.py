"""A network: the error flows back, layer by layer, to every weight's gradient."""

from functools import partial

from markupsafe import Markup

from thetalab.engine import controls as c
from thetalab.lessons.activations import dead_units
from thetalab.lessons.backward.equations import fine
from thetalab.lessons.backward.state import COST, BackwardState
from thetalab.lessons.backward.steps import Steps
from thetalab.lessons.small_networks import BATCH
from thetalab.locale import _
from thetalab.views import charts
from thetalab.views.diagram import Unit, diagram, shades
from thetalab.views.markup import Child, bold, box, tag
from thetalab.views.text import score, shape, sup, typed

RATES = (0.01, 0.1, 0.3, 1, 3, 10)


def tools(page: BackwardState) -> Child:
    classes = page.classes or [str(k) for k in range(max(page.sizes[-1], 2))]
    target = c.select(_("Target y"), "label", dict(enumerate(classes)), page.labels[page.example])
    examples = c.chips(_("Example"), "example", {n: str(n + 1) for n in range(BATCH)}, page.example)
    return [
        c.labelled(_("Example"), examples),
        page.options(page.sizes[-1], page.preset_chips(), page.depth_stepper(), target),
    ]


def hint(page: BackwardState) -> str:
    return _(
        "Press Next to follow the error back through the network. Choose any line to see where its gradient comes from."
    )


def stage(page: BackwardState) -> Child:
    steps = Steps(page)
    step, updating = steps.current(), page.step == page.last_step
    names = ["J", *(name for j in range(len(page.sizes), 1, -1) for name in (f"δ{sup(j)}", f"∂Θ{sup(j - 1)}")), "Θ ←"]
    card = page.card(
        "step",
        c.status(_("Step"), step.title),
        page.step_chips(names),
        c.note(step.words, css="words"),
        steps.product.draw(*step.picture),
        updating and _taking(page),
        tag("pre", step.numpy, css="numpy"),
        tools=c.back_and_next(page.step, min(page.last_step, page.horizon)),
    )
    history = updating and page.taken and not page.withholds(COST)
    below = _history(page) if history else c.status(_("Chain of factors"), steps.chain())
    return [box("column", _network_card(page, steps), page.card("chain", None, below)), card]


def _taking(page: BackwardState) -> Markup:
    costs = [fine(step.cost) for step in page.descent[max(page.taken - 1, 0) : page.taken + 1]]
    costs = ["?"] if page.withholds(COST) else costs
    return c.row(
        c.button(_("Take the step"), "take", css="primary"),
        c.button(c.icon("rewind"), "taken", 0, label=_("Rewind"), enabled=page.taken > 0),
        c.number_select("α", "rate", RATES, page.rate, _("Learning rate")),
        c.status(_("Cost"), "J: ", [[cost, " → "] for cost in costs[:-1]], bold(costs[-1]), css="cost push"),
    )


def _history(page: BackwardState) -> Markup:
    costs = [step.cost for step in page.descent[: page.taken + 1]]
    return page.elastic(
        "taken",
        (520, 100),
        partial(charts.curves, range(len(costs)), {"cost": costs}, label=_("The cost at each step")),
    )


def _network_card(page: BackwardState, steps: Steps) -> Markup:
    net, step = steps.net, page.step
    reached = step - page.covered(0)
    units = [[Unit(typed(x)) for x in steps.forward.a[0][0].tolist()]]
    for j, a in enumerate(steps.forward.a[1:], 2):
        kind = net.activation if j < steps.last else net.output
        errors = [
            f"δ {row[0]}" if reached >= page.error_step(j) and max(net.sizes) < 5 else "" for row in steps.delta[j]
        ]
        dead = dead_units(net.forward(page.X).a[j - 1], kind)
        rows = enumerate(zip(a[0].tolist(), shades(a[0], kind).tolist(), errors, strict=True))
        units.append(
            [Unit(score(value), activation=shade, caption=error, dead=i in dead) for i, (value, shade, error) in rows]
        )
    scale = max(max(abs(theta).max() for theta in net.thetas), 3) * (1 + max(net.sizes) / 8)
    widths, more = list(net.thetas), _("the lines are the weights")
    passes_back = step % 2 == 1 and step > 1  # An error goes back along the weights of the layer above.
    lit = page.layer + passes_back if 0 < step < page.last_step else None
    if lit and step % 2 == 0 and reached == step:
        gradient = steps.gradients[lit - 1]
        widths[lit - 1] = gradient * scale / max(abs(gradient).max(), 0.01)
        more = _("the strong lines are {gradient}", gradient=f"∂J/∂Θ{sup(lit)}")
    figure = partial(
        diagram,
        net,
        units,
        scale=scale,
        radius=26,
        lit_layer=lit,
        named_edges=True,
        scrub=0.1,
        widths=widths,
        chosen_edge=page.edge,
        captions=max(net.sizes) < 5,
    )
    return page.card("network", c.aside(shape(net.sizes, "-"), more), page.elastic("network", (540, 390), figure))
