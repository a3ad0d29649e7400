"""The figures that students have in front of them, and the shipped models behind them."""

import numpy as np
import pytest

import nncore
import thetalab
from thetalab.data.models import read_asset

OPTIMUM = 0.57973075


def scores(net, digits):
    """Training and held-out accuracy, in per cent."""
    right = net.predict(digits.X) == digits.y
    return 100 * right[~digits.held_out].mean(), 100 * right[digits.held_out].mean()


def test_the_digits_are_the_exercises(digits):
    assert digits.X.shape == (5000, 400)
    assert (digits.X.min(), digits.X.max()) == pytest.approx((-0.13196323019852, 1.12768829915889), abs=1e-12)
    assert digits.y.tolist() == np.repeat(range(10), 500).tolist()
    assert digits.held_out.tolist() == ([False] * 400 + [True] * 100) * 10


def test_is_it_a_zero(digits):
    *_, last = nncore.one_vs_all_steps(digits.X, digits.y == 0, outputs=1)
    assert last.converged
    assert nncore.accuracy(digits.y == 0, last.net.predict(digits.X)) == 0.9974


def test_one_vs_all_on_all_5000(digits):
    net = nncore.train_one_vs_all(digits.X, digits.y)
    assert nncore.cost(net, digits.X, digits.y, lam=1) == pytest.approx(OPTIMUM, rel=1e-5)
    assert nncore.accuracy(digits.y, net.predict(digits.X)) == 0.9446


def test_one_vs_all_on_our_split_as_trained_and_as_shipped(digits):
    trained = nncore.train_one_vs_all(digits.X[~digits.held_out], digits.y[~digits.held_out])
    for net in (trained, thetalab.load_model("one-vs-all")):
        assert scores(net, digits) == pytest.approx((94.725, 90.7))


def test_the_shipped_network_is_good_on_digits_that_it_has_not_seen(digits):
    net = thetalab.load_model("network")
    assert net.sizes == (400, 25, 10)
    assert scores(net, digits)[1] >= 93.5


@pytest.mark.parametrize("name", ["network", "network-all"])
def test_each_shipped_network_is_at_a_minimum_for_its_own_training_set_only(name, digits):
    def slope(rows):
        return np.linalg.norm(nncore.gradient(read_asset(name), digits.X[rows], digits.y[rows], lam=1)[0])

    ours, everything = slope(~digits.held_out), slope(slice(None))
    own, other = (ours, everything) if name == "network" else (everything, ours)
    assert own < 2e-3 < other / 2
