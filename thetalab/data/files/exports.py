"""Models, digits, points and results as files."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nncore import Array, Network, report
from thetalab.data.digits import CLASSES, PIXELS, Digits, built_in_digits, transposed
from thetalab.data.files.course import convert_thetas, course_labels
from thetalab.data.files.formats.containers import AnyPath
from thetalab.data.files.formats.matlab import mat_bytes
from thetalab.data.measured import Measured
from thetalab.data.scored import Model

VERSION_KEY = "thetalab_format"
NPZ_VERSION = 2
MNIST_CREDIT = (
    "Digits from the MNIST database by Yann LeCun and Corinna Cortes, resized to 20x20. "
    "Licence: CC BY-SA 3.0, https://creativecommons.org/licenses/by-sa/3.0/"
)


def numbered(thetas: Sequence[Array]) -> dict[str, Any]:
    return {f"Theta{j}": theta for j, theta in enumerate(thetas, 1)}


def weight_formats(net: Network) -> tuple[str, ...]:
    """Return the suffixes that can record this network. The exercise's code reads a .mat, and knows only sigmoids."""
    hidden = net.activation if len(net.thetas) > 1 else "sigmoid"
    return (".mat", ".npz") if hidden == net.output == "sigmoid" else (".npz",)


def weights_bytes(net: Network, suffix: str) -> bytes:
    """Return a digit model as the bytes of a ".mat", in the course's conventions, or of an ".npz", in our own."""
    if (net.sizes[0], net.sizes[-1]) != (PIXELS, CLASSES):
        raise ValueError(
            f"Only a model with {PIXELS} inputs and {CLASSES} outputs can be saved, not {net}. "
            "If it was trained on the course's label 10, use y % 10."
        )
    match suffix.lower().lstrip("."):
        case "mat":
            if ".mat" not in weight_formats(net):
                raise ValueError(f"A .mat holds only networks of sigmoids, and cannot record {net}. Save it as .npz.")
            thetas = convert_thetas(net.thetas, transpose=True, roll=-1)
            return mat_bytes({"all_theta": thetas[0]} if len(thetas) == 1 else numbered(thetas))
        case "npz":
            file = io.BytesIO()
            arrays: dict[str, Any] = {VERSION_KEY: NPZ_VERSION, **numbered(net.thetas)}
            np.savez(file, **arrays, activation=net.activation, output=net.output)
            return file.getvalue()
    raise ValueError(f"Weights are saved as .mat or .npz, not as {suffix!r}.")


def write_weights(net: Network, path: AnyPath) -> None:
    """Save a digit model as .mat or .npz, by the path's suffix."""
    Path(path).write_bytes(weights_bytes(net, Path(path).suffix))


def dataset_bytes(digits: Digits) -> bytes:
    """Return the digits as the bytes of the exercise's ex3data1.mat. The built-in ones carry their credit."""
    credit = {"credit": MNIST_CREDIT} if np.array_equal(digits.X, built_in_digits().X) else {}
    return mat_bytes({"X": transposed(digits.X), "y": course_labels(digits.y).astype(np.float64)[:, None], **credit})


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows(rows)
    return file.getvalue().encode()


def as_text_cell(name: str) -> str:
    """A name that a spreadsheet will not take for a formula. A class such as -1 stays a number."""
    return f"'{name}" if re.match(r"'*[-+=@]", name) and not re.fullmatch(r"-[\d.]+", name) else name


def points_csv(points: Measured) -> bytes:
    """Two inputs and the class's name. Without the byte-order mark, Excel would garble Chinese."""
    classes = list(map(as_text_cell, points.classes))
    rows = ([*x, classes[k]] for x, k in zip(points.X.tolist(), points.y.tolist(), strict=True))
    return BOM_UTF8 + csv_bytes(list(map(as_text_cell, (*points.columns, points.label))), rows)


def report_csv(y: Array, answers: Array) -> bytes:
    """Return a CSV file of the precision, recall, F1 and support of each digit."""
    scores = report(y, answers, CLASSES)
    shares = np.column_stack([scores.precision, scores.recall, scores.f1])
    rows = ([digit, *(f"{x:.6f}" for x in shares[digit]), scores.support[digit]] for digit in range(CLASSES))
    return csv_bytes(["digit", "precision", "recall", "f1", "support"], rows)


def predictions_csv(digits: Digits, net: Network | Model) -> bytes:
    """Return a CSV file of each image's label, the model's answer and its ten outputs."""
    model = net if isinstance(net, Model) else Model("", net)
    outputs = np.vstack([part.output for part in model.passes(digits)])
    results = zip(digits.y.tolist(), model.answers(digits).tolist(), outputs.tolist(), strict=True)
    rows = ([i, y, answer, int(y == answer), *(f"{x:.6g}" for x in h)] for i, (y, answer, h) in enumerate(results))
    return csv_bytes(["sample", "label", "answer", "correct", *(f"h{digit}" for digit in range(CLASSES))], rows)
