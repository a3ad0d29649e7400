"""Gates: a neuron is a logic gate, and two layers compute XNOR."""

import nncore
from nncore import GATES, Array, Forward, Network
from thetalab.data import logic
from thetalab.data.logic import ROWS, UNDECIDED
from thetalab.ui import chrome, fields
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.gate_state import GateState
from thetalab.views import charts, gate_figures, plots, tables
from thetalab.views.diagram import Unit, diagram
from thetalab.views.gate_figures import HUES, PLANE, ROW_NAMES
from thetalab.views.text import fixed, number, sign, sub, sup, weighted_sum

NAME = 4  # The presenter reveals the four rows, and then the name.


class Gates(GateState):
    surface = fields.flag()

    def answers(self) -> int:
        return int(self.impossible and not self.learn) if self.target else NAME + 1

    def covered(self, answer: int) -> bool:
        """With a target the class works on the rows, and the only answer to cover is why it cannot be done."""
        return not self.target and super().covered(answer)

    @property
    def impossible(self) -> bool:
        return not self.has_hidden and self.target in ("0110", "1001")

    def toolbar(self) -> str:
        presets = list(GATES)
        chosen = None if self.theta or self.learn or self.covered(NAME) else self.gate
        table = logic.bits(self.net.forward(ROWS).z[-1][:, 0])
        verb = f"This {'network' if self.has_hidden else 'neuron'} {'is' if UNDECIDED in table else 'computes'}"
        name = c.cover(NAME) if self.covered(NAME) else logic.gate_name(table)
        return (
            c.chips("The lecture’s gates", "gate", presets[:4], chosen, "presets")
            + c.chips("More gates", "gate", presets[4:], chosen, "lesser")
            + c.box("verdict push", c.note(verb), c.status("Gate", name))
        )

    def hint(self) -> str:
        if self.target:
            return "Match the target by hand with the sliders, have it built, or let gradient descent learn it."
        if self.has_hidden:
            return "Each neuron is a plain gate, and together they do what one cannot. Click one to move its weights."
        return "Drag θ₀ and watch the gate change, or click an output in the truth table to ask for another gate."

    def stage(self) -> str:
        net = self.net
        rows, grid = net.forward(ROWS), net.forward(PLANE.points)
        middle = [self.table_card(net, rows), self.target_card(rows) if self.target else ""]
        return (
            c.part("network", self.network_card(net, grid))
            + c.part("table", c.box("column", *middle))
            + c.box(
                "column", c.part("sigmoid", self.sigmoid_card(rows)), c.part("plane", self.plane_card(net, rows, grid))
            )
        )

    def neurons(self) -> list[tuple[int, int, str]]:
        """(layer, unit, symbol) of each neuron."""
        return [(2, 1, "a₁"), (2, 2, "a₂"), (3, 1, "h(x)")] if self.has_hidden else [(2, 1, "h(x)")]

    def network_card(self, net: Network, grid: Forward) -> str:
        units = [[Unit("x₁"), Unit("x₂")], *([] for _ in net.thetas)]
        for layer, unit, symbol in self.neurons():
            name = logic.neuron_name(net.thetas[layer - 2][unit - 1], *(("a₁", "a₂") if layer == 3 else ()))
            if layer == 3:  # Its picture is the whole network's, so the caption must say what it is the gate of.
                name = f"a₁ {name} a₂" if name in GATES else name
            elif len(name) < 10:
                name = f"{symbol}: {name}"
            caption = symbol if self.covered(NAME) else name
            picture = None if self.covered(NAME - 1) else PLANE.thumbnail(grid.a[layer - 1][:, unit - 1])
            label = f"Neuron {symbol}" * self.has_hidden
            units[layer - 1].append(Unit("?" * (picture is None), picture, caption=caption, name=label))
        selected = self.selected if self.has_hidden else None
        radius = 32 if self.has_hidden else 42
        figure = diagram(net, units, (415, 350), scale=30, radius=radius, margin=50, selected=selected, numbers=True)

        layer, unit = self.selected
        sliders = (
            c.box(
                "weight",
                f"<b>θ{sub(i)}</b>",
                c.slider(f"θ{i}", f"weight:{i}", value, (-50, 50, 0.5), css=f"signed {sign(value)}"),
                c.number_box(f"Value of weight {i}", f"weight:{i}", value),
            )
            for i, value in enumerate(net.thetas[layer - 2][unit - 1].tolist())
        )
        matrices = (self.matrix(j, theta) for j, theta in enumerate(net.thetas, 1))
        return c.card("network", "Network", figure, *sliders, c.box("matrices", *matrices))

    def matrix(self, j: int, theta: Array) -> str:
        def cell(i: int, _: int, value: float) -> str:
            return tables.entry(
                value, f"{sign(value)} {'chosen' * (self.has_hidden and self.selected == (j + 1, i + 1))}"
            )

        return tables.matrix(f"Θ{sup(j)}", theta, cell)

    def table_card(self, net: Network, rows: Forward) -> str:
        z, h = rows.z[-1][:, 0], rows.output[:, 0]
        outputs = logic.bits(z)
        lines = []
        for i, x in enumerate(ROWS):
            line = [f"{x[0]:.0f}", f"{x[1]:.0f}"]
            answer = [fixed(a) for a in rows.a[1][i]] if self.has_hidden else []
            answer += [number(z[i], 1 if abs(z[i]) >= 1 else 3), fixed(h[i], 4)]
            answer.append(self.bit(outputs[i], i, f"Output for {ROW_NAMES[i]}: {outputs[i]}. Ask for the other"))
            if self.target:
                matched = outputs[i] == self.target[i]
                mark = f'<b role="img" aria-label="{"" if matched else "not "}matched">{"✓" if matched else "✗"}</b>'
                answer.append(
                    self.bit(self.target[i], i, f"Target for {ROW_NAMES[i]}: {self.target[i]}. Flip it") + mark
                )
            if self.covered(i):
                answer = [""] * (len(answer) - 1) + [c.cover(i)]
            lines.append(line + answer)
        head = ["x₁", "x₂", *["a₁", "a₂"] * self.has_hidden, "z", "h(x)", "out", *["target"] * bool(self.target)]
        marks = [f'data-send="row" data-value="{i}" aria-current="{str(i == self.row).lower()}"' for i in range(4)]
        table = tables.table("Truth table", head, lines, "truth", marks)
        steps = "".join(
            c.button(
                c.icon(icon), "row", (self.row + by) % 4, label=f"{icon.title()} row", key=key, css="quiet upright"
            )
            for icon, by, key in (("previous", -1, "ArrowUp"), ("next", 1, "ArrowDown"))
        )
        undecided = " and ".join(name for name, bit in zip(ROW_NAMES, outputs, strict=True) if bit == UNDECIDED)
        warning = f"z = 0 at {undecided}: h is exactly ½, so the output is undecided."
        foot = c.note(warning, "warning") if undecided and not self.target and not self.covered(3) else ""
        return c.card("table", "Truth table", table, self.formulas(net, rows), foot, tools=steps)

    def bit(self, bit: str, row: int, label: str) -> str:
        return c.button(bit, "flip", row, label=label, css=f"bit tint {HUES[bit]}")

    def formulas(self, net: Network, rows: Forward) -> str:
        lines = []
        for layer, unit, symbol in self.neurons():
            if self.target and (layer, unit) != self.selected:
                continue
            z, a = rows.z[layer - 2][self.row, unit - 1], rows.a[layer - 1][self.row, unit - 1]
            theta, inputs = net.thetas[layer - 2][unit - 1], rows.a[layer - 2][self.row]
            by_hand = theta.round(2) @ [1, *inputs.round(2)]
            terms, equals = weighted_sum(theta, inputs), "=" if number(by_hand) == number(z) else "≈"
            result = "?" if self.covered(self.row) else f"g({number(z)}) = <b>{fixed(a, 4)}</b>"
            if not (layer == 3 and self.covered(self.row)):
                lines.append(
                    f'<p><span>{symbol}</span><span>= g({terms}) <span class="term">{equals} {result}</span></span></p>'
                )
        return c.box("formulas", *lines)

    def target_card(self, rows: Forward) -> str:
        matches = sum(a == b for a, b in zip(logic.bits(rows.z[-1][:, 0]), self.target, strict=True))
        title = c.aside(f"Target: {logic.gate_name(self.target)}", f"· {matches} of 4 rows match")
        close = c.button(c.icon("close"), "target", label="Drop the target", css="quiet")
        shapes = c.chips("Shape", "hidden", {0: "One neuron", 1: "Network"}, int(self.has_hidden))
        ways = c.row(shapes, c.button("Build it", "build"), c.button("Learn it", "learn", 1))
        if self.learn:
            body = self.learning()
        elif self.impossible and super().covered(0):
            body = c.row(c.note("Can one neuron match all four rows?", ""), c.cover(0))
        elif self.impossible:
            body = c.note("One neuron cannot. Add up what its rows ask for:", "")
            body += gate_figures.contradiction(self.target)
        else:
            body = c.note("Every row matches." if matches == 4 else "Move the weights until every row has a ✓.")
        return c.card("target", title, ways, body, tools=close, save=False)

    def learning(self) -> str:
        costs = [step.cost for step in self.attempt.steps[: self.step + 1]]
        words = f"Try {self.start}, step {self.step}: J = {fixed(costs[-1], 3)}"
        offer = ""
        if self.finished and self.attempt.solved:
            words = f"Try {self.start} solved it in {self.step} steps."
        elif self.finished:
            words = "Stalled: no line can do it." if self.impossible else f"Try {self.start} stalled."
            offer = c.button("Why?", "stop") if self.impossible else c.button("New start", "restart", css="primary")
        curve = charts.curves(range(len(costs)), {"cost": costs}, (370, 140), "The cost at each step")
        return c.row(c.transport(self.playing, not self.finished), c.status("Learning", words), offer) + curve

    def sigmoid_card(self, rows: Forward) -> str:
        layer, unit = self.selected
        z = rows.z[layer - 2][:, unit - 1][: sum(not self.covered(i) for i in range(4))]
        symbol = next(symbol for *place, symbol in self.neurons() if tuple(place) == self.selected)
        title = c.aside("Sigmoid", f"{symbol} = g(z)")
        return c.card("sigmoid", title, gate_figures.sigmoid_curve(z, logic.bits(z), self.row, (440, 180)))

    def plane_card(self, net: Network, rows: Forward, grid: Forward) -> str:
        hidden = self.covered(NAME - 1)
        outputs = "".join(UNDECIDED if self.covered(i) else bit for i, bit in enumerate(logic.bits(rows.z[-1][:, 0])))
        both = self.has_hidden and not hidden and not self.surface
        side = 185 if both else 250
        if self.surface and not hidden:
            h = grid.output.reshape(PLANE.cells, -1)[::-1]
            body = c.plot(plots.surface(PLANE.axis[::2], h[::2, ::2]), "h(x) as a surface that can be rotated")
        else:
            dots = gate_figures.corners(ROWS, self.target or outputs, self.row, side)
            label = "The input plane: h(x) as colour, and the boundary where z = 0"
            planes = [PLANE.figure(None if hidden else grid.z[-1], side, ("x₁", "x₂"), label, dots)]
            if both:
                dots = gate_figures.corners(rows.a[1], self.target or outputs, self.row, side, named=True)
                z = Network(net.thetas[1:]).forward(PLANE.points).z[0]
                planes.append(
                    PLANE.figure(z, side, ("a₁", "a₂"), "The hidden plane, where the boundary is a line", dots)
                )
            body = c.box("fill", *planes)
        foot = c.note("The hidden layer moves the rows, and the output draws one line.", "muted aside small") * both
        title = "Input plane and hidden plane" if both else "Input plane"
        return c.card("plane", title, body, foot, tools=c.switch("3-D", "surface", self.surface) * (not hidden))

    def folds(self) -> dict[str, Fold]:
        return {
            "why": chrome.why(
                "A neuron: It multiplies each input by a weight, adds the bias θ₀ and passes the sum z through the "
                "sigmoid, g(z) = 1 / (1 + e<sup>−z</sup>). The output is 1 where h ≥ 0.5, which is z ≥ 0.",
                "Why weights of 20: Beyond z = ±4.6 the sigmoid is within 0.01 of 0 or 1. Large weights put all four "
                "rows out there, so the neuron acts as a gate. Scale them down and the same line gives soft answers.",
                "One line: z = 0 is a straight line in the input plane, and the bias slides it. One line can cut off "
                "one corner or two neighbours, but never two opposite ones. That rules out XOR and XNOR.",
                "Two layers: XNOR is “both on” OR “both off”. One hidden unit computes AND, one computes NOR, and the "
                "output is their OR. Seen from the output, (0,1) and (1,0) have become the same point.",
            ),
            "code": chrome.code(
                nncore.sigmoid,
                nncore.network.weighted_sum,
                nncore.network.propagate,
                nncore.build_gate,
                nncore.gradient_descent,
            ),
        }
