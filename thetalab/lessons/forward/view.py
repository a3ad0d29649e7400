"""The Forward page: the network, the selected unit written out, and the step."""

from functools import partial

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Forward as Pass
from nncore import Network
from thetalab.data.examples import EXAMPLES
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.activations import dead_units
from thetalab.lessons.forward import exercise
from thetalab.lessons.forward.explanations import explanations
from thetalab.lessons.forward.nerve import nerve_cell
from thetalab.lessons.forward.state import EXERCISE, ForwardState
from thetalab.lessons.forward.steps import Steps, activations
from thetalab.lessons.forward.values import VALUES, WEIGHT_COUNT
from thetalab.lessons.small_networks import BATCH, MOST_UNITS
from thetalab.locale import _
from thetalab.views.diagram import Unit, diagram, shades
from thetalab.views.markup import Child, bold, box, spaced, span, tag
from thetalab.views.text import (
    relation,
    score,
    shape,
    stacked,
    sub,
    sup,
    total,
    typed,
    unit_name,
    weight_name,
    weighted_sum,
)


class Forward(ForwardState):
    values = VALUES

    def toolbar(self) -> Child:
        presets = {name: _(example.title) for name, example in EXAMPLES.items()} | {EXERCISE: _("Real digits")}
        networks = c.chips(
            _("Network"), "preset", presets, EXERCISE if self.exercise else not self.layers and self.preset
        )
        if self.exercise:
            return [box("wide-only", networks), box("phone", c.menu(_("Network"), networks)), exercise.tools(self)]
        named = not self.covering and self.classes  # A name would give the answer away.
        examples = dict(enumerate(named or [str(k + 1) for k in range(BATCH)]))
        notation = c.switch(_("Write it with W and b"), "wb", self.wb)
        batch = c.switch(_("All four at once"), "batch", self.batch)
        on_a_phone = box("phone", networks), box("phone", batch)
        return [
            box("wide-only", networks),
            self.options(self.sizes[-1], on_a_phone, self.depth_stepper(), notation, marked=self.wb),
            c.labelled(_("Example"), c.chips(_("Example"), "example", examples, self.example), "push"),
            box("wide-only", batch),
        ]

    def hint(self) -> str:
        if self.exercise:
            return exercise.hint(self)
        return _(
            "Press Next to follow one example through the network. Drag a line to change its weight, or type in a box."
        )

    def stage(self) -> Child:
        if self.exercise:
            return exercise.stage(self)
        net = self.net
        forward = net.forward(self.X)
        return [
            box("column", self.network_card(net, forward), self.unit_card(net, forward)),
            self.step_card(net, forward),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def network_card(self, net: Network, forward: Pass) -> Markup:
        kinds = ["", *[net.activation] * (len(net.sizes) - 2), net.output]
        glows = [shades(a, kind)[self.example].tolist() for a, kind in zip(forward.a, kinds, strict=True)]

        def unit(j: int, i: int, a: float) -> Unit:
            name = _("Unit {unit} of layer {layer}", unit=i, layer=j)
            if j == 1:
                flips = set(np.ravel(self.X).tolist()) <= {0, 1}
                return Unit(typed(a), name=_("Flip {input}", input=f"x{sub(i)}") * flips, event="flip")
            if not self.known(j):
                return Unit(unit_name(j, i) if max(net.sizes) < 6 else f"a{sub(i)}", name=name)
            dead = i - 1 in dead_units(forward.a[j - 1], kinds[j - 1])
            return Unit(score(a), activation=glows[j - 1][i - 1], name=name, dead=dead)

        units = [
            [unit(j, i, a) for i, a in enumerate(layer[self.example].tolist(), 1)]
            for j, layer in enumerate(forward.a, 1)
        ]
        figure = partial(
            diagram,
            net,
            units,
            scale=max(max(abs(theta).max() for theta in net.thetas), 3) * (1 + max(net.sizes) / 8),
            radius=26,
            selected=(self.unit[0], self.unit[1]),
            lit_layer=None if self.step in (0, self.last_step) else self.layer,
            named_edges=True,
            scrub=0.1 if max(abs(theta).max() for theta in net.thetas) < 15 else 0.5,
        )
        names = [_("Inputs"), *[_("Hidden")] * (len(net.sizes) - 2), _("Output")]
        heads = [box("", bold(name), self.layer_stepper(j)) for j, name in enumerate(names, 1)]
        size = _("{shape}, {count} weights", shape=shape(net.sizes, "-"), count=nncore.count_weights(net.sizes))
        return self.card(
            "network",
            c.aside(_("Network"), shape(net.sizes, "-") if self.withholds(WEIGHT_COUNT) else size),
            box("layer-heads", heads),
            self.elastic("network", (540, 370), figure),
        )

    def layer_stepper(self, j: int) -> Markup:
        text = _("layer {layer}", layer=j) if len(self.sizes) < 5 else str(j)
        fewer = _("Fewer units in layer {layer}", layer=j)
        more = _("More units in layer {layer}", layer=j)
        return c.stepper(text, f"size:{j - 1}", self.sizes[j - 1], (1, MOST_UNITS), fewer, more)

    def unit_card(self, net: Network, forward: Pass) -> Markup:
        j, i = self.unit
        theta = [typed(weight) for weight in net.thetas[j - 2][i - 1].tolist()]
        sources = [unit_name(j - 1, k) for k in range(len(theta))]
        terms: list[Child] = [
            span(stacked(weight_name(j - 1, i, k)), stacked(source), css="term") for k, source in enumerate(sources)
        ]
        symbols = spaced(*(terms if len(terms) < 6 else [*terms[:3], "…", terms[-1]]), between=" + ")
        products, by_hand = weighted_sum(theta, [row[0] for row in activations(forward, j - 1, [self.example])])
        kind = net.output if j == len(net.sizes) else net.activation
        covering = self.covering
        name = unit_name(j, i)
        shown = score(forward.a[j - 1][self.example, i - 1])
        if kind == "softmax":  # Its a depends on the other outputs too, so only its z can be written out.
            name = "z" + name[1:]
            shown = total(forward.z[j - 2][self.example, i - 1])
            opening = "= "
            closing = ""
        else:
            by_hand = float(nncore.ACTIVATIONS[kind].g(by_hand))
            opening = "= g("
            closing = ")"
        result = "= ?" if covering and not self.known(j) else [relation(by_hand, shown), " ", bold(shown)]
        numbers = (not covering or self.known(j - 1)) and [opening, products, closing, " ", span(result, css="term")]
        equation = box("equation", bold(stacked(name)), tag("p", opening, symbols, closing), span(), tag("p", numbers))
        return self.card("unit", None, c.status(_("Selected unit"), equation))

    def step_card(self, net: Network, forward: Pass) -> Markup:
        steps = Steps(self, net, forward)
        step = steps.current()
        names = ["x", *(name for j in range(2, len(net.sizes) + 1) for name in ("+1", f"z{sup(j)}", f"a{sup(j)}")), "h"]
        onward = self.step == self.last_step and not self.visitor.presenting
        backward = onward and c.row(c.button([_("See how it learns"), c.icon("next")], "backward", css="push leaves"))
        return self.card(
            "step",
            c.status(_("Step"), step.title),
            self.step_chips(names),
            c.note(step.words, css="words"),
            steps.product.draw(*step.picture),
            self.step == 0
            and max(net.sizes) < 6
            and nerve_cell(f"x₁ … x{sub(net.sizes[0])}" if net.sizes[0] > 1 else "x₁"),
            backward,
            tag("pre", step.numpy, css="numpy"),
            tools=c.back_and_next(self.step, min(self.last_step, self.horizon)),
        )
