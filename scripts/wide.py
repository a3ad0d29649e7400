"""Trains "wide": the lecture's network and cost, with more hidden units and fresh distortions in every epoch."""

from collections.abc import Iterable, Iterator

import numpy as np

from nncore import Array, Network, one_hot, random_network
from nncore.descent import Moments
from nncore.learning import backpropagate
from nncore.network import propagate
from scripts.generators.distortions import distort
from scripts.generators.strokes import write_digits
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
    m = len(images)

    def batches() -> Iterator[tuple[Array, Array, float]]:
        for epoch in range(epochs):
            order = rng.permutation(np.r_[:m, rng.integers(m, len(pool), int(WRITTEN_SHARE * m))])
            progress = epoch / epochs
            for batch in np.array_split(order, max(len(order) // BATCH, 1)):
                yield shrink(distort(pool[batch], rng, strength=1 - 0.4 * progress**2)), Y[batch], progress

    return descend(random_network((PIXELS, HIDDEN, CLASSES), rng), batches(), RATE, DECAY)


def descend(start: Network, batches: Iterable[tuple[Array, Array, float]], rate: float, decay: float) -> Network:
    """Take a step of Adam for each batch: its X, its Y, and the share of the training that is done."""
    net = start.sharing([theta.astype(np.float32) for theta in start.thetas])
    moments = Moments(net, forgetting=0.005, floor=1e-6)
    for step, (X, Y, progress) in enumerate(batches, 1):
        gradients = backpropagate(net, propagate(net, X.astype(np.float32)), Y, lam=0.0)
        pace = rate * min(step / 300, 1 - progress)  # A slow start lets Adam's two memories fill.
        for theta, direction in zip(net.thetas, moments.directions(gradients), strict=True):
            theta -= pace * (direction + decay * theta)
    return net.with_thetas(net.thetas)
