"""How well a file's weights read the built-in digits: in each convention, and as they may have been meant."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nncore import Array, sigmoid
from nncore.network import weighted_sum
from thetalab.data.digits import CLASSES, built_in_digits
from thetalab.data.files.course import convert_thetas
from thetalab.locale import N_

SAMPLE = slice(None, None, 5)
Map = Callable[[Array], Array]
Score = tuple[float, bool, bool]  # With its `by_columns` and `zero_last`.

ACTIVATIONS: list[tuple[Map, str]] = [
    (lambda z: np.maximum(z, 0), N_("These weights score about {score:.0%} with ReLU hidden units.")),
    (np.tanh, N_("These weights score about {score:.0%} with tanh hidden units.")),
]
PIXEL_SCALES: list[tuple[Map, str]] = [
    (lambda X: 255 * X, N_("These weights score about {score:.0%} on pixels from 0 to 255.")),
    (lambda X: 2 * X - 1, N_("These weights score about {score:.0%} on pixels from −1 to 1.")),
    (
        lambda X: (X - X.mean(axis=0)) / X.std(axis=0).clip(1e-3),
        N_("These weights score about {score:.0%} on standardised pixels."),
    ),
    (lambda X: 1 - X, N_("These weights score about {score:.0%} on images with dark ink.")),
]
SIGN = N_("These weights score about {score:.0%} with every sign changed. Has your sigmoid its minus sign?")
MOVED = N_("These weights score about {score:.0%} with the outputs moved: the labels are off by one.")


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
    """The score under each usual departure from the exercise, and the sentence that says so."""
    for g, sentence in ACTIVATIONS if len(stored) > 1 else ():
        yield best_convention(stored, g), sentence
    for scale, sentence in PIXEL_SCALES:
        yield best_convention(stored, scale=scale), sentence
    yield best_convention([-theta for theta in stored]), SIGN
    for roll in -1, 1:
        yield best_convention(convert_thetas(stored, False, roll)), MOVED
