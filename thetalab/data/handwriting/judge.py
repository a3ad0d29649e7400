"""The judge is a small network that says whether a mark is a digit. It chooses among the ink, and alters none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from nncore import Network
from thetalab.data.handwriting.framing import frame_images
from thetalab.data.handwriting.marks import Mark
from thetalab.data.models import read_asset

LETTER, OTHER, PAIR = 10, 11, 12  # The classes after the ten digits. A pair is digits that touch.
SURE = 0.8  # With a smaller chance than this, a digit is marked unsure.
LOW, LOWEST = 0.5, 0.33  # In heights of its line, a mark under LOW is a digit only if SURE, and under LOWEST never.
LEAST_DOUBT, UNLIKE = 1e-3, 0.15  # Doubt and likeness are never less than these: even a letter beats nothing.
KIND = "relu", "softmax"  # The activations of the judge's hidden layers and of its last layer.


@dataclass(frozen=True, eq=False)
class Reading:
    """A reading is a mark, with what the judge takes it for."""

    mark: Mark
    answer: int  # The likeliest class.
    digit: float  # The chances that it is one digit,
    letter: float  # a letter,
    other: float  # anything else,
    pair: float  # and digits that touch.
    doubt: float  # The lecture's cost, −log h, of the likeliest digit.
    likeness: float  # How much the mark's shape looks like one digit, or two that touch.
    cut: bool = False  # Whether the mark was cut from a neighbour that it touches.
    tilt: float = 0  # The angle by which the mark is turned from upright.

    def is_scrap(self, height: float) -> bool:
        """Tell whether the mark is a dash, a comma or the like, beside digits of this height."""
        return self.mark.height < height * (LOWEST if self.digit > SURE and not self.mark.straight else LOW)


def judge(marks: Sequence[Mark]) -> list[Reading]:
    """Return a reading of each mark."""
    images = np.zeros((len(marks), max(m.height for m in marks), max(m.width for m in marks)), np.float32)
    for image, mark in zip(images, marks, strict=True):
        image[: mark.height, : mark.width] = mark.image
    h = _network().forward(frame_images(images)).output.clip(1e-9)
    digits, doubts = h[:, :LETTER].sum(axis=1), LEAST_DOUBT - np.log(h[:, :LETTER].max(axis=1))
    likeness = np.maximum(digits + h[:, PAIR] / 2, UNLIKE)
    return list(map(Reading, marks, h.argmax(axis=1).tolist(), digits, *h[:, LETTER:].T, doubts, likeness, strict=True))


@cache
def _network() -> Network:
    return Network(read_asset("judge").thetas, *KIND)
