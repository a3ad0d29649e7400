"""numpy is fastest along a long run of memory, and a layer has thousands of examples but only a few units.

So z, a and δ are best stored unit by unit. That is a property of the arrays, and the lecture's code need not know it.
"""

import sys

import numpy as np

from nncore.checks import Array

NO_BLAS = sys.platform == "emscripten"  # In a browser. There `einsum` is more than twice as fast as `matmul`.


class ByUnit(np.ndarray):
    """An array whose products are stored column by column, as is all that is then computed from them."""

    def __matmul__(self, other: Array) -> Array:  # type: ignore[override]
        if NO_BLAS and self.ndim == other.ndim == 2:
            return by_unit(np.asfortranarray(np.einsum("ij,jk->ik", self, other)))
        return np.matmul(other.T, self.T).T


def by_unit(X: Array) -> Array:
    """The same examples, not copied. A forward or backward pass that starts from them is stored unit by unit."""
    return X.view(ByUnit)
