"""Finding one digit in a picture, which tells the pen and the size of all the writing in it.

Neither the pen's width nor whether it is darker than the paper is known. So each of a few windows is tried, on the
picture and on its negative, and the marks that are most like a written digit win.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from nncore import Array
from thetalab.data.handwriting.framing import stroke_width
from thetalab.data.handwriting.marks import find_marks, lone_digit, one_of_many
from thetalab.data.handwriting.morphology import dilate
from thetalab.data.handwriting.objects import is_object
from thetalab.data.handwriting.paper import FAINTEST, View, pixels_of, quantile
from thetalab.data.handwriting.pieces import piece_of
from thetalab.data.handwriting.plausibility import plausibility, size_of
from thetalab.data.handwriting.rulings import find_rulings, without_long_lines

SIDE, CLOSER = 320, 900  # The longer side at which a picture is searched, and searched again for small writing.
WINDOWS = (11, 25, 61)  # Wider than a ballpoint, a felt pen and a marker. Half the picture is tried as well.
CONVINCING = 70.0  # With a plausibility above this, the negative is not tried.


@dataclass(frozen=True, eq=False)
class Guess:
    """One digit's ink in a view of the picture, and how like a written digit it is."""

    ink: Array
    view: View
    contrast: Array  # The view's, without the rulings.
    negative: bool
    score: float
    peers: int


def search(picture: Image.Image, ignored: Sequence[Array] = ()) -> Guess | None:
    """The most plausible digit in an RGB picture, outside the boxes that are ignored. Those are in shares of it."""
    side = min(max(picture.size), np.sqrt(2 * picture.width * picture.height))  # A narrow strip counts as shorter.
    best = _best(pixels_of(picture, min(SIDE / side, 2)), ignored, close=False)
    if side > 1.3 * SIDE and (best is None or best.score < (15 if size_of(best.ink) > SIDE / 5 else 35)):
        closer = _best(pixels_of(picture, min(CLOSER / side, 1)), ignored, close=True)
        if closer and closer.score > max(6, 1.2 * best.score if best else 0):
            return closer
    return best


def count_marks(picture: Image.Image) -> int:
    """How many small, strong marks there are on the paper, in the picture or in its negative."""
    pixels = pixels_of(picture, min(CLOSER / max(picture.size), 1))
    views = (View(side, WINDOWS[0]) for side in (pixels, 255 - pixels))
    return max(ndimage.label((view.contrast > 0.3) & (view.light > 0.7), np.ones((3, 3)))[1] for view in views)


def _best(pixels: Array, ignored: Sequence[Array], close: bool) -> Guess | None:
    flipped = bool(pixels.mean() > quantile(pixels, 0.5).mean())  # Ink is usually the long tail of the brightness.
    best, rival = None, 0.0
    for negative, odds in ((flipped, 1), (not flipped, 0.6)):
        for view, contrast in _views(255 - pixels if negative else pixels, close):
            for box in ignored:
                left, top, right, bottom = np.rint(box * (contrast.shape[::-1] * 2)).astype(int).clip(0)
                contrast[top:bottom, left:right] = 0
            for ink, peers in _inks(view, contrast, close):
                weight = odds * np.sqrt(min(peers, 4))
                rim = 0 if view.cropped else view.window // 2
                if (score := weight * plausibility(ink, view.pixels, view.paper, rim, rival / weight)) > rival:
                    best, rival = Guess(ink, view, contrast, negative, score, peers), score
        if rival > CONVINCING:
            break
    return best


def _views(pixels: Array, close: bool) -> Iterator[tuple[View, Array]]:
    """The view through each window, and its contrast without the rulings. Small writing needs only the narrowest."""
    widest = max(pixels.shape) // 2 | 1
    finest = View(pixels, min(WINDOWS[0], widest), cropped=widest <= WINDOWS[0])
    if close:
        yield finest, without_long_lines(finest, max(pixels.shape) / 9, finest.noise)
        return
    rulings = find_rulings(finest.darkness, finest.faint)
    for window in [*(window for window in WINDOWS if window < widest), widest]:
        view = finest if window == finest.window else View(pixels, window, window == widest, finest)
        # Ink on a ruling must be clearly darker than it. A wider window sees more of a blurred ruling's darkness.
        yield view, view.without(rulings[0 if view.cropped else 1] * (1.3 if window == WINDOWS[0] else 1.55))


def _inks(view: View, contrast: Array, close: bool) -> Iterator[tuple[Array, int]]:
    """Guesses at a digit's ink, each with the number of digits that it stands for."""
    for _ in range(3):
        if (marks := find_marks(contrast, max(FAINTEST, (3.5 if close else 5) * view.noise), view.light)) is None:
            return
        heaviest = marks.labels == marks.weights.argmax() + 1
        if not is_object(piece_of(contrast * heaviest), view):
            break
        contrast = contrast * ~dilate(heaviest, 3)
    else:
        return
    ink, peers = one_of_many(marks, contrast)
    if peers > 1 and ink.any():
        yield ink, peers
    if close or not (ink := lone_digit(marks, contrast)).any():
        return
    yield ink, 1
    # Ink that is broad or fills the picture may take in a finger's shadow or a few rulings. If much of it is pale,
    # its darkest part alone is a guess too.
    if stroke_width(ink[None])[0] > WINDOWS[0] or (view.cropped and size_of(ink) == max(ink.shape)):
        typical, darkest = np.quantile(contrast[ink > 0], [0.35, 0.97])
        if typical < 0.6 * darkest and (marks := find_marks(contrast, 0.65 * darkest, view.light)):
            yield lone_digit(marks, contrast), 1
