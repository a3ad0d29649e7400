import numpy as np
import pytest
from sklearn import datasets

import nncore
from nncore.fast.lbfgs import direction, remember

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:nncore")


@pytest.fixture(scope="module")
def training(digits):
    return digits.X[~digits.held_out], digits.y[~digits.held_out]


def held_out(net, digits, scale=1):
    return nncore.accuracy(digits.y[digits.held_out], net.predict(scale * digits.X[digits.held_out]))


def test_the_defaults_average_93_3_held_out(training, digits):
    assert np.mean([held_out(nncore.train_network(*training, seed=seed), digits) for seed in range(5)]) >= 0.933


def test_run_until_it_converges_it_scores_93_5_held_out(training, digits):
    for last in nncore.network_steps(*training, quick=False):
        net = last.net
    assert last.converged
    assert held_out(net, digits) >= 0.935


def test_the_seed_alone_decides_the_model(training):
    X, y = training
    first, again, other = (nncore.train_network(data, y, seed=s) for data, s in [(X, 3), (nncore.whiten(X), 3), (X, 4)])
    for j in range(2):
        np.testing.assert_array_equal(first.thetas[j], again.thetas[j])
        assert not np.allclose(first.thetas[j], other.thetas[j], atol=0.1)


def test_a_full_run_continues_the_quick_one_and_each_step_has_the_lectures_cost(digits):
    X, y = digits.X[::25], digits.y[::25]
    quick, full = (list(nncore.network_steps(X, y, (12, 8), 0.03, quick=quick)) for quick in (True, False))
    assert len(quick) < len(full)
    assert [step.cost for step in quick] == [step.cost for step in full[: len(quick)]]
    assert [step.converged for step in full] == [False] * (len(full) - 1) + [True]
    for step in full[:40] + full[-1:]:
        assert step.net.sizes == (400, 12, 8, 10)
        assert step.cost == pytest.approx(nncore.cost(step.net, X, y, 0.03), rel=1e-4)


def test_hidden_units_turn_from_noise_into_smooth_strokes_with_a_quiet_border(training):
    def looks(step):
        images = step.net.thetas[0][:, 1:].reshape(-1, 20, 20)
        neighbours = np.corrcoef(images[:, :, 1:].ravel(), images[:, :, :-1].ravel())[0, 1]
        return neighbours, images[:, :, [0, -1]].std() / images[:, 5:15, 5:15].std()

    first, *_, last = nncore.network_steps(*training)
    assert looks(first) == pytest.approx((0, 1), abs=0.1)
    smoothness, border = looks(last)
    assert smoothness > 0.5
    assert border < 0.25


@pytest.mark.parametrize(("hidden", "scale", "least"), [((100,), 1, 0.93), ((25, 25), 1, 0.91), ((25,), 255, 0.88)])
def test_other_shapes_and_pixel_scales_learn(training, digits, hidden, scale, least):
    assert held_out(nncore.train_network(scale * training[0], training[1], hidden), digits, scale) > least


def test_without_hidden_layers_it_finds_the_one_vs_all_minimum():
    X, y = datasets.load_iris(return_X_y=True)
    *_, last = nncore.network_steps(X, y, hidden=(), quick=False)
    assert last.cost == pytest.approx(nncore.cost(nncore.train_one_vs_all(X, y), X, y, 1), rel=1e-4)


def test_a_class_that_hides_in_faint_inputs_is_still_learnt():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 120)) * np.repeat([3, 1], 60)
    y = X[:, -1] > 0
    assert nncore.accuracy(y[1000:], nncore.train_network(X[:1000], y[:1000], (5,)).predict(X[1000:])) > 0.75


@pytest.mark.parametrize("seed", range(3))
def test_without_lambda_xnor_is_learnt_and_ends_not_converged(seed):
    X, y = nncore.truth_inputs(), [1, 0, 0, 1]
    steps = list(nncore.network_steps(X, y, (6,), 0, seed, outputs=1, quick=False))
    assert len(steps) < 300
    assert not steps[-1].converged
    assert steps[-1].net.predict(X).tolist() == y


@pytest.mark.parametrize("lam", [0, 1, 1000])
def test_inputs_that_never_vary_give_the_commonest_class(lam):
    assert nncore.train_network(np.ones((4, 3)), [0, 2, 2, 1], lam=lam).predict(np.ones(3)).tolist() == [2]


@pytest.mark.parametrize("hidden", [(0,), (5, -1), (2.5,)])
def test_a_bad_layer_size_says_what_was_expected(hidden):
    with pytest.raises(ValueError, match="Each layer in hidden must be a whole number, at least 1"):
        nncore.train_network([[0], [1]], [0, 1], hidden)


def test_lbfgs_finds_newtons_step_for_each_row_once_it_has_seen_every_direction():
    rng = np.random.default_rng(0)
    roots, g = rng.normal(size=(2, 4, 4)), rng.normal(size=(2, 4, 1))
    H, moves = roots @ roots.mT + np.eye(4), []
    for s in np.linalg.eigh(H).eigenvectors.transpose(2, 0, 1):
        moves = remember(moves, s, (H @ s[..., None])[..., 0])
    np.testing.assert_allclose(direction(g[..., 0], moves, lambda v: v), -np.linalg.solve(H, g)[..., 0])


def test_the_current_editions_network_averages_92_5_held_out(training, digits):
    nets = [nncore.train_network(*training, (25, 15), 1, seed, "relu", "softmax") for seed in range(5)]
    assert np.mean([held_out(net, digits) for net in nets]) >= 0.925


@pytest.mark.parametrize("output", nncore.OUTPUTS)
@pytest.mark.parametrize(
    ("activation", "least"), [("sigmoid", 0.93), ("tanh", 0.925), ("relu", 0.92), ("linear", 0.89)]
)
def test_every_kind_learns_the_digits_in_few_steps(training, digits, activation, output, least):
    steps = list(nncore.network_steps(*training, activation=activation, output=output))
    assert len(steps) <= 25
    assert held_out(steps[-1].net, digits) >= least
    for step in steps[0], steps[-1]:
        assert (step.net.activation, step.net.output) == (activation, output)
        assert step.cost == pytest.approx(nncore.cost(step.net, *training, 1), rel=1e-4)


@pytest.mark.parametrize("activation", nncore.ACTIVATIONS)
def test_every_activation_goes_on_to_where_the_gradient_is_small(activation):
    X, y = datasets.load_iris(return_X_y=True)
    *_, last = nncore.network_steps(X, y, (6,), activation=activation, output="softmax", quick=False)
    assert last.converged
    assert nncore.accuracy(y, last.net.predict(X)) >= 0.97
    assert max(np.abs(g).max() for g in nncore.gradient(last.net, X, y, 1)) < 0.02
