"""The same forward pass at the exercise's size: all 5000 digits at once, in rows, and one of them as pictures."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import nncore
from nncore import Network
from thetalab.data.digits import CLASSES, built_in_digits
from thetalab.engine import controls as c
from thetalab.lessons.forward.state import BIAS, SUM, ForwardState
from thetalab.lessons.forward.steps import FORMULAS
from thetalab.locale import _
from thetalab.views import charts, digit_figures, raster
from thetalab.views.blocks import Block, blocks, strip
from thetalab.views.markup import Child, bold, box, tag
from thetalab.views.text import percent, sup


class Stage(NamedTuple):
    """One step: what it says, its line of numpy, and the matrices of that line with the signs between them."""

    title: str
    words: str
    numpy: str
    picture: list[Block | str]
    error: str = ""  # What numpy says to it.


class Pass:
    """A network's matrices of z and a for all the digits. All visitors share one."""

    def __init__(self, net: Network) -> None:
        digits = built_in_digits()
        self.net, self.y = net, digits.y
        forward = net.forward(digits.X)
        self.a, self.z, self.answers = forward.a, forward.z, forward.answer
        self.A = [Block.of(f"A{j}", a, signed=j > 1 and a.min() < 0) for j, a in enumerate(self.a, 1)]
        self.biased = [
            Block.of(f"A{j}", nncore.add_bias(a), signed=j > 1 and a.min() < 0) for j, a in enumerate(self.a[:-1], 1)
        ]
        self.Z = [Block.of(f"Z{j}", z, signed=True) for j, z in enumerate(self.z, 2)]
        self.thetas = [Block.of(f"Theta{j}", theta, signed=True, rows=False) for j, theta in enumerate(net.thetas, 1)]
        self.turned = [
            Block.of(f"Theta{j}.T", theta.T, signed=True, rows=False) for j, theta in enumerate(net.thetas, 1)
        ]
        self.Y = Block.of("Y", nncore.one_hot(self.y, CLASSES))
        self.p, self.labels = Block.of("p", self.answers / 9), Block.of("y", self.y / 9)


def _inputs(whole: Pass) -> Stage:
    words = _("Each of the {count} digits is one row of X, with its 400 pixels side by side.", count=len(whole.y))
    return Stage(_("The input"), words, "A1 = X", [whole.A[0]._replace(name="X")])


def _bias(whole: Pass, j: int, slip: str) -> Stage:
    title = _("Add the bias unit to layer {layer}", layer=j)
    line = f"A{j} = np.column_stack([np.ones(len(X)), A{j}])"
    if slip == "bias":
        return Stage(
            title, _("This line is left out, on purpose. See what the next one does."), f"# {line}", [whole.A[j - 1]]
        )
    words = _(
        "A column of ones goes in front, so that column 0 of {theta} has something to multiply.", theta=f"Θ{sup(j)}"
    )
    return Stage(title, words, line, [whole.A[j - 1], "→", whole.biased[j - 1]])


def _product(whole: Pass, j: int, slip: str) -> Stage:
    left = whole.A[j - 1] if slip == "bias" else whole.biased[j - 1]
    right = whole.thetas[j - 1] if slip == "transpose" else whole.turned[j - 1]
    title = _("Weigh and add: {formula}", formula=f"Z{sup(j + 1)} = A{sup(j)} Θ{sup(j)}ᵀ")
    line = f"Z{j + 1} = A{j} @ {right.name}"
    try:
        np.broadcast_to(0.0, (1, left.shape[1])) @ np.broadcast_to(
            0.0, right.shape
        )  # numpy's own verdict on the shapes.
    except ValueError as error:
        words = _(
            "The left matrix has {columns} columns, but the right one has {rows} rows. They must be equal.",
            columns=left.shape[1],
            rows=right.shape[0],
        )
        return Stage(title, words, line, [left, "@", right], f"ValueError: {error}")
    words = _("One product gives every unit’s z for every digit. With the examples in rows, Θ must be transposed.")
    shapes = f"  # {left.shape} @ {whole.thetas[j - 1].shape}ᵀ"
    return Stage(title, words, line + shapes, [left, "@", right, "=", whole.Z[j - 1]])


def _activation(whole: Pass, j: int) -> Stage:
    kind = whole.net.output if j == len(whole.a) else whole.net.activation
    words, formula = _(FORMULAS[kind][0]), FORMULAS[kind][1]
    if kind == "relu":  # The small network's sentence speaks of its four examples.
        words = _("ReLU keeps a positive sum, and makes a negative one 0.")
    line = f"A{j} = " + formula.format(z=f"Z{j}", axis=1)
    title = _("Activate: {formula}", formula=f"A{sup(j)} = g(Z{sup(j)})")
    return Stage(title, words, line, [whole.Z[j - 2], "→", whole.A[j - 1]])


def _answers(whole: Pass) -> Stage:
    share = percent(nncore.accuracy(whole.y, whole.answers))
    words = _(
        "In each row the largest output wins. That is the label in {share} of all {count} rows.",
        share=share,
        count=len(whole.y),
    )
    return Stage(_("The answer"), words, f"p = np.argmax(A{len(whole.a)}, axis=1)", [whole.A[-1], "→", whole.p])


def _labels(whole: Pass) -> Stage:
    words = _(
        "Training wants each row of outputs to be its label’s one-hot row. The digits are sorted, so Y is a staircase."
    )
    return Stage(_("The labels, one-hot"), words, "Y = np.eye(10)[y]", [whole.labels, "→", whole.Y, "≈", whole.A[-1]])


def stage_at(page: ForwardState, whole: Pass) -> Stage:
    step, j = page.step, (page.step + 2) // 3
    if step == 0:
        return _inputs(whole)
    if j == len(whole.a):
        return _answers(whole) if step % 3 == BIAS else _labels(whole)
    if step % 3 in (BIAS, SUM):
        return (_bias if step % 3 == BIAS else _product)(whole, j, page.slip)
    return _activation(whole, j + 1)


def tools(page: ForwardState) -> Child:
    slips = {"": _("Nothing"), "bias": _("The bias"), "transpose": _("The .T")}
    return c.labelled(_("Leave out"), c.chips(_("Leave out"), "slip", slips, page.slip), "push")


def hint(page: ForwardState) -> str:
    if page.loaded:
        return _("These are the weights that you loaded. Press Next: the steps are those of the small network.")
    return _("This is the exercise’s network, on real digits. Press Next: the steps are those of the small network.")


def _one_digit(page: ForwardState, whole: Pass) -> Markup:
    """The followed row of each matrix, as far as the steps have come."""
    i, last = page.sample, len(whole.a)
    known = 1 + min(page.step // 3, last - 1)
    body: list[Child] = [
        box(
            "row",
            digit_figures.picture(raster.ink(whole.a[0][i]), _("Sample {sample}", sample=i)),
            c.note(_("labelled"), " ", bold(int(whole.y[i]))),
        ),
        c.note(_("Its row of X: {count} pixels", count=whole.net.sizes[0])),
        strip(whole.a[0][i]),
    ]
    for j in range(2, last):
        words = _("Its row of {matrix}: {count} hidden units", matrix=f"A{j}", count=whole.net.sizes[j - 1])
        body += [c.note(words), strip(whole.a[j - 1][i] if j <= known else None)]
    answer = int(whole.answers[i]) if known == last else None
    scores = whole.a[-1][i] if known == last else np.zeros(CLASSES)
    body += [
        c.note(_("Its row of {matrix}: ten outputs", matrix=f"A{last}")),
        charts.score_bars(scores, answer, (400, 96), _("The outputs")),
        c.status(_("Answer"), answer is not None and _("The largest is {digit}.", digit=bold(answer))),
    ]
    another = c.button(_("Another digit"), "another")
    return page.card("network", _("Row {row}", row=i), body, tools=another, css="one-digit")


def stage(page: ForwardState) -> Child:
    whole = page.visitor.shared(Pass, page.exercise_net)
    now, layers = stage_at(page, whole), range(2, len(whole.a) + 1)
    names = ["X", *(name for j in layers for name in ("+1", f"Z{sup(j)}", f"A{sup(j)}")), "p", "Y"]
    figure = page.elastic("blocks", (700, 330), lambda size: blocks(now.picture, page.sample / len(whole.y), size))
    card = page.card(
        "step",
        c.status(_("Step"), now.title),
        c.chips(_("Step"), "step", dict(enumerate(names[: page.last_step + 1])), page.step, "steps"),
        c.note(now.words, css="words"),
        figure,
        tag("pre", now.numpy, css="numpy"),
        now.error and c.status(_("numpy’s error"), tag("pre", now.error), css="warning"),
        tools=c.back_and_next(page.step, page.last_step),
    )
    return [_one_digit(page, whole), card]
