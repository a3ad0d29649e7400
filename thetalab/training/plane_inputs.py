"""What one-vs-all and the network are given for a place in the plane. Training needs numbers of a moderate size."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import nncore
from nncore import Array
from thetalab.data.points import REACH

NETWORK_SPREAD = 2.5  # The standard deviation of a pattern's inputs, which the usual learning rate suits.
CONSTANT = 1e-9  # A column that varies less than this is not scaled: only rounding would be left of it.


class Scaling(NamedTuple):
    """(x − mean) / spread, for each column."""

    mean: Array | float = 0.0
    spread: Array | float = 1.0

    def of(self, X: Array) -> Array:
        return (X - self.mean) / self.spread


def standardising(X: Array) -> Scaling:
    """The scaling that gives each of these columns mean 0 and standard deviation 1."""
    spread = X.std(axis=0)
    return Scaling(X.mean(axis=0), np.where(spread > CONSTANT, spread, 1))


@dataclass(frozen=True, eq=False)
class Inputs:
    """x₁ and x₂ are scaled for the network. Their products up to `degree` are then scaled again for one-vs-all."""

    degree: int
    of_places: Scaling
    of_products: Scaling
    standardised: bool = False  # Both scalings were fitted to measured points.

    @property
    def terms(self) -> int:
        return np.size(self.of_products.spread)

    def of(self, X: Array) -> tuple[Array, Array]:
        """One-vs-all's features, and the network's inputs."""
        X = self.of_places.of(X)
        products = nncore.polynomial_features(X, self.degree) if len(X) else np.empty((0, self.terms))
        return self.of_products.of(products), X


@lru_cache(maxsize=8)
def pattern_inputs(degree: int) -> Inputs:
    """A pattern fills the plane, so only the products need scaling: x⁸ would be a million times x."""
    anywhere = np.random.default_rng(0).uniform(-REACH, REACH, (400, 2))
    return Inputs(degree, Scaling(), Scaling(spread=nncore.polynomial_features(anywhere, degree).std(axis=0)))


def standardised_inputs(X: Array, degree: int) -> Inputs:
    """Measured points may crowd in a corner, so both scalings are fitted to the training points X."""
    mean, spread = standardising(X)
    of_places = Scaling(mean, spread / NETWORK_SPREAD)
    of_products = standardising(nncore.polynomial_features(of_places.of(X), degree))
    return Inputs(degree, of_places, of_products, standardised=True)
