"""Pixels move together, which makes J a long narrow valley. A change of variables makes it round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples


@dataclass(frozen=True, eq=False)
class Whitening:
    """Examples on their principal axes: X = mean + scores axesᵀ."""

    mean: Array
    axes: Array
    variances: Array
    scores: Array

    def to_pixels(self, thetas: Sequence[Array]) -> list[Array]:
        weights = thetas[0][:, 1:] @ self.axes.T
        return [np.column_stack([thetas[0][:, 0] - weights @ self.mean, weights]), *thetas[1:]]

    def from_pixels(self, theta: Array) -> Array:
        return np.column_stack([theta[:, 0] + theta[:, 1:] @ self.mean, theta[:, 1:] @ self.axes])


def whiten(X: ArrayLike) -> Whitening:
    """Decompose the examples X, (m, n)."""
    X = as_examples(X)
    mean = X.mean(axis=0)
    centred = (X - mean).astype(np.float32)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(X))
    return Whitening(mean, axes, np.maximum(variances, 0), centred @ axes)
