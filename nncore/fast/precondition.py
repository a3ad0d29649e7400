"""Neighbouring pixels rise and fall together, which makes J a long narrow valley, slow to walk down.

A change of variables makes the valley rounder without moving its bottom: subtract the mean image,
and measure the examples along the few axes on which they vary most.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples

FEWEST_AXES, MOST_AXES = 64, 96  # More examples make the valley narrower, and pay for more axes.
SAMPLE = 1000  # This many examples, or one in 25, find the axes. Rough axes cost steps but do not move the bottom.
FAR = 30  # A value this many spreads from the middle of its column is far. No spread counts as less than 1.


@dataclass(frozen=True, eq=False)
class Whitening:
    """A training set in the variables that training uses. It depends on neither y nor λ, and is read-only."""

    mean: Array  # (n,)
    centred: Array  # X − mean, (m, n), in float32, which doubles the speed
    variances: Array  # of each input, (n,)
    axes: Array  # orthonormal columns, the axis of most variance first, (n, k)
    scores: Array  # centred · axes, (m, k)
    sample: Array  # the rows that found the axes
    far: Array | None = None  # X − mean in float64, if X has far values. The other fields then see them pulled in.

    @property
    def exact(self) -> Array:
        """X − mean with every value as it is, (m, n)."""
        return self.centred if self.far is None else self.far

    @property
    def untouched(self) -> Array:
        """Which examples have no value that was pulled in, (m,)."""
        if self.far is None:
            return np.full(len(self.centred), True)
        return np.all(np.isclose(self.far, self.centred), axis=1)

    @cached_property
    def leftover(self) -> Array:
        """The part of each input's variance that the axes miss, (n,)."""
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
    """The Θ that gives for a the z that `theta` gives for a + by. Only the biases change."""
    return np.column_stack([theta[:, 0] + theta[:, 1:] @ by, theta[:, 1:]])


def turn(theta: Array, axes: Array) -> Array:
    """Θ for the scores along orthonormal axes: (s, n + 1) → (s, k + 1). `axes.T` turns it back, with the same Σ θ²."""
    return np.column_stack([theta[:, 0], theta[:, 1:] @ axes])


def variances_of(centred: Array) -> Array:
    """The mean square of each column, kept just above 0 so that one may divide by it: (m, n) → (n,)."""
    variances = np.einsum("ij,ij->j", centred, centred) / len(centred)
    return variances + 1e-12 * variances.mean() + 1e-20


def leading_axes(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Nearly the leading eigenvectors of XᵀX, (n, k).

    Multiplying by XᵀX tilts any direction towards them, for far less work than finding all n eigenvectors
    (Halko, Martinsson and Tropp, 2011).
    """
    mixtures = X.T @ (rng.random((len(X), k), np.float32) - 0.5)
    span = np.linalg.qr(X.T @ (X @ mixtures)).Q
    scores = X @ span
    return span @ np.linalg.eigh(scores.T @ scores).eigenvectors[:, ::-1]


def centre(X: Array) -> tuple[Array, Array, Array]:
    """The mean (n,), X − mean in float32, and each column's variance (n,)."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = X.mean(axis=0, dtype=np.float64)
        centred = np.subtract(X, mean, out=np.empty(X.shape, np.float32))
        variances = variances_of(centred)
    if not variances.max() < 1e20:
        raise ValueError("X must vary by less than 1e10 in each column. Scale it down before training.")
    return mean, centred, variances


def pulled_in(X: Array, centred: Array, rows: Array) -> Array | None:
    """X with no value much further out than the widest column's, or None if it has no far value.

    One far value would decide the mean and the first axis alone. It cannot move a median of these rows.
    """
    if max(centred.max(), -centred.min()) < FAR / 2:
        return None
    middle = np.median(X[rows], axis=0)
    spread = np.median(np.abs(X[rows] - middle), axis=0).clip(1)
    if (np.maximum(X.max(axis=0) - middle, middle - X.min(axis=0)) < FAR * spread).all():
        return None
    return X.clip(middle - FAR / 3 * spread.max(), middle + FAR / 3 * spread.max())


def whiten(X: ArrayLike) -> Whitening:
    """Prepare the examples X, (m, n), once for any number of training runs."""
    X, rng, far = as_examples(X), np.random.default_rng(0), None
    rows = rng.permutation(len(X))[: max(SAMPLE, len(X) // 25)]
    mean, centred, variances = centre(X)
    if (near := pulled_in(X, centred, rows[:151])) is not None:
        mean, centred, variances = centre(near)
        far = X - mean
    sample = centred[rows]
    sample /= np.sqrt(variances.max())  # Its powers must fit in float32.
    k = min(max(FEWEST_AXES, len(X) // 400), MOST_AXES, X.shape[1])
    axes = leading_axes(sample, k, rng)
    return Whitening(mean, centred, variances, axes, centred @ axes, rows, far)


def too_far(data: Whitening) -> ValueError:
    """What to raise when training cannot reach the bottom. It names the value that lies furthest out."""
    i, j = np.unravel_index(np.abs(data.exact).argmax(), data.exact.shape)
    value = data.exact[i, j] + data.mean[j]
    return ValueError(
        f"Training cannot reach the minimum of J. The furthest value is X[{i}, {j}] = {value:g}. "
        "Correct it if it is a mistake, scale the columns to about 1, or use a larger lam."
    )


def reduced(scores: Array) -> Whitening:
    """The smaller training set whose inputs are the scores themselves, (m, k). A step costs far less there."""
    none = np.zeros(scores.shape[1], np.float32)
    return Whitening(none, scores, variances_of(scores), np.eye(len(none), dtype=np.float32), scores, np.arange(1))
