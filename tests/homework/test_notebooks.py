"""The starter notebooks, run as Jupyter runs them: cell by cell, each showing the value of its last line."""

import ast
import json
import re

import pytest
from threadpoolctl import threadpool_limits

from thetalab.homework.links import APP
from thetalab.homework.notebooks import NOTEBOOKS, notebook
from thetalab.homework.verdict import Verdict
from thetalab.locale import speaking
from thetalab.locations import ROOT

BLANK = re.compile(r"(?<== )\.\.\.")
ANSWERS = {
    "exercise3.ipynb": [
        "1 / (1 + np.exp(-z))",
        "sigmoid(X @ theta)",
        "np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))",
        "lam / (2 * len(y)) * np.sum(theta[1:] ** 2)",
        "X.T @ (sigmoid(X @ theta) - y) / len(y)",
        "lam / len(y) * theta[1:]",
        "y == k",
        "sigmoid(X @ all_theta.T)",
        "with_ones(sigmoid(X @ Theta1.T))",
        "sigmoid(a @ Theta2.T)",
        "np.exp(z) / np.exp(z).sum()",
    ],
    "exercise4.ipynb": [
        "sigmoid(z) * (1 - sigmoid(z))",
        "sigmoid(with_ones(sigmoid(a1 @ Theta1.T)) @ Theta2.T)",
        "-np.sum(Y * np.log(h) + (1 - Y) * np.log(1 - h)) / m",
        "lam / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))",
        "h - Y",
        "delta3 @ Theta2[:, 1:] * sigmoid_gradient(z2)",
        "delta2.T @ a1 / m",
        "delta3.T @ a2 / m",
        "lam / m * Theta1[:, 1:]",
        "lam / m * Theta2[:, 1:]",
    ],
}
CHECKS = {"exercise3.ipynb": 7, "exercise4.ipynb": 3}


def cells(name, kind, language="en", app=APP):
    with speaking(language):
        document = json.loads(notebook(name, app))
    return ["".join(cell["source"]) for cell in document["cells"] if cell["cell_type"] == kind]


def run(cells):
    """What each cell shows."""
    names, shown = {}, []
    for cell in cells:
        tree = ast.parse(cell)
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.parse("None", mode="eval").body
        exec(compile(tree, "<cell>", "exec"), names)
        shown.append(eval(compile(ast.Expression(last), "<cell>", "eval"), names))
    return shown


@pytest.mark.parametrize(("name", "within"), [("exercise3.ipynb", 0.15), ("exercise4.ipynb", 1)])
def test_with_the_blanks_filled_every_check_passes_and_the_figures_are_those_promised(name, within, capsys):
    answers = iter(ANSWERS[name])
    with threadpool_limits(1):
        shown = run([BLANK.sub(lambda blank: next(answers), cell) for cell in cells(name, "code")])
    assert next(answers, None) is None
    verdicts = [str(value) for value in shown if isinstance(value, Verdict)]
    assert [bool(re.fullmatch("✓.*", verdict)) for verdict in verdicts] == [True] * CHECKS[name]
    sentences = " ".join(re.findall(r"Expect .*", "\n".join(cells(name, "markdown"))))
    promised, got = (list(map(float, re.findall(r"([\d.]+)%", text))) for text in (sentences, capsys.readouterr().out))
    assert got == pytest.approx(promised, abs=within)
    assert promised
    for value in shown[1:]:
        assert (getattr(value, "_repr_png_", None) or value._repr_markdown_)()


@pytest.mark.parametrize("name", NOTEBOOKS)
@pytest.mark.parametrize(("language", "blank"), [("en", "blank"), ("zh", "空还没填")])
def test_with_the_blanks_empty_every_check_says_so(name, language, blank):
    setup, *rest = cells(name, "code", language)
    _, *verdicts = run([setup, *(cell for cell in rest if "check(" in cell)])
    assert [(verdict.ok, blank in str(verdict)) for verdict in verdicts] == [(False, True)] * CHECKS[name]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_chinese_notebook_has_the_same_code_and_no_english_sentence(name):
    def without_strings(language):
        return [re.sub(r"Constant\(value='.*?'\)", "", ast.dump(ast.parse(c))) for c in cells(name, "code", language)]

    assert without_strings("zh") == without_strings("en")
    comments = re.findall("#.*", "\n".join(cells(name, "code", "zh")))
    prose = re.sub(r"\$\$.*?\$\$", "", "\n".join([*cells(name, "markdown", "zh"), *comments]))
    assert not re.search("[a-z]{2,} [a-z]{2,}", prose)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_link_leads_into_the_app_in_the_notebooks_language(tab, name):
    links = re.findall(r"\]\((.*)\)", "\n".join(cells(name, "markdown", "zh", "https://school/lab/")))
    assert len(links) >= 3
    for link in links:
        page = re.fullmatch(r"https://school/lab(/.*)[?&]lang=zh", link)[1]
        assert tab(page).text("notices") == ""


def test_an_odd_address_stays_an_address():
    app = "http://a/'\")<b>\n"
    setup = cells("exercise4.ipynb", "code", app=app)[0]
    assert run([setup, "check.keywords"])[1]["app"] == app
    assert "<b>" not in "".join(cells("exercise4.ipynb", "markdown", app=app))


def test_the_copy_in_the_docs_is_current():
    copy = json.loads((ROOT / "docs" / "exercise.ipynb").read_bytes())
    assert copy == json.loads(notebook("exercise3.ipynb")), "Run `python -m scripts.notebook`."
