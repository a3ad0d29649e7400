import numpy as np

from nncore import accuracy
from scripts.generators.distortions import distort
from scripts.generators.strokes import write_digits
from scripts.wide import train_wide
from thetalab import load_model
from thetalab.data.digits import load_originals, shrink


def test_wide_on_the_held_out_digits(digits):
    wide = load_model("wide")
    assert wide.sizes == (400, 400, 10)
    assert accuracy(digits.y[digits.held_out], wide.predict(digits.X[digits.held_out])) >= 0.982


def test_wide_reads_newly_written_forms():
    images, y = write_digits(20, np.random.default_rng(99))
    assert accuracy(y, load_model("wide").predict(shrink(images))) >= 0.97


def test_distortion_changes_the_image_and_keeps_the_digit():
    images, y = (part[::20] for part in load_originals())
    images = (images / 255).astype(np.float32)
    distorted = distort(images, np.random.default_rng(0))
    assert np.abs(distorted - images).mean() > 0.05
    assert accuracy(y, load_model("wide").predict(shrink(distorted))) > 0.9


def test_training_learns_and_follows_its_seed(digits):
    images, y = (part[~digits.held_out][::4] for part in load_originals())
    assert accuracy(digits.y, train_wide(images, y, epochs=12, written=3).predict(digits.X)) > 0.7
    first, again, other = (train_wide(images[::10], y[::10], 1, 1, seed).thetas[0] for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
