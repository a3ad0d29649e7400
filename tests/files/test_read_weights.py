import numpy as np
import pandas as pd
import pytest

import nncore
from thetalab import InputError, load_model
from thetalab.data.files import read_weights


def assert_same(weights, net):
    for found, expected in zip(weights.network.thetas, net.thetas, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("kind", ["mat", "mat6", "mat73", "npz", "npy", "csv", "ascii", "octave", "octave_zip"])
def test_every_format(save, course, net, kind):
    weights = read_weights(*getattr(save, kind)(course)[::-1])
    assert_same(weights, net)
    assert weights.notes[0].startswith("Read column by column, with the last output as 0: ")


def cell(a, b):
    both = np.empty(2, object)
    both[:] = a, b
    return both


LAYOUTS = {
    "any names": lambda a, b: {"z": a, "a": b},
    "transposed": lambda a, b: {"A": a.T, "B": b.T},
    "cell": lambda a, b: {"T": cell(a, b), "title": "mine"},
    "struct": lambda a, b: {"model": {"first": a, "second": b}},
    "unrolled by Octave": lambda a, b: {"nn_params": np.r_[a.ravel("F"), b.ravel("F")]},
    "unrolled by numpy": lambda a, b: {"p": np.r_[a.ravel(), b.ravel()]},
    "W and b": lambda a, b: {"W1": a[:, 1:].T, "b1": a[:, 0], "W2": b[:, 1:].T, "b2": b[:, 0]},
    "biases last": lambda a, b: {"A": np.roll(a, -1, 1), "B": np.roll(b, -1, 1)},
    "confusion matrix": lambda a, b: {
        "Theta1": a,
        "Theta2": b,
        "confusion": 490 * np.eye(10) + 1,
        "recall": np.ones(10),
    },
    "workspace": lambda a, b: {"Theta1_grad": -a, "initial_Theta1": a / 2, "A": a[::-1], "Theta1": a, "Theta2": b},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(save, course, net, layout):
    assert_same(read_weights(*save.mat(LAYOUTS[layout](*course.values()))), net)


SPELLINGS = {
    "bom and crlf": lambda t: ("\ufeff" + t.to_csv(header=False, index=False, lineterminator="\r\n")).encode(),
    "pandas": lambda t: t.to_csv().encode(),
    "column numbers": lambda t: t.to_csv(index=False).encode(),
    "row numbers": lambda t: t.to_csv(header=False).encode(),
    "decimal commas": lambda t: t.to_csv(sep=";", decimal=",").encode(),
    "quoted decimal commas": lambda t: t.to_csv(decimal=",", header=False, index=False).encode(),
    "unicode text": lambda t: t.to_csv(sep="\t", header=False, index=False).encode("utf-16"),
    "title and blank rows": lambda t: ("Weights, run 3\n,,,\n" + t.to_csv(lineterminator="\n\n")).encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_text_as_spreadsheets_save_it(save, course, net, spelling):
    paths = [save.raw(name, SPELLINGS[spelling](pd.DataFrame(theta))) for name, theta in course.items()]
    assert_same(read_weights(*paths), net)


def test_python_conventions_and_the_override(save):
    net = load_model("one-vs-all")
    weights = read_weights(*save.npy({"all_theta": net.thetas[0]}))
    assert (weights.by_columns, weights.zero_last) == (False, False)
    wrong = weights.reread(by_columns=True, zero_last=True)
    assert wrong.accuracy < 0.3 < weights.accuracy
    assert_same(wrong.reread(by_columns=False, zero_last=False), net)


def test_an_untrained_deep_network_keeps_every_layer(save):
    net = nncore.random_network([400, *[12] * 10, 10], np.random.default_rng(0))
    weights = read_weights(*save.npz({f"Theta{j}": theta for j, theta in enumerate(net.thetas, 1)}))
    assert "No convention fits" in weights.notes[-1]
    assert_same(weights.reread(by_columns=False, zero_last=False), net)


def test_tanh_is_pointed_out(save, net):
    first, second = net.thetas  # g(z) = (1 + tanh(z / 2)) / 2
    second = np.column_stack([second[:, 0] + second[:, 1:].sum(axis=1) / 2, second[:, 1:] / 2])
    assert "tanh" in read_weights(*save.npz({"a": first / 2, "b": second})).notes[-1]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda theta: -theta, "minus sign"),
        (lambda theta: np.roll(theta, 1, axis=0), "off by one"),
        (lambda theta: np.c_[theta[:, 0], theta[:, 1:] / 255], "0 to 255"),
        (lambda theta: np.c_[theta[:, 0] + theta[:, 1:].sum(axis=1) / 2, theta[:, 1:] / 2], "−1 to 1"),
    ],
)
def test_a_homework_slip_is_named(save, slip, words):
    assert words in read_weights(*save.npy({"all_theta": slip(load_model("one-vs-all").thetas[0])})).notes[-1]


def test_thetas_reshaped_in_the_wrong_order_are_pointed_out(save, course, net):
    wrong = {name: theta.ravel("F").reshape(theta.shape) for name, theta in course.items()}
    weights = read_weights(*save.mat(wrong | LAYOUTS["unrolled by Octave"](*course.values())))
    assert_same(weights, net)
    assert "Not used: Theta1, Theta2" in weights.notes[-1]


def test_diverged_weights_do_not_fall_back_on_their_start(save, course):
    arrays = course | {"initial_Theta1": course["Theta1"], "Theta1": course["Theta1"] * np.nan}
    with pytest.raises(InputError, match=r"file.mat: Theta1 \(25×401\) has a NaN"):
        read_weights(*save.mat(arrays))


def test_shapes_that_do_not_chain(save, course):
    with pytest.raises(InputError, match=r"25×401.*10×25.*Needed"):
        read_weights(*save.npz(course | {"Theta2": course["Theta2"][:, 1:]}))


def test_a_misshapen_layer_is_not_passed_over(save):
    first, _, last = nncore.random_network([400, 25, 25, 10], np.random.default_rng(0)).thetas
    with pytest.raises(InputError, match="25×27"):
        read_weights(*save.npz({"Theta1": first, "Theta2": np.ones((25, 27)), "Theta3": last}))
