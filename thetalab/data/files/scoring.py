"""How well a file's weights read the built-in digits: in each convention, and as they may have been meant."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nncore import Array, sigmoid
from nncore.network import weighted_sum
from thetalab.data.digits import CLASSES, built_in_digits
from thetalab.data.files.course import convert_thetas

SAMPLE = slice(None, None, 5)
Map = Callable[[Array], Array]
Score = tuple[float, bool, bool]  # With its `by_columns` and `zero_last`.

ACTIVATIONS: dict[str, Map] = {"ReLU": lambda z: np.maximum(z, 0), "tanh": np.tanh}
PIXEL_SCALES: dict[str, Map] = {
    "pixels from 0 to 255": lambda X: 255 * X,
    "pixels from −1 to 1": lambda X: 2 * X - 1,
    "standardised pixels": lambda X: (X - X.mean(axis=0)) / X.std(axis=0).clip(1e-3),
    "images with dark ink": lambda X: 1 - X,
}


def answers(thetas: Sequence[Array], X: Array, g: Map = sigmoid) -> Array:
    """The predictions if hidden units compute g. It keeps only one layer of a few images at a time."""
    found = []
    for a in np.array_split(X, len(X) // 500):
        with np.errstate(all="ignore"):
            for theta in thetas[:-1]:
                a = g(weighted_sum(theta, a))
            found.append(weighted_sum(thetas[-1], a).argmax(axis=1))
    return np.concatenate(found)


def best_convention(stored: Sequence[Array], g: Map = sigmoid, scale: Map = np.asarray) -> Score:
    """The best score on a sample of the digits."""
    digits = built_in_digits()
    X, scores = scale(digits.X[SAMPLE]), []
    for by_columns in True, False:
        found = answers(convert_thetas(stored, by_columns, 0), X, g)
        scores += [
            (float(np.mean((found + last) % CLASSES == digits.y[SAMPLE])), by_columns, last) for last in (True, False)
        ]
    return max(scores)


def other_readings(stored: Sequence[Array]) -> Iterator[tuple[Score, str]]:
    """The score under each usual departure from the exercise, and the words that complete "They score 94% …"."""
    for name, g in ACTIVATIONS.items() if len(stored) > 1 else ():
        yield best_convention(stored, g), f"with {name} hidden units. ThetaLab's are sigmoids."
    for name, scale in PIXEL_SCALES.items():
        yield best_convention(stored, scale=scale), f"on {name}. ThetaLab's digits are 0 with ink near 1."
    yield best_convention([-theta for theta in stored]), "with every sign changed. Has your sigmoid its minus sign?"
    for roll in -1, 1:
        yield best_convention(convert_thetas(stored, False, roll)), "with the outputs moved: the labels are off by one."
