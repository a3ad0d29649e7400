"""Neighbouring pixels rise and fall together, which makes J a long narrow valley, slow to walk down.

A change of variables makes the valley rounder without moving its bottom: subtract the mean image,
and measure the examples along the few axes on which they vary most.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples
from nncore.fast.far.values import pulled_in

FEWEST_AXES, MOST_AXES = 64, 96  # More examples make the valley narrower, and pay for more axes.
SAMPLE = 1000  # This many examples, or one in 25, find the axes. Rough axes cost steps but do not move the bottom.
LARGEST_VARIANCE = 1e20  # Beyond this, sums of squares would overflow in float32.


@dataclass(frozen=True, eq=False)
class Whitening:
    """This is a training set, centred and measured along its leading axes. It is read-only, and has no y or λ."""

    mean: Array  # (n,)
    centred: Array  # X − mean, (m, n), in float32, which doubles the speed
    variances: Array  # of each input, (n,)
    axes: Array  # orthonormal columns, the axis of most variance first, (n, k)
    scores: Array  # centred · axes, (m, k)
    sample: Array  # the rows that found the axes
    far: Array | None = None  # X − mean in float64, if X has far values. The other fields then see them pulled in.

    @property
    def exact(self) -> Array:
        """Return X − mean with no far value pulled in, (m, n)."""
        return self.centred if self.far is None else self.far

    @cached_property
    def leftover(self) -> Array:
        """Return the part of each input's variance that the axes miss, (n,)."""
        X = self.centred[self.sample]
        missed = variances_of(X - self.scores[self.sample] @ self.axes.T) / variances_of(X)
        leftover = missed.clip(1e-4, 1) * self.variances
        leftover.flags.writeable = False
        return leftover

    def __post_init__(self) -> None:
        for array in vars(self).values():
            if array is not None:
                array.flags.writeable = False


def shift(theta: Array, by: Array) -> Array:
    """Return the Θ whose z for a equals the z of `theta` for a + by. Only the biases change."""
    return np.column_stack([theta[:, 0] + theta[:, 1:] @ by, theta[:, 1:]])


def turn(theta: Array, axes: Array) -> Array:
    """Return Θ for the scores along orthonormal axes: (s, n + 1) → (s, k + 1). `axes.T` turns Θ back."""
    return np.column_stack([theta[:, 0], theta[:, 1:] @ axes])


def variances_of(centred: Array) -> Array:
    """Return the mean square of each column, kept just above 0 so that one may divide by it: (m, n) → (n,)."""
    variances = np.einsum("ij,ij->j", centred, centred) / len(centred)
    return variances + 1e-12 * variances.mean() + 1e-20


def leading_axes(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Return nearly the k leading eigenvectors of XᵀX, as columns: (n, k).

    Multiplying by XᵀX tilts any direction towards them, for far less work than finding all n eigenvectors
    (Halko, Martinsson and Tropp, 2011).
    """
    mixtures = X.T @ (rng.random((len(X), k), np.float32) - 0.5)
    span = np.linalg.qr(X.T @ (X @ mixtures)).Q
    scores = X @ span
    return span @ np.linalg.eigh(scores.T @ scores).eigenvectors[:, ::-1]


def centre(X: Array) -> tuple[Array, Array, Array]:
    """Return the mean (n,), X − mean in float32, and each column's variance (n,)."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = X.mean(axis=0, dtype=np.float64)
        centred = np.subtract(X, mean, out=np.empty(X.shape, np.float32))
        variances = variances_of(centred)
    if not variances.max() < LARGEST_VARIANCE:
        raise ValueError("X must vary by less than 1e10 in each column. Scale it down before training.")
    return mean, centred, variances


def whiten(X: ArrayLike) -> Whitening:
    """Prepare the examples X, (m, n), once for any number of training runs."""
    X = as_examples(X)
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(X))[: max(SAMPLE, len(X) // 25)]
    mean, centred, variances = centre(X)
    far = None
    if (near := pulled_in(X, centred, rows)) is not None:
        mean, centred, variances = centre(near)
        far = X - mean
    sample = centred[rows]
    sample /= np.sqrt(variances.max())  # Its powers must fit in float32.
    k = min(max(FEWEST_AXES, len(X) // 400), MOST_AXES, X.shape[1])
    axes = leading_axes(sample, k, rng)
    return Whitening(mean, centred, variances, axes, centred @ axes, rows, far)


def reduced(scores: Array) -> Whitening:
    """Return the smaller training set whose inputs are these scores, (m, k). A step costs far less there."""
    k = scores.shape[1]
    mean, axes = np.zeros(k, np.float32), np.eye(k, dtype=np.float32)
    return Whitening(mean, scores, variances_of(scores), axes, scores, sample=np.arange(1))
