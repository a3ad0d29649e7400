"""Forward: what each layer computes, one line of numpy at a time."""

from collections.abc import Callable

import nncore
from nncore import Array, Network
from nncore import Forward as Pass
from thetalab.data.examples import EXAMPLES
from thetalab.ui import chrome
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.forward_state import BATCH, MOST_HIDDEN, MOST_UNITS, ForwardState
from thetalab.views.diagram import Unit, diagram
from thetalab.views.nerve import nerve_cell
from thetalab.views.tables import entry, matrix
from thetalab.views.text import fixed, number, shape, sign, sub, sup, unit_name, weight_name, weighted_sum

BIAS, SUM, SQUASH = 1, 2, 0  # The step's number, modulo 3.
WIDTH, MARGIN = 540, 46


class Forward(ForwardState):
    def answers(self) -> int:
        return int(self.step == self.last_step or (self.step > 0 and self.step % 3 != BIAS))

    def toolbar(self) -> str:
        depth = len(self.sizes) - 2
        examples = self.classes or [str(k + 1) for k in range(BATCH)]
        return (
            c.chips(
                "Network",
                "preset",
                {name: example.title for name, example in EXAMPLES.items()},
                None if self.layers else self.preset,
            )
            + c.stepper(f"{depth} hidden layer{'s' * (depth != 1)}", "layers", "depth", depth, 0, MOST_HIDDEN)
            + c.box(
                "field push",
                "<span>Example</span>",
                c.chips("Example", "example", dict(enumerate(examples)), self.example),
            )
            + c.switch("All four at once", "batch", self.batch)
        )

    def hint(self) -> str:
        return "Step through with → and ←, point at a number in Θ to find its line, or type over a weight or an input."

    def stage(self) -> str:
        net = self.net
        forward = net.forward(self.X)
        left = c.box(
            "column", c.part("network", self.network_card(net, forward)), c.part("unit", self.unit_card(net, forward))
        )
        return left + c.part("step", self.step_card(net, forward))

    @property
    def layer(self) -> int:
        """The j of the Θ⁽ʲ⁾ that this step belongs to."""
        return min((self.step + 2) // 3, len(self.sizes) - 1)

    def known(self, layer: int) -> bool:
        """Whether the steps so far have computed this layer."""
        return self.step - (self.answers() and self.covered(0)) >= 3 * (layer - 1)

    def network_card(self, net: Network, forward: Pass) -> str:
        def symbol(j: int, i: int) -> str:
            return unit_name(j, i) if max(net.sizes) < 6 else f"a{sub(i)}"

        units = [
            [
                Unit(
                    (number(a, 1 if abs(a) >= 1 else 2) if j == 1 else fixed(a)) if self.known(j) else symbol(j, i),
                    activation=a if j > 1 and self.known(j) else None,
                    name=f"Unit {i} of layer {j}" * (j > 1),
                )
                for i, a in enumerate(layer[self.example].tolist(), 1)
            ]
            for j, layer in enumerate(forward.a, 1)
        ]
        scale = max(max(abs(theta).max() for theta in net.thetas), 3) * (1 + max(net.sizes) / 8)
        lit = None if self.step in (0, self.last_step) else self.layer
        selected = (self.unit[0], self.unit[1])
        figure = diagram(
            net,
            units,
            (WIDTH, 370),
            scale=scale,
            radius=26,
            margin=MARGIN,
            selected=selected,
            lit_layer=lit,
            named_edges=True,
        )
        names = ["Input", *["Hidden"] * (len(net.sizes) - 2), "Output"]
        heads = (
            c.box(
                "",
                f"<b>{name}</b>",
                c.stepper(
                    f"{'layer ' * (len(names) < 5)}{j + 1}", f"units in layer {j + 1}", f"size:{j}", size, 1, MOST_UNITS
                ),
            )
            for j, (name, size) in enumerate(zip(names, net.sizes, strict=True))
        )
        title = c.aside("Network", f"{shape(net.sizes, '-')}, {nncore.count_weights(net.sizes)} weights")
        return c.card("network", title, c.box("layer-heads", *heads), figure)

    def unit_card(self, net: Network, forward: Pass) -> str:
        j, i = self.unit
        theta, inputs = net.thetas[j - 2][i - 1], forward.a[j - 2][self.example]
        sources = [unit_name(j - 1, k) for k in range(len(theta))]
        terms = [f'<span class="term">{weight_name(j - 1, i, k)}{source}</span>' for k, source in enumerate(sources)]
        symbols = " + ".join(terms if len(terms) < 6 else [*terms[:3], "…", terms[-1]])
        unknown = self.visitor.presenting and not self.known(j)
        result = "?" if unknown else f"<b>{fixed(forward.a[j - 1][self.example, i - 1])}</b>"
        numbers = f'= g({weighted_sum(theta, inputs)}) <span class="term">= {result}</span>'
        if self.visitor.presenting and not self.known(j - 1):
            numbers = ""
        equation = c.box("equation", f"<b>{unit_name(j, i)}</b><p>= g({symbols})</p><span></span><p>{numbers}</p>")
        cell = nerve_cell(f"{sources[0]} … {sources[-1]}", unit_name(j, i))
        return c.box("card unit", c.status("Selected unit", equation), cell * (max(net.sizes) < 6))

    def step_card(self, net: Network, forward: Pass) -> str:
        title, words, picture, line = self.describe(net, forward)
        names = ["x"]
        for j in range(2, len(net.sizes) + 1):
            names += ["+1", f"z{sup(j)}", f"a{sup(j)}"]
        steps = c.chips("Step", "step", dict(enumerate([*names, "h"])), self.step, "steps")
        back = c.button(c.icon("previous"), "move", -1, label="Step back", key="ArrowLeft", enabled=self.step > 0)
        on = c.button(
            "Next" + c.icon("next"),
            "move",
            1,
            label="Next step",
            key="ArrowRight",
            enabled=self.step < self.last_step,
            css="primary",
        )
        columns = max(net.sizes[self.layer - 1] + 1, 4) + 2 * len(self.examples)
        size = "large" if columns < 9 and max(net.sizes) < 6 else "medium" if columns < 14 else "dense"
        return c.card(
            "step",
            c.status("Step", title),
            steps,
            c.note(words, "words"),
            c.box(f"product {size}", picture),
            f'<pre class="numpy">{line}</pre>',
            tools=back + on,
        )

    @property
    def examples(self) -> list[int]:
        return list(range(BATCH)) if self.batch else [self.example]

    def describe(self, net: Network, forward: Pass) -> tuple[str, str, str, str]:
        """This step's title, sentence, matrices and line of numpy. As in the lecture, examples are columns."""
        j, rows = self.layer, self.examples
        a, z, x = "AZX" if self.batch else "azx"
        times, gives = "<i>×</i>", "<i>→</i>"
        if self.step == 0:
            words = self.base.inputs or "The input layer computes nothing: its activations are the example itself"
            line = "A1 = X.T  # one column for each example" if self.batch else "a1 = x"
            name = f"{a}{sup(1)} = {x}{'ᵀ' * self.batch}"
            return "The input", f"{words}.", matrix(name, forward.a[0][rows].T, self.input_cell(0)), line
        if self.step == self.last_step:
            return self.answer(forward)

        before, editable = forward.a[j - 1][rows], j == 1
        biased = matrix(
            f"{a}{sup(j)}", nncore.add_bias(before).T, self.input_cell(1) if editable else self.plain_cell(None)
        )
        if self.step % 3 == BIAS:
            line = f"A{j} = np.vstack([np.ones({BATCH}), A{j}])" if self.batch else f"a{j} = np.append(1, a{j})"
            plain = matrix(f"{a}{sup(j)}", before.T, self.input_cell(0) if editable else self.plain_cell(None))
            words = f"A 1 goes on top, so that column 0 of Θ{sup(j)}, the biases, has something to multiply."
            return f"Add the bias unit to layer {j}", words, plain + gives + biased, line

        sums = forward.z[j - 1][rows].T
        if self.step % 3 == SUM:
            theta = matrix(f"Θ{sup(j)}", net.thetas[j - 1], self.weight_cell)
            words = (
                f"Each row of Θ{sup(j)} belongs to one unit of layer {j + 1}: multiply it with the column, and add up."
            )
            line = f"{z}{j + 1} = Theta{j} @ {a}{j}"
            if self.batch:
                words = "One product does all four examples, with no loop. The exercise keeps examples in rows instead."
                line += f"  # with examples in rows: A{j} @ Theta{j}.T"
            picture = theta + times + biased + "<i>=</i>" + self.result(f"{z}{sup(j + 1)}", sums)
            return f"Weigh and add: {z}{sup(j + 1)} = Θ{sup(j)} {a}{sup(j)}", words, picture, line

        picture = matrix(f"{z}{sup(j + 1)}", sums, self.plain_cell(j + 1)) + "<i>→ g →</i>"
        picture += self.result(f"{a}{sup(j + 1)}", forward.a[j][rows].T)
        line = f"{a}{j + 1} = 1 / (1 + np.exp(-{z}{j + 1}))"
        words = "The sigmoid squeezes each sum, on its own, to between 0 and 1."
        return f"Squash: {a}{sup(j + 1)} = g({z}{sup(j + 1)})", words, picture, line

    def answer(self, forward: Pass) -> tuple[str, str, str, str]:
        rows, last = self.examples, f"{'A' if self.batch else 'a'}{len(self.sizes)}"
        h, answers = forward.output[rows].T, forward.answer[rows]
        winners = nncore.one_hot(answers, len(h)).T

        def cell(i: int, k: int, value: float) -> str:
            return entry(value, "chosen" * bool(winners[i, k] and not self.covered(0)))

        picture = matrix("h(x)", h, cell) + "<i>→</i>"
        if len(h) == 1:
            picture += self.result("answer", winners)
            return "The answer", "A single output answers 1 where h ≥ 0.5.", picture, f"answer = {last} &gt;= 0.5"
        names = self.classes or [f"class {k}" for k in range(len(h))]
        picture = (
            c.box("row-names", *(f"<span>{name}</span>" for name in names)) + picture + self.result("one-hot", winners)
        )
        if self.classes and not self.covered(0):
            picture += "<i></i>" + matrix("target y", nncore.one_hot(rows, len(h)).T)
        title = "The answer" + f": {names[answers[0]]}" * (not self.batch and not self.covered(0))
        sums = ", ".join(map(fixed, h.round(2).sum(axis=0)))
        words = f"The largest output wins. Each is a sigmoid of its own, so they need not sum to 1: here, {sums}."
        words += f" The inputs: {self.base.inputs}." * bool(self.classes)
        return title, words, picture, f"answer = np.argmax({last}, axis=0)"

    def result(self, name: str, values: Array) -> str:
        hidden = self.covered(0)
        return matrix(name, values, (lambda *_: c.cover(0)) if hidden else self.plain_cell(self.layer + 1))

    def plain_cell(self, layer: int | None) -> Callable[[int, int, float], str]:
        """Entries whose rows are the units of this layer, so that the selected unit's row is marked."""
        return lambda i, _, value: entry(value, "chosen" * (self.unit == (layer, i + 1) and self.step < self.last_step))

    def input_cell(self, bias_rows: int) -> Callable[[int, int, float], str]:
        def cell(i: int, k: int, value: float) -> str:
            feature, example = i - bias_rows, self.examples[k]
            if feature < 0:
                return entry(value)
            return c.cell_box(f"x{feature + 1} of example {example + 1}", f"input:{example}:{feature}", value)

        return cell

    def weight_cell(self, i: int, k: int, value: float) -> str:
        j, name = self.layer, weight_name(self.layer, i + 1, k)
        css = f"{sign(value)} {'chosen' * (self.unit == (j + 1, i + 1))}"
        more = f'class="{css}" data-link="{j},{i + 1},{k}" data-tip="{name} = {number(value)}"'
        return c.cell_box(name, f"weight:{j}:{i + 1}:{k}", value, more)

    def folds(self) -> dict[str, Fold]:
        return {
            "why": chrome.why(
                "The names: a<sub>i</sub><sup>(j)</sup> is unit i of layer j. Θ⁽ʲ⁾ leads from layer j to the next, and "
                "Θ⁽¹⁾₂₃ is the weight into unit 2 from unit 3: first where it goes, then where it comes from.",
                "The shapes: Θ⁽ʲ⁾ has a row for each unit that it leads to, and a column for each unit that it comes "
                "from, plus one for the bias. Most bugs in this exercise are a shape that is off by that one.",
                "Features that are learned: The last layer is plain logistic regression. What is new is its input: not "
                "x itself, but the hidden activations, which training is free to shape.",
                "Several classes: K classes get K outputs, and class k’s target is 1 at output k and 0 elsewhere. Each "
                "output is a sigmoid of its own, so they need not sum to 1.",
            ),
            "code": chrome.code(
                nncore.add_bias, nncore.network.weighted_sum, nncore.network.propagate, Pass, nncore.one_hot
            ),
        }
