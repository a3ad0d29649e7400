"""Each slip is named in the functions of at least three students. A slip is one replacement in a right function."""

import pytest

from tests.homework.solutions import SOLUTIONS, edited, function_of, notebook
from thetalab import check
from thetalab.homework import guard
from thetalab.homework.slips import SLIPS

DATA = "X_train, y_train, m, lambda_global = np.ones((5000, 401)), np.ones(5000), 5000, 0.1"

MADE = {
    "it does not finish": [
        ("lecture.sigmoid", "    return", "    while True:\n        pass\n    return"),
        ("octave.sigmoid", "exp(-z)", "__import__('random').choices(z, k=10**12)"),
        ("careful.descend", "for step in range(num_iters):", "while num_iters > 0:"),
        ("notes.cost", "    p =", "    while 1:\n        try: print(sigmoid(X))\n        except: pass\n    p ="),
    ],
    "it ends the program": [
        ("lecture.cost", "m = len(y)", "import sys; sys.exit()"),
        ("octave.predict", "m = X.shape[0]", "raise SystemExit('stop')"),
        ("current.my_dense", "return a_out", "import sys; sys.exit(a_out)"),
    ],
    "a changed argument": [
        ("notes.regularized_gradient", "rest = theta.copy()\n    rest[0] = 0", "rest = theta\n    rest[0] = 0"),
        ("octave.nnCostFunction", "Theta1.copy(), Theta2.copy()", "Theta1, Theta2"),
        ("lecture.sigmoid", "np.exp(-z)", "np.exp(-z, out=z)"),
    ],
    "nothing is returned": [
        ("lecture.gradient", "return slopes", "slopes"),
        ("octave.sigmoid", "1 / (1 + exp(-z))", "..."),
        ("current.my_sequential", "return ", ""),
    ],
    "an empty blank": [
        ("lecture.cost", "sigmoid(X @ theta)", "..."),
        ("octave.predictOneVsAll", "sigmoid(dot(c_[ones(m), X], all_theta.T))", "1 * ..."),
        ("fixed.predict", "expit(np.c_[np.ones(5000), a] @ t2.T)", "..."),
    ],
    "a name that NumPy has dropped": [
        ("matrices.costReg", "np.matrix(theta)", "np.mat(theta)"),
        ("octave.lrCostFunction", "theta.reshape(-1, 1)", "mat(theta).T"),
        ("notes.train_all", "astype(int)", "astype(np.int)"),
    ],
    "math on an array": [
        ("current.sigmoid", "np.exp", "math.exp"),
        ("lecture.cost", "np.log(h)", "math.log(h)"),
        ("octave.sigmoid", "def sigmoid", "from math import exp\ndef sigmoid"),
    ],
    "a column as the optimiser's start": [
        ("lecture.one_vs_all", "np.zeros(X.shape[1])", "np.zeros((X.shape[1], 1))"),
        ("octave.oneVsAll", "zeros(n + 1)", "zeros((n + 1, 1))"),
        ("notes.logistic_regression", "np.zeros(X.shape[1])", "np.zeros((X.shape[1], 1))"),
    ],
    "the sigmoid's sign": [
        ("lecture.sigmoid", "-z", "z"),
        ("lecture.predict_one_vs_all", "sigmoid(", "sigmoid(-"),
        ("notes.gradient", "sigmoid(", "sigmoid(-"),
        ("notes.predict", "sigmoid(", "sigmoid(-"),
        ("octave.lrCostFunction", "sigmoid(", "sigmoid(-"),
        ("fixed.predict", "expit(", "expit(-"),
    ],
    "the sigmoid's brackets": [
        ("lecture.sigmoid", "1 / (1 + np.exp(-z))", "1/1+np.exp(-z)"),
        ("notes.gradient", "sigmoid(X.dot(theta))", "1/1+np.exp(-X.dot(theta))"),
        ("octave.sigmoidGradient", "sigmoid(z)", "1/1+exp(-z)"),
    ],
    "the bias unit comes last": [
        ("lecture.predict", "ones(a2)", "np.c_[a2, np.ones(len(X))]"),
        ("octave.predictOneVsAll", "ones(m), X", "X, ones(m)"),
        ("fixed.predict", "np.ones(5000), X", "X, np.ones(5000)"),
    ],
    "the bias is regularised": [
        ("lecture.cost", "theta[1:]", "theta"),
        ("notes.regularized_gradient", "rest[0] = 0", "pass"),
        ("matrices.costReg", "theta[:, 1:]", "theta"),
        ("octave.nnCostFunction", "R1[:, 0] = R2[:, 0] = 0", "pass"),
        ("careful.descend", "np.c_[np.zeros(n), thetas[:, 1:]]", "thetas"),
        ("fixed.cost", "np.r_[0, theta[1:]]", "theta"),
    ],
    "the penalty's factor": [
        ("lecture.cost", "lam / (2 * m)", "lam / 2 * m"),
        ("notes.regularized_gradient", "l / len(X)", "l"),
        ("current.compute_cost_reg", "(2 * len(X))", "len(X)"),
        ("careful.rise", "lam * theta", "lam / 2 * theta"),
    ],
    "a wrong sign in the cost": [
        ("lecture.cost", "- (1 - y)", "+ (1 - y)"),
        ("notes.cost", "-np.mean", "np.mean"),
        ("current.compute_cost", "-y[i]", "y[i]"),
        ("octave.nnCostFunction", "-Y", "Y"),
    ],
    "the gradient's sign": [
        ("lecture.gradient", "sigmoid(X @ theta) - y", "y - sigmoid(X @ theta)"),
        ("octave.lrCostFunction", "h - y", "y - h"),
        ("current.compute_gradient", "error = sigmoid(np.dot(x, w) + b) - label", "error = label - sigmoid(x @ w + b)"),
    ],
    "the wrong logarithm": [
        ("lecture.cost", "np.log", "np.log10"),
        ("current.compute_cost", "math.log", "math.log2"),
        ("fixed.network_cost", "np.log", "np.log10"),
    ],
    "not divided by m": [
        ("lecture.gradient", "- y) / m", "- y)"),
        ("notes.cost", "np.mean", "np.sum"),
        ("matrices.gradientReg", " / len(X)", ""),
    ],
    "averaged over the outputs": [
        ("lecture.network_cost", "J = np.sum(", "J = m * np.mean("),
        ("notes.nn_cost", ".sum() / len(X)", ".mean()"),
        ("fixed.network_cost", "-np.mean(np.sum(", "-np.mean(np.mean("),
    ],
    "a missing g′": [
        ("lecture.network_cost", " * sigmoid_gradient(z2)", ""),
        ("notes.nn_gradient", " * a2 * (1 - a2)", ""),
        ("careful.backprop", " * slope(z2)", ""),
    ],
    "z and a are mixed up": [
        ("lecture.sigmoid_gradient", "sigmoid(z)", "z"),
        ("octave.nnCostFunction", "sigmoidGradient(z2)", "sigmoidGradient(a2[:, 1:])"),
        ("careful.backprop", "slope(z2)", "slope(a2[1:])"),
    ],
    "unrolled in two orders": [
        ("lecture.network_cost", "ravel()", "ravel('F')"),
        ("octave.nnCostFunction", 'flatten("F")', "flatten()"),
        ("notes.nn_gradient", "ravel()", "T.ravel()"),
    ],
    "g is not applied": [
        ("lecture.dense", "g(a_in", "(a_in"),
        ("careful.layer", "activation(W", "squash(W"),
        ("current.my_dense", "sigmoid", ""),
        ("octave.predict", "a2 = sigmoid", "a2 = "),
    ],
    "the scores do not sum to 1": [
        ("lecture.softmax", " / np.sum(np.exp(z))", ""),
        ("careful.shares", " / powers.sum()", ""),
        ("current.my_softmax", " / sum(powers)", ""),
    ],
    "argmax along the wrong axis": [
        ("lecture.predict", "axis=1", "axis=0"),
        ("notes.predict_all", "axis=1", "axis=0"),
        ("octave.predict", "axis=0", "axis=1"),
        ("matrices.predict", "T), axis=1)", "T), axis=0)"),
    ],
    "outputs in place of classes": [
        ("lecture.predict", "np.argmax(a3, axis=1)", "a3"),
        ("notes.predict_all", ".argmax(axis=1) + 1", ""),
        ("current.predict", " > 0.5", ""),
    ],
    "a zero called 10": [
        ("lecture.predict", "np.argmax(a3, axis=1)", "[k or 10 for k in np.argmax(a3, axis=1)]"),
        ("octave.predict", "argmax(h, axis=0) + 1", "where(argmax(h, axis=0), argmax(h, axis=0), 10)"),
        ("fixed.predict", "(h.argmax(axis=1) + 1) % 10", "(h.argmax(axis=1) - 1) % 10 + 1"),
    ],
    "transposed images": [
        ("lecture.predict", "ones(X)", "ones(X.reshape(-1, 20, 20).swapaxes(1, 2).reshape(-1, 400))"),
        ("octave.predictOneVsAll", "m), X]", "m), [x.reshape(20, 20).T.ravel() for x in X]]"),
        ("careful.answers", "@ image", "@ image.reshape(20, 20).ravel('F')"),
    ],
    "pixels in 0–255": [
        ("lecture.predict", "ones(X)", "ones(X / 255)"),
        ("octave.predictOneVsAll", "m), X]", "m), X * 255]"),
        ("careful.answers", "@ image", "@ image * 255"),
    ],
    "a global from the notebook": [
        ("lecture.cost", "m = len(y)", "pass"),
        ("notes.gradient", "- y)", "- y_train)"),
        ("current.compute_cost_reg", "+ lambda_ ", "+ lambda_global "),
        ("octave.predict", "m = X.shape[0]", "pass"),
        ("careful.coste", "datos @", "X @"),
    ],
    "nothing is regularised": [
        ("notes.cost", "y):", "y, l=1):"),
        ("notes.gradient", "y):", "y, anything=1):"),
        ("notes.regularized_cost", "l * rest", "0 * rest"),
        ("matrices.costReg", "theta[:, 1:]", "theta[1:]"),
        ("current.compute_cost", "*argv", "lambda_=1"),
        ("octave.oneVsAll", "* 1, Lambda)", "* 1, 0)"),
        ("matrices.one_vs_all", "wanted, learning_rate", "wanted, 0"),
    ],
    "1 in place of λ": [
        ("notes.regularized_gradient", "l / len", "1 / len"),
        ("lecture.one_vs_all", "k), lam)", "k), 1)"),
        ("current.compute_cost_reg", "+ lambda_ ", "+ 1 "),
    ],
    "descent stops too soon": [
        ("careful.descend", "-= alpha", "-= 0.05"),
        (
            "octave.oneVsAll",
            "all_theta[c - 1] = found.x",
            "for i in range(50): all_theta[c-1] -= 0.1 * lrCostFunction(all_theta[c-1], X, 1 * (y == c), Lambda)[1]",
        ),
        (
            "notes.logistic_regression",
            "return opt",
            "for i in range(200): start -= 0.01 * regularized_gradient(start, X, y, l)\n    return start\n    opt",
        ),
    ],
    "a forgotten bias unit": [
        ("lecture.predict", "ones(a2)", "a2"),
        ("lecture.predict", "ones(a2) @ Theta2.T", "a2 @ Theta2[:, 1:].T"),
        ("octave.predictOneVsAll", "c_[ones(m), X], all_theta.T", "X, all_theta[:, 1:].T"),
        ("current.my_dense", " + b[j]", ""),
        ("current.compute_cost", " + b)", ")"),
    ],
    "m×m broadcasting": [
        ("lecture.cost", "m = len(y)", "m, y = len(y), y.reshape(-1, 1)"),
        ("lecture.gradient", "- y)", "- y.reshape(-1, 1))"),
        ("notes.cost", "    p =", "    y = y.reshape(-1, 1)\n    p ="),
        ("octave.lrCostFunction", "m = y.size", "m, y = y.size, y.ravel()"),
    ],
    "* in place of @": [
        ("lecture.predict_one_vs_all", "@", "*"),
        ("fixed.predict", "a] @", "a] *"),
        ("careful.descend", "X @ thetas", "X * thetas"),
    ],
    "a forgotten .T": [
        ("lecture.gradient", "X.T", "X"),
        ("lecture.predict", "Theta2.T", "Theta2"),
        ("lecture.one_vs_all", "fits])", "fits]).T"),
        ("careful.backprop", "np.outer(d3, a2)", "np.outer(a2, d3)"),
        ("notes.predict_all", "all_theta.T", "all_theta"),
        ("matrices.predict_all", "(all_theta).T", "(all_theta)"),
        ("careful.layer", "W.T", "W"),
        ("octave.nnCostFunction", "delta2.T", "delta2"),
    ],
    "an array in place of one number": [
        ("current.my_dense", "b[j]", "b"),
        ("matrices.costReg", "terms.sum()", "float(terms)"),
        ("octave.lrCostFunction", "sum(temp ** 2)", "float(dot(temp.T, temp))"),
    ],
}
CASES = [(slip.name, *made) for slip in SLIPS for made in MADE[slip.name]]


@pytest.mark.parametrize(("slip", "solution", "old", "new"), CASES)
def test_a_slip_fails_with_its_name(monkeypatch, slip, solution, old, new):
    if slip == "it does not finish":
        monkeypatch.setattr(guard, "SECONDS", 0.05)
    function = function_of(solution, "import math, numpy as np", DATA, edited(solution, old, new))
    verdict = check(SOLUTIONS[solution], function)
    assert (verdict.ok, verdict.slip) == (False, slip), verdict
    assert slip in str(verdict)


@pytest.mark.parametrize("slip", MADE)
def test_each_slip_is_made_by_three_students(slip):
    assert len({solution.split(".")[0] for solution, old, new in MADE[slip]}) >= 3


@pytest.mark.parametrize("slip", [slip for slip in SLIPS if slip.page], ids=lambda slip: slip.name)
def test_a_diagnosis_ends_with_a_link_that_the_app_reads_whole(tab, slip):
    solution, old, new = MADE[slip.name][0]
    verdict = check(SOLUTIONS[solution], function_of(solution, edited(solution, old, new)), app="https://school/lab/")
    assert str(verdict).endswith(f" https://school/lab{slip.page}")
    assert tab(slip.page).text("notices") == ""


def test_a_missing_penalty_is_right_so_far():
    names = notebook("notes", edited("notes.cost", "y):", "y, l=1):"))
    assert "J is right so far, but the penalty is still missing" in str(check("cost", names["cost"]))
    assert check("regularized_cost", names["regularized_cost"])


def test_a_name_that_promises_a_penalty_needs_one():
    assert check("lrCostFunction", function_of("notes.cost")).slip == "nothing is regularised"


def test_a_global_is_named():
    function = function_of("notes.gradient", DATA, edited("notes.gradient", "len(X)", "m"))
    assert "It reads m from outside" in str(check("gradient", function))


def test_the_ones_of_the_caller_do_not_hide_the_real_slip():
    function = function_of("notes.predict_all", edited("notes.predict_all", "sigmoid(", "sigmoid(-"))
    assert check("predict_one_vs_all", function).slip == "the sigmoid's sign"


def test_a_helper_that_failed_its_check_comes_first_until_it_is_mended():
    names = notebook("lecture", edited("lecture.cost", "np.log(h)", "np.sqrt(h)"))
    assert not check("cost", names["cost"])
    assert "one_vs_all calls cost, which fails its own check. Fix that first." in str(
        check("one_vs_all", names["one_vs_all"])
    )
    names["cost"] = function_of("lecture.cost")
    assert check("one_vs_all", names["one_vs_all"])


def test_the_innermost_wrong_helper_is_blamed_with_its_slip():
    names = notebook("notes", edited("notes.sigmoid", "(1.0 + np.e ** -x)", "1.0 + np.e ** -x"))
    assert not check("cost", names["cost"])
    verdict = check("regularized_cost", names["regularized_cost"])
    assert str(verdict).startswith("✗ regularized_cost calls sigmoid,")
    assert verdict.slip == "the sigmoid's brackets"


def test_a_helper_may_leave_the_penalty_to_a_cost_but_not_to_a_trainer():
    wrong = edited("notes.regularized_cost", "theta[1:]", "theta")
    names = notebook("notes", edited("notes.cost", "y):", "y, l=1):"), wrong)
    assert not check("cost", names["cost"])
    assert check("regularized_cost", names["regularized_cost"]).slip == "the bias is regularised"
    names = notebook("lecture", edited("lecture.gradient", "+= lam", "+= 0"))
    assert not check("gradient", names["gradient"])
    assert "calls gradient" in str(check("one_vs_all", names["one_vs_all"]))


def test_a_helper_is_not_blamed_for_its_name_alone():
    hypothesis = "def predict(theta, X):\n    return sigmoid(X @ theta)"
    wrong = edited("lecture.gradient", "sigmoid(X @ theta) - y", "y - predict(theta, X)")
    assert check("gradient", function_of("lecture.gradient", hypothesis, wrong)).slip == "the gradient's sign"
