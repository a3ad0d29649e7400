from functools import partial
from itertools import islice

import numpy as np
import pytest
from sklearn import metrics

import nncore
from nncore import Network


def problem(sizes, m=12):
    rng = np.random.default_rng(1)
    return nncore.random_network(sizes, rng, 2), rng.normal(size=(m, sizes[0])), rng.integers(max(sizes[-1], 2), size=m)


def gradient_error(gradient, net, X, y, lam):
    """The largest difference between `gradient` and central differences of the cost."""
    pairs = zip(gradient(net, X, y, lam), nncore.numerical_gradient(net, X, y, lam, 1e-5), strict=True)
    return max(np.abs(claimed - measured).max() for claimed, measured in pairs)


def test_cost_is_the_lectures_formula():
    net, X, y = problem((4, 3, 5))
    h, Y = net.forward(X).output, np.eye(5)[y]
    squares = sum((theta[:, 1:] ** 2).sum() for theta in net.thetas)
    expected = -(Y * np.log(h) + (1 - Y) * np.log(1 - h)).sum() / 12 + 3 / 24 * squares
    assert nncore.cost(net, X, y, lam=3) == pytest.approx(expected, rel=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("z", [40, 1000, 1e300])
def test_cost_is_finite_at_any_z(z):
    assert nncore.cost(Network([[[z, 0]]]), [[0]], [0]) == pytest.approx(z)
    assert nncore.cost(Network([[[-z, 0]]]), [[0]], [1]) == pytest.approx(z)
    assert nncore.cost(Network([[[z, 0]]]), [[0]], [1]) == pytest.approx(np.exp(-z), rel=1e-12, abs=0)


@pytest.mark.parametrize("lam", [0, 3])
@pytest.mark.parametrize("sizes", [(3, 1), (4, 3), (3, 3, 1), (4, 5, 3, 4)])
def test_gradient_matches_the_numerical_one(sizes, lam):
    assert gradient_error(nncore.gradient, *problem(sizes), lam) < 1e-8


def without_lambda(net, X, y, lam):
    return nncore.gradient(net, X, y)


def with_regularised_bias(net, X, y, lam):
    return [g + lam / len(X) * theta for g, theta in zip(nncore.gradient(net, X, y), net.thetas, strict=True)]


def with_first_delta(net, X, y, lam, delta_of):
    """The gradient, with Θ⁽¹⁾'s worked out from another δ⁽²⁾."""
    forward = net.forward(X)
    delta = delta_of((forward.output - nncore.one_hot(y, net.sizes[-1])) @ net.thetas[1], forward.a[1])
    first = (delta.T @ nncore.add_bias(X) + lam * net.thetas[0] * (np.arange(X.shape[1] + 1) > 0)) / len(X)
    return [first, nncore.gradient(net, X, y, lam)[1]]


without_slope = partial(with_first_delta, delta_of=lambda back, a: back[:, 1:])
with_the_bias_delta = partial(with_first_delta, delta_of=lambda back, a: back[:, :-1] * a * (1 - a))


def test_the_checker_passes_the_right_delta():
    right = partial(with_first_delta, delta_of=lambda back, a: back[:, 1:] * a * (1 - a))
    assert gradient_error(right, *problem((4, 3, 2)), 3) < 1e-8


@pytest.mark.parametrize("mistake", [without_lambda, with_regularised_bias, without_slope, with_the_bias_delta])
def test_the_checker_catches_a_wrong_gradient(mistake):
    assert gradient_error(mistake, *problem((4, 3, 2)), 3) > 1e-2


@pytest.mark.parametrize("sizes", [(4, 1), (4, 3)])
@pytest.mark.parametrize("form", [np.uint8, np.float32, np.float64, list, lambda y: y[:, None]])
def test_labels_may_come_in_any_usual_form(sizes, form):
    net, X, y = problem(sizes)
    assert nncore.cost(net, X, form(y), 1) == nncore.cost(net, X, y, 1)
    np.testing.assert_array_equal(nncore.gradient(net, X, form(y))[0], nncore.gradient(net, X, y)[0])


def test_one_hot():
    assert nncore.one_hot([2, 0], 3).tolist() == [[0, 0, 1], [1, 0, 0]]
    assert nncore.one_hot([1, 0], 1).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("y", "lam", "message"),
    [
        ([0, 10], 0, "from 0 to 9, but it has 10"),
        ([0, -1], 0, "but it has -1"),
        ([0, 1.5], 0, "whole class numbers.*1.5"),
        ([0, np.nan], 0, "y must hold finite"),
        ([0, 1, 2], 0, r"shape \(2,\).*\(3,\)"),
        (np.eye(10)[:2], 0, r"shape \(2,\).*\(2, 10\)"),
        ([0, 1], -1, "lam must be.*at least 0"),
        ([0, 1], np.nan, "lam must be a finite"),
    ],
)
def test_bad_labels_and_lambda_say_what_was_expected(y, lam, message):
    with pytest.raises(ValueError, match=message):
        nncore.cost(Network([np.zeros((10, 4))]), np.zeros((2, 3)), y, lam)


def test_gradient_descent_takes_the_lectures_step():
    net, X, y = problem((4, 3, 2))
    first, second = islice(nncore.gradient_descent(net, X, y, rate=0.5, lam=2), 2)
    assert first.cost == nncore.cost(net, X, y, 2) > second.cost == nncore.cost(second.net, X, y, 2)
    for before, g, after in zip(net.thetas, nncore.gradient(net, X, y, 2), second.net.thetas, strict=True):
        np.testing.assert_allclose(after, before - 0.5 * g)


def test_adam_first_moves_each_weight_by_the_rate_and_then_learns_xnor():
    X, y = nncore.truth_inputs(), [1, 0, 0, 1]
    net = nncore.random_network((2, 4, 1), np.random.default_rng(0))
    steps = list(islice(nncore.adam(net, X, y, rate=0.1), 300))
    np.testing.assert_array_equal(steps[0].net.thetas[1], net.thetas[1])
    np.testing.assert_allclose(
        steps[1].net.thetas[1] - net.thetas[1], -0.1 * np.sign(nncore.gradient(net, X, y)[1]), 1e-3
    )
    assert steps[-1].net.predict(X).tolist() == y


def test_report_and_confusion_matrix_match_scikit_learn():
    rng = np.random.default_rng(0)
    y, answers = rng.choice([0, 1, 2, 3], 300), rng.choice([0, 1, 2, 4], 300)  # 3 is never answered, 5 never seen.
    ours = nncore.report(y, answers, 6)
    theirs = metrics.precision_recall_fscore_support(y, answers, labels=range(6), average=None, zero_division=0)
    np.testing.assert_allclose([ours.precision, ours.recall, ours.f1, ours.support], theirs)
    assert (nncore.confusion_matrix(y, answers, 6) == metrics.confusion_matrix(y, answers, labels=range(6))).all()
    assert nncore.accuracy(y[:, None], answers) == metrics.accuracy_score(y, answers)


def test_a_report_and_a_network_show_as_tables():
    report = nncore.report([0, 0, 1], [0, 1, 1], 2)
    assert str(report).splitlines()[2:] == [
        "|     0 |     1.000 |  0.500 | 0.667 |       2 |",
        "|     1 |     0.500 |  1.000 | 0.667 |       1 |",
    ]
    net = Network([np.linspace(-2, 3, 40).reshape(2, 20), [[1, 2, 3], [4, 5, 6]]], "relu", "softmax")
    title, _, _, _, *rows = str(net).splitlines()
    assert title == "Network 19-2-2, with 46 weights"
    assert [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows] == [
        ["Θ1", "2 × 20", "relu", "from -2 to 3"],
        ["Θ2", "2 × 3", "softmax", "[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]"],
    ]
    assert (net._repr_markdown_(), report._repr_markdown_()) == (str(net), str(report))
    assert repr(net) == "<Network 19-2-2, relu, softmax>"
