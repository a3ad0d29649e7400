"""How long reading takes, beside a peer that only parses the same file: python -m benchmarks.files

Each figure is the fastest of a few runs, each in a new process, so it includes loading the built-in digits or model.
"""

import argparse
import gzip
import json
import resource
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from thetalab import load_model
from thetalab.data.digits import load_originals
from thetalab.data.files import read_dataset, read_weights, write_weights

CASES = {
    "weights": ("400-25-10 .mat, read and diagnosed", "scipy.io.loadmat", 0.2),
    "idx": ("60,000 IDX images, gzipped", "gzip + np.frombuffer / 255", 2.0),
    "csv": ("42,000-row CSV", "pandas.read_csv", 4.0),
}


def make_files(folder: Path) -> None:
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
