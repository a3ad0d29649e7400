"""The plain trainer ends where the fast ones do."""

import numpy as np
import pytest
from sklearn import datasets, preprocessing

import nncore
from nncore import plain

X, y = datasets.load_iris(return_X_y=True)
X = preprocessing.scale(X)


def test_one_vs_all_reaches_the_same_optimum():
    ours, fast = plain.one_vs_all(X, y, lam=1, rate=2, steps=1000), nncore.train_one_vs_all(X, y, 1)
    assert nncore.cost(ours, X, y, 1) == pytest.approx(nncore.cost(fast, X, y, 1), rel=1e-4)
    np.testing.assert_allclose(ours.thetas[0], fast.thetas[0], atol=0.02)


def test_a_network_goes_back_to_the_fast_trainers_minimum():
    *_, last = nncore.network_steps(X, y, (3,), 1, quick=False)
    rng = np.random.default_rng(0)
    start = last.net.with_thetas(theta + rng.normal(0, 0.5, theta.shape) for theta in last.net.thetas)
    assert nncore.cost(start, X, y, 1) > 1.05 * last.cost
    assert nncore.cost(plain.train(start, X, y, lam=1, rate=2, steps=2000), X, y, 1) == pytest.approx(
        last.cost, rel=1e-3
    )
