"""The Forward page: the network, the selected unit written out, and the step."""

from functools import partial

from markupsafe import Markup

import nncore
from nncore import Forward as Pass
from nncore import Network
from thetalab.data.examples import EXAMPLES
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.forward.explanations import explanations
from thetalab.lessons.forward.nerve import nerve_cell
from thetalab.lessons.forward.state import ForwardState
from thetalab.lessons.forward.steps import Steps, activations
from thetalab.lessons.small_networks import BATCH, MOST_HIDDEN, MOST_UNITS
from thetalab.locale import _, ngettext
from thetalab.views.diagram import Unit, diagram
from thetalab.views.markup import Child, bold, box, spaced, span, tag
from thetalab.views.text import relation, score, shape, sub, sup, typed, unit_name, weight_name, weighted_sum


class Forward(ForwardState):
    def toolbar(self) -> Child:
        depth = len(self.sizes) - 2
        presets = {name: _(example.title) for name, example in EXAMPLES.items()}
        named = not self.visitor.presenting and self.classes  # A name would give the answer away.
        examples = dict(enumerate(named or [str(k + 1) for k in range(BATCH)]))
        layers = ngettext("{n} hidden layer", "{n} hidden layers", depth)
        return [
            c.chips(_("Network"), "preset", presets, None if self.layers else self.preset),
            c.stepper(layers, "depth", depth, (0, MOST_HIDDEN), _("Fewer layers"), _("More layers")),
            c.labelled(_("Example"), c.chips(_("Example"), "example", examples, self.example), "push"),
            c.switch(_("All four at once"), "batch", self.batch),
        ]

    def hint(self) -> str:
        return _("Press Next to follow one example through the network. You can type over any weight or input.")

    def stage(self) -> Child:
        net = self.net
        forward = net.forward(self.X)
        return [
            box("column", self.network_card(net, forward), self.unit_card(net, forward)),
            self.step_card(net, forward),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def network_card(self, net: Network, forward: Pass) -> Markup:
        def unit(j: int, i: int, a: float) -> Unit:
            name = _("Unit {unit} of layer {layer}", unit=i, layer=j) if j > 1 else ""
            if not self.known(j):
                return Unit(unit_name(j, i) if max(net.sizes) < 6 else f"a{sub(i)}", name=name)
            return Unit(score(a), activation=a, name=name) if j > 1 else Unit(typed(a))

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
        )
        names = [_("Input"), *[_("Hidden")] * (len(net.sizes) - 2), _("Output")]
        heads = [box("", bold(name), self.layer_stepper(j)) for j, name in enumerate(names, 1)]
        size = _("{shape}, {count} weights", shape=shape(net.sizes, "-"), count=nncore.count_weights(net.sizes))
        return self.card(
            "network",
            c.aside(_("Network"), size),
            box("layer-heads", heads),
            self.elastic("network", (540, 370), figure),
        )

    def layer_stepper(self, j: int) -> Markup:
        text = _("layer {layer}", layer=j) if len(self.sizes) < 5 else str(j)
        fewer, more = _("Fewer units in layer {layer}", layer=j), _("More units in layer {layer}", layer=j)
        return c.stepper(text, f"size:{j - 1}", self.sizes[j - 1], (1, MOST_UNITS), fewer, more)

    def unit_card(self, net: Network, forward: Pass) -> Markup:
        j, i = self.unit
        theta = [typed(weight) for weight in net.thetas[j - 2][i - 1].tolist()]
        sources = [unit_name(j - 1, k) for k in range(len(theta))]
        terms: list[Child] = [span(weight_name(j - 1, i, k), source, css="term") for k, source in enumerate(sources)]
        symbols = spaced(*(terms if len(terms) < 6 else [*terms[:3], "…", terms[-1]]), between=" + ")
        products, by_hand = weighted_sum(theta, [row[0] for row in activations(forward, j - 1, [self.example])])
        a, presenting = score(forward.a[j - 1][self.example, i - 1]), self.visitor.presenting
        result = (
            "= ?" if presenting and not self.known(j) else [relation(float(nncore.sigmoid(by_hand)), a), " ", bold(a)]
        )
        numbers = (not presenting or self.known(j - 1)) and ["= g(", products, ") ", span(result, css="term")]
        equation = box("equation", bold(unit_name(j, i)), tag("p", "= g(", symbols, ")"), span(), tag("p", numbers))
        cell = max(net.sizes) < 6 and nerve_cell(f"{sources[0]} … {sources[-1]}", unit_name(j, i))
        return self.card("unit", None, c.status(_("Selected unit"), equation), cell)

    def step_card(self, net: Network, forward: Pass) -> Markup:
        steps = Steps(self, net, forward)
        step = steps.current()
        names = ["x", *(name for j in range(2, len(net.sizes) + 1) for name in ("+1", f"z{sup(j)}", f"a{sup(j)}")), "h"]
        back = c.button(c.icon("previous"), "move", -1, label=_("Step back"), key="ArrowLeft", enabled=self.step > 0)
        can_go_on = self.step < self.last_step
        on = c.button(
            [_("Next"), c.icon("next")],
            "move",
            1,
            label=_("Next step"),
            key="ArrowRight",
            enabled=can_go_on,
            css="primary",
        )
        return self.card(
            "step",
            c.status(_("Step"), step.title),
            c.chips(_("Step"), "step", dict(enumerate(names)), self.step, "steps"),
            c.note(step.words, css="words"),
            steps.product.draw(*step.picture),
            tag("pre", step.numpy, css="numpy"),
            tools=[back, on],
        )
