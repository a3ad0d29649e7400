"""Asking the wide model whether ink is one digit. Its answer chooses between ways to group ink, and alters none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from nncore import Network
from thetalab.data.handwriting.framing import frame_images
from thetalab.data.handwriting.pieces import Piece
from thetalab.data.models import load_model

DOUBT = 0.7  # That of a best score of 0.5, with no rival.


@dataclass(frozen=True, eq=False)
class Digit:
    """Ink that is taken for one digit."""

    piece: Piece
    answer: int = 0  # The digit that it is most like,
    doubt: float = 0  # and the lecture's cost, were that its label.
    unsure: bool = False  # It may be two digits, or part of one.
    tilt: float = 0  # The angle by which it is turned from upright.

    @property
    def firm(self) -> bool:
        """Whether its shape alone shows it to be a digit. A plain 1 is never firm: much else is straight too."""
        return self.doubt < DOUBT and self.piece.height > 3 * self.piece.pen and not self.piece.straight


def judge(pieces: Sequence[Piece]) -> list[Digit]:
    """Each piece as a digit."""
    images = np.zeros((len(pieces), max(p.height for p in pieces), max(p.width for p in pieces)), np.float32)
    for image, piece in zip(images, pieces, strict=True):
        image[: piece.height, : piece.width] = piece.image
    z = _wide().forward(frame_images(images)).z[-1]
    doubts = np.logaddexp(0, z).sum(axis=1) - z.max(axis=1)
    return list(map(Digit, pieces, z.argmax(axis=1).tolist(), doubts.tolist(), strict=True))


@cache
def _wide() -> Network:
    return load_model("wide")
