"""A value is far if it lies many spreads from the median of its column. One such value would decide the mean alone."""

import numpy as np

from nncore.checks import Array

FAR = 30  # A value this many spreads from the median is far. A spread is the median distance from it, and at least 1.
MEDIAN_ROWS = 151  # This many random examples find each column's median and spread.


def pulled_in(X: Array, centred: Array, shuffled_rows: Array) -> Array | None:
    """Return X with its far values clipped to a few spreads of the widest column, or None if it has no far value."""
    if max(centred.max(), -centred.min()) < FAR / 2:
        return None
    sample = X[shuffled_rows[:MEDIAN_ROWS]]
    median = np.median(sample, axis=0)
    spread = np.median(np.abs(sample - median), axis=0).clip(1)
    furthest = np.maximum(X.max(axis=0) - median, median - X.min(axis=0))
    if (furthest < FAR * spread).all():
        return None
    reach = FAR / 3 * spread.max()
    return X.clip(median - reach, median + reach)


def no_minimum_error(centred: Array, mean: Array) -> ValueError:
    """Return the error for training that cannot reach its minimum, which names the value furthest from the mean."""
    i, j = np.unravel_index(np.abs(centred).argmax(), centred.shape)
    value = centred[i, j] + mean[j]
    return ValueError(
        f"Training cannot reach the minimum of J. The furthest value is X[{i}, {j}] = {value:g}. "
        "Correct it if it is a mistake, scale the columns to about 1, or use a larger lam."
    )
