"""The Gates page, and its network."""

from functools import partial

from markupsafe import Markup

from nncore import GATES, Array, Forward, Network
from thetalab.data import logic
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.gates import figures, line
from thetalab.lessons.gates.explanations import explanations
from thetalab.lessons.gates.line import PLANE
from thetalab.lessons.gates.state import NAME, GateState, unrolled
from thetalab.lessons.gates.target import challenge_status, target_card
from thetalab.lessons.gates.truth import table_card
from thetalab.lessons.gates.values import VALUES
from thetalab.locale import _
from thetalab.training.gate_runs import RATE
from thetalab.views import plots, tables
from thetalab.views.diagram import Signal, Unit, diagram
from thetalab.views.markup import Child, bold, box
from thetalab.views.text import number, sign, sub, sup, typed, value_of


class Gates(GateState):
    values = VALUES

    def toolbar(self) -> Child:
        presets = list(GATES)
        chosen = None if self.hidden(NAME) else self.preset
        verb = _("This network computes") if self.has_hidden else _("This neuron computes")
        name = c.cover(NAME) if self.hidden(NAME) else logic.gate_name(self.outputs)
        lesser = c.chips(_("More gates"), "gate", presets[4:], chosen, "lesser")
        chips = [
            c.chips(_("The lecture’s gates"), "gate", presets[:4], chosen, "presets"),
            lesser,
            box("phone", c.menu("…", lesser, once=True)),
        ]
        return [
            challenge_status(self) if self.challenge else chips,
            box("verdict push", c.note(verb), c.status(_("Gate"), name)),
        ]

    def hint(self) -> str:
        if self.challenge:
            return _("Find weights that match the target. Then press Copy link, and hand in that link.")
        if self.target and not self.shows_cost:
            return _("Move the weights until every row matches the target, or let the page build it or learn it.")
        if self.target:
            return _("The cost J says how wrong the rows are. Move each weight the way its arrow points, and J falls.")
        if self.has_hidden:
            return _(
                "Each neuron is a plain gate. Together they can do what one cannot. Choose one to move its weights."
            )
        return _("Drag the line or a weight, and watch the gate change. Choose an input to flip it.")

    def stage(self) -> Child:
        net = self.net
        rows, grid = net.forward(logic.ROWS), net.forward(PLANE.points)
        sigmoid = self.sigmoid_card(rows)
        return [
            box("column", self.network_card(net, rows, grid), self.card("weights", None, self.sliders(net))),
            box("column", table_card(self, net, rows), target_card(self) if self.target else sigmoid),
            box("column", self.target and sigmoid, self.plane_card(net, rows, grid)),
        ]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def network_card(self, net: Network, rows: Forward, grid: Forward) -> Markup:
        inputs = [
            Unit(
                f"{x:.0f}",
                activation=x,
                caption=f"x{sub(i)}",
                name=_("Flip {input}", input=f"x{sub(i)}"),
                event="input",
            )
            for i, x in enumerate(logic.ROWS[self.row].tolist(), 1)
        ]
        units = [inputs, *([] for theta in net.thetas)]
        known = rows.a[: 1 if self.hidden(self.row) else -1]
        signal = Signal(self.row, [(a[self.row] >= 0.5).tolist() for a in known])
        for (layer, unit), symbol in self.neurons.items():
            name = logic.neuron_name(net.thetas[layer - 2][unit - 1], *(("a₁", "a₂") if layer == 3 else ()))
            if layer == 3:  # Its picture is the whole network's, so the caption must say what it is the gate of.
                name = f"a₁ {name} a₂" if name in GATES else name
            elif len(name) < 10:
                name = f"{symbol}: {name}"
            caption = symbol if self.hidden(NAME) else name
            picture = None if self.rows_hidden else PLANE.thumbnail(grid.a[layer - 1][:, unit - 1])
            a = None if picture is None else float(rows.a[layer - 1][self.row, unit - 1])
            label = _("Neuron {symbol}", symbol=symbol) if self.has_hidden else ""
            units[layer - 1].append(Unit("?" if picture is None else "", picture, a, caption, label))
        selected, radius = (self.selected, 36) if self.has_hidden else (None, 46)
        figure = self.elastic(
            "network",
            (500, 370),
            partial(
                diagram,
                net,
                units,
                scale=30,
                radius=radius,
                margin=62,
                selected=selected,
                numbers=True,
                scrub=0.5,
                signal=signal,
            ),
        )
        matrices = [self.matrix(j, theta) for j, theta in enumerate(net.thetas, 1)]
        return self.card("network", _("Network"), figure, box("matrices", matrices))

    def sliders(self, net: Network) -> Child:
        layer, unit = self.selected
        slopes = self.gradient[layer - 2][unit - 1].tolist() if self.shows_cost and not self.challenge else []
        weights = [
            box(
                ("weight", bool(slopes) and "with-arrow"),
                bold(f"θ{sub(i)}"),
                c.slider(f"θ{i}", f"weight:{i}", value, (-50, 50, 0.5), css=("signed", sign(value))),
                slopes and figures.downhill_arrow(slopes[i], i),
                c.number_box(_("Value of weight {index}", index=i), f"weight:{i}", typed(value)),
            )
            for i, value in enumerate(net.thetas[layer - 2][unit - 1].tolist())
        ]
        if self.has_hidden:
            weights.insert(0, c.note(bold(_("Weights into {unit}", unit=self.neurons[layer, unit])), css=""))
        if not slopes:
            return weights
        moves = not self.finished if self.learn else self.downhill() != unrolled(net)
        step = c.button(_("Step downhill"), "descend", enabled=moves)
        return [weights, c.row(c.note(f"θ ← θ − {number(RATE)} ∂J/∂θ"), step)]

    def matrix(self, j: int, theta: Array) -> Markup:
        def cell(i: int, k: int, shown: str) -> Markup:
            chosen = self.has_hidden and self.selected == (j + 1, i + 1)
            return tables.entry(shown, (sign(value_of(shown)), chosen and "chosen"))

        return tables.matrix(f"Θ{sup(j)}", tables.printed(theta, typed), cell)

    def sigmoid_card(self, rows: Forward) -> Markup:
        layer, unit = self.selected
        shown = [i for i in range(4) if not self.hidden(i)]
        z = rows.z[layer - 2][shown, unit - 1]
        title = c.aside(_("Sigmoid"), f"{self.neurons[layer, unit]} = g(z)")
        return self.card(
            "sigmoid",
            title,
            self.elastic("sigmoid", (440, 180), partial(figures.sigmoid_curve, z, shown, self.row)),
        )

    def plane_card(self, net: Network, rows: Forward, grid: Forward) -> Markup:
        hidden = self.rows_hidden
        dots = self.target or "".join("?" if self.hidden(i) else bit for i, bit in enumerate(self.outputs))
        solid = self.surface and not hidden
        both = self.has_hidden and not hidden and not solid
        side = 185 if both and self.target else 250 if both or self.target else 340
        if solid:
            h = grid.output.reshape(PLANE.cells, -1)[::-1]
            body = c.plot(plots.surface(PLANE.axis[::2], h[::2, ::2]), _("h(x) as a surface that can be rotated"))
        else:
            # The selected neuron's line lies in the plane of its own inputs.
            handles = {self.selected[0]: not hidden and line.handles(self.selected_theta, side)}
            over = figures.corners(logic.ROWS, dots, self.row, side), handles.get(2)
            z = None if hidden else grid.z[-1]
            planes = [PLANE.figure(z, side, ("x₁", "x₂"), _("Input plane"), over, interactive=True)]
            if both:
                corners = figures.corners(rows.a[1], dots, self.row, side, named=True)
                label = _("The hidden plane, where the boundary is a line")
                z = net.after(1).forward(PLANE.points).z[0]
                planes.append(PLANE.figure(z, side, ("a₁", "a₂"), label, corners, handles.get(3), interactive=True))
            body = box(("fill", not self.target and "upright-planes"), planes)
        if self.target and not solid:
            foot: Child = c.note(_("The dots show the target, and the colours the output."), css="muted small")
        else:
            foot = both and c.note(
                _("The hidden layer moves the rows, and the output draws one line."), css="muted aside small"
            )
        title = _("Input and hidden plane") if both else _("Input plane")
        return self.card("plane", title, body, foot, more=not hidden and c.switch(_("3-D"), "surface", self.surface))
