"""How long reading takes, beside a peer that only parses the same file: python -m benchmarks.files

Each figure is the fastest of a few runs, each in a new process, so it includes loading the built-in digits or model.
"""

import argparse
import gzip
import io
import json
import resource
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nncore import train_network
from thetalab import load_model
from thetalab.data.digits import load_originals
from thetalab.data.files import read_dataset, read_weights, write_weights

CASES = {
    "weights": ("400-25-10 .mat, read and diagnosed", "scipy.io.loadmat", 0.2),
    "keras": ("784-256-128-64-10 .keras, with Adam's state", "h5py", 1.0),
    "tensors": ("784-256-128-64-10 state_dict as .npz, all inferred", "numpy.load", 1.0),
    "idx": ("60,000 IDX images, gzipped", "gzip + np.frombuffer / 255", 2.0),
    "csv": ("42,000-row CSV", "pandas.read_csv", 4.0),
}


def make_deep_files(folder: Path) -> None:
    """One ReLU network on the 28×28 digits, laid out as Keras 3 and as PyTorch name it."""
    import h5py

    images, labels = load_originals()
    X = images.reshape(len(images), -1)[::2] / 255
    net = train_network(X, labels[::2], hidden=(256, 128, 64), activation="relu", output="softmax")
    arrays: dict[str, Any] = {}
    layers, weights = [], io.BytesIO()
    with h5py.File(weights, "w") as file:
        for j, theta in enumerate(theta.astype(np.float32) for theta in net.thetas):
            arrays |= {f"fc{j}.weight": theta[:, 1:], f"fc{j}.bias": theta[:, 0]}
            config = {"name": f"fc{j}", "units": len(theta), "activation": "relu" if j < 3 else "softmax"}
            layers.append({"class_name": "Dense", "config": config})
            file[f"layers/dense_{j}/vars/0"], file[f"layers/dense_{j}/vars/1"] = theta[:, 1:].T, theta[:, 0]
            file[f"optimizer/vars/{2 * j}"], file[f"optimizer/vars/{2 * j + 1}"] = theta, theta
    np.savez(folder / "deep.npz", **arrays)
    with zipfile.ZipFile(folder / "deep.keras", "w") as archive:
        archive.writestr("config.json", json.dumps({"class_name": "Sequential", "config": {"layers": layers}}))
        archive.writestr("model.weights.h5", weights.getvalue())


def read_hdf5(path: Path) -> object:
    import h5py

    with zipfile.ZipFile(path) as archive, h5py.File(io.BytesIO(archive.read("model.weights.h5"))) as file:
        return [array[()] for layer in file["layers"].values() for array in layer["vars"].values()]


def make_files(folder: Path) -> None:
    make_deep_files(folder)
    write_weights(load_model("network"), folder / "weights.mat")
    with (folder / "weights.mat").open("r+b") as file:
        file.write(b"MATLAB 5.0 MAT-file".ljust(116))  # Without our mark, its conventions must be worked out.
    images, labels = load_originals()
    rows = np.random.default_rng(0).integers(len(labels), size=60_000)
    header = struct.pack(">4I", 0x803, len(rows), 28, 28)
    (folder / "images.gz").write_bytes(gzip.compress(header + images[rows].tobytes(), 1))
    (folder / "labels").write_bytes(struct.pack(">2I", 0x801, len(rows)) + labels[rows].astype(np.uint8).tobytes())
    lines = [",".join(map(str, row)) for row in np.column_stack([labels, images.reshape(-1, 784)]).tolist()]
    names = ",".join(["label", *(f"pixel{i}" for i in range(784))])
    (folder / "train.csv").write_text("\n".join([names, *(lines[row] for row in rows[:42_000]), ""]))


def job(case: str, peer: bool, folder: Path) -> Callable[[], object]:
    match case, peer:
        case "weights", False:
            return lambda: read_weights(folder / "weights.mat")
        case "weights", True:
            from scipy.io import loadmat

            return lambda: loadmat(folder / "weights.mat")
        case "keras", _:
            return lambda: (read_hdf5 if peer else read_weights)(folder / "deep.keras")
        case "tensors", _:
            return lambda: dict(np.load(folder / "deep.npz")) if peer else read_weights(folder / "deep.npz")
        case "idx", False:
            return lambda: read_dataset(folder / "images.gz", folder / "labels")
        case "idx", True:
            return lambda: (
                np.frombuffer(gzip.decompress((folder / "images.gz").read_bytes()), np.uint8, offset=16) / 255
            )
        case "csv", False:
            return lambda: read_dataset(folder / "train.csv")
    from pandas import read_csv

    return lambda: read_csv(folder / "train.csv")


def run_once(case: str, who: str, folder: str) -> None:
    if case == "make":
        return make_files(Path(folder))
    work = job(case, who == "peer", Path(folder))
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, peak / 1e6]))


def in_new_process(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "benchmarks.files", "--once", *arguments], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--once", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        return run_once(*options.once)
    print("| file | ThetaLab | target | peer | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        in_new_process("make", "", folder)  # A child's peak memory starts from its parent's.
        for case, (title, peer, target) in CASES.items():
            (ours, our_peak), (theirs, their_peak) = (
                min(json.loads(in_new_process(case, who, folder)) for _ in range(options.runs))
                for who in ("ours", "peer")
            )
            print(
                f"| {title} | {ours:.3f} s, {our_peak:.0f} MB | {target:g} s "
                f"| {peer}: {theirs:.3f} s, {their_peak:.0f} MB | {ours / theirs:.2f}× |"
            )


if __name__ == "__main__":
    main()
