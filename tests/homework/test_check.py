"""`check` passes right functions in many styles, and names each known slip."""

import doctest
import math

import numpy as np
import pytest
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from thetalab import check
from thetalab.homework.exercises import EXERCISES
from thetalab.homework.slips import SLIPS
from thetalab.locations import ROOT

g = special.expit


def ones(X):
    return np.c_[np.ones(len(X)), X]


def log(h):
    return np.log(np.clip(h, 1e-15, None))


def cost(theta, X, y, lam, g=g, log=log, first=1, yes=1, no=1):
    h = g(X @ theta)
    return -np.mean(yes * 1.0 * y * log(h) + no * (1.0 - y) * log(1 - h)) + lam / (2 * len(y)) * sum(theta[first:] ** 2)


def gradient(theta, X, y, lam, g=g, first=1):
    return (X.T @ (g(X @ theta) - y) + lam * theta * (np.arange(len(theta)) >= first)) / len(y)


def cost_in_loops(theta, X, y, lam):
    total = 0.0
    for x, label in zip(X, y, strict=True):
        z = sum(t * value for t, value in zip(theta, x, strict=True))
        total += math.log1p(math.exp(-z if label else z))
    return (total + lam / 2 * sum(t * t for t in theta[1:])) / len(X)


def cost_with_matrices(theta, X, y, lam, weights=lambda theta: theta[:, 1:]):
    """It needs y as the column that loadmat gives."""
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y, float)
    terms = np.multiply(-y, log(g(X * theta.T))) - np.multiply(1 - y, log(1 - g(X * theta.T)))
    return np.sum(terms) / len(X) + lam / (2 * len(X)) * np.sum(np.power(weights(theta), 2))


def cost_as_in_octave(theta, X, y, lam):
    m, h, rest = len(y), g(X @ theta), np.vstack([[0], theta[1:, :]])
    return (-(y.T @ log(h)) - (1 - y).T @ log(1 - h) + lam / 2 * rest.T @ rest) / m, (X.T @ (h - y) + lam * rest) / m


def gradient_given_matrices(theta, X, y, lam):
    return (g(X * theta.T) - y).T * X / len(X) + lam / len(X) * np.hstack([[[0]], theta[:, 1:]])


def one_vs_all(X, y, K, lam, start=0, **slip):
    def fit(k):
        problem = ones(X), (y == k).astype(float), lam
        J, slope = (lambda theta, f=f: f(theta, *problem, **slip) for f in (cost, gradient))
        return optimize.minimize(J, np.zeros(X.shape[1] + 1), method="TNC", jac=slope).x

    return np.array([fit(k) for k in range(start, start + K)])


def one_vs_all_by_descent(X, y, K, lam):
    Y, thetas = np.eye(K)[y], np.zeros((K, X.shape[1] + 1))
    for _ in range(1000):
        thetas -= 0.3 * ((g(ones(X) @ thetas.T) - Y).T @ ones(X) + lam * np.c_[np.zeros(K), thetas[:, 1:]]) / len(y)
    return thetas


def one_vs_all_by_scikit_learn(X, y, K, lam):
    fits = [LogisticRegression(alpha=lam).fit(X, y == k) for k in range(K)]
    return [[*fit.intercept_, *fit.coef_[0]] for fit in fits]


def outputs(Theta1, Theta2, X, g=g, ones=ones):
    return g(ones(g(ones(X) @ Theta1.T)) @ Theta2.T)


def network(params, n, s, K, X, Y, lam, order="C", first=1, slope=lambda a: a * (1 - a), log=log):
    """J, and the gradient of each Θ, for one-hot Y."""
    cut, m = s * (n + 1), len(X)
    T1, T2 = params[:cut].reshape(s, n + 1, order=order), params[cut:].reshape(K, s + 1, order=order)
    a = g(ones(X) @ T1.T)
    h = g(ones(a) @ T2.T)
    R1, R2 = (T * (np.arange(T.shape[1]) >= first) for T in (T1, T2))
    J = (-(Y * log(h) + (1 - Y) * log(1 - h)).sum() + lam / 2 * ((R1**2).sum() + (R2**2).sum())) / m
    return J, ((((h - Y) @ T2[:, 1:]) * slope(a)).T @ ones(X) + lam * R1) / m, ((h - Y).T @ ones(a) + lam * R2) / m


def network_cost(start=0, order="C", **slip):
    def function(params, n, s, K, X, y, lam):
        J, *slopes = network(params, n, s, K, X, np.eye(K)[y - start], lam, order, **slip)
        return J, np.concatenate([slope.ravel(order) for slope in slopes])

    return function


def dense_in_a_loop(a_in, W, b, g):
    return [g(np.dot(W[:, j], a_in) + b[j]) for j in range(W.shape[1])]


RIGHT = {
    "sigmoid: the formula": lambda z: 1 / (1 + np.exp(-z)),
    "sigmoid: by tanh": lambda z: (1 + np.tanh(z / 2)) / 2,
    "sigmoid: in float32, as a matrix": lambda z: np.matrix(g(z), np.float32),
    "softmax: shifted": lambda z: np.exp(z - max(z)) / sum(np.exp(z - max(z))),
    "softmax: a column": lambda z: special.softmax(z)[:, None],
    "cost: clipped": cost,
    "cost: with a small ε": lambda *given: cost(*given, log=lambda h: np.log(h + 1e-9)),
    "cost: in loops": cost_in_loops,
    "cost: with np.matrix": cost_with_matrices,
    "cost: with its gradient": lambda *given: (cost(*given), gradient(*given)),
    "cost: with its gradient, in lists": lambda *given: [cost(*given), gradient(*given).tolist()],
    "cost: as in Octave": cost_as_in_octave,
    "gradient: a vector": gradient,
    "gradient: a column": lambda *given: gradient(*given)[:, None],
    "gradient: a list": lambda *given: gradient(*given).tolist(),
    "gradient: after J": lambda *given: (cost(*given), gradient(*given)),
    "gradient: given matrices": gradient_given_matrices,
    "one_vs_all: TNC": one_vs_all,
    "one_vs_all: classes from 1": lambda *given: one_vs_all(*given, start=1),
    "one_vs_all: the last label first": lambda X, y, K, lam: np.roll(one_vs_all(X, y, K, lam, start=1), 1, axis=0),
    "one_vs_all: by descent": one_vs_all_by_descent,
    "one_vs_all: by scikit-learn": one_vs_all_by_scikit_learn,
    "predict_one_vs_all: from 0": lambda thetas, X: (ones(X) @ thetas.T).argmax(axis=1),
    "predict_one_vs_all: a matrix from 1": lambda thetas, X: np.argmax(g(np.matrix(ones(X)) * thetas.T), axis=1) + 1,
    "predict: a list": lambda *given: [list(h).index(max(h)) for h in outputs(*given)],
    "predict: floats from 1": lambda *given: outputs(*given).argmax(axis=1) + 1.0,
    "predict: 10 is 0": lambda *given: (outputs(*given).argmax(axis=1) + 1) % 10,
    "network_cost: by rows": network_cost(),
    "network_cost: by columns, from 1": network_cost(1, "F"),
    "network_cost: J alone": lambda *given: network_cost(1)(*given)[0],
    "network_cost: one-hot, with two matrices": network,
    "dense: a product": lambda a_in, W, b, g: g(a_in @ W + b),
    "dense: a loop": dense_in_a_loop,
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_function_passes(style):
    verdict = check(style.split(":")[0], RIGHT[style])
    assert verdict.ok, verdict
    assert verdict.slip is None


def falling(z):
    return g(-z)


def zeroing_theta(theta, X, y, lam):
    slope = X.T @ (g(X @ theta) - y)
    theta[0] = 0
    return (slope + lam * theta) / len(y)


def negating_y(theta, X, y, lam):
    h = g(X @ theta)
    return np.mean(-y * log(h) - (1 - y) * log(1 - h)) + lam / (2 * len(y)) * sum(theta[1:] ** 2)


def best(h):
    return h.argmax(axis=1)


def on_their_side(X):
    return X.reshape(-1, 20, 20).swapaxes(1, 2).reshape(-1, 400)


WRONG = {
    "a changed argument": [("gradient", zeroing_theta), ("sigmoid", lambda z: g(z, out=z))],
    "nothing is returned": [("cost", lambda theta, X, y, lam: None), ("sigmoid", lambda z: ...)],
    "NaN at large z": [
        ("cost", lambda *given: cost(*given, log=np.log)),
        ("network_cost", network_cost(1, log=np.log)),
        ("sigmoid", lambda z: np.exp(z) / (1 + np.exp(z))),
        ("sigmoid", np.vectorize(lambda z: 1 / (1 + math.exp(-z)))),
        ("softmax", lambda z: np.exp(z) / np.exp(z).sum()),
    ],
    "uint8 labels wrap around": [("cost", negating_y)],
    "the sigmoid's sign": [
        ("sigmoid", lambda z: 1 / (1 + np.exp(z))),
        ("cost", lambda *given: cost(*given, g=falling, log=np.log)),
        ("gradient", lambda *given: gradient(*given, g=falling)),
        ("predict", lambda *given: best(outputs(*given, g=falling)) + 1),
        ("predict_one_vs_all", lambda thetas, X: best(falling(ones(X) @ thetas.T))),
    ],
    "a forgotten bias unit": [
        ("predict", lambda T1, T2, X: best(g(ones(X) @ T1.T) @ T2.T)),
        ("predict", lambda T1, T2, X: best(g(ones(X) @ T1.T) @ T2[:, 1:].T)),
        ("predict_one_vs_all", lambda thetas, X: best(X.dot(thetas.T))),
        ("predict_one_vs_all", lambda thetas, X: best(X @ thetas[:, 1:].T) + 1),
        ("dense", lambda a_in, W, b, g: g(a_in @ W)),
        ("one_vs_all", lambda *given: one_vs_all(*given)[:, 1:]),
    ],
    "the bias unit comes last": [
        ("predict", lambda *given: best(outputs(*given, ones=lambda X: np.roll(ones(X), -1, 1))))
    ],
    "m×m broadcasting": [
        ("cost", lambda theta, X, y, lam: cost(theta, X, y.reshape(-1, 1), lam)),
        ("cost", lambda theta, X, y, lam: cost(theta, X, y[:, None], lam, yes=len(y), no=len(y))),
        ("gradient", lambda theta, X, y, lam: gradient(theta, X, y.reshape(-1, 1), lam)),
        ("gradient", lambda theta, X, y, lam: X.T @ (g(X @ theta) - y.reshape(-1, 1)) / len(y)),
    ],
    "the bias is regularised": [
        ("cost", lambda *given: cost(*given, first=0)),
        ("cost", lambda *given: (cost(*given), gradient(*given, first=0))),
        ("cost", lambda *given: cost_with_matrices(*given, weights=lambda theta: theta)),
        ("gradient", lambda *given: gradient(*given, first=0)),
        ("one_vs_all", lambda *given: one_vs_all(*given, start=1, first=0)),
        ("network_cost", network_cost(1, "F", first=0)),
    ],
    "nothing is regularised": [
        ("cost", lambda *given: cost_with_matrices(*given, weights=lambda theta: theta[1:])),
        ("gradient", lambda theta, X, y, lam: gradient(theta, X, y, 0)),
        ("one_vs_all", lambda X, y, K, lam: one_vs_all(X, y, K, 0)),
    ],
    "the penalty's factor": [
        ("cost", lambda theta, X, y, lam: cost(theta, X, y, 2 * lam)),
        ("gradient", lambda theta, X, y, lam: gradient(theta, X, y, lam / 2)),
    ],
    "a wrong sign in the cost": [
        ("cost", lambda *given: cost(*given, no=-1)),
        ("cost", lambda *given: cost(*given, yes=-1)),
        ("cost", lambda *given: cost(*given, yes=-1, no=-1)),
    ],
    "the wrong logarithm": [("cost", lambda *given: cost(*given, log=np.log10))],
    "not divided by m": [
        ("gradient", lambda theta, X, y, lam: gradient(theta, X, y, lam) * len(y)),
        ("cost", lambda theta, X, y, lam: cost(theta, X, y, lam, yes=len(y), no=len(y))),
    ],
    "averaged over the outputs": [
        ("network_cost", lambda *given: network_cost(log=lambda h: log(h) / h.shape[1])(*given)[0])
    ],
    "a missing g′": [("network_cost", network_cost(1, slope=lambda a: 1))],
    "g is not applied": [
        ("dense", lambda a_in, W, b, g: a_in @ W + b),
        ("dense", lambda a_in, W, b, _: g(a_in @ W + b)),
        ("predict", lambda *given: best(outputs(*given, g=lambda z: z))),
    ],
    "the scores do not sum to 1": [("softmax", np.exp)],
    "argmax along the wrong axis": [("predict", lambda *given: outputs(*given).argmax(axis=0))],
    "a zero called 10": [("predict", lambda *given: [k or 10 for k in best(outputs(*given))])],
    "transposed images": [("predict", lambda T1, T2, X: best(outputs(T1, T2, on_their_side(X))))],
    "pixels in 0–255": [
        ("predict", lambda T1, T2, X: best(outputs(T1, T2, X / 255))),
        ("predict", lambda T1, T2, X: best(outputs(T1, T2, X * 255))),
        ("predict_one_vs_all", lambda thetas, X: best(g(ones(X * 255) @ thetas.T))),
    ],
}


@pytest.mark.parametrize("slip", [slip.name for slip in SLIPS])
def test_each_slip_fails_with_its_name(slip):
    for name, function in WRONG[slip]:
        verdict = check(name, function)
        assert (verdict.ok, verdict.slip) == (False, slip), verdict
        assert slip in str(verdict)


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize(
    "result", [0.5, "text", [], [[1], [2, 3]], (1, None), {"J": 1}, np.full(3, np.nan), 1j], ids=repr
)
def test_any_other_result_fails_without_a_guess_at_its_cause(name, result):
    verdict = check(name, lambda *given: result)
    assert not verdict
    assert verdict.slip is None
    assert "Expected:" in str(verdict)


@pytest.mark.parametrize(
    "style", [style for style in RIGHT if style.endswith(("formula", "clipped", "vector", "product"))]
)
def test_a_result_that_is_off_by_a_thousandth_fails(style):
    assert not check(style.split(":")[0], lambda *given: RIGHT[style](*given) * 1.001)


def test_classes_must_count_from_the_same_number_on_every_input():
    assert not check("predict", lambda T1, T2, X: best(outputs(T1, T2, X)) + (len(X) > 10))


def test_the_evidence_is_the_smallest_failing_input_with_expected_and_got():
    """This one is right until there are five examples, as in the exercise's own test."""
    text = str(check("cost", lambda theta, X, y, lam: cost(theta, X, y, lam) + (len(y) >= 5)))
    assert "theta = [-2., -1.,  1.,  2.]" in text
    assert text.endswith("Expected:\n  J = 2.534819\nGot:\n  J = 3.534819")


def test_an_exception_is_a_diagnosis_that_points_to_the_students_line(capsys):
    def sigmoid(z):
        print("here")
        return 1 / (1 + np.reshape(z, (7, 7)))

    verdict = check("sigmoid", sigmoid)
    assert "It raised ValueError: cannot reshape" in str(verdict)
    assert str(verdict).endswith("return 1 / (1 + np.reshape(z, (7, 7)))")
    assert verdict.evidence in verdict._repr_markdown_()
    assert capsys.readouterr().out == ""


def test_a_function_with_other_arguments_is_shown_the_call():
    assert "cost(theta, X, y, lam)" in str(check("cost", lambda theta, X, y: 0))


def test_a_style_that_is_not_the_plain_one_is_pointed_out():
    assert "y as a column" in str(check("cost", cost_with_matrices))
    assert str(check("cost", cost)) == "✓ cost is right on all 7 inputs."


def test_a_wrong_use_of_check_says_what_was_expected():
    with pytest.raises(ValueError, match="one of 'sigmoid', 'softmax', 'cost'"):
        check("costs", cost)
    with pytest.raises(TypeError, match="the function itself"):
        check("cost", 2.53)


def test_the_manual_lists_every_function_and_slip_and_its_example_prints_what_it_shows():
    path = ROOT / "docs" / "homework.md"
    text = path.read_text(encoding="utf-8")
    assert [name for name in [*EXERCISES, *(slip.name for slip in SLIPS)] if name not in text] == []
    assert tuple(doctest.testfile(str(path), module_relative=False, encoding="utf-8")) == (0, 3)
