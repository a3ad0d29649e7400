import ast
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import nncore
from nncore import Network, sigmoid


def test_sigmoid_has_the_lectures_values():
    assert sigmoid([-4.6, 0, 4.6]) == pytest.approx([0.01, 0.5, 0.99], abs=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sigmoid_is_exact_and_quiet_at_any_z(dtype):
    z = np.array([-1e30, -800, -80, -37, -1, 1e-9, 37, 800, 1e30], dtype)
    assert sigmoid(z).dtype == dtype
    np.testing.assert_allclose(sigmoid(z), expit(z), rtol=10 * np.finfo(dtype).eps)


def test_sigmoid_does_not_wrap_unsigned_integers():
    assert sigmoid(np.array([3], np.uint8)) == pytest.approx(expit(3), abs=1e-3)


@pytest.mark.parametrize("sizes", [(3, 1), (3, 3, 1), (4, 5, 3, 2, 6)])
def test_forward_keeps_every_z_and_a_of_the_lectures_formula(sizes):
    rng = np.random.default_rng(0)
    net, X = nncore.random_network(sizes, rng), rng.normal(size=(7, sizes[0]))
    forward = net.forward(X)
    assert net.sizes == sizes
    assert (len(forward.a), len(forward.z)) == (len(sizes), len(sizes) - 1)
    for i, a in enumerate(X):
        for j, theta in enumerate(net.thetas):
            z = theta @ np.append(1, a)
            a = expit(z)
            np.testing.assert_allclose(forward.z[j][i], z)
            np.testing.assert_allclose(forward.a[j + 1][i], a)
        np.testing.assert_allclose(forward.output[i], a)


def test_a_single_output_answers_one_from_z_zero_up():
    assert Network([[[0, 1]]]).predict([[-1e-9], [0], [1e-9]]).tolist() == [0, 1, 1]


def test_the_largest_output_wins_even_where_all_round_to_one():
    assert Network([[[50, 0], [70, 0], [60, 0]]]).predict([0]).tolist() == [1]


def test_a_network_keeps_its_own_copy_of_the_weights():
    theta = np.array([[-30.0, 20, 20]])
    net = Network([theta])
    theta[0, 0] = 0
    assert net.thetas[0][0, 0] == -30


def test_the_exercises_network_has_10285_weights():
    net = nncore.random_network((400, 25, 10), np.random.default_rng(0))
    assert [theta.shape for theta in net.thetas] == [(25, 401), (10, 26)]
    assert nncore.count_weights(net.sizes) == 10_285


@pytest.mark.parametrize(
    ("thetas", "message"),
    [
        ([], "list of matrices"),
        ([np.zeros((2, 2, 2))], "list of matrices"),
        ([np.zeros((25, 401)), np.zeros((10, 25))], "Θ2 must have 26 columns"),
        ([[[0, np.nan]]], "Θ1 must hold finite numbers"),
        ([[[1, 2], [3]]], "Θ1 must be a rectangular array"),
    ],
)
def test_bad_weights_say_what_was_expected(thetas, message):
    with pytest.raises(ValueError, match=message):
        Network(thetas)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.zeros((4, 3)), r"shape \(m, 2\).*\(4, 3\)"),
        (np.zeros((0, 2)), r"shape \(m, 2\)"),
        (np.zeros((2, 2, 2)), r"shape \(m, 2\)"),
        ([[0, np.inf]], "finite"),
        ([["0", "1"]], "real numbers"),
        ([[1j, 0]], "real numbers"),
    ],
)
def test_bad_examples_say_what_was_expected(X, message):
    with pytest.raises(ValueError, match=message):
        nncore.GATES["AND"].predict(X)


@pytest.mark.parametrize("path", sorted(Path(nncore.__file__).parent.rglob("*.py")), ids=lambda path: path.name)
def test_nncore_imports_only_numpy_and_the_standard_library_and_does_no_io(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in modules} <= {"nncore", "numpy", *sys.stdlib_module_names}
    assert not {node.id for node in nodes if isinstance(node, ast.Name)} & {"print", "open", "cache", "lru_cache"}


def test_a_z_that_is_zero_but_for_rounding_answers_one():
    for a, b in np.ndindex(20, 20):
        assert Network([[[-(a + b) / 10, a / 10, b / 10]]]).predict([1, 1]).tolist() == [1]


def test_predict_takes_a_large_set_in_little_memory():
    rng = np.random.default_rng(0)
    net, X = (
        nncore.random_network((50, 100, 3), rng, activation="tanh"),
        rng.integers(256, size=(20_500, 50), dtype="u1"),
    )
    tracemalloc.start()
    answers = net.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * X.size
    np.testing.assert_array_equal(answers, net.forward(X).answer)
