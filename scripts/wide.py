"""Trains "wide": the lecture's network and cost, with more hidden units and fresh distortions in every epoch."""

import numpy as np

from nncore import Array, Network, one_hot, random_network
from nncore.learning import backpropagate
from nncore.network import propagate
from scripts.distortions import distort
from scripts.strokes import write_digits
from thetalab.data.digits import CLASSES, PIXELS, shrink

HIDDEN = 400
EPOCHS = 900
BATCH = 128
RATE = 0.03
DECAY = 0.015  # Each step shrinks the weights by this share of the rate.
WRITTEN = 1500  # Program-written images of each digit.
WRITTEN_SHARE = 0.4  # How many of them join an epoch, for each real image.


def train_wide(images: Array, labels: Array, epochs: int = EPOCHS, written: int = WRITTEN, seed: int = 0) -> Network:
    """A 400-400-10 network for uint8 images (m, 28, 28), by Adam on small batches with a rate that falls to 0."""
    rng = np.random.default_rng(seed)
    extra_images, extra_labels = write_digits(written, rng)
    pool = np.concatenate([images / 255, extra_images], dtype=np.float32)
    Y = one_hot(np.concatenate([labels, extra_labels]), CLASSES).astype(np.float32)
    thetas = [theta.astype(np.float32) for theta in random_network((PIXELS, HIDDEN, CLASSES), rng).thetas]
    means, squares = ([np.zeros_like(theta) for theta in thetas] for _ in range(2))
    m, steps = len(images), 0
    for epoch in range(epochs):
        order = rng.permutation(np.r_[:m, rng.integers(m, len(pool), int(WRITTEN_SHARE * m))])
        progress = epoch / epochs
        for batch in np.array_split(order, max(len(order) // BATCH, 1)):
            X = shrink(distort(pool[batch], rng, strength=1 - 0.4 * progress**2)).astype(np.float32)
            gradients = backpropagate(thetas, propagate(thetas, X), Y[batch], lam=0.0)
            steps += 1
            rate = RATE * min(steps / 300, 1 - progress)  # A slow start lets Adam's two memories fill.
            for theta, mean, square, g in zip(thetas, means, squares, gradients, strict=True):
                mean += 0.1 * (g - mean)
                square += 0.005 * (g * g - square)
                theta -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * theta)
    return Network(thetas)
