"""This trains the lecture's two models in the plainest way: too slow for a slider, and too plain to be wrong.

`nncore.fast` reaches the same minimum of the same J, hundreds of times sooner.
"""

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import as_examples, as_labels
from nncore.learning import gradient
from nncore.network import Network


def train(net: Network, X: ArrayLike, y: ArrayLike, lam: float, rate: float, steps: int) -> Network:
    """Return the network after `steps` steps of gradient descent, Θ ← Θ − α ∂J/∂Θ. X is (m, n), and y is (m,)."""
    for _ in range(steps):
        slopes = gradient(net, X, y, lam)
        net = net.with_thetas(theta - rate * slope for theta, slope in zip(net.thetas, slopes, strict=True))
    return net


def one_vs_all(X: ArrayLike, y: ArrayLike, lam: float, rate: float, steps: int) -> Network:
    """Train a neuron for each class k, from θ = 0, to answer "is it a k?". Their rows make Θ, (K, n + 1)."""
    X = as_examples(X)
    y = as_labels(y, len(X))
    start = Network([np.zeros((1, X.shape[1] + 1))])
    neurons = [train(start, X, y == k, lam, rate, steps) for k in range(y.max() + 1)]
    return Network([np.vstack([neuron.thetas[0] for neuron in neurons])])
