"""Each step of backpropagation on one example: a title, a sentence, matrices and a line of numpy."""

from markupsafe import Markup

from nncore import ACTIVATIONS, Array
from nncore.learning import backpropagate, deltas
from thetalab.engine import controls as c
from thetalab.lessons.backward.equations import fine, line, lines
from thetalab.lessons.backward.state import BackwardState
from thetalab.locale import _
from thetalab.views.markup import Child, spaced, span
from thetalab.views.product import Operand, Product, WorkedStep, read
from thetalab.views.tables import Cell, Shown, entry, printed
from thetalab.views.text import (
    factor,
    sign,
    significant,
    sub,
    sup,
    typed,
    unit_name,
    value_of,
    weight_name,
)

SLOPES = {"sigmoid": "a{j} * (1 - a{j})", "tanh": "(1 - a{j} ** 2)", "relu": "(a{j} > 0)", "linear": "1"}


def weight(value: float) -> str:
    return typed(value, 3)


def signed(i: int, k: int, shown: str) -> Markup:
    return entry(shown, sign(value_of(shown)))


class Steps:
    """The worked steps of backpropagation.

    `a[j]`, `delta[j]` and `gradient[j]` are what the page prints for layer j, counted from 1 as in the lecture.
    """

    def __init__(self, page: BackwardState) -> None:
        self.page, self.net, self.product, self.last = page, page.trained, Product(), len(page.sizes)
        self.Y, self.forward = page.Y[[page.example]], self.net.forward(page.X[[page.example]])
        self.gradients = backpropagate(self.net, self.forward, self.Y, 0)
        self.a = {j: printed(a.T, typed if j == 1 else fine) for j, a in enumerate(self.forward.a, 1)}
        self.delta = {j: printed(d.T, fine) for j, d in enumerate(deltas(self.net, self.forward, self.Y), 2)}
        self.gradient = {j: printed(g, fine) for j, g in enumerate(self.gradients, 1)}
        self.y = printed(self.Y.T, typed)

    def current(self) -> WorkedStep:
        page = self.page
        if page.step in (0, page.last_step):
            return self.update() if page.step else self.cost()
        if page.step % 2 == 0:
            return self.slopes(page.layer)
        return self.output_error() if page.step == 1 else self.hidden_error(page.layer + 1)

    def slope(self, j: int) -> Shown:
        return printed(ACTIVATIONS[self.net.activation].slope(self.forward.a[j - 1]).T, fine)

    def result(self, name: str, by_hand: Array, shown: Shown, cell: Cell = signed) -> Operand:
        covered = self.page.covered(0)
        return [
            self.product.equals(by_hand, shown),
            self.product.matrix(name, shown, (lambda i, k, text: c.cover(0)) if covered else cell),
        ]

    def cost(self) -> WorkedStep:
        last, matrix = self.last, self.product.matrix
        if self.net.output == "softmax":
            words = _("J = −log h, for the h of the right class.")
            code = f"J = -np.sum(y * np.log(a{last}))"
        else:
            words = _("Each output costs −log h if its y is 1, and −log(1 − h) if it is 0.")
            code = f"J = -np.sum(y * np.log(a{last}) + (1 - y) * np.log(1 - a{last}))"
        J = c.cover(0) if self.page.covered(0) else entry(fine(self.page.descent[self.page.taken].cost))
        picture: list[Operand] = [
            matrix("h(x)", self.a[last]),
            matrix(_("target y"), self.y),
            [self.product.sign("→"), matrix("J", [["0.000"]], lambda i, k, text: J)],
        ]
        return WorkedStep(_("How wrong is it?"), words, picture, code)

    def output_error(self) -> WorkedStep:
        j, product = self.last, self.product
        picture: list[Operand] = [
            product.matrix(f"a{sup(j)}", self.a[j]),
            [product.sign("−"), product.matrix("y", self.y)],
            self.result(f"δ{sup(j)}", read(self.a[j]) - read(self.y), self.delta[j]),
        ]
        words = _("δ is a unit’s error: how fast J rises with its z. At the output it is simply h − y.")
        return WorkedStep(
            _("The output’s error: {formula}", formula=f"δ{sup(j)} = a{sup(j)} − y"), words, picture, f"d{j} = a{j} - y"
        )

    def hidden_error(self, j: int) -> WorkedStep:
        product = self.product
        theta = printed(self.net.thetas[j - 1][:, 1:].T, weight)
        slope = self.slope(j)
        picture: list[Operand] = [
            product.matrix(f"Θ{sup(j)}ᵀ", theta, signed),
            [product.sign("×"), product.matrix(f"δ{sup(j + 1)}", self.delta[j + 1], signed)],
            [product.sign(".*"), product.matrix("g′", slope)],
            self.result(f"δ{sup(j)}", read(theta) @ read(self.delta[j + 1]) * read(slope), self.delta[j]),
        ]
        formula = {"sigmoid": "a (1 − a)", "tanh": "1 − a²", "relu": _("1 if a > 0, else 0"), "linear": "1"}[
            self.net.activation
        ]
        words = _(
            "The error flows back along the weights, without the bias’s. “.*” then multiplies each entry by its "
            "unit’s slope, g′ = {slope}.",
            slope=formula,
        )
        code = f"d{j} = (Theta{j}[:, 1:].T @ d{j + 1}) * {SLOPES[self.net.activation].format(j=j)}"
        return WorkedStep(_("Pass the error back to layer {layer}", layer=j), words, picture, code)

    def weight_cell(self, j: int) -> Cell:
        def cell(i: int, k: int, shown: str) -> Markup:
            link, name = f"{j},{i + 1},{k}", weight_name(j, i + 1, k)
            css = ("entry", sign(value_of(shown)), self.page.edge == (j, i + 1, k) and "chosen")
            return c.button(shown, "edge", link, css=css, data_link=link, data_tip=name, label=f"{name}: {shown}")

        return cell

    def slopes(self, j: int) -> WorkedStep:
        product, inputs = self.product, [["1", *(row[0] for row in self.a[j])]]
        picture: list[Operand] = [
            product.matrix(f"δ{sup(j + 1)}", self.delta[j + 1], signed),
            [product.sign("×"), product.matrix(f"a{sup(j)}ᵀ", inputs)],
            self.result(
                f"∂J/∂Θ{sup(j)}", read(self.delta[j + 1]) @ read(inputs), self.gradient[j], self.weight_cell(j)
            ),
        ]
        words = _("A weight’s gradient is the error where it ends, times the activation where it starts.")
        code = f"grad{j} = np.outer(d{j + 1}, np.append(1, a{j}))"
        return WorkedStep(_("The gradient of {theta}", theta=f"Θ{sup(j)}"), words, picture, code)

    def update(self) -> WorkedStep:
        j = self.page.edge[0]
        product = self.product
        rate = self.page.rate
        theta = printed(self.net.thetas[j - 1], weight)
        after = self.net.thetas[j - 1] - rate * self.gradients[j - 1]
        picture: list[Operand] = [
            product.matrix(f"Θ{sup(j)}", theta, signed),
            [
                product.sign(f"− {significant(rate)} ·"),
                product.matrix(f"∂J/∂Θ{sup(j)}", self.gradient[j], self.weight_cell(j)),
            ],
            self.result(
                _("new {theta}", theta=f"Θ{sup(j)}"), read(theta) - rate * read(self.gradient[j]), printed(after, fine)
            ),
        ]
        words = _("Every weight of every layer moves against its gradient, all at once.")
        return WorkedStep(_("Step downhill: Θ ← Θ − α ∂J/∂Θ"), words, picture, f"Theta{j} = Theta{j} - alpha * grad{j}")

    # The chosen weight.

    def known(self, step: int) -> bool:
        return not self.page.covering or self.page.step - self.page.covered(0) >= step

    def error_line(self, j: int, i: int) -> Child:
        name = f"δ{sub(i)}{sup(j)}"
        shown = self.delta[j][i - 1][0]
        covered = not self.known(self.page.error_step(j))
        if j == self.last:
            h, y = self.a[j][i - 1][0], self.y[i - 1][0]
            return line(name, f"{h} − {y}", value_of(h) - value_of(y), shown, covered)
        if not self.known(self.page.error_step(j + 1)):
            return None
        pairs = [
            (weight(w), row[0]) for w, row in zip(self.net.thetas[j - 1][:, i].tolist(), self.delta[j + 1], strict=True)
        ]
        terms = spaced(*(span(f"{factor(w)}·{factor(d)}", css="term") for w, d in pairs), between=" + ")
        a = self.a[j][i - 1][0]
        slope, value = {
            "sigmoid": (f"{a}·(1 − {a})", value_of(a) * (1 - value_of(a))),
            "tanh": (f"(1 − {factor(a)}·{factor(a)})", 1 - value_of(a) ** 2),
        }.get(self.net.activation) or (self.slope(j)[i - 1][0][0], value_of(self.slope(j)[i - 1][0]))
        by_hand = sum(value_of(w) * value_of(d) for w, d in pairs) * value
        return line(name, ["(", terms, ")·", span(slope, css="term")], by_hand, shown, covered)

    def chain(self) -> Markup:
        """The chain rule, from the output's error to the chosen weight's gradient, through layers of a single unit."""
        j, i, k = self.page.edge
        above = [self.error_line(layer, 1) for layer in range(self.last, j + 1, -1) if self.page.sizes[layer - 1] == 1]
        delta = self.delta[j + 1][i - 1][0]
        a = self.a[j][k - 1][0] if k else "1"
        step = self.page.error_step(j + 1)
        name = f"∂J/∂{weight_name(j, i, k)} = δ{sub(i)}{sup(j + 1)}·{unit_name(j, k)}"
        by_hand = value_of(delta) * value_of(a)
        last = self.known(step) and line(
            name, f"{delta}·{factor(a)}", by_hand, self.gradient[j][i - 1][k], not self.known(step + 1)
        )
        return lines(above, self.error_line(j + 1, i), last)
