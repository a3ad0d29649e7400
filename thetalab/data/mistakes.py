"""The classic homework bugs, made on purpose, and hidden units switched off."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from nncore import Array, Network
from nncore.explain import switch_off
from thetalab.data.digits import transposed
from thetalab.data.shelf import Model


class Mistake(NamedTuple):
    title: str
    advice: str


MISTAKES = {
    "transposed": Mistake(
        "Transposed images",
        "Digits lie on their side, and only symmetric ones such as 0 survive. Use x.reshape(20, 20).T, or order='F'.",
    ),
    "bias": Mistake(
        "No bias unit",
        "The shapes do not fit, or a few digits are answered too often. Put a column of ones before every layer.",
    ),
    "labels": Mistake(
        "Labels off by one",
        "Nearly every answer is one too low. The course’s outputs mean 1 to 10: use argmax + 1.",
    ),
    "scale": Mistake(
        "Pixels in 0–255",
        "Units are stuck at 0 or 1, and exp overflows. Divide the pixels by 255.",
    ),
    "sign": Mistake(
        "Sigmoid without its minus",
        "One-vs-all picks the worst class; in a network, two wrong signs partly cancel. It is 1 / (1 + exp(-z)).",
    ),
}


def altered(model: Model, mistakes: Collection[str], off: Collection[int] = ()) -> Model:
    """The model with these mistakes made, and these units of its first hidden layer switched off."""
    if not mistakes and not off:
        return model
    thetas = (switch_off(model.net, list(off)) if off else Network(model.net.thetas)).thetas
    for theta in thetas:
        theta[:, 0] *= "bias" not in mistakes
        theta *= -1 if "sign" in mistakes else 1  # 1 / (1 + e^z) is g(−z).
    if "labels" in mistakes:
        thetas[-1] = np.roll(thetas[-1], -1, axis=0)

    def prepare(X: Array) -> Array:
        X = transposed(X) if "transposed" in mistakes else X
        return 255 * X if "scale" in mistakes else X

    return Model(model.title, Network(thetas), model.about, model.seen, prepare)
