"""Why did it say that? Every z is a plain sum, so it can be taken apart into what each input gave."""

import numpy as np

from nncore.checks import Array
from nncore.network import Network, propagate


def contributions(theta: Array, a: Array) -> Array:
    """θᵢ aᵢ for each input of one unit, with θ (s + 1,) and a (s,). With the bias θ₀ they add up to its z."""
    return theta[1:] * a


def hidden_units(net: Network) -> range:
    """Return the units of the first hidden layer, counted from 1."""
    if len(net.thetas) < 2:
        raise ValueError(f"{net!r} has no hidden layer.")
    return range(1, net.sizes[1] + 1)


def votes(net: Network, x: Array) -> Array:
    """How much each unit of the first hidden layer adds to each output's z, for one example: (s₂, K).

    It is z with the unit, less z without it. With one hidden layer that is exactly Θ⁽²⁾ₖᵢ aᵢ⁽²⁾.
    """
    units, forward = hidden_units(net), net.forward(x)
    a = forward.a[1][0]
    if len(net.thetas) == 2:
        return (net.thetas[1][:, 1:] * a).T
    without_each = a * (1 - np.eye(len(units)))
    return forward.z[-1] - propagate(net.sharing(net.thetas[1:]), without_each).z[-1]


def switch_off(net: Network, units: list[int]) -> Network:
    """Return the network with these units of the first hidden layer, counted from 1, held at a = 0."""
    if not set(units) <= set(hidden_units(net)):
        raise ValueError(f"Hidden units count from 1 to {net.sizes[1]}, but got {units}.")
    silenced = net.with_thetas(net.thetas)
    silenced.thetas[1][:, units] = 0
    return silenced
