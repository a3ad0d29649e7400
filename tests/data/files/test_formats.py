"""What each format may hold beside the usual, and what happens where the computer lacks something."""

import io
import struct
import sys
import zipfile
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.needs import need_module
from thetalab import InputError
from thetalab.data.files import read_dataset, read_weights
from thetalab.data.files.formats import containers, hdf5
from thetalab.data.files.formats.containers import read_variables
from thetalab.data.files.limits import weights_budget
from thetalab.data.upload import NamedFile
from thetalab.locale import speaking


def arrays_in(path):
    return {variable.name: variable.values.tolist() for variable in read_variables([path], weights_budget())}


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_of_npy(save, version):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.array([[1.5, 2], [3, 4]], order="F"), version)
    assert arrays_in(save.raw("a.npy", file.getvalue())) == {"": [[1.5, 2], [3, 4]]}


@pytest.mark.parametrize("value", ["0.75", "-3", "256", "70000", "4294967296", "1e2", "18446744073709551616"])
def test_text_keeps_every_number_whole(save, value):
    assert arrays_in(save.raw("a.csv", f"7,5\n9,{value}\n")) == {"": [[7, 5], [9, float(value)]]}


def element(kind, shape, name, data, excess=0):
    """A MAT-file's variable, whose tag declares `excess` bytes too many."""
    body = struct.pack("<8I2H4s", 6, 8, kind, 0, 5, 8, *shape, 1, len(name), name) + data
    return struct.pack("<2I", 14, len(body) + excess) + body


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("in_cell", [False, True])
def test_octave_declares_a_small_text_matrix_too_long(save, compressed, in_cell):
    """These are the bytes that Octave 7 writes for ['ab'; 'cd']."""
    text, number = (
        element(4, (2, 2), b"s", b"\x10\0\4\0acbd", 4),
        element(6, (1, 1), b"x", struct.pack("<2Id", 9, 8, 2.5)),
    )
    text = element(1, (1, 2), b"c", text + number, 4) if in_cell else text
    parts = [text, number, text]
    if compressed:
        parts = [struct.pack("<2I", 15, len(packed)) + packed for packed in map(zlib.compress, parts)]
    found = arrays_in(save.raw("a.mat", b"MATLAB 5.0".ljust(124) + b"\0\1IM" + b"".join(parts)))
    assert found == ({"c{2}": [[2.5]], "x": [[2.5]]} if in_cell else {"x": [[2.5]]})


def test_a_zip_of_very_many_files_is_refused_unopened(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for k in range(2001):
            archive.writestr(f"{k}.csv", "1,2\n")
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(InputError, match="limit of 2,000 variables or files"):
        read_dataset(tmp_path / "a.zip")


@pytest.mark.parametrize("step", ["frombuffer", "concatenate"])
@pytest.mark.parametrize("read", [read_weights, read_dataset])
def test_running_out_of_memory(save, course, few, monkeypatch, read, step):
    def fail(*_, **__):
        raise MemoryError

    paths = save.npz(course if read is read_weights else few[2])
    monkeypatch.setattr(np, step, fail)
    monkeypatch.setattr(np, "hstack", fail)
    with pytest.raises(InputError, match=r"^file.npz: there is not enough free memory"):
        read(*paths)


@pytest.mark.parametrize(
    ("version", "advice"), [((3, 14, 0), "pip install h5py"), ((3, 15, 1), "no build for Python 3.15")]
)
def test_without_h5py_only_hdf5_is_refused_with_a_way_that_works(save, course, monkeypatch, version, advice):
    monkeypatch.setitem(sys.modules, "h5py", None)
    monkeypatch.setattr(containers, "sys", SimpleNamespace(version_info=version))
    with pytest.raises(InputError, match=advice) as refusal:
        read_weights(Path(__file__).parent / "saved" / "keras3.keras")
    assert ("pip install" in str(refusal.value)) == (version < (3, 15))
    assert read_weights(*save.mat(course)).accuracy > 0.9


def test_a_file_goes_by_the_name_that_it_is_given(save, course):
    stored = save.npy({"upload0": course["Theta1"], "upload1": course["Theta2"]})
    named = [NamedFile(path, f"C:Θ{j}.npy") for j, path in enumerate(stored, 1)]
    notes = " ".join(read_weights(*named).notes)
    assert "C:Θ2.npy" in notes and "upload" not in notes
    with pytest.raises(InputError, match=r"^\{mine\}.csv: it is empty"):
        read_dataset(NamedFile(save.raw("upload2", ""), "{mine}.csv"))


def test_notes_follow_a_later_change_of_language(save, course, few):
    results = (
        read_weights(*save.mat({"a": course["Theta1"].T, "b": course["Theta2"].T})),
        read_dataset(*save.mat(few[2])),
    )
    with speaking("zh"):
        notes = [note for result in results for note in result.notes]
    assert len(notes) > 6 and all(note.endswith("。") for note in notes)


@pytest.mark.parametrize(
    ("shape", "chunks"), [((500, 401), (1, 1)), ((3, 50, 70), (2, 1, 1)), ((9001,), (1,)), ((), None)]
)
def test_hdf5_in_tiny_chunks_is_read_whole_within_its_memory(tmp_path, shape, chunks):
    values = np.zeros(shape)
    with need_module("h5py").File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("a", shape, float, chunks=chunks)
        for place in np.random.default_rng(0).integers(0, shape, (20, len(shape))).tolist() if shape else []:
            dataset[tuple(place)] = values[tuple(place)] = 1 + sum(place)
    hdf5.convert(tmp_path / "a.h5", tmp_path / "a.npz", 10**7, 10)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npz")["a"], values)
