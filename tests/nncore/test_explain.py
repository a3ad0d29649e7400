"""Evidence and distortions."""

import numpy as np
import pytest

import nncore
from nncore import explain


@pytest.mark.parametrize("activation", nncore.ACTIVATIONS)
def test_the_pixels_evidence_sums_to_the_lead(digits, activation):
    net, x = nncore.random_network((400, 12, 10), np.random.default_rng(0), 3, activation), digits.X[77]
    z = net.forward([x, 0 * x]).z[-1]
    assert explain.evidence(net, x, 2, 6, steps=2000).sum() == pytest.approx(
        (z[0, 2] - z[0, 6]) - (z[1, 2] - z[1, 6]), abs=0.01
    )


def test_distortions_agree_with_scipy(digits):
    from scipy import ndimage

    turned = ndimage.rotate(digits.X[5].reshape(20, 20), -25, reshape=False, order=1, mode="grid-constant")
    np.testing.assert_allclose(explain.distort(digits.X[[5]], degrees=25)[0], turned.ravel(), atol=1e-9)
    moved = ndimage.shift(digits.X[5].reshape(20, 20), (0, 1.3), order=1, mode="grid-constant")
    np.testing.assert_allclose(explain.distort(digits.X[[5]], shift=1.3)[0], moved.ravel(), atol=1e-9)
