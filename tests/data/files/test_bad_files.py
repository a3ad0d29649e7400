import gzip
import io
import pickle
import struct
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from tests.needs import need_module
from thetalab import InputError
from thetalab.data.files import read_dataset, read_weights


@pytest.mark.parametrize("read", [read_weights, read_dataset])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (pickle.dumps([1.0]), "pickled.*from_model"),
        (zlib.compress(pickle.dumps([1.0]), 3), "pickled.*from_model"),
        (b"\x08\x08\x12\x07pytorch", "ONNX"),
        (b"\x1c\0\0\0TFL3", "TensorFlow Lite"),
        (b"\x89PNG\r\n", "picture"),
        (b"Octave-1-L\0", "save -v7"),
        (b"Dear diary\n", "no table"),
        (b"1,5,3\n4,5\n6,7,8\n", "line 2 has 2 values"),
        (b"1,5,3\n4,x,6\n6,7,8\n", 'line 2, column 2 has "x"'),
        (b"1,5,3\n4,,6\n6,7,8\n", "line 2, column 2 has an empty cell"),
    ],
)
def test_the_message_names_the_file_and_the_cause(save, read, data, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(save.raw("[a](b) _c_ &amp;.mat", data))
    assert str(error.value).startswith("[a](b) _c_ &amp;.mat: ")


def test_wrong_paths_and_wrong_kinds(tmp_path, save, course, few):
    for paths, cause in ([], "No file"), ([tmp_path], "folder"), ([tmp_path / "x"], "no such file"):
        with pytest.raises(InputError, match=cause):
            read_weights(*paths)
    with pytest.raises(InputError, match="Open it as digits"):
        read_weights(*save.mat(few[2]))
    with pytest.raises(InputError, match="Open it as weights"):
        read_dataset(*save.mat(course))


def test_nothing_is_unpickled(save, tmp_path):
    class Trace:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    for paths in save.npy({"a": np.array([Trace()])}), save.npz({"a": np.array([Trace()])}):
        with pytest.raises(InputError, match="pickled"):
            read_weights(*paths)
    assert not (tmp_path / "ran").exists()


def test_hdf5_does_not_reach_into_other_files(save, tmp_path):
    other = save.raw("other.bin", np.ones(4010).tobytes())
    with need_module("h5py").File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("all_theta", (10, 401), "f8", external=str(other))
    with pytest.raises(InputError, match="no array"):
        read_weights(tmp_path / "a.h5")


def test_oversized_files_are_refused_before_memory_is_spent(save, tmp_path):
    npy = io.BytesIO()
    np.lib.format.write_array_header_1_0(npy, {"descr": "<f8", "fortran_order": False, "shape": (60_000, 784)})
    with need_module("h5py").File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("X", (10**6, 784), "f8", chunks=(10, 784))
    matrix = struct.pack("<10I", 14, 47_040_056, 6, 8, 9, 0, 5, 8, 60_000, 784) + b"\1\0\1\0X\0\0\0"
    packed = zlib.compress(matrix + struct.pack("<2I", 2, 47_040_000) + bytes(20_000_000), 1)
    paths = [
        tmp_path / "a.h5",
        save.raw("a.npy", npy.getvalue()),
        save.raw("a.idx", gzip.compress(struct.pack(">4I", 0x803, 60_000, 28, 28) + bytes(20_000_000), 1)),
        save.raw("a.mat", b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<2I", 15, len(packed)) + packed),
        save.raw("a.txt", "# name: X\n# type: matrix\n# rows: 60000\n# columns: 784\n"),
        save.raw("a.csv", gzip.compress((b"0," * 784 + b"1\n") * 30_000, 1)),
    ]
    for path in paths:
        tracemalloc.start()
        with pytest.raises(InputError, match=r"too large.*5,000 images"):
            read_dataset(path, max_images=5000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 15e6, path.name


def test_the_image_limit_is_exact(save, few):
    assert len(read_dataset(*save.npz(few[2]), max_images=50).y) == 50
    with pytest.raises(InputError, match="50 images, and the limit is 49"):
        read_dataset(*save.npz(few[2]), max_images=49)


def damaged(data, rng):
    """The bytes cut short, changed in a few places or with a stretch missing. Headers are hit most."""
    place = int(len(data) ** rng.random()) if rng.random() < 0.7 else int(rng.integers(len(data)))
    match rng.integers(3):
        case 0:
            return data[:place], True
        case 1:
            return data[:place] + rng.bytes(2) + data[place + 2 :], False
    return data[:place] + data[place + int(rng.integers(1, 30)) :], False


CHECKSUMMED = ["mat", "npz", "octave_zip", "idx_gz"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", [*CHECKSUMMED, "mat6", "mat73", "npy", "csv", "octave", "idx"])
def test_damage_gives_the_right_result_or_an_input_error(save, course, few, kind):
    """Without a checksum, a changed number is just another valid file, so there only the shapes must be right."""
    pixels = {"X": few[0].clip(0, 1).reshape(-1, 20, 20) * 255, "y": few[1]}
    jobs = [(lambda paths: read_dataset(*paths).X, pixels if "idx" in kind else few[2])]
    if "idx" not in kind:
        jobs.append((lambda paths: np.concatenate(read_weights(*paths).network.thetas, axis=None), course))
    rng = np.random.default_rng(0)
    for read, arrays in jobs:
        paths = getattr(save, kind)(arrays)
        data, expected = paths[0].read_bytes(), read(paths)
        for _ in range(3 if kind == "mat73" else 40):
            changed, cut = damaged(data, rng)
            paths[0].write_bytes(changed)
            try:
                found = read(paths)
            except InputError as error:
                assert paths[0].name in str(error)
                continue
            assert found.shape == expected.shape and np.isfinite(found).all()
            if kind in CHECKSUMMED or (cut and kind != "csv"):
                np.testing.assert_array_equal(found, expected)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "member"),
    [("torch.pt", "data.pkl"), ("torch-old.pt", None), ("torch.safetensors", None), ("keras3.keras", "config.json")],
)
def test_a_damaged_model_gives_a_result_or_an_input_error(save, name, member):
    """A member of a zip is damaged before it is packed, or its checksum would stop every case."""
    if "keras" in name:
        need_module("h5py")
    source, rng = Path(__file__).parent / "saved" / name, np.random.default_rng(0)
    tracemalloc.start()
    for _ in range(4 if "keras" in name else 50):
        path = save.raw(name, damaged(source.read_bytes(), rng)[0])
        if member:
            with zipfile.ZipFile(source) as whole, zipfile.ZipFile(path, "w") as broken:
                for inner in whole.namelist():
                    data = whole.read(inner)
                    broken.writestr(inner, damaged(data, rng)[0] if inner.endswith(member) else data)
        try:
            assert read_weights(path).network.sizes[::3] == (400, 10)
        except InputError as error:
            assert name in str(error)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
