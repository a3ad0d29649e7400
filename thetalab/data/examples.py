"""These networks are small enough to follow by hand, and each comes with four examples to feed it."""

from dataclasses import dataclass

import numpy as np

import nncore
from nncore import Array, Network
from thetalab.data.points import VEHICLES
from thetalab.locale import N_


@dataclass(frozen=True)
class Example:
    title: str
    net: Network
    X: Array
    y: tuple[int, ...]
    classes: tuple[str, ...] = ()  # If there are any, example k belongs to class k.
    inputs: tuple[str, ...] = ()  # What each input means.


EXAMPLES = {
    "lecture": Example(
        N_("The lecture’s 3-3-1"),
        Network([[[-1, 3, -1, 0.5], [0.5, -1.5, 2, 1], [-2.0, 1, 1, -3]], [[-1, 3, -2, 1.5]]]),
        np.array([[1, 0.5, -1], [0, 1, 0.5], [-1, 2, 1], [2, 0, 1]]),
        (0, 1, 1, 0),
    ),
    "xnor": Example("XNOR", nncore.GATES["XNOR"], nncore.truth_inputs(2), (1, 0, 0, 1)),
    "vehicles": Example(
        N_("Four classes"),
        Network(
            [
                [[-3, 6, 0.5, 0.5], [-3, 0.5, 5, 1], [-3.5, 0, 0.5, 6]],
                [[2.5, -6, -1, -1], [-3.0, 1.5, 4, -3], [-0.5, 3, -4, -1], [-4, 1, 2.5, 3]],
            ]
        ),
        np.array([[0.0, 0, 0], [1, 1, 0], [1, 0, 0], [1, 1, 1]]),
        (0, 1, 2, 3),
        VEHICLES,
        (N_("x₁: it has an engine."), N_("x₂: it has four wheels."), N_("x₃: it is heavy.")),
    ),
}


def refit(old: Array, shape: tuple[int, int], seed: int) -> Array:
    """Return a matrix of this shape that keeps the old entries, with round random numbers in the new places."""
    new = np.random.default_rng([seed, *shape]).choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], shape)
    rows, columns = np.minimum(old.shape, shape)
    new[:rows, :columns] = old[:rows, :columns]
    return new


def resized(net: Network, sizes: tuple[int, ...]) -> Network:
    """Return the network with other layer sizes. Layers come and go just before the output."""
    hidden_layers = len(sizes) - 2
    kept = net.thetas[:-1][:hidden_layers]
    added = [np.empty((0, 0))] * (hidden_layers - len(kept))
    old = [*kept, *added, net.thetas[-1]]
    return net.with_thetas(refit(theta, (sizes[j + 1], sizes[j] + 1), j) for j, theta in enumerate(old))
