"""Without a hidden layer a boundary bends only if we hand it products of inputs, and those explode in number."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np

from nncore.checks import Array, as_examples, as_whole


def polynomial_features(X: Array, degree: int) -> Array:
    """Every product of 1 to `degree` inputs: x₁, x₂, x₁², x₁x₂, x₂², … One row for each row of X."""
    X, degree = as_examples(X), as_whole(degree, "degree")
    inputs = range(X.shape[1])
    terms = [term for d in range(1, degree + 1) for term in combinations_with_replacement(inputs, d)]
    return np.column_stack([X[:, term].prod(axis=1) for term in terms])


def count_terms(n: int, degree: int) -> int:
    """Count the products of exactly `degree` of n inputs: there are n (n + 1) / 2 for degree 2."""
    return comb(n + degree - 1, degree)
