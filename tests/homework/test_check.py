"""`check` passes right functions in many styles, and gives every other function a true verdict."""

import doctest
import functools
import locale
import re
import sys

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import special
from sklearn.linear_model import LogisticRegression

from tests.homework.solutions import SOLUTIONS, edited, function_of
from thetalab import check
from thetalab.homework import cases, language
from thetalab.homework.exercises import EXERCISES, OTHER_NAMES, RIGHT
from thetalab.homework.slips import SLIPS
from thetalab.locale import speaking
from thetalab.locations import ROOT

cost, gradient = function_of("lecture.cost"), function_of("lecture.gradient")
predict, softmax = function_of("lecture.predict"), function_of("lecture.softmax")
sigmoid = function_of("lecture.sigmoid")


@pytest.mark.parametrize("solution", SOLUTIONS)
def test_a_right_function_passes(solution):
    verdict = check(SOLUTIONS[solution], function_of(solution))
    assert (verdict.ok, verdict.slip) == (True, None), verdict
    assert str(verdict).startswith("✓")


def by_scikit_learn(X, y, K, lam):
    fits = [LogisticRegression(alpha=lam).fit(X, y == k) for k in range(K)]
    return [[*fit.intercept_, *fit.coef_[0]] for fit in fits]


class Model:
    def cost(self, theta, X, y, lam):
        return cost(theta, X, y, lam)


def with_epsilon(theta, X, y, lam):
    h = sigmoid(X @ theta)
    return -np.mean(y * np.log(h + 1e-5) + (1 - y) * np.log(1 - h + 1e-5)) + lam * sum(theta[1:] ** 2) / (2 * len(y))


UNUSUAL = {
    "sigmoid: a compiled function": special.expit,
    "sigmoid: vectorised": np.vectorize(lambda z: 1 / (1 + np.e**-z)),
    "sigmoid: in float32, as a matrix": lambda z: np.matrix(sigmoid(z), np.float32),
    "sigmoid: with a switch": lambda z, derivative=False: 0 if derivative else sigmoid(z),
    "sigmoid: with its input after it": lambda z: (sigmoid(z), z),
    "softmax: a column": lambda z: softmax(z)[:, None],
    "softmax: of rows": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
    "cost: a method": Model().cost,
    "cost: partly applied": functools.partial(lambda scale, theta, X, y, lam: scale * cost(theta, X, y, lam), 1),
    "cost: a wrapper": lambda *given: cost(*given),
    "cost: for an optimiser": lambda theta, *given: cost(theta, *given),
    "cost: letters": lambda a, b, c, d: cost(a, b, c, d),
    "cost: θ called x": lambda x, X, y, lam: cost(x, X, y, lam),
    "cost: λ called beta": lambda X, y, theta, beta=1: cost(theta, X, y, beta),
    "cost: with ε in the logarithm": with_epsilon,
    "cost: with its gradient, in lists": lambda *given: [cost(*given), gradient(*given).tolist()],
    "cost: after its gradient": lambda *given: (gradient(*given), cost(*given)),
    "cost: with its gradient and more": lambda *given: (cost(*given), gradient(*given), "done"),
    "gradient: after J": lambda *given: (cost(*given), gradient(*given)),
    "gradient: before its length": lambda *given: (gradient(*given), np.linalg.norm(gradient(*given))),
    "one_vs_all: by scikit-learn": by_scikit_learn,
    "one_vs_all: with its own λ": lambda X, y, K: by_scikit_learn(X, y, K, 0.1),
    "one_vs_all: with no penalty": lambda X, y, K: by_scikit_learn(X, y, K, 0),
    "predict: in floats from 1": lambda *given: predict(*given) + 1.0,
    "network_cost: J alone": lambda *given: function_of("lecture.network_cost")(*given)[0],
}


@pytest.mark.parametrize("style", UNUSUAL)
def test_an_unusual_right_function_passes(style):
    assert (verdict := check(style.split(":")[0], UNUSUAL[style])), verdict


NEARLY = {
    "cost: with a wrong gradient": lambda *given: (cost(*given), gradient(*given)[1:]),
    "cost: with its gradient summed": lambda *given: (cost(*given), gradient(*given).sum()),
    "cost: after its gradient, and wrong": lambda *given: (gradient(*given), 2 * cost(*given)),
    "cost: a wrapper that drops λ": lambda *given: cost(*given[:3], 0),
    "cost: an ignored λ called beta": lambda theta, X, y, beta=1: cost(theta, X, y, 0),
    "cost: no λ, but a penalty": lambda theta, X, y: cost(theta, X, y, 1),
    "cost: off by a thousandth": lambda *given: cost(*given) * 1.001,
    "gradient: off by a thousandth": lambda *given: gradient(*given) * 1.001,
    "sigmoid: off by a thousandth": lambda z: sigmoid(z) * 1.001,
    "sigmoid: cut off early": lambda z: sigmoid(z.clip(-6, 6)),
    "one_vs_all: an ignored λ": lambda X, y, K, learning_rate=1: by_scikit_learn(X, y, K, 1),
    "one_vs_all: its own λ, and no biases": lambda X, y, K: np.array(by_scikit_learn(X, y, K, 1)) * [0, 1, 1],
    "predict: counts in two ways": lambda T1, T2, X: predict(T1, T2, X) + (len(X) > 10),
    "predict_one_vs_all: a swap would undo it": lambda all_theta, X: (all_theta @ X.T).argmax(axis=1),
}


@pytest.mark.parametrize("style", NEARLY)
def test_leniency_lets_no_wrong_function_through(style):
    assert not (verdict := check(style.split(":")[0], NEARLY[style])), verdict


def test_the_exercises_own_test_has_the_courses_answers():
    case = cases.exercises_own_test()
    assert RIGHT["J"](case) == pytest.approx(2.534819, abs=1e-6)
    assert RIGHT["gradient"](case)[0][0] == pytest.approx([0.146561, -0.548558, 0.724722, 1.398003], abs=1e-6)


@pytest.mark.parametrize("name", EXERCISES)
def test_no_input_is_square_with_or_without_its_bias(name):
    for exercise in EXERCISES[name]:
        for case in [*exercise.cases(cases.Sizes.ANY), *exercise.cases(cases.Sizes.LAYERS)]:
            shapes = [(len(theta), theta.shape[1] - 1) for theta in case.net.thetas if len(theta) > 1]
            shapes += [case.X.shape] * (case.X.ndim == 2)
            assert [shape for shape in shapes if shape[0] in (shape[1], shape[1] + 1)] == []


def tips(solution):
    return " ".join(re.findall("Tip: .*", str(check(SOLUTIONS[solution], function_of(solution)))))


def test_a_trap_is_a_tip_for_those_who_fall_into_it():
    assert re.search("log 0.*uint8", tips("lecture.cost"))
    assert re.fullmatch("Tip: softmax[^h]*goes wrong.*largest z from each z.", tips("lecture.softmax"))
    assert "1000" in tips("current.sigmoid")
    assert "uint8" not in tips("notes.cost")
    assert [tips(s) for s in ("careful.coste", "careful.shares", "lecture.sigmoid", "lecture.gradient")] == [""] * 4


@pytest.mark.parametrize(
    ("solution", "words"),
    [
        ("matrices.costReg", "y as a column"),
        ("notes.predict_all", "so its caller must"),
        ("notes.cost", "no λ, and is right for λ = 0."),
        ("fixed.one_vs_all", "right for λ = 1.\nIt is right only for the exercise’s sizes"),
        ("careful.coste", "cost(X, theta, y, lam)"),
    ],
)
def test_what_is_unusual_is_pointed_out(solution, words):
    assert words in str(check(SOLUTIONS[solution], function_of(solution)))


def test_the_documented_style_needs_no_remark():
    assert str(check("gradient", gradient)) == "✓ gradient is right on all 4 inputs."


ODD = {
    "a number": 0.5,
    "text": "text" * 10**6,
    "empty": [],
    "ragged": [[1], [2, 3]],
    "a pair": (1, None),
    "a dictionary": {"J": 1},
    "NaN": np.full(11, np.nan),
    "complex": 1j,
    "a huge array": np.broadcast_to(0.0, (10**6, 10**6)),
    "a huge list": [[0] * 10**5] * 10**5,
    "a huge second result": (0.5, [[0] * 10**5] * 10**5),
    "a huge range": range(10**30),
    "a huge number": 10**5000,
}


@pytest.mark.parametrize("name", ["sigmoid", "gradient", "logistic_regression", "cost"])
@pytest.mark.parametrize("result", ODD)
def test_any_other_result_fails_briefly_and_without_a_guess_at_its_cause(name, result):
    verdict = check(name, lambda *given: ODD[result])
    assert (verdict.ok, verdict.slip) == (False, None)
    assert "Expected:" in str(verdict)
    assert len(str(verdict)) < 3000


def test_the_evidence_is_the_smallest_failing_input_with_expected_and_got():
    """This one is right until there are five examples, as in the exercise's own test."""
    text = str(check("cost", lambda theta, X, y, lam: cost(theta, X, y, lam) + (len(y) >= 5)))
    assert "theta = [-2., -1.,  1.,  2.]" in text
    assert text.endswith("Expected:\n  J = 2.534819\nGot:\n  J = 3.534819")


def test_an_exception_is_a_diagnosis_that_points_to_the_students_line(capsys):
    def sigmoid(z):
        print("here")
        print("there", file=sys.stderr)
        return 1 / (1 + np.reshape(z, (7, 7)))

    verdict = check("sigmoid", sigmoid)
    assert "It raised ValueError: cannot reshape" in str(verdict)
    assert str(verdict).endswith("return 1 / (1 + np.reshape(z, (7, 7)))")
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.parametrize(
    "solution", ["lecture.cost", "notes.predict_all", "matrices.predict", "careful.columns", "fixed.network_cost"]
)
def test_a_function_that_raises_in_every_style_shows_its_own_error(solution):
    late = edited(solution, "return ", "result = ") + "    return resutl"
    assert "NameError: name 'resutl'" in str(check(SOLUTIONS[solution], function_of(solution, late)))


def test_an_error_about_shapes_is_not_lost_behind_our_columns():
    slip = function_of("lecture.gradient", edited("lecture.gradient", "X @ theta", "X * theta"))
    assert "shapes (4,3) (4,)" in str(check("gradient", slip))
    slip = function_of("lecture.cost", edited("lecture.cost", "X @ theta", "X * theta"))
    assert "shapes (4,) (4,3)" in str(check("cost", slip))


def test_the_users_interrupt_stops_the_check():
    def interrupted(z):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("sigmoid", interrupted)


def test_a_students_text_stays_text_in_a_notebook():
    def sigmoid(z):
        raise ValueError("\n````\n<img src=x>")

    def outer(z):
        return sigmoid(z)

    sigmoid.__name__ = "<b>__x__</b>"
    check("sigmoid", sigmoid)
    html = MarkdownIt().render(check("sigmoid_gradient", outer)._repr_markdown_())
    assert set(re.findall(r"<(\w+)", html)) == {"p", "strong", "pre", "code"}
    assert "&lt;b&gt;__x__&lt;/b&gt;" in html


def test_a_function_with_other_arguments_is_shown_the_call():
    verdict = check("cost", lambda h, y: 0)
    assert not verdict
    assert "cost(theta, X, y, lam)" in str(verdict)


def test_a_wrong_use_of_check_says_what_was_expected():
    with pytest.raises(ValueError, match="one of 'sigmoid', 'softmax', 'cost'"):
        check("costs", cost)
    with pytest.raises(TypeError, match="the function itself"):
        check("cost", 2.53)
    with pytest.raises(ValueError, match="one of 'en', 'zh'"):
        check("cost", cost, lang="tlh")


@pytest.mark.parametrize(
    ("asked", "variables", "system", "chosen"),
    [
        ("zh", {"LANG": "en_US.UTF-8"}, "C", "zh"),
        ("zh-CN", {}, "C", "zh"),
        ("en", {"LANG": "zh_CN.UTF-8"}, "C", "en"),
        (None, {"LANG": "zh_CN.UTF-8"}, "C", "zh"),
        (None, {"LANG": "zh_CN.UTF-8", "LC_ALL": "en_GB"}, "C", "en"),
        (None, {"LANGUAGE": "zh_TW:en"}, "C", "zh"),
        (None, {"LANG": "de_DE"}, "C", "en"),
        (None, {}, "Chinese (Simplified)_China.936", "zh"),
        (None, {}, "English_United States.1252", "en"),
    ],
)
def test_the_language_is_the_one_asked_for_or_else_the_computers(monkeypatch, asked, variables, system, chosen):
    for name in language.VARIABLES:
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr(locale, "setlocale", lambda category: system)
    assert ("正确" in str(check("sigmoid", sigmoid, lang=asked))) == (chosen == "zh")


def test_a_chinese_verdict_has_no_english_sentence_but_keeps_the_slips_name():
    wrong = check("sigmoid", lambda z: sigmoid(-z), lang="zh")
    with speaking("zh"):
        right = check("nnCostFunction", function_of("octave.nnCostFunction"))
    assert not re.search("[a-z]{2,} [a-z]{2,}", f"{wrong}\n{right}")
    assert wrong.slip == "the sigmoid's sign"
    assert str(wrong).endswith("mistakes=sign&lang=zh")


def test_the_manual_lists_every_function_and_counts_the_slips_and_its_examples_print_what_they_show():
    path = ROOT / "docs" / "homework.md"
    text = path.read_text(encoding="utf-8")
    names = [*EXERCISES, *" ".join(OTHER_NAMES.values()).split()]
    assert [name for name in names if name not in text] == []
    assert "some forty known" in text and round(len(SLIPS), -1) == 40
    assert tuple(doctest.testfile(str(path), module_relative=False, encoding="utf-8")) == (0, 3)
