"""A student's likely slip raises an error that names it, and never gives a wrong number."""

import numpy as np
import pytest

import nncore
from nncore import Network, explain

X = np.random.default_rng(0).normal(size=(40, 3))
Y = np.arange(40) % 10
COURSE = np.where(Y == 0, 10, Y)
NET = nncore.random_network((3, 4, 10), 0)

SLIPS = {
    "label 10 in accuracy": (lambda: nncore.accuracy(COURSE, Y), r"y has the class 10.*y % 10"),
    "answer 10 in accuracy": (lambda: nncore.accuracy(Y, COURSE), r"answers % 10"),
    "labels from 1 in accuracy": (lambda: nncore.accuracy(Y % 3 + 1, Y % 3), "pass y - 1"),
    "outputs for answers": (lambda: nncore.accuracy(Y, NET.forward(X).output), r"answers must have shape \(40,\)"),
    "h for answers": (lambda: nncore.accuracy(Y, NET.forward(X).output[:, 0]), "whole class numbers"),
    "label 10 in the report": (lambda: nncore.report(COURSE, Y, 10), "y % 10"),
    "label 10 and one class more": (lambda: nncore.confusion_matrix(COURSE, Y, 11), "y % 10"),
    "label 10 in the cost": (lambda: nncore.cost(NET, X, COURSE), "y % 10"),
    "label 10 in one-vs-all": (lambda: nncore.train_one_vs_all(X, COURSE), "y % 10"),
    "label 10 in a network": (lambda: nncore.train_network(X, COURSE), "y % 10"),
    "λ for hidden": (lambda: nncore.train_network(X, Y, 1), "hidden must list.*lam="),
    "a small λ for hidden": (lambda: nncore.train_network(X, Y, 0.1), "lam="),
    "hidden for λ": (lambda: nncore.train_one_vs_all(X, Y, (25,)), "lam must be a finite number"),
    "λ as text": (lambda: nncore.gradient(NET, X, Y, "1"), "lam must be a finite number"),
    "λ for the seed": (lambda: nncore.train_network(X, Y, (4,), 1, 0.1), "seed must be a whole number"),
    "scikit-learn's name": (lambda: nncore.train_network(X, Y, activation="logistic"), "one of 'sigmoid', 'tanh'"),
    "softmax in the hidden layer": (lambda: Network(NET.thetas, "softmax"), "activation must be one of"),
    "ReLU at the output": (lambda: Network(NET.thetas, output="relu"), "output must be one of"),
    "matrices without a list": (lambda: Network(*NET.thetas), "in a list"),
    "one matrix without a list": (lambda: Network(np.ones((3, 2))), "in a list"),
    "matrices for the network": (lambda: nncore.cost(NET.thetas, X, Y), "net must be a Network"),
    "X with its ones": (lambda: NET.predict(nncore.add_bias(X)), "Leave out the column of ones"),
    "X transposed": (lambda: NET.predict(X.T), "transposed"),
    "X and y swapped": (lambda: nncore.train_one_vs_all(Y, X), "y must have shape"),
    "uphill": (lambda: next(nncore.gradient_descent(NET, X, Y, -0.1)), "rate must be.*at least 0"),
    "ε of 0": (lambda: nncore.numerical_gradient(NET, X, Y, epsilon=0), "epsilon must be"),
    "softmax of a column": (lambda: nncore.softmax([[1], [2], [3]]), r"two numbers or more.*\(3, 1\)"),
    "no outputs": (lambda: nncore.one_hot([0], 0), "outputs must be"),
    "degree 0": (lambda: nncore.polynomial_features(X, 0), "degree must be"),
    "a layer without units": (lambda: nncore.random_network((3, 0, 1), 0), "Each layer in sizes"),
    "units from 0": (lambda: explain.switch_off(NET, [0]), "count from 1 to 4"),
    "votes without a hidden layer": (lambda: explain.votes(nncore.GATES["OR"], [0, 1]), "no hidden layer"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_the_error_names_the_slip(slip):
    call, message = SLIPS[slip]
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("y", "answers", "share"),
    [(COURSE, COURSE, 1), ([1, 2, 3], [0, 2, 2], 1 / 3), ([1] * 40, [0] * 40, 0), (Y, (Y - 1) % 10, 0)],
)
def test_answers_that_are_only_wrong_are_scored(y, answers, share):
    assert nncore.accuracy(y, answers) == share


def test_lists_and_vectors_serve_where_their_meaning_is_plain():
    assert nncore.add_bias([2, 3]).tolist() == [1, 2, 3]
    assert nncore.polynomial_features([[2, 3]], 2).tolist() == [[2, 3, 4, 6, 9]]
    assert nncore.polynomial_features(np.array([[200]], np.uint8), 2).tolist() == [[200, 40_000]]
