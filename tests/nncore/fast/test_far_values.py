"""One wild cell, such as 99999 for a missing value, must not spoil training."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn import datasets

import nncore
from nncore.fast import one_vs_all
from nncore.fast.far import newton

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:nncore")


def iris(value, cell):
    X, y = datasets.load_iris(return_X_y=True)
    X[cell] = value
    return X, y


def least_cost(X, y, lam):
    """One-vs-all's J at its minimum, by SciPy's exact trust region, which runs until rounding stops it."""
    A, ridge = nncore.add_bias(X), lam * np.diag([0] + [1] * X.shape[1])

    def cost(theta, signs):
        margins = signs * (A @ theta)
        J = np.logaddexp(0, -margins).sum() + theta @ ridge @ theta / 2
        return J, ridge @ theta - A.T @ (signs * nncore.sigmoid(-margins))

    def curvature(theta, signs):
        return A.T * nncore.sigmoid(A @ theta) * nncore.sigmoid(-A @ theta) @ A + ridge

    each = [np.where(y == k, 1, -1) for k in range(3)]
    fits = [minimize(cost, np.zeros(5), (signs,), "trust-exact", True, curvature, tol=1e-9) for signs in each]
    return sum(fit.fun for fit in fits) / len(y)


@pytest.mark.parametrize("value", [999, 99999, -99999])
@pytest.mark.parametrize("cell", [(0, 0), (10, 3), (60, 1), (70, 2), (120, 2), ([3, 77, 140], [1, 3, 0])], ids=str)
def test_one_vs_all_reaches_the_minimum(value, cell):
    X, y = iris(value, cell)
    steps = list(nncore.one_vs_all_steps(X, y))
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[-1].cost == pytest.approx(nncore.cost(steps[-1].net, X, y, 1))
    assert steps[-1].cost == pytest.approx(least_cost(X, y, 1), rel=1e-6)


@pytest.mark.parametrize("activation", nncore.ACTIVATIONS)
@pytest.mark.parametrize("cell", [(0, 0), (60, 1), (70, 2), (120, 3)], ids=str)
def test_a_network_learns_the_other_flowers(activation, cell):
    X, y = iris(99999, cell)
    *_, last = nncore.network_steps(X, y, activation=activation)
    assert nncore.accuracy(y, last.net.predict(X)) >= (0.93 if activation == "linear" else 0.96)
    assert last.cost == pytest.approx(nncore.cost(last.net, X, y, 1), rel=1e-3)


def test_without_lambda_it_ends_and_does_not_claim_a_minimum():
    *_, last = nncore.one_vs_all_steps(*iris(99999, (70, 2)), lam=0)
    assert not last.converged


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_INPUTS"])
def test_where_it_cannot_get_there_it_raises_and_names_the_cell(monkeypatch, limit):
    monkeypatch.setattr(newton, limit, 3)
    with pytest.raises(ValueError, match=r"X\[70, 2\] = 99999"):
        nncore.train_one_vs_all(*iris(99999, (70, 2)))


def test_running_out_of_steps_on_ordinary_data_raises_too(monkeypatch):
    monkeypatch.setattr(one_vs_all, "MOST_STEPS", 2)
    with pytest.raises(ValueError, match="cannot reach the minimum"):
        nncore.train_one_vs_all(*datasets.load_iris(return_X_y=True))


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_with_several_wild_cells_a_network_learns_the_other_examples_or_raises(load, activation):
    learnt = 0
    for seed in range(6):
        (X, y), rng = load(return_X_y=True), np.random.default_rng(seed)
        X[rng.integers(len(X), size=3), rng.integers(X.shape[1], size=3)] = 99999
        near = X.max(axis=1) < 99999
        try:
            net = nncore.train_network(X, y, activation=activation)
        except ValueError as error:
            assert "= 99999" in str(error)
        else:
            assert nncore.accuracy(y[near], net.predict(X[near])) > 0.9
            learnt += 1
    assert learnt >= 3
