"""Every kind of network has the one forward pass, cost and gradient."""

from itertools import islice, product

import numpy as np
import pytest
from scipy import special
from sklearn.neural_network import MLPClassifier

import nncore
from nncore import ACTIVATIONS, OUTPUTS, Network, explain
from nncore.learning import deltas, losses

every_kind = pytest.mark.parametrize(("activation", "output"), list(product(ACTIVATIONS, OUTPUTS)))


def problems(activation, output, count, least_hidden=0):
    """Seeded networks of any depth and width, each with examples, labels and a λ."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        outputs, m = rng.integers(2 if output == "softmax" else 1, 5), rng.integers(1, 9)
        sizes = [*rng.integers(1, 5, rng.integers(1 + least_hidden, 5)), outputs]
        net = nncore.random_network(sizes, rng, 1.5, activation=activation, output=output)
        yield net, rng.normal(size=(m, sizes[0])), rng.integers(max(outputs, 2), size=m), rng.choice([0, 0.3, 5])


@every_kind
def test_the_gradient_equals_the_numerical_one(activation, output):
    for net, X, y, lam in problems(activation, output, 15):
        pairs = zip(nncore.gradient(net, X, y, lam), nncore.numerical_gradient(net, X, y, lam, 1e-6), strict=True)
        for claimed, measured in pairs:
            np.testing.assert_allclose(claimed, measured, atol=1e-7)


@every_kind
def test_the_input_gradient_equals_the_numerical_one(activation, output):
    for net, (x, *_), (k, *_), _ in problems(activation, output, 10):
        nudges = 1e-6 * np.eye(len(x))
        measured = [(nncore.cost(net, x + nudge, [k]) - nncore.cost(net, x - nudge, [k])) / 2e-6 for nudge in nudges]
        np.testing.assert_allclose(explain.input_gradient(net, x, k), measured, atol=1e-7)


@every_kind
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_forward_pass_equals_scikit_learns(activation, output):
    name = {"sigmoid": "logistic", "linear": "identity"}.get(activation, activation)
    for seed, hidden in enumerate([(), (4,), (5, 3)]):
        X, y = np.random.default_rng(seed).normal(size=(12, 6)), np.arange(12) % 3
        theirs = MLPClassifier(hidden, name, max_iter=2, random_state=seed)
        theirs.fit(X, y if output == "softmax" else np.eye(3)[y])  # Several labels at once give it sigmoid outputs.
        thetas = [np.column_stack([b, W.T]) for W, b in zip(theirs.coefs_, theirs.intercepts_, strict=True)]
        np.testing.assert_allclose(Network(thetas, activation, output).forward(X).output, theirs.predict_proba(X))


@every_kind
def test_each_examples_loss_and_deltas_are_those_of_that_example_alone(activation, output):
    for net, X, y, _ in problems(activation, output, 5):
        forward, Y = net.forward(X), nncore.one_hot(y, net.sizes[-1])
        for i in range(len(X)):
            assert losses(net, forward, Y)[i] == pytest.approx(nncore.cost(net, X[i], y[[i]]))
            for delta, g in zip(deltas(net, forward, Y), nncore.gradient(net, X[i], y[[i]]), strict=True):
                np.testing.assert_allclose(delta[i], g[:, 0], atol=1e-12)


@every_kind
def test_a_vote_is_what_switching_the_unit_off_takes_away(activation, output):
    for net, (x, *_), _, _ in problems(activation, output, 8, least_hidden=1):
        for unit, vote in enumerate(explain.votes(net, x), 1):
            without = explain.switch_off(net, [unit]).forward(x).z[-1]
            np.testing.assert_allclose(vote, (net.forward(x).z[-1] - without)[0], atol=1e-12)


@every_kind
def test_whatever_makes_a_network_from_another_keeps_its_kind(activation, output):
    ((net, X, y, _),) = problems(activation, output, 1, least_hidden=1)
    walked = [step.net for walk in (nncore.adam, nncore.gradient_descent) for step in islice(walk(net, X, y, 0.1), 2)]
    for other in [net.with_thetas(net.thetas), net.after(1), explain.switch_off(net, [1]), *walked]:
        assert (other.activation, other.output) == (activation, output)
        assert not np.shares_memory(other.thetas[-1], net.thetas[-1])
    np.testing.assert_allclose(net.after(1).forward(net.forward(X).a[1]).output, net.forward(X).output)


@pytest.mark.filterwarnings("error")
def test_softmax_and_its_cost_are_exact_and_quiet_at_any_z():
    z = np.array([[0, 1, 2], [-1000, 0, 1000], [1e300, 0, 1e300]])
    np.testing.assert_allclose(nncore.softmax(z), special.softmax(z, axis=1))
    np.testing.assert_allclose(nncore.softmax(np.array([1, 3], np.uint8)), special.softmax([1, 3]))
    net = Network([np.column_stack([np.zeros(3), np.eye(3)])], output="softmax")
    assert nncore.cost(net, z[:2], [1, 0]) == pytest.approx((2000 - special.log_softmax(z[0])[1]) / 2)


def test_softmax_with_one_output_is_refused():
    with pytest.raises(ValueError, match="two outputs or more"):
        Network([[[0, 1]]], output="softmax")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("walk", "rate"), [(nncore.gradient_descent, 1000), (nncore.adam, 1e200)])
def test_a_walk_that_diverges_raises_and_keeps_its_last_finite_step(walk, rate):
    net, steps = nncore.random_network((2, 3, 1), np.random.default_rng(0), activation="relu"), []
    with pytest.raises(nncore.Diverged, match="smaller rate") as caught:
        steps.extend(islice(walk(net, nncore.truth_inputs(), [1, 0, 0, 1], rate, lam=1), 1000))
    assert caught.value.last is steps[-1]
    assert np.isfinite(steps[-1].cost)
    assert steps[-1].net.activation == "relu"
