"""Keras, PyTorch and scikit-learn. The files in saved/ are the real libraries'; the variations are built here."""

import json
import os
import pickle
import struct
import zipfile
from collections import deque
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from tests.needs import need_module
from thetalab import InputError
from thetalab.data.digits import load_originals
from thetalab.data.files import from_model, read_dataset, read_weights
from thetalab.data.files.formats.containers import read_variables
from thetalab.data.files.limits import weights_budget

SAVED = Path(__file__).parent / "saved"
KERAS = [f"keras{version}.{suffix}" for version in (2, 3) for suffix in ("keras", "h5", "weights.h5")]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def assert_outputs(weights, X, expected):
    np.testing.assert_allclose(weights.network.forward(X).output, expected, rtol=1e-3, atol=1e-6)


def assert_as_library(weights, digits, library="torch"):
    assert_outputs(weights, digits.X[::500], np.load(SAVED / f"{library}.npy"))


@pytest.mark.parametrize("name", [*KERAS, "torch.pt", "torch-old.pt", "torch.safetensors"])
def test_the_outputs_are_the_librarys_own(digits, name):
    if name in KERAS:
        need_module("h5py")
    weights = read_weights(SAVED / name)
    assert_as_library(weights, digits, name.split(".")[0].removesuffix("-old"))
    assert weights.sure and weights.options["activation"].assumed == ("torch" in name or "weights" in name)


def test_a_model_is_not_a_data_set():
    with pytest.raises(InputError, match="Open it as weights"):
        read_dataset(SAVED / "torch.pt")


@pytest.fixture(scope="module")
def state():
    """The layers are 0 (dense), 1 (normalisation), 4 and 6 (dense)."""
    return {v.name: v.values for v in read_variables([SAVED / "torch.safetensors"], weights_budget())}


def test_the_order_of_layers_is_inferred_and_can_be_changed(save, digits, state):
    weights = read_weights(*save.npz(dict(reversed(state.items()))))
    assert_as_library(weights, digits)
    option = weights.options["layers"]
    assert option.assumed and option.choices[option.chosen] == "0 → 1 → g → 4 → g → 6"
    assert len(set(option.choices.values())) == 4
    assert all(weights.reread(layers=k).accuracy < weights.accuracy for k in option.choices if k != option.chosen)


def test_weights_alone_are_said_to_be_read_as_a_plain_chain(save, state, keras):
    assert any("plain chain" in note for note in read_weights(*save.npz(state)).notes)
    assert not any("plain chain" in note for note in keras(sequential(A, C)).notes)


@pytest.mark.parametrize(
    "spelling", ["weight_g weight_v", "parametrizations.weight.original0 parametrizations.weight.original1"]
)
def test_normalised_weights_are_put_together(save, digits, state, spelling):
    lengths, directions = (f"4.{name}" for name in spelling.split())
    W, others = state["4.weight"], {key: x for key, x in state.items() if key != "4.weight"}
    parts = {lengths: np.linalg.norm(W, axis=1, keepdims=True), directions: W * np.arange(1, 13)[:, None]}
    assert_as_library(read_weights(*save.npz(others | parts)), digits)


def test_pruned_weights_are_masked(save, digits, state):
    W, others = state["4.weight"], {key: x for key, x in state.items() if key != "4.weight"}
    mask = np.random.default_rng(0).random(W.shape) < 0.9
    pruned = read_weights(*save.npz(others | {"4.weight_orig": W, "4.weight_mask": mask}))
    by_hand = read_weights(*save.npz(others | {"4.weight": np.where(mask, W, 0)}))
    assert_outputs(pruned, digits.X[::500], by_hand.network.forward(digits.X[::500]).output)


def test_an_activation_noted_beside_the_weights_is_used(save, state):
    option = read_weights(*save.npz(state | {"activation": "nn.Tanh()"})).options["activation"]
    assert (option.chosen, option.assumed) == ("tanh", False)
    with pytest.raises(InputError, match="use gelu"):
        read_weights(*save.npz(state | {"activation": "gelu"}))


def test_activations_that_differ_are_named_even_if_the_file_does_not(save, net):
    """The shipped network, with a ReLU layer that passes its sigmoids on shifted, and so depends on both."""
    (first, last), eye = net.thetas, np.eye(25)
    arrays = {"a.weight": first[:, 1:] / 2, "a.bias": first[:, 0] / 2, "b.weight": np.r_[eye, -eye] * 9}
    arrays |= {"c.weight": np.c_[last[:, 1:], -last[:, 1:]] / 18, "c.bias": last[:, 0] + last[:, 1:].sum(1) / 2}
    weights = read_weights(*save.npz(arrays))
    assert not weights.sure and "tanh, relu" in weights.notes[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"conv.weight": np.ones((4, 1, 3, 3))}, "convolutional"),
        ({"norm.weight": np.ones(12), "norm.bias": np.ones(12)}, "cannot run its layer norm"),
        ({"side.weight": np.ones((3, 7))}, "holds side.weight"),
        ({"4.kernel_scale": np.ones(12)}, "holds 4.kernel_scale"),
        ({"temperature": np.array(2.0)}, "holds temperature"),
        ({"6.weight": np.ones((1, 12)), "6.bias": np.ones(1)}, "it has 1 output"),
        ({"6.weight": np.ones((26, 12)), "6.bias": np.ones(26)}, "it has 26 outputs"),
        ({"4.bias": np.full(12, np.nan)}, "diverged"),
        ({"1.running_var": -np.ones(12)}, "damaged"),
    ],
)
def test_a_state_dict_that_cannot_be_run(save, state, change, cause):
    with pytest.raises(InputError, match=f"^file.npz: .*{cause}"):
        read_weights(*save.npz(state | change))


def torch_file(tmp_path, pickled, members=()):
    with zipfile.ZipFile(tmp_path / "m.pt", "w") as archive:
        for name, data in ("data.pkl", pickled), *members:
            archive.writestr(f"m/{name}", data)
    return tmp_path / "m.pt"


def checkpoint(tmp_path, beside):
    """The saved checkpoint with more entries: their pickle goes in before its last SETITEMS and STOP."""
    with zipfile.ZipFile(SAVED / "torch.pt") as archive:
        members = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    entries = b"".join(pickle.dumps(part, 2)[2:-1] for pair in beside.items() for part in pair)
    return torch_file(tmp_path, members.pop("data.pkl")[:-2] + entries + b"u.", members.items())


def test_a_checkpoint_may_hold_plain_values(tmp_path, digits):
    beside = {
        "day": datetime.now(UTC),
        "epochs": range(3),
        "last": deque([1]),
        "args": SimpleNamespace(activation="relu"),
    }
    assert_as_library(read_weights(checkpoint(tmp_path, beside)), digits)
    with pytest.raises(InputError, match="use leaky_relu"):
        read_weights(checkpoint(tmp_path, {"config": {"activation": "leaky_relu"}}))
    with pytest.raises(InputError, match="StandardScaler, which is not a plain tensor"):
        read_weights(checkpoint(tmp_path, {"scaler": StandardScaler()}))


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["__main__ Net", "torch.nn.modules.pooling MaxPool2d", "torch.nn.modules.conv Conv2d"], "convolutional"),
        (["__main__ Net", "torch.nn.modules.activation GELU"], "its layer GELU"),
        (["torch._utils _rebuild_tensor_v3", "torch float8_e4m3fn"], "type float8_e4m3fn"),
    ],
)
def test_a_pickle_is_refused_for_its_deepest_cause(tmp_path, names, cause):
    asked = "".join(f"c{module}\n{name}\n" for module, name in map(str.split, names))
    with pytest.raises(InputError, match=cause) as error:
        read_weights(torch_file(tmp_path, b"\x80\2(" + asked.encode() + b"t."))
    assert "state_dict" not in str(error.value)


def test_float8_is_not_called_damage(save):
    header = json.dumps({"fc.weight": {"dtype": "F8_E4M3", "shape": [2], "data_offsets": [0, 2]}}).encode()
    with pytest.raises(InputError, match="type float8_e4m3"):
        read_weights(save.raw("m.safetensors", struct.pack("<Q", len(header)) + header + b"\0\0"))


@pytest.mark.parametrize("protocol", [2, 5])
def test_code_in_a_pytorch_file_is_named_and_never_run(tmp_path, protocol):
    class Trace:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(InputError, match=r"\.mkdir.*never run"):
        read_weights(torch_file(tmp_path, pickle.dumps({"a": Trace()}, protocol)))
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_that_is_mostly_something_else(tmp_path):
    with pytest.raises(InputError, match="too much beside its tensors"):
        read_weights(torch_file(tmp_path, pickle.dumps({"log": "x" * 3_000_000}, 2)))


def test_whole_models_point_to_from_model(tmp_path):
    for path in SAVED / "torch-whole.pt", torch_file(tmp_path, b"", [("constants.pkl", b"")]):
        with pytest.raises(InputError, match="from_model"):
            read_weights(path)


def tensor(offset, length, step):
    """A pickled vector that points into the four floats of data/0."""
    storage = b"(U\7storagectorch\nFloatStorage\nU\x010U\3cpuK\4tQ"
    view = struct.pack("<cicicci", b"J", offset, b"J", length, b"\x85", b"J", step) + b"\x85"
    return b"\x80\2ctorch._utils\n_rebuild_tensor_v2\n(" + storage + view + b"tR."


def test_a_tensor_stays_inside_its_storage(tmp_path):
    members = [("data/0", np.float32([5, 6, 7, 8]).tobytes())]
    (found,) = read_variables([torch_file(tmp_path, tensor(1, 2, 2), members)], weights_budget())
    assert found.values.tolist() == [6, 8]
    for view, cause in ((2, 2, 2), "cut short"), ((0, 2, -1), "damaged"), ((0, 2**30, 0), "too large"):
        with pytest.raises(InputError, match=cause):
            read_weights(torch_file(tmp_path, tensor(*view), members))


@pytest.mark.parametrize(
    "pickled",
    [
        b"\x80\2]q\0h\0a.",  # A list that holds itself.
        b"\x80\2}N" + b"2\x86" * 50 + b"Ns.",  # A key that would take for ever to hash.
        b"\x80\2}Nq\0" + b"h\0\x86q\0" * 200 + b"Ns.",
        b"\x80\2N" + b"\x85" * 50_000 + b".",
        b"\x80\2Nr\xff\xff\xff\x7f.",  # A place two billion into the memo.
        b"\x80\4\x8e" + struct.pack("<Q", 2**40),
    ],
    ids=range(6),
)
def test_pickles_that_would_exhaust_an_unpickler(tmp_path, pickled):
    with pytest.raises(InputError):
        read_weights(torch_file(tmp_path, pickled))


def layer(kind, name="", **config):
    return {"class_name": kind, "config": {"name": name or kind, **config}}


def sequential(*layers):
    return layer("Sequential", layers=list(layers))


def dense(name, units, activation="linear"):
    return layer("Dense", name, units=units, activation=activation)


@pytest.fixture
def keras(save, net):
    """Opens a description beside those that it names of the shipped network's layers a and c, and a square b."""
    arrays = {"b.kernel": np.eye(25) * 2, "b.bias": np.ones(25)}
    for name, theta in zip("ac", net.thetas, strict=True):
        arrays |= {f"{name}.kernel": theta[:, 1:].T, f"{name}.bias": theta[:, 0]}

    def read(model):
        named = {key: x for key, x in arrays.items() if f'"{key[0]}"' in json.dumps(model)}
        return read_weights(save.raw("model.json", json.dumps(model)), *save.npz(named))

    return read


A, C = dense("a", 25, "sigmoid"), dense("c", 10)


def test_what_a_description_states_is_used(keras, net, few):
    X, (first, last) = few[0], net.thetas
    front = sequential(layer("RandomRotation"), layer("Rescaling", scale=1 / 255, offset=0.01), layer("Flatten"))
    scale = layer("Normalization", mean=0.01, variance=1.1)
    function = {"class_name": "function", "config": "sigmoid"}
    weights = keras(sequential(front, scale, dense("a", 25, function), dense("b", 25), layer("Dropout"), C))
    a = 1 / (1 + np.exp(-first[:, 0] - X / np.sqrt(1.1) @ first[:, 1:].T))
    assert_outputs(weights, X, softmax(last[:, 0] + (2 * a + 1) @ last[:, 1:].T, axis=1))
    assert [key for key, option in weights.options.items() if not option.assumed] == ["activation", "output"]


@pytest.mark.parametrize("kind", ["f4", "V2"])
def test_blocks_after_an_augmentation_in_a_model_named_loss_test(save, tmp_path, net, few, kind):
    """Laid out as Keras 3 does it. V2 is its bfloat16, the upper two bytes of a float32."""
    thetas = [(theta.astype("<f4").view("<u4") & 0xFFFF0000).view("<f4") for theta in net.thetas]
    with need_module("h5py").File(tmp_path / "loss_test.weights.h5", "w") as file:
        for block, theta in enumerate(thetas, 1):
            for k, values in enumerate([theta[:, 1:].T.copy(), theta[:, 0].copy()]):
                stored = values if kind == "f4" else values.view("V2")[..., 1::2].copy()
                file[f"layers/sequential_{block}/layers/dense/vars/{k}"] = stored
    blocks = [sequential(layer("RandomZoom")), sequential(A), sequential(dense("c", 10, "sigmoid"))]
    description = save.raw("model.json", json.dumps(layer("Sequential", "loss_test", layers=blocks)))
    weights = read_weights(description, tmp_path / "loss_test.weights.h5")
    assert_outputs(weights, few[0], net.with_thetas(thetas).forward(few[0]).output)


def test_words_of_training_may_name_a_model_and_its_layers(save, digits, state):
    renamed = {f"loss_test/{key.replace('4.', 'metrics.').replace('6.', 'optimizer.')}": x for key, x in state.items()}
    assert_as_library(read_weights(*save.npz(renamed | {"loss_test/loss_fn.weight": np.ones(10)})), digits)


def functional(inputs_of_c):
    links = {"x": [], "a": ["x"], "c": inputs_of_c}
    layers = [
        inner | {"name": name, "inbound_nodes": [[[source, 0, 0, {}] for source in links[name]]]}
        for name, inner in zip(links, [layer("InputLayer"), A, C], strict=True)
    ]
    return layer("Functional", layers=layers, output_layers=[["c", 0, 0]])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (sequential(layer("Conv2D"), C), "convolutional"),
        (sequential(layer("Lambda"), A, C), "its layer Lambda"),
        (sequential(dense("a", 25), layer("ReLU", negative_slope=0.1), C), "negative_slope"),
        (sequential(dense("a", 25, "elu"), C), "use elu"),
        (sequential(dense("a", 25, "log_sigmoid"), C), "use log_sigmoid"),
        (sequential(dense("a", 25), layer("ReLU", max_value=0), C), "max_value=0"),
        (sequential(layer("RandomCrop"), A, C), "its layer RandomCrop"),
        (sequential(layer("Normalization", mean=0, variance=1, invert=True), A, C), "invert=True"),
        (sequential(A, layer("Dense", "c", units=10, dtype="int8_from_float32")), "dtype=int8"),
        (sequential(A, C | {"module": "__main__"}), "its layer Dense"),
        (sequential(A, C, layer("Softmax", axis=0)), "axis=0"),
        (sequential(A, dense("b", 25, "relu"), C), "different activations: sigmoid, relu"),
        (sequential(A, dense("c", 10, "tanh")), "last layer uses tanh"),
        (sequential(A), "25 outputs"),
        (sequential(dense("b", 25, "relu"), C), "input size of 25"),
        (sequential(A, dense("d", 10)), "damaged"),
        (sequential(*[layer("Dropout")] * 3000, A, C), "too many layers"),
        (functional(["x"]), "branch or join at a"),
        (functional(["x", "a"]), "branch or join at a"),
    ],
)
def test_a_description_that_cannot_be_run(keras, model, cause):
    with pytest.raises(InputError, match=cause):
        keras(model)


def test_a_functional_row_opens_and_a_description_alone_does_not(keras, save):
    assert keras(functional(["a"])).accuracy > 0.9
    with pytest.raises(InputError, match="together with the file of weights"):
        read_weights(save.raw("model.json", json.dumps(sequential(A, C))))


@pytest.mark.parametrize(
    "model",
    [
        *(
            MLPClassifier((9, 8), g, max_iter=60, solver="lbfgs", random_state=0)
            for g in ("logistic", "relu", "identity")
        ),
        LogisticRegression(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        make_pipeline(MinMaxScaler(), MLPClassifier(9, "tanh", max_iter=60, solver="lbfgs", random_state=0)),
    ],
)
def test_scikit_learn(digits, few, model):
    weights = from_model(model.fit(digits.X[::10], digits.y[::10]))
    assert_outputs(weights, few[0], model.predict_proba(few[0]))


@pytest.mark.parametrize("inner", [LogisticRegression(), make_pipeline(StandardScaler(), LogisticRegression())])
def test_one_vs_rest_is_the_lectures_one_vs_all(digits, few, inner):
    model = OneVsRestClassifier(inner).fit(digits.X[::10], digits.y[::10])
    weights = from_model(model)
    assert_outputs(weights, few[0], expit(model.decision_function(few[0])))
    assert weights.sure and weights.accuracy == model.score(digits.X, digits.y)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (make_pipeline(MinMaxScaler(clip=True), LogisticRegression()), "clip=True"),
        (OneVsRestClassifier(MLPClassifier(2, max_iter=1)), r"OneVsRestClassifier\(MLPClassifier\)"),
    ],
)
def test_scikit_learn_that_cannot_be_followed(few, model, cause):
    with pytest.raises(InputError, match=cause):
        from_model(model.fit(*few[:2]))


def test_scikit_learn_with_the_courses_labels_as_text(digits):
    labels = np.where(digits.y, digits.y, 10).astype(str)
    model = LogisticRegression().fit(digits.X[::10], labels[::10])
    assert from_model(model).accuracy == model.score(digits.X, labels)


def test_standardised_784_pixels_survive_the_fold(digits):
    X, y = load_originals()[0].reshape(-1, 784) / 255, digits.y
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=10)).fit(X, y)
    blank = model[0].var_ == 0
    # Keras's Normalization divides such pixels by 10⁻⁷, and training leaves their weights as they started.
    model[1].coef_[:, blank] = np.random.default_rng(0).normal(0, 1e6, (10, blank.sum()))
    assert np.mean(from_model(model).network.predict(digits.X) == model.predict(X)) > 0.95


def torch_module(kind, home="torch.nn.modules.linear", children=(), state=None, **settings):
    """As much of a torch.nn.Module as from_model looks at."""
    methods = {
        "__module__": home,
        "__iter__": lambda self: iter(children),
        "modules": lambda self: [self, *children],
        "state_dict": lambda self: state or {},
    }
    return type(kind, (), methods | settings)()


def test_live_pytorch_models(digits, state):
    def part(kind, k):
        return torch_module(kind, state={key[2:]: x for key, x in state.items() if key[0] == str(k)})

    kinds = ["Linear", "BatchNorm1d", "ReLU", "Dropout", "Linear", "ReLU", "Linear"]
    children = [part(kind, k) for k, kind in enumerate(kinds)]
    row = from_model(torch_module("Sequential", "torch.nn.modules.container", children, state))
    own = from_model(torch_module("Net", "__main__", children, state))
    for weights in row, own, from_model(state):
        assert_as_library(weights, digits)
        assert weights.options["activation"].assumed == (weights is not row)
    with pytest.raises(InputError, match=r"^Net: .*its layer GELU"):
        from_model(torch_module("Net", "__main__", [torch_module("GELU")], state))
    for last, cause in (
        (torch_module("Softmax", dim=0), "dim=0"),
        (torch_module("Identity", _forward_hooks={0: abs}), "hook=abs"),
    ):
        with pytest.raises(InputError, match=cause):
            from_model(torch_module("Sequential", "torch.nn.modules.container", [*children, last], state))


def test_a_live_keras_model(net, few):
    def part(name, theta):
        weights = [type("Variable", (), {"name": f"{name}/{role}:0"}) for role in ("kernel", "bias")]
        return type(
            "Dense", (), {"name": name, "weights": weights, "get_weights": lambda: [theta[:, 1:].T, theta[:, 0]]}
        )

    description = json.dumps(sequential(A, dense("c", 10, "sigmoid")))
    methods = {
        "layers": [*map(part, "ac", net.thetas, strict=True)],
        "get_weights": None,
        "to_json": lambda self: description,
    }
    assert_outputs(from_model(type("Sequential", (), methods)()), few[0], net.forward(few[0]).output)


@pytest.mark.parametrize(
    ("model", "cause"), [(MLPClassifier(), "Train it first"), (SVC(), "SVC"), ("m.pt", "read_weights")]
)
def test_what_from_model_refuses(model, cause):
    with pytest.raises(InputError, match=cause):
        from_model(model)
