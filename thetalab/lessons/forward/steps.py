"""Each step of the forward pass: a title, a sentence, matrices and a line of numpy."""

from collections.abc import Callable

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Forward, Network
from thetalab.engine import controls as c
from thetalab.lessons.forward.state import BIAS, SUM, ForwardState
from thetalab.lessons.small_networks import BATCH
from thetalab.locale import N_, _
from thetalab.views.product import Operand, Product, WorkedStep, read
from thetalab.views.tables import Cell, Shown, entry, printed
from thetalab.views.text import fixed, places_apart, score, sign, sup, total, typed, value_of, weight_name

FORMULAS = {
    "sigmoid": (N_("The sigmoid turns each sum, on its own, into a number between 0 and 1."), "1 / (1 + np.exp(-{z}))"),
    "tanh": (N_("tanh turns each sum, on its own, into a number between −1 and 1."), "np.tanh({z})"),
    "relu": (
        N_(
            "ReLU keeps a positive sum and makes a negative one 0. A unit that is 0 for all four examples is crossed "
            "out."
        ),
        "np.maximum(0, {z})",
    ),
    "linear": (
        N_("With no activation each sum passes unchanged, so all the layers together can do no more than one."),
        "{z}",
    ),
    "softmax": (
        N_("Softmax takes e to the power of each sum, and divides by their total. So the scores sum to 1."),
        "np.exp({z}) / np.exp({z}).sum(axis={axis}, keepdims=True)",
    ),
}


def activations(forward: Forward, layer: int, examples: list[int]) -> Shown:
    return printed(forward.a[layer - 1][examples].T, typed if layer == 1 else score)


class Steps:
    def __init__(self, page: ForwardState, net: Network, forward: Forward) -> None:
        self.page, self.net, self.forward, self.j = page, net, forward, page.layer
        self.product = Product()
        self.a, self.z = ("A", "Z") if page.batch else ("a", "z")

    def current(self) -> WorkedStep:
        if self.page.step == 0:
            return self.inputs()
        if self.page.step == self.page.last_step:
            return self.answer()
        steps = {BIAS: self.split, SUM: self.sums_with_b} if self.page.wb else {BIAS: self.bias, SUM: self.sums}
        return steps.get(self.page.step % 3, self.squash)()

    def per_example(self, name: str, shown: Shown, cell: Cell | None = None) -> Markup:
        """A matrix with a column for each example, or with W and b, a row."""
        if not self.page.wb:
            return self.product.matrix(name, shown, cell)
        return self.product.matrix(name, list(zip(*shown, strict=True)), cell and (lambda i, k, text: cell(k, i, text)))

    def meanings(self) -> list[str]:
        return [_(meaning) for meaning in self.page.base.inputs[: self.net.sizes[0]]]

    def inputs(self) -> WorkedStep:
        page = self.page
        words = " ".join(self.meanings()) or _(
            "The input layer computes nothing: its activations are the example itself."
        )
        name, line = ("A⁽¹⁾ = Xᵀ", "A1 = X.T  # one column for each example") if page.batch else ("a⁽¹⁾ = x", "a1 = x")
        if page.batch and page.wb:
            name, line = "A⁽¹⁾ = X", "A1 = X  # one row for each example"
        return WorkedStep(
            _("The input"),
            words,
            [self.per_example(name, activations(self.forward, 1, page.examples), self.input_cell(0))],
            line,
        )

    def biased(self) -> Shown:
        return [["1"] * len(self.page.examples), *activations(self.forward, self.j, self.page.examples)]

    def layer_matrix(self, bias_rows: int) -> Markup:
        cell = self.input_cell(bias_rows) if self.j == 1 else None
        return self.per_example(f"{self.a}{sup(self.j)}", self.biased()[1 - bias_rows :], cell)

    def bias(self) -> WorkedStep:
        j = self.j
        line = f"A{j} = np.vstack([np.ones({BATCH}), A{j}])" if self.page.batch else f"a{j} = np.append(1, a{j})"
        words = _(
            "A 1 goes on top, so that column 0 of {theta}, the biases, has something to multiply.", theta=f"Θ{sup(j)}"
        )
        picture = [self.layer_matrix(0), self.product.sign("→"), self.layer_matrix(1)]
        return WorkedStep(_("Add the bias unit to layer {layer}", layer=j), words, picture, line)

    def shown_sums(self) -> Shown:
        return printed(self.forward.z[self.j - 1][self.page.examples].T, total)

    def sums(self) -> WorkedStep:
        j, a, z = self.j, self.a, self.z
        theta, sums = printed(self.net.thetas[j - 1], typed), self.shown_sums()
        line = f"{z}{j + 1} = Theta{j} @ {a}{j}"
        if self.page.batch:
            words = _("One product does all four examples, with no loop. The exercise keeps examples in rows instead.")
            line += f"  # with examples in rows: A{j} @ Theta{j}.T"
        else:
            words = _(
                "Each row of {theta} belongs to one unit of layer {layer}: multiply it with the column, and add up.",
                theta=f"Θ{sup(j)}",
                layer=j + 1,
            )
        picture: list[Operand] = [
            self.product.matrix(f"Θ{sup(j)}", theta, self.weight_cell),
            [self.product.sign("×"), self.layer_matrix(1)],
            [self.product.equals(read(theta) @ read(self.biased()), sums), self.result(f"{z}{sup(j + 1)}", sums)],
        ]
        return WorkedStep(
            _("Weigh and add: {formula}", formula=f"{z}{sup(j + 1)} = Θ{sup(j)} {a}{sup(j)}"), words, picture, line
        )

    def w_and_b(self) -> tuple[Shown, Shown, Markup, Markup]:
        j, theta = self.j, self.net.thetas[self.j - 1]
        W, b = printed(theta[:, 1:].T, typed), printed(theta[:, :1].T, typed)
        weights = self.product.matrix(f"W{sup(j)}", W, lambda i, k, text: self.weight_cell(k, i + 1, text))
        return W, b, weights, self.product.matrix(f"b{sup(j)}", b, lambda i, k, text: self.weight_cell(k, 0, text))

    def split(self) -> WorkedStep:
        j = self.j
        theta = self.product.matrix(f"Θ{sup(j)}", printed(self.net.thetas[j - 1], typed))
        weights, biases = self.w_and_b()[2:]
        words = _("There is no bias unit. b holds column 0 of Θ, and W holds the rest, with a column for each unit.")
        line = f"W{j}, b{j} = Theta{j}[:, 1:].T, Theta{j}[:, 0]"
        return WorkedStep(
            _("{theta} as W and b", theta=f"Θ{sup(j)}"), words, [theta, [self.product.sign("→"), weights], biases], line
        )

    def sums_with_b(self) -> WorkedStep:
        j, a, z, sums = self.j, self.a, self.z, self.shown_sums()
        W, b, weights, biases = self.w_and_b()
        by_hand = read(self.biased()[1:]).T @ read(W) + read(b)
        picture: list[Operand] = [
            self.layer_matrix(0),
            [self.product.sign("×"), weights],
            [self.product.sign("+"), biases],
            [self.product.equals(by_hand.T, sums), self.result(f"{z}{sup(j + 1)}", sums)],
        ]
        title = _("Weigh and add: {formula}", formula=f"{z}{sup(j + 1)} = {a}{sup(j)} W{sup(j)} + b{sup(j)}")
        words = _("Multiply the row with each column of W, add up, and add that unit’s b.")
        return WorkedStep(title, words, picture, f"{z}{j + 1} = {a}{j} @ W{j} + b{j}")

    def squash(self) -> WorkedStep:
        j = self.j + 1
        a, z = f"{self.a}{sup(j)}", f"{self.z}{sup(j)}"
        picture: list[Operand] = [
            self.per_example(z, self.shown_sums(), self.unit_cell),
            self.product.sign("→ g →"),
            self.result(a, activations(self.forward, j, self.page.examples)),
        ]
        kind = self.net.output if j == len(self.net.sizes) else self.net.activation
        words, formula = FORMULAS[kind]
        line = f"{self.a}{j} = " + formula.format(z=f"{self.z}{j}", axis=-self.page.wb)
        return WorkedStep(_("Activate: {formula}", formula=f"{a} = g({z})"), _(words), picture, line)

    def answer(self) -> WorkedStep:
        page, last = self.page, f"{self.a}{len(self.net.sizes)}"
        h = self.forward.output[page.examples].T
        answers = self.forward.answer[page.examples]
        open_ = not page.covered(0)
        winners = printed(nncore.one_hot(answers, len(h)).T, typed)

        def cell(i: int, k: int, shown: str) -> Markup:
            return entry(shown, (winners[i][k] == "1" and open_ and "chosen",))

        if len(h) == 1:
            single = [
                self.product.matrix("h(x)", printed(h, score), cell),
                self.product.sign("→"),
                self.result(_("answer"), winners, self.product.matrix),
            ]
            return WorkedStep(
                _("The answer"), _("A single output answers 1 where h ≥ 0.5."), single, f"answer = {last} >= 0.5"
            )
        places = min(
            max(places_apart(second, best, 2) for second, best in np.sort(h.T)[:, -2:].tolist()), 5
        )  # Enough to see the largest.
        scores = printed(h, lambda value: fixed(value, places))
        names = page.classes or [_("class {k}", k=k) for k in range(len(h))]
        picture: list[Operand] = [
            [self.product.names(names), self.product.matrix("h(x)", scores, cell)],
            [self.product.sign("→"), self.result(_("one-hot"), winners, self.product.matrix)],
        ]
        if page.classes and open_:
            picture.append(self.product.matrix(_("target y"), printed(nncore.one_hot(page.examples, len(h)).T, typed)))
        title = _("The answer: {name}", name=names[answers[0]]) if open_ and not page.batch else _("The answer")
        sums = ", ".join(fixed(value, places) for value in read(scores).sum(axis=0))
        words = _(
            "The largest output wins. Each is a sigmoid of its own, so they need not sum to 1: here, {sums}.", sums=sums
        )
        if self.net.output == "softmax":
            words = _(
                "The largest output wins. With softmax the scores sum to 1, so each can be read as a probability."
            )
        return WorkedStep(
            title, " ".join([words, *self.meanings()]), picture, f"answer = np.argmax({last}, axis={-page.wb})"
        )

    def result(self, name: str, shown: Shown, draw: Callable[[str, Shown, Cell], Markup] | None = None) -> Markup:
        return (draw or self.per_example)(
            name, shown, (lambda i, k, text: c.cover(0)) if self.page.covered(0) else self.unit_cell
        )

    def unit_cell(self, i: int, k: int, shown: str) -> Markup:
        """An entry of a matrix whose rows are the next layer's units. Those of the selected unit are marked."""
        return entry(
            shown, (self.page.unit == (self.j + 1, i + 1) and self.page.step < self.page.last_step and "chosen",)
        )

    def input_cell(self, bias_rows: int) -> Cell:
        def cell(i: int, k: int, shown: str) -> Markup:
            feature, example = i - bias_rows, self.page.examples[k]
            if feature < 0:
                return entry(shown)
            label = _("x{feature} of example {example}", feature=feature + 1, example=example + 1)
            return c.cell_box(label, f"input:{example}:{feature}", shown)

        return cell

    def weight_cell(self, i: int, k: int, shown: str) -> Markup:
        j, name = self.j, weight_name(self.j, i + 1, k)
        css = (sign(value_of(shown)), self.page.unit == (j + 1, i + 1) and "chosen")
        return c.cell_box(
            name, f"weight:{j}:{i + 1}:{k}", shown, css=css, data_link=f"{j},{i + 1},{k}", data_tip=f"{name} = {shown}"
        )
