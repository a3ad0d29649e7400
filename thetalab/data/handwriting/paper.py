"""Telling marks from the paper, its shadows and its rulings.

The paper is what is left when everything narrower than some window is wiped away, and marks are what was wiped.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.morphology import close

FAINTEST = 0.012  # The least contrast that counts as a mark: three or four grey levels.


@dataclass(frozen=True, eq=False)
class View:
    """A picture (3, h, w) with dark ink, seen through one window."""

    pixels: Array
    window: int
    # Darkness along the rim is taken to go on outside, as a table does. In a cropped view it is taken to end there,
    # as the strokes of a closely cropped digit do.
    cropped: bool = False
    finest: View | None = None  # The view through a narrower window, which bold ink does not fill.

    @cached_property
    def paper(self) -> Array:
        """The picture with everything dark that is narrower than the window wiped away: a grey-level closing."""
        window = self.window
        paper = np.pad(self.pixels, [(0, 0), *[(window - 1,) * 2] * 2], "symmetric" if self.cropped else "edge")
        for extreme in (np.maximum, np.minimum):
            covered = 1
            while covered < window:  # Each round doubles the square that a pixel speaks for.
                step = min(covered, window - covered)
                paper = extreme(paper[:, step:], paper[:, :-step])
                paper = extreme(paper[:, :, step:], paper[:, :, :-step])
                covered += step
        return paper

    @cached_property
    def darkness(self) -> Array:
        """How much darker than the paper each colour is. It is a share, as a shadow dims ink and paper alike."""
        darkness = (self.paper - self.pixels) / (self.paper + np.float32(32))
        darkness -= self._on_the_sheet(darkness, 0.25)[:, None, None]
        return np.maximum(darkness, 0, out=darkness)

    @cached_property
    def contrast(self) -> Array:
        """The darkness of the three colours together: (h, w)."""
        return np.sqrt(np.einsum("chw,chw->hw", self.darkness, self.darkness) / 3)

    @cached_property
    def noise(self) -> float:
        """The contrast of bare paper."""
        return self.finest.noise if self.finest else float(self._on_the_sheet(self.contrast, 0.6))

    @cached_property
    def light(self) -> Array:
        """How bright the paper is, as a share of its brightest: (h, w)."""
        grey = self.paper.sum(axis=0, dtype=np.float32) + 1
        return np.minimum(grey / quantile(grey, 0.92), 1)

    @property
    def drawn(self) -> bool:
        """Whether it has no noise at all, as on a screen."""
        return self.noise < 0.001

    @property
    def canvas(self) -> bool:
        """Whether it was drawn on pure white or black, where there are no things and no shadows."""
        return self.drawn and quantile(self.paper, 0.3).min() > 250

    @property
    def faint(self) -> float:
        """The least contrast of a ruling."""
        return max(FAINTEST, 2.5 * self.noise)

    def without(self, rulings: Array) -> Array:
        """The contrast of what is darker than the rulings in some colour."""
        if not rulings.any():
            return self.contrast.copy()
        # Closing mends the strokes where a ruling crossed them.
        return np.minimum(self.contrast, close(self.contrast * (self.darkness > rulings).any(axis=0), 3))

    def _on_the_sheet(self, images: Array, share: float) -> Array:
        """A quantile of each image where the paper is bright, as a desk around it may fill most of the picture."""
        sample = np.sort(images[..., ::4, ::4][..., self.light[::4, ::4] > 0.6])
        return sample[..., int(share * sample.shape[-1])]


def pixels_of(picture: Image.Image, scale: float) -> Array:
    """The RGB picture at another scale: (3, h, w)."""
    width, height = (max(round(side * scale), 4) for side in picture.size)
    return np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)).transpose(2, 0, 1).copy()


def quantile(images: Array, share: float) -> Array:
    """A quantile of each image, from a sample of its pixels: (…, h, w) → (…, 1, 1)."""
    sample = np.sort(images[..., ::4, ::4].reshape(*images.shape[:-2], -1))
    return sample[..., int(share * sample.shape[-1]), None, None]
