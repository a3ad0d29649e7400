"""A worksheet and its answer key, as two pages that fit both A4 and Letter."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import nncore
from nncore import Array
from thetalab.data import logic
from thetalab.homework.questions import Quiz, make_quiz
from thetalab.locale import _
from thetalab.views import palette
from thetalab.views.text import fixed, number

WIDTH, HEIGHT, LEFT, THIRD, ROW = 210, 279, 18, 60, 6.5  # Millimetres.
ANSWER = palette.THEMED["blue-text"][0]


class Page:
    """A sheet of paper, measured in millimetres from its top left. Answers appear only on the key."""

    def __init__(self, key: bool) -> None:
        self.key = key
        self.figure = Figure(figsize=(WIDTH / 25.4, HEIGHT / 25.4))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.axes.set_axis_off()

    def say(self, x: float, y: float, words: str, size: float = 10.5, bold: bool = False, align: str = "left") -> None:
        self.axes.text(x, y, words, size=size, weight="bold" if bold else "normal", ha=align, va="center")

    def answer(self, x: float, y: float, words: str, name: str) -> None:
        if self.key:
            self.axes.text(x, y, words, size=10.5, weight="bold", color=ANSWER, ha="center", va="center", gid=name)

    def grid(
        self,
        x: float,
        y: float,
        head: Sequence[str],
        given: Sequence[Sequence[str]],
        asked: Sequence[Sequence[str]],
        name: str,
        cell: float = 12.5,
    ) -> None:
        """A table whose rows are the `given` entries and then the `asked` ones."""
        for k, words in enumerate(head):
            self.say(x + (k + 0.5) * cell, y - ROW / 2, words, align="center")
        for i, (known, unknown) in enumerate(zip(given, asked, strict=True)):
            for k, words in enumerate([*known, *unknown]):
                self.axes.add_patch(
                    Rectangle((x + k * cell, y + i * ROW), cell, ROW, fill=False, lw=0.6, color=palette.GREY)
                )
                centre = x + (k + 0.5) * cell, y + (i + 0.55) * ROW
                if k < len(known):
                    self.say(*centre, words, align="center")
                else:
                    self.answer(*centre, words, name)

    def gate_line(self, x: float, y: float, gate: str) -> None:
        self.say(x, y, _("Gate:"))
        self.axes.plot([x + 11, x + 50], [y + 2.5] * 2, lw=0.6, color=palette.GREY)
        self.answer(x + 30, y, gate, "gate")


def _words(matrix: Array) -> list[list[str]]:
    return [[number(value) for value in row] for row in matrix.tolist()]


def draw(quiz: Quiz, seed: int, key: bool) -> Figure:
    page, rows = Page(key), _words(logic.ROWS)
    page.say(LEFT, 17, _("Neurons as logic gates: answers") if key else _("Neurons as logic gates"), 17, bold=True)
    corner = _("Sheet {seed}", seed=seed) if key else _("Sheet {seed}      Name: ____________", seed=seed)
    page.say(WIDTH - LEFT, 17, corner, align="right")
    page.say(LEFT, 26, _("z = θ₀ + θ₁x₁ + θ₂x₂ and h = g(z) = 1 / (1 + exp(−z)). The output is 1 where z ≥ 0."))

    page.say(LEFT, 39, _("1. Fill in each truth table, and name the gate."), 12, bold=True)
    for n, neuron in enumerate(quiz.neurons):
        x, forward = LEFT + n * THIRD, neuron.forward(logic.ROWS)
        page.say(x, 48, f"Θ = [{', '.join(_words(neuron.thetas[0])[0])}]")
        asked = [[number(z), str(out)] for z, out in zip(forward.z[0][:, 0], forward.answer, strict=True)]
        page.grid(x, 59, ["x₁", "x₂", "z", _("out")], rows, asked, f"table {n}")
        page.gate_line(x, 93, logic.neuron_name(neuron.thetas[0][0]))

    task = (
        _("2. Find weights for each table. Many are right; here is one.")
        if key
        else _("2. Find weights for each table.")
    )
    page.say(LEFT, 108, task, 12, bold=True)
    for n, table in enumerate(quiz.tables):
        x = LEFT + n * THIRD
        page.grid(
            x,
            120,
            ["x₁", "x₂", _("out")],
            [[*row, str(out)] for row, out in zip(rows, table, strict=True)],
            [[]] * 4,
            "",
            50 / 3,
        )
        page.grid(x, 156, ["θ₀", "θ₁", "θ₂"], [[]], _words(nncore.build_gate(table).thetas[0]), f"theta {n}", 50 / 3)

    forward = quiz.net.forward(quiz.x)
    page.say(
        LEFT,
        177,
        _(
            "3. Run this 2-2-1 network on x₁ = {x1}, x₂ = {x2}, to two decimals.",
            x1=number(quiz.x[0]),
            x2=number(quiz.x[1]),
        ),
        12,
        bold=True,
    )
    for j, (theta, top) in enumerate(zip(quiz.net.thetas, (190, 214), strict=True)):
        sup, inputs = ("⁽¹⁾", "⁽²⁾", "⁽³⁾")[j : j + 2], "xa"[j]
        page.say(LEFT, top + len(theta) * ROW / 2, f"Θ{sup[0]}", 12)
        page.grid(LEFT + 12.5, top, [_("bias"), f"{inputs}₁", f"{inputs}₂"], _words(theta), [[]] * len(theta), "")
        asked = [[fixed(z), fixed(a)] for z, a in zip(forward.z[j][0], forward.a[j + 1][0], strict=True)]
        page.grid(
            LEFT + THIRD,
            top,
            [f"z{sup[1]}", ("a⁽²⁾ = g(z)", "h(x) = g(z)")[j]],
            [[]] * len(theta),
            asked,
            f"layer {j}",
            25,
        )
    page.grid(LEFT + 2 * THIRD, 214, [_("output")], [[]], [[str(forward.answer[0])]], "output", 25)

    zs = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5]
    page.say(LEFT, 238, _("Values of the sigmoid. For a negative z, g(z) = 1 − g(−z). Between two values, estimate."))
    values = [["z", *map(number, zs)], ["g(z)", *(fixed(g) for g in nncore.sigmoid(zs))]]
    page.grid(LEFT, 244, [], values, [[], []], "", 170 / 11)
    return page.figure


def worksheet_pdf(seed: int) -> bytes:
    file, quiz = BytesIO(), make_quiz(seed)
    with PdfPages(file, metadata={"Title": f"ThetaLab worksheet {seed}", "CreationDate": None}) as pdf:
        for key in (False, True):
            pdf.savefig(draw(quiz, seed, key))
    return file.getvalue()
