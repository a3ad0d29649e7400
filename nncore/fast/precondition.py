"""Neighbouring pixels rise and fall together, which makes J a long narrow valley, slow to walk down.

A change of variables makes the valley rounder without moving its bottom: subtract the mean image,
and measure the examples along the few axes on which they vary most.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_examples

FEWEST_AXES, MOST_AXES = 64, 96  # More examples make the valley narrower, and pay for more axes.
SAMPLE = 1000  # This many examples, or one in 25, find the axes. Rough axes cost steps but do not move the bottom.


@dataclass(frozen=True, eq=False)
class Whitening:
    """A training set in the variables that training uses. It depends on neither y nor λ, and is read-only."""

    mean: Array  # (n,)
    centred: Array  # X − mean, (m, n), in float32, which doubles the speed
    variances: Array  # of each input, (n,)
    axes: Array  # orthonormal columns, the axis of most variance first, (n, k)
    scores: Array  # centred · axes, (m, k)
    leftover: Array  # the part of each input's variance that the axes miss, (n,)

    def __post_init__(self) -> None:
        for array in vars(self).values():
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


def leading_axes(X: Array, k: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Nearly the leading eigenvectors of XᵀX, (n, k), and the share of each input's variance that they miss, (n,).

    Multiplying by XᵀX tilts any direction towards them, for far less work than finding all n eigenvectors
    (Halko, Martinsson and Tropp, 2011).
    """
    mixtures = X.T @ (rng.random((len(X), k), np.float32) - 0.5)
    span = np.linalg.qr(X.T @ (X @ mixtures)).Q
    scores = X @ span
    missed = variances_of(X - scores @ span.T) / variances_of(X)
    return span @ np.linalg.eigh(scores.T @ scores).eigenvectors[:, ::-1], missed.clip(1e-4, 1)


def whiten(X: ArrayLike) -> Whitening:
    """Prepare the examples X, (m, n), once for any number of training runs."""
    X = as_examples(X)
    with np.errstate(over="ignore", invalid="ignore"):
        mean = X.mean(axis=0, dtype=np.float64)
        centred = np.subtract(X, mean, out=np.empty(X.shape, np.float32))
        variances = variances_of(centred)
    if not variances.max() < 1e20:
        raise ValueError("X must vary by less than 1e10 in each column. Scale it down before training.")
    rng = np.random.default_rng(0)
    sample = centred[rng.permutation(len(X))[: max(SAMPLE, len(X) // 25)]]
    sample /= np.sqrt(variances.max())  # Its powers must fit in float32.
    k = min(max(FEWEST_AXES, len(X) // 400), MOST_AXES, X.shape[1])
    axes, missed = leading_axes(sample, k, rng)
    return Whitening(mean, centred, variances, axes, centred @ axes, missed * variances)


def reduced(scores: Array) -> Whitening:
    """The smaller training set whose inputs are the scores themselves, (m, k). A step costs far less there."""
    none = np.zeros(scores.shape[1], np.float32)
    return Whitening(none, scores, variances_of(scores), np.eye(len(none), dtype=np.float32), scores, none)
