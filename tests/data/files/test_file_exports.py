import csv
import io
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.special import expit

import nncore
from thetalab import InputError, load_model
from thetalab.data import files
from thetalab.data.digits import Digits


@pytest.mark.parametrize("suffix", [".mat", ".npz"])
@pytest.mark.parametrize("sizes", [(10,), (1, 10), (10, 10, 10), (7, 8, 8, 10), "misread"])
def test_any_model_reads_back_exactly(tmp_path, course, suffix, sizes):
    rng = np.random.default_rng(0)
    net = nncore.Network(course.values()) if sizes == "misread" else nncore.random_network([400, *sizes], rng)
    files.write_weights(net, tmp_path / f"net{suffix}")
    for found, theta in zip(files.read_weights(tmp_path / f"net{suffix}").network.thetas, net.thetas, strict=True):
        np.testing.assert_array_equal(found, theta)


@pytest.fixture(scope="module")
def ex3data1(digits):
    return loadmat(io.BytesIO(files.dataset_bytes(digits)))


@pytest.mark.parametrize(("model", "names"), [("network", ["Theta1", "Theta2"]), ("one-vs-all", ["all_theta"])])
def test_the_exercises_own_procedure(digits, ex3data1, model, names):
    net, a = load_model(model), ex3data1["X"]
    np.testing.assert_array_equal(a[7].reshape(20, 20, order="F").ravel(), digits.X[7])
    saved = loadmat(io.BytesIO(files.weights_bytes(net, ".mat")))
    for name in names:
        a = expit(np.c_[np.ones(len(a)), a] @ saved[name].T)
    assert np.mean(a.argmax(axis=1) + 1 == ex3data1["y"][:, 0]) == np.mean(net.predict(digits.X) == digits.y)


def test_only_the_built_in_digits_carry_mnists_credit(ex3data1, digits):
    assert "LeCun" in ex3data1["credit"][0] and "CC BY-SA 3.0" in ex3data1["credit"][0]
    own = Digits(np.eye(10, 400), np.arange(10), np.zeros(10, bool))
    assert "credit" not in loadmat(io.BytesIO(files.dataset_bytes(own)))


@pytest.mark.parametrize("m", [1, 2, 400])
def test_digits_read_back_even_with_wrong_labels(save, digits, m):
    part = Digits(digits.X[::12][:m], (digits.y[::12][:m] + 1) % 10, np.zeros(m, bool))
    dataset = files.read_dataset(save.raw("ex3data1.mat", files.dataset_bytes(part)))
    np.testing.assert_array_equal(dataset.X, part.X)
    np.testing.assert_array_equal(dataset.y, part.y)


def test_version_1_built_from_its_documented_layout(save, course):
    weights = files.read_weights(*save.npz({"thetalab_format": 1, **course}))
    for found, theta in zip(weights.network.thetas, course.values(), strict=True):
        np.testing.assert_array_equal(found, theta)


def test_version_1_as_the_first_release_wrote_it():
    path = Path(__file__).parent / "saved" / "format-1.npz"
    weights = files.read_weights(path)
    assert (repr(weights.network), weights.sure) == ("<Network 400-2-10>", True)
    with np.load(path) as file:
        assert file["thetalab_format"] == 1
        for found, name in zip(weights.network.thetas, ["Theta1", "Theta2"], strict=True):
            np.testing.assert_array_equal(found, file[name])


@pytest.mark.parametrize("activation", nncore.ACTIVATIONS)
@pytest.mark.parametrize("output", nncore.OUTPUTS)
@pytest.mark.parametrize("sizes", [(400, 10), (400, 6, 5, 10)])
def test_no_format_gives_back_a_different_network(save, few, sizes, activation, output):
    net = nncore.random_network(sizes, np.random.default_rng(0), 1, activation, output)
    is_lectures = output == "sigmoid" and (activation == "sigmoid" or len(sizes) == 2)
    assert files.weight_formats(net) == ((".mat", ".npz") if is_lectures else (".npz",))
    for suffix in files.weight_formats(net):
        found = files.read_weights(save.raw("net", files.weights_bytes(net, suffix))).network
        assert repr(found) == repr(net)
        np.testing.assert_array_equal(found.forward(few[0]).output, net.forward(few[0]).output)
    if not is_lectures:
        with pytest.raises(ValueError, match=r"Save it as \.npz"):
            files.weights_bytes(net, ".mat")


@pytest.mark.parametrize("kind", [{}, {"activation": "relu"}, {"activation": "swish", "output": "softmax"}])
def test_version_2_must_name_its_activations(save, course, kind):
    with pytest.raises(InputError, match="damaged"):
        files.read_weights(*save.npz({"thetalab_format": 2, **course, **kind}))


def test_a_newer_version_is_refused(save, course):
    with pytest.raises(InputError, match=r"format version 3.*Update ThetaLab"):
        files.read_weights(*save.npz({"thetalab_format": 3, **course}))


def test_csv_downloads(few, net):
    report = list(csv.reader(files.report_csv(np.array([0, 0, 1]), np.array([0, 1, 1])).decode().splitlines()))
    assert list(map(float, report[1])) == pytest.approx([0, 1, 0.5, 2 / 3, 2], abs=1e-6)
    X, y, _ = few
    rows = list(csv.DictReader(files.predictions_csv(Digits(X, y, y < 0), net).decode().splitlines()))
    assert [(int(row["label"]), int(row["answer"])) for row in rows] == list(zip(y, net.predict(X), strict=True))
