"""The classic bugs of backpropagation. Each is the real backpropagation, given the wrong thing."""

from collections.abc import Collection

import numpy as np

from nncore import Array, Network
from nncore.learning import backpropagate
from thetalab.locale import N_

BUGS = {
    "bias": (N_("A regularised bias"), N_("λ is added in column 0 too.")),
    "slope": (N_("A missing g′"), N_("δ flows back without the slope of g.")),
    "kept": (N_("The bias’s δ kept"), N_("Each hidden unit gets the δ of the one above it.")),
}


def gradient_with(bugs: Collection[str], net: Network, X: Array, Y: Array, lam: float) -> list[Array]:
    backwards = [np.roll(theta, 1, axis=1) for theta in net.thetas] if "kept" in bugs else net.thetas
    wrong = Network(backwards, "linear" if "slope" in bugs else net.activation, net.output)
    gradients = backpropagate(wrong, net.forward(X), Y, 0)
    first = 0 if "bias" in bugs else 1
    for gradient, theta in zip(gradients, net.thetas, strict=True):
        gradient[:, first:] += lam / len(X) * theta[:, first:]
    return gradients
