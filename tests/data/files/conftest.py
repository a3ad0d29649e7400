import gzip
import io
import struct

import numpy as np
import pytest
from scipy.io import savemat

import thetalab
from tests.needs import need_module


class Saver:
    """Writes arrays into a folder as other programs do. Each method returns the path or paths."""

    def __init__(self, folder):
        self.folder = folder

    def raw(self, name, data):
        path = self.folder / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def mat(self, arrays, compressed=True):
        savemat(self.folder / "file.mat", arrays, do_compression=compressed)
        return [self.folder / "file.mat"]

    def mat6(self, arrays):
        return self.mat(arrays, compressed=False)

    def mat73(self, arrays):
        path = self.folder / "file73.mat"
        with need_module("h5py").File(path, "w", userblock_size=512) as file:
            for name, values in arrays.items():
                file.create_dataset(name, data=values.T, compression="gzip").attrs["MATLAB_class"] = np.bytes_("double")
        with path.open("r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
        return [path]

    def npz(self, arrays):
        np.savez_compressed(self.folder / "file.npz", **arrays)
        return [self.folder / "file.npz"]

    def npy(self, arrays):
        for name, values in arrays.items():
            np.save(self.folder / name, values)
        return [self.folder / f"{name}.npy" for name in arrays]

    def text(self, values, delimiter=" "):
        file = io.StringIO()
        np.savetxt(file, values, "%.17g", delimiter)
        return file.getvalue()

    def csv(self, arrays):
        return [self.raw(f"{name}.csv", self.text(values, ",")) for name, values in arrays.items()]

    def ascii(self, arrays):
        return [self.raw("ascii.txt", "".join(map(self.text, arrays.values())))]

    def octave(self, arrays):
        text = "# Created by Octave 9.1.0\n# name: lambda\n# type: scalar\n1\n\n\n"
        text += "# name: s\n# type: string\n# elements: 1\n# length: 2\nhi\n\n\n"
        for name, values in arrays.items():
            text += f"# name: {name}\n# type: matrix\n# rows: {len(values)}\n# columns: {values.shape[1]}\n"
            text += self.text(values) + "\n\n"
        return [self.raw("octave.mat", text)]

    def octave_zip(self, arrays):
        return [self.raw("octave.gz", gzip.compress(self.octave(arrays)[0].read_bytes()))]

    def idx(self, arrays, pack=bytes):
        return [
            self.raw(name, pack(struct.pack(f">{v.ndim + 1}I", 0x800 + v.ndim, *v.shape) + v.astype("u1").tobytes()))
            for name, v in arrays.items()
        ]

    def idx_gz(self, arrays):
        return self.idx(arrays, gzip.compress)


@pytest.fixture
def save(tmp_path):
    return Saver(tmp_path)


@pytest.fixture(scope="session")
def net():
    return thetalab.load_model("network")


@pytest.fixture(scope="session")
def course(net):
    """The shipped network as the course would store it."""
    first, second = net.thetas
    pixels = first[:, 1:].reshape(-1, 20, 20).swapaxes(1, 2).reshape(-1, 400)
    return {"Theta1": np.column_stack([first[:, 0], pixels]), "Theta2": second[[*range(1, 10), 0]]}


@pytest.fixture(scope="session")
def few(digits):
    """50 digits: X, y, and the same as the course would store them."""
    rows = np.random.default_rng(0).permutation(np.arange(0, 5000, 100))
    X, y = digits.X[rows], digits.y[rows]
    return X, y, {"X": X.reshape(-1, 20, 20).swapaxes(1, 2).reshape(-1, 400), "y": np.where(y, y, 10)[:, None]}
