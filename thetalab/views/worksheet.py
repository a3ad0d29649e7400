"""Worksheets and their answer key, on pages that fit both A4 and Letter."""

from collections.abc import Callable, Collection, Sequence
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import nncore
from nncore import ACTIVATIONS, Array
from nncore.network import weighted_sum
from thetalab.data import logic
from thetalab.homework.questions import TOPICS, Quiz, make_quiz
from thetalab.locale import _
from thetalab.views import palette
from thetalab.views.fonts import families
from thetalab.views.text import fixed, number, sup

WIDTH, HEIGHT, LEFT, THIRD, ROW = 210, 279, 18, 60, 6.5  # Millimetres.
ANSWER = palette.THEMED["blue-text"][0]


class Paper:
    """A sheet of paper, measured in millimetres from its top left. Answers appear only on the key."""

    def __init__(self, key: bool) -> None:
        self.key = key
        self.figure = Figure(figsize=(WIDTH / 25.4, HEIGHT / 25.4))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.axes.set_axis_off()

    def say(self, x: float, y: float, words: str, size: float = 10.5, bold: bool = False, align: str = "left") -> None:
        self.axes.text(
            x, y, words, size=size, weight="bold" if bold else "normal", ha=align, va="center", family=families()
        )

    def answer(self, x: float, y: float, words: str, name: str) -> None:
        if self.key:
            self.axes.text(
                x,
                y,
                words,
                size=10.5,
                weight="bold",
                color=ANSWER,
                ha="center",
                va="center",
                gid=name,
                family=families(),
            )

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


def _by_hand(values: Array) -> Array:
    """The values to two decimals, with halves rounded away from 0.

    The key goes on from these numbers, as a student does.
    """
    return np.round(values + 1e-9 * np.sign(values), 2)


def _tables(paper: Paper, quiz: Quiz, number_: int, top: float) -> None:
    paper.say(LEFT, top, _("{n}. Fill in each truth table, and name the gate.", n=number_), 12, bold=True)
    for n, neuron in enumerate(quiz.neurons):
        x, forward = LEFT + n * THIRD, neuron.forward(logic.ROWS)
        paper.say(x, top + 9, f"Θ = [{', '.join(_words(neuron.thetas[0])[0])}]")
        asked = [[number(z), str(out)] for z, out in zip(forward.z[0][:, 0], forward.answer, strict=True)]
        paper.grid(x, top + 20, ["x₁", "x₂", "z", _("out")], _words(logic.ROWS), asked, f"table {n}")
        paper.gate_line(x, top + 54, logic.neuron_name(neuron.thetas[0][0]))


def _weights(paper: Paper, quiz: Quiz, number_: int, top: float) -> None:
    task = (
        _("{n}. Find weights for each table. Many are right; here is one.", n=number_)
        if paper.key
        else _("{n}. Find weights for each table.", n=number_)
    )
    paper.say(LEFT, top, task, 12, bold=True)
    for n, table in enumerate(quiz.tables):
        x = LEFT + n * THIRD
        given = [[*row, str(out)] for row, out in zip(_words(logic.ROWS), table, strict=True)]
        paper.grid(x, top + 12, ["x₁", "x₂", _("out")], given, [[]] * 4, "", 50 / 3)
        paper.grid(
            x, top + 48, ["θ₀", "θ₁", "θ₂"], [[]], _words(nncore.build_gate(table).thetas[0]), f"theta {n}", 50 / 3
        )


def _theta(paper: Paper, top: float, j: int, theta: Array) -> None:
    inputs = "xa"[j - 1]
    paper.say(LEFT, top + len(theta) * ROW / 2, f"Θ{sup(j)}", 12)
    paper.grid(LEFT + 12.5, top, [_("bias"), f"{inputs}₁", f"{inputs}₂"], _words(theta), [[]] * len(theta), "")


def _forward(paper: Paper, quiz: Quiz, number_: int, top: float) -> None:
    x1, x2 = map(number, quiz.x)
    paper.say(
        LEFT,
        top,
        _("{n}. Run this 2-2-1 network on x₁ = {x1}, x₂ = {x2}, to two decimals.", n=number_, x1=x1, x2=x2),
        12,
        bold=True,
    )
    a = quiz.x
    for j, (theta, down) in enumerate(zip(quiz.net.thetas, (13, 37), strict=True)):
        _theta(paper, top + down, j + 1, theta)
        z = _by_hand(weighted_sum(theta, a))
        a = _by_hand(nncore.sigmoid(z))
        head = [f"z{sup(j + 2)}", ("a⁽²⁾ = g(z)", "h(x) = g(z)")[j]]
        asked = [[*map(fixed, pair)] for pair in zip(z, a, strict=True)]
        paper.grid(LEFT + THIRD, top + down, head, [[]] * len(theta), asked, f"layer {j}", 25)
    paper.grid(LEFT + 2 * THIRD, top + 37, [_("output")], [[]], [[str(int(nncore.fires(z)[0]))]], "output", 25)


def _backward(paper: Paper, quiz: Quiz, number_: int, top: float) -> None:
    theta = quiz.last.thetas[0]
    h = _by_hand(quiz.last.forward(quiz.hidden).output[0])[0]
    delta = h - quiz.y
    gradient = _by_hand(delta * nncore.add_bias(quiz.hidden[None]))
    hidden = _by_hand(delta * theta[0, 1:] * ACTIVATIONS["sigmoid"].slope(quiz.hidden))
    paper.say(
        LEFT, top, _("{n}. Take one step of backpropagation with α = 1, to two decimals.", n=number_), 12, bold=True
    )
    paper.say(
        LEFT,
        top + 8,
        f"a₁⁽²⁾ = {number(quiz.hidden[0])},  a₂⁽²⁾ = {number(quiz.hidden[1])},  h(x) = {fixed(h)},  y = {quiz.y}",
    )
    _theta(paper, top + 20, 2, theta)
    paper.grid(
        LEFT + THIRD, top + 20, ["δ⁽³⁾", "δ₁⁽²⁾", "δ₂⁽²⁾"], [[]], [[*map(fixed, [delta, *hidden])]], "deltas", 50 / 3
    )
    for x, name, values in (
        (LEFT + THIRD, "∂J/∂Θ⁽²⁾", gradient),
        (LEFT + 2 * THIRD, _("new {theta}", theta="Θ⁽²⁾"), theta - gradient),
    ):
        paper.grid(x, top + 37, ["", name, ""], [[]], [[*map(fixed, values[0])]], "step", 50 / 3)


def _sigmoid(paper: Paper, quiz: Quiz, number_: int, top: float) -> None:
    zs = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5]
    paper.say(LEFT, top, _("Values of the sigmoid. For a negative z, g(z) = 1 − g(−z). Between two values, estimate."))
    paper.grid(
        LEFT, top + 6, [], [["z", *map(number, zs)], ["g(z)", *map(fixed, nncore.sigmoid(zs))]], [[], []], "", 170 / 11
    )


type Block = tuple[Callable[[Paper, Quiz, int, float], None], int]  # What draws it, and its height.
BLOCKS: dict[str, list[Block]] = {
    "tables": [(_tables, 69)],
    "weights": [(_weights, 69)],
    "forward": [(_forward, 59), (_sigmoid, 31)],
    "backward": [(_backward, 58)],
}


def draw(seed: int, topics: Collection[str], key: bool) -> list[Figure]:
    """One variant's pages."""
    quiz = make_quiz(seed)
    papers = list[Paper]()
    top = float(HEIGHT)
    for n, topic in enumerate((topic for topic in TOPICS if topic in topics), 1):
        if top + sum(height for block, height in BLOCKS[topic]) > HEIGHT - 10:
            papers.append(paper := Paper(key))
            paper.say(
                LEFT, 17, _("Neurons as logic gates: answers") if key else _("Neurons as logic gates"), 17, bold=True
            )
            corner = _("Sheet {seed}", seed=seed) if key else _("Sheet {seed}      Name: ____________", seed=seed)
            paper.say(WIDTH - LEFT, 17, corner, align="right")
            paper.say(
                LEFT, 26, _("z = θ₀ + θ₁x₁ + θ₂x₂ and h = g(z) = 1 / (1 + exp(−z)). The output is 1 where z ≥ 0.")
            )
            top = 39
        for block, height in BLOCKS[topic]:
            block(papers[-1], quiz, n, top)
            top += height
    return [paper.figure for paper in papers]


def worksheet_pdf(seed: int, variants: int = 1, topics: Collection[str] = TOPICS[:3], key: bool = False) -> bytes:
    """The sheets numbered from `seed` on, or their key."""
    file = BytesIO()
    with PdfPages(file, metadata={"Title": f"ThetaLab worksheet {seed}", "CreationDate": None}) as pdf:
        for variant in range(seed, seed + variants):
            for figure in draw(variant, topics, key):
                pdf.savefig(figure)
                figure.clear()  # Its parts refer to each other, and would stay until the next collection.
    return file.getvalue()
