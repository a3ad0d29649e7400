import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import nncore
from thetalab import InputError, load_model
from thetalab.data.digits import resize_matrix
from thetalab.data.files import read_weights


def assert_same(weights, net, tolerance=1e-12):
    for found, expected in zip(weights.network.thetas, net.thetas, strict=True):
        np.testing.assert_allclose(found, expected, atol=tolerance)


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
    "W and b with a record of training": lambda a, b: LAYOUTS["W and b"](a, b) | {"val_losses": np.ones(10)},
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
    assert "No convention fits" in weights.notes[0] and not weights.sure
    assert ["says nothing about the model" in note for note in weights.notes if "%" in note] == [True]
    assert_same(weights.reread(by_columns=False, zero_last=False), net)


def test_tanh_is_found_and_used(save, net, few):
    first, second = net.thetas  # g(z) = (1 + tanh(z / 2)) / 2
    second = np.column_stack([second[:, 0] + second[:, 1:].sum(axis=1) / 2, second[:, 1:] / 2])
    weights = read_weights(*save.npz({"a": first / 2, "b": second}))
    assert weights.sure and "Assumed: tanh." in " ".join(weights.notes)
    np.testing.assert_allclose(weights.network.forward(few[0]).z[-1], net.forward(few[0]).z[-1])


@pytest.mark.parametrize(
    ("scaling", "factor", "shift"),
    [
        ("0-255", 255, 0),
        ("signed", 2, -1),
        ("mnist", 1 / 0.3081, -0.1307 / 0.3081),
        ("inverted", -1, 1),
        ("each", 0, 0),
    ],
)
def test_a_scaling_of_the_pixels_is_found_and_folded(save, net, digits, scaling, factor, shift):
    if scaling == "each":
        factor = 1 / digits.X.std(axis=0).clip(0.01)
        shift = -factor * digits.X.mean(axis=0)
    W = net.thetas[0][:, 1:] / factor
    weights = read_weights(*save.npz({"a": np.c_[net.thetas[0][:, 0] - (W * shift).sum(1), W], "b": net.thetas[1]}))
    assert (weights.options["scaling"].chosen, weights.options["scaling"].assumed) == (scaling, True)
    assert weights.sure == (scaling != "each")  # The model's own means and deviations are not in the file.
    assert_same(weights, net)


@pytest.mark.parametrize("unrolled", [False, True])
def test_784_inputs_in_the_courses_conventions(save, net, digits, course, unrolled):
    """A first layer W R on the large images is the layer W on the small ones."""
    first, R = course["Theta1"], np.kron(resize_matrix(), resize_matrix())
    arrays = course | {"Theta1": np.c_[first[:, 0], first[:, 1:] @ R]}
    weights = read_weights(*save.mat(LAYOUTS["unrolled by Octave"](*arrays.values()) if unrolled else arrays))
    answers = net.predict(digits.X)
    np.testing.assert_array_equal(weights.model.answers(digits), answers)
    assert np.mean(weights.network.predict(digits.X) == answers) > 0.999


def test_a_network_without_biases(save, net, digits):
    first = net.thetas[0][:, 1:]
    last = LogisticRegression(fit_intercept=False).fit(expit(digits.X[::5] @ first.T), digits.y[::5]).coef_
    weights = read_weights(*save.npy({"wih": first, "who": last}))
    assert_same(weights, nncore.Network([np.c_[np.zeros(25), first], np.c_[np.zeros(10), last]]))
    assert any("No biases were found" in note for note in weights.notes)


@pytest.mark.parametrize("lam", [100, 10_000])
def test_weak_weights_from_the_exercise_stay_as_they_are(save, digits, lam):
    """They would score a little better on larger pixels."""
    net = nncore.train_one_vs_all(digits.X, digits.y, lam=lam)
    weights = read_weights(*save.npy({"all_theta": net.thetas[0]}))
    assert_same(weights, net)
    assert weights.sure and weights.network.output == "sigmoid"


@pytest.mark.parametrize(
    ("slip", "words"), [(lambda theta: -theta, "minus sign"), (lambda theta: np.roll(theta, 1, axis=0), "off by one")]
)
def test_a_homework_slip_is_named(save, slip, words):
    weights = read_weights(*save.npy({"all_theta": slip(load_model("one-vs-all").thetas[0])}))
    assert words in weights.notes[0] and not weights.sure


def test_every_option_can_be_changed_and_changed_back(save, course, net, few):
    weights = read_weights(*save.mat(course))
    assert list(weights.options) == ["by_columns", "zero_last", "scaling", "activation", "output"]
    for key, option in weights.options.items():
        for choice in option.choices.keys() - {option.chosen}:
            changed = weights.reread(**{key: choice})
            assert option.assumed and (changed.options[key].chosen, changed.options[key].assumed) == (choice, False)
            assert not np.allclose(changed.network.forward(few[0]).output, net.forward(few[0]).output)
        assert_same(changed.reread(**{key: option.chosen}), net)
    for wrong in {"activation": "swish"}, {"layers": 1}, {"colour": 1}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            weights.reread(**wrong)


def test_weights_print_and_display_with_names_as_text(save, course):
    weights = read_weights(*save.npz({"<i>1": course["Theta1"], "<i>2": course["Theta2"]}))
    assert str(weights).splitlines()[0] == "<Network 400-25-10>" and weights.notes[0] in str(weights)
    assert "&lt;i&gt;1" in weights._repr_html_() and "<i>" not in weights._repr_html_()


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        ([(400, 25), (25,), (25, 15), (15,), (15, 1), (1,)], "it has 1 output"),
        ([(5, 5, 1, 16), (16,), (400, 10), (10,)], "convolutional"),
        ([(5, 5, 1, 16), (16,), (576, 10), (10,)], "convolutional"),
        ([(400, 25), (25,), (25, 10)], "holds arr_1"),
        ([(400, 25), *[(25,)] * 5, (25, 10), (10,)], "no place in a plain chain"),  # With batch normalisation.
        ([(400, 4097), (4097,), (4097, 10), (10,)], "the limit is 4,096"),
        ([(4097, 401), (10, 4098)], "the limit is 4,096"),
    ],
)
def test_what_get_weights_gives_for_other_models(save, shapes, cause):
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match=cause):
        read_weights(*save.npz({f"arr_{k}": rng.normal(size=shape) for k, shape in enumerate(shapes)}))


def test_thetas_reshaped_in_the_wrong_order_are_pointed_out(save, course, net):
    wrong = {name: theta.ravel("F").reshape(theta.shape) for name, theta in course.items()}
    weights = read_weights(*save.mat(wrong | LAYOUTS["unrolled by Octave"](*course.values())))
    assert_same(weights, net)
    assert weights.notes[-1] == "Not used: Theta1 (25×401), Theta2 (10×26)."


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
