"""The starter notebook, run as Jupyter runs it: cell by cell, each showing the value of its last line."""

import ast
import json
import re

import pytest
from threadpoolctl import threadpool_limits

from thetalab.homework.verdict import Verdict
from thetalab.locations import ROOT

BLANK = re.compile(r"(?<== )\.\.\.")
ANSWERS = [
    "1 / (1 + np.exp(-z))",
    "sigmoid(X @ theta)",
    "-np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))",
    "lam / (2 * len(y)) * np.sum(theta[1:] ** 2)",
    "X.T @ (sigmoid(X @ theta) - y) / len(y)",
    "lam / len(y) * theta[1:]",
    "y == k",
    "sigmoid(with_ones(X) @ all_theta.T)",
    "sigmoid(with_ones(a) @ Theta1.T)",
    "sigmoid(with_ones(a) @ Theta2.T)",
    "np.exp(z) / np.exp(z).sum()",
]


@pytest.fixture
def cells():
    notebook = json.loads((ROOT / "docs" / "exercise.ipynb").read_text(encoding="utf-8"))
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def run(cells):
    """What each cell shows."""
    names, shown = {}, []
    for cell in cells:
        tree = ast.parse(cell)
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.parse("None", mode="eval").body
        exec(compile(tree, "<cell>", "exec"), names)
        shown.append(eval(compile(ast.Expression(last), "<cell>", "eval"), names))
    return shown


def test_with_the_blanks_filled_every_check_passes_and_the_figures_are_those_promised(cells, capsys):
    answers = iter(ANSWERS)
    with threadpool_limits(1):
        shown = run([BLANK.sub(lambda blank: next(answers), cell) for cell in cells])
    assert next(answers, None) is None
    assert [value.ok for value in shown if isinstance(value, Verdict)] == [True] * 7
    figures = [float(figure) for figure in re.findall(r"([\d.]+)%", capsys.readouterr().out)]
    assert figures == pytest.approx([94.7, 90.7, 94.4], abs=0.15)
    for value in shown[1:]:
        assert (getattr(value, "_repr_png_", None) or value._repr_markdown_)()


def test_with_the_blanks_empty_every_check_fails_and_none_raises(cells):
    _, *verdicts = run([cells[0], *(cell for cell in cells if "check(" in cell)])
    assert [verdict.ok for verdict in verdicts] == [False] * 7
