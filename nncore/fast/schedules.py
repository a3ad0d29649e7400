"""A network's training opens with a stochastic walk, on one of two schedules that its activation chooses.

A schedule says which axes the walk moves along, and which batches of examples make up each of its steps.
Keeping to a few axes makes a step cheap, and keeps the images of the hidden units' weights smooth.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nncore.checks import Array
from nncore.fast.precondition import Whitening
from nncore.network import Network


class Batch(NamedTuple):
    """A batch is the rows of a few examples, and the share of the walk that is left, which scales the rate."""

    rows: Array
    left: float


class LongSchedule:
    """Sigmoid and tanh saturate and learn slowly, so they get many batches, and more axes than the leading ones."""

    batches_in_a_pass = 10  # This many batches hold as many examples as the training set.
    batches_in_steps = (1, 1, 1, 2, 2, 3, 4, 6, *[10] * 11)  # There are few while Θ changes fast.
    momentum = 0.9
    leading_axes = 48

    def axes_and_scores(self, data: Whitening, start: Network) -> tuple[Array, Array]:
        """Return axes (n, k) that span the leading ones and the first weights, and the examples along them (m, k)."""
        first_weights = start.thetas[0][:, 1:].T
        axes = np.linalg.qr(np.hstack([data.axes[:, : self.leading_axes], first_weights])).Q
        return axes, data.centred @ axes

    def steps(self, m: int, size: int, rng: np.random.Generator) -> Iterator[list[Batch]]:
        """Yield each step's batches of `size` rows. A step shuffles the m examples anew, and has one rate."""
        total, done = sum(self.batches_in_steps), 0
        for count in self.batches_in_steps:
            yield [Batch(rows, 1 - done / total) for rows in np.resize(rng.permutation(m), (count, size))]
            done += count


class BriefSchedule:
    """ReLU and linear units do not saturate, so a few small batches on the leading axes are enough."""

    batches_in_a_pass = 20
    batches_in_steps = (1, 3, 8, 20, 28)
    momentum = 0.76

    def axes_and_scores(self, data: Whitening, start: Network) -> tuple[Array, Array]:
        """Return the leading axes (n, k), and the examples along them (m, k)."""
        return data.axes, data.scores

    def steps(self, m: int, size: int, rng: np.random.Generator) -> Iterator[list[Batch]]:
        """Yield each step's batches of `size` rows. All m examples are seen equally often, as the rate falls evenly."""
        total, done = sum(self.batches_in_steps), 0
        passes = [rng.permutation(m) for _ in range(1 + total * size // m)]
        rows = np.resize(np.concatenate(passes), (total, size))
        for count in self.batches_in_steps:
            yield [Batch(rows[i], 1 - i / total) for i in range(done, done + count)]
            done += count
