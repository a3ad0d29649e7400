"""An array or a setting that the reader does not know gives the same answers or a refusal that names it.

Nothing is dropped in silence: an array that is passed over is named in the notes.
"""

import json
import shutil
import struct
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from tests.needs import need_module
from thetalab import InputError, from_model, read_weights
from thetalab.data.files import weights_bytes
from thetalab.data.files.formats.containers import read_variables
from thetalab.data.files.limits import weights_budget

SAVED = Path(__file__).parent / "saved"
NAMES = ["kernel_scale", "extra", "weight_u", "gain", "offset", "skip"]


def strangers(sizes, places, rounds):
    """Seeded names and arrays, mostly in shapes that could be taken for a part of the model."""
    rng, lengths = np.random.default_rng(0), [*sizes, *(size + 1 for size in sizes), 7]
    for k in range(rounds):
        shape = rng.choice(lengths, rng.choice([0, 1, 1, 2, 2]))
        yield places[k % len(places)] + rng.choice(NAMES), rng.normal(size=shape).astype(np.float32)


def assert_same_or_refused(read, expected, name, digits):
    word = name.replace("/", ".").rpartition(".")[2]
    try:
        weights = read()
    except InputError as error:
        assert word in str(error)
    else:
        assert word in weights.notes[-1]
        np.testing.assert_array_equal(weights.network.predict(digits.X), expected.network.predict(digits.X))


LOOSE = {
    "thetas": lambda a, b: {"Theta1": a, "Theta2": b},
    "apart": lambda a, b: {"W1": a[:, 1:], "b1": a[:, 0], "W2": b[:, 1:], "b2": b[:, 0]},
    "get_weights": lambda a, b: {f"arr_{k}": x for k, x in enumerate([a[:, 1:].T, a[:, 0], b[:, 1:].T, b[:, 0]])},
    "no biases": lambda a, b: {"wih": a[:, 1:], "who": b[:, 1:]},
    "unrolled": lambda a, b: {"params": np.r_[a.ravel(), b.ravel()]},
}


@pytest.mark.parametrize("layout", LOOSE)
@pytest.mark.parametrize("kind", ["npz", "mat"])
def test_loose_arrays(save, net, digits, kind, layout):
    write, arrays = getattr(save, kind), LOOSE[layout](*net.thetas)
    expected = read_weights(*write(arrays))
    for name, values in strangers(net.sizes, [""], 12):
        paths = write(arrays | {name: values})
        assert_same_or_refused(partial(read_weights, *paths), expected, name, digits)


def test_our_own_npz(save, net, digits):
    path = save.raw("own.npz", weights_bytes(net, ".npz"))
    expected, arrays = read_weights(path), dict(np.load(path))
    for name, values in strangers(net.sizes, [""], 5):
        paths = save.npz(arrays | {name: values})
        assert_same_or_refused(partial(read_weights, *paths), expected, name, digits)


def safetensors(save, arrays):
    header, data = {}, b""
    for name, values in arrays.items():
        start, data = len(data), data + np.asarray(values, "<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": [start, len(data)]}
    text = json.dumps(header).encode()
    return save.raw("m.safetensors", struct.pack("<Q", len(text)) + text + data)


def pytorch(save, arrays):
    """A dictionary of tensors, in the pickle's own instructions."""

    def text(word):
        return b"U" + bytes([len(word)]) + word.encode()

    def numbers(values):
        return b"(" + b"".join(b"J" + struct.pack("<i", n) for n in values) + b"t"

    with zipfile.ZipFile(path := save.folder / "m.pt", "w") as archive:
        entries = b""
        for name, values in arrays.items():
            values = np.array(values, "<f4", order="C")
            archive.writestr(f"m/data/{name}", values.tobytes())
            storage = b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text(name) + text("cpu")
            storage += b"J" + struct.pack("<i", values.size) + b"tQ"
            view = b"K\0" + numbers(values.shape) + numbers(step // 4 for step in values.strides)
            entries += text(name) + b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + view + b"tR"
        archive.writestr("m/data.pkl", b"\x80\2}(" + entries + b"u.")
    return path


STATE_DICTS = {
    "pytorch": lambda save, arrays: read_weights(pytorch(save, arrays)),
    "safetensors": lambda save, arrays: read_weights(safetensors(save, arrays)),
    "npz": lambda save, arrays: read_weights(*save.npz(arrays)),
    "live": lambda save, arrays: from_model(arrays),
}


@pytest.mark.parametrize("kind", STATE_DICTS)
def test_a_state_dict(save, digits, kind):
    state = {v.name: v.values for v in read_variables([SAVED / "torch.safetensors"], weights_budget())}
    read = STATE_DICTS[kind]
    expected = read(save, state)
    for name, values in strangers((400, 12, 10), ["", "0.", "1.", "6.", "side."], 20):
        assert_same_or_refused(partial(read, save, state | {name: values}), expected, name, digits)


@pytest.mark.parametrize(
    ("file", "places"),
    [
        ("keras2.h5", ["model_weights/z/z/", "model_weights/", "model_weights/side/side/"]),
        ("keras3.h5", ["model_weights/batch_normalization/batch_normalization/", ""]),
        ("keras3.weights.h5", ["layers/dense_1/vars/", "layers/dense/", "vars/", "layers/side/vars/"]),
    ],
)
def test_an_array_in_a_keras_file(tmp_path, digits, file, places):
    h5py, expected = need_module("h5py"), read_weights(SAVED / file)
    for name, values in strangers((400, 12, 10), places, len(places)):
        path = shutil.copy(SAVED / file, tmp_path)
        with h5py.File(path, "r+") as changed:
            changed[name] = values
        assert_same_or_refused(partial(read_weights, path), expected, name, digits)


@pytest.mark.parametrize("file", ["keras2.keras", "keras3.keras"])
def test_a_setting_in_a_keras_file(save, file):
    need_module("h5py")
    expected = read_weights(SAVED / file)
    with zipfile.ZipFile(SAVED / file) as archive:
        description, weights = archive.read("config.json"), archive.read("model.weights.h5")
    for k in range(-1, 8):
        model = json.loads(description)
        layer = model if k < 0 else model["config"]["layers"][k]
        layer["config"][name := NAMES[k % len(NAMES)]] = 2
        with zipfile.ZipFile(path := save.folder / file, "w") as archive:
            archive.writestr("config.json", json.dumps(model))
            archive.writestr("model.weights.h5", weights)
        if layer["class_name"] == "Dropout":  # No setting makes it act once training is over.
            assert read_weights(path).accuracy == expected.accuracy
        else:
            with pytest.raises(InputError, match=f"{layer['class_name']} has the setting {name}="):
                read_weights(path)
