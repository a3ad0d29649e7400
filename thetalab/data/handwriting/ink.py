"""Finding the digits in a picture: first one of them, and then everything that was written like it."""

from dataclasses import replace

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.judge import judge
from thetalab.data.handwriting.layout import MOST_MARKS, TooManyMarks, arrange
from thetalab.data.handwriting.margins import canvas_of, inside_frame, with_margin
from thetalab.data.handwriting.marks import as_ink, level_of
from thetalab.data.handwriting.objects import without_boxes
from thetalab.data.handwriting.paper import FAINTEST, View, pixels_of
from thetalab.data.handwriting.pieces import Piece, piece_of, pieces_of, usual_height
from thetalab.data.handwriting.plausibility import BLANK, DOUBTFUL, gaps_of, widen
from thetalab.data.handwriting.rulings import without_long_lines
from thetalab.data.handwriting.search import WINDOWS, Guess, count_marks, search
from thetalab.data.handwriting.strays import could_be_writing, is_writing, look_of, without_strays
from thetalab.data.handwriting.writing import WHOLE, Box, Page, within

SNIP = 120  # In a picture this small, strokes that reach across it are no rulings.
HEIGHT = 56  # The picture is read at the scale that makes its digits this tall,
AREA = 2_000_000  # or that gives it this many pixels.


def find_digits(picture: Image.Image) -> Page | None:
    """The digits in an RGB picture, or None if it has none. Raises TooManyMarks."""
    picture, area, guess = _close_in(picture)
    page = _first_writing(picture, guess)
    if not (page and any(digit.firm for digit in page.digits)) and count_marks(picture) > MOST_MARKS:
        raise TooManyMarks
    return page and replace(page, area=area)


def _first_writing(picture: Image.Image, guess: Guess | None) -> Page | None:
    """What stands out most may be no writing. Then it is passed over, and more is asked of the next guess."""
    ignored: list[Array] = []
    for attempt in range(3):
        guess = search(picture, ignored) if attempt else guess
        if not guess or guess.score < (BLANK if gaps_of(guess.ink).min() > WINDOWS[0] // 2 else DOUBTFUL):
            break
        page, boxes = _read(picture, guess)
        if page and (not attempt or np.mean([digit.firm for digit in page.digits]) > 0.6):
            return page
        if guess.score < DOUBTFUL:
            break
        ignored.extend(boxes)
    return None


def _close_in(picture: Image.Image) -> tuple[Image.Image, Box, Guess | None]:
    """The part of the picture that is inside any frames, where it lies, and the best guess at a digit in it."""
    area = WHOLE
    if (canvas := canvas_of(picture)) is not None:
        picture, area = _cropped(picture, canvas), within(area, canvas)
    guess = search(picture)
    if (not guess or guess.score < DOUBTFUL) and max(picture.size) < SNIP and (roomy := with_margin(picture)):
        margin = (np.divide(roomy.size, picture.size) - 1) / 2
        picture, area, guess = roomy, within(area, np.r_[-margin, 1 + margin]), search(roomy)
    for _ in range(2):
        if guess and (inside := inside_frame(guess.ink)) is not None:
            picture, area = _cropped(picture, inside), within(area, inside)
            guess = search(picture)
    return picture, area, guess


def _cropped(picture: Image.Image, shares: Array) -> Image.Image:
    return picture.crop(tuple((shares * (picture.size * 2)).tolist()))


def _read(picture: Image.Image, guess: Guess) -> tuple[Page | None, Array]:
    """The writing that the guess is part of, and boxes around what it led to, in shares of the picture."""
    lead, parts = piece_of(guess.ink), _counted(pieces_of(guess.ink), 0)
    seen = [digit.piece for line in arrange(parts, cutting=False) for digit in line] if len(parts) > 1 else parts
    height = usual_height(seen or parts)
    view, zoom = _closer(picture, guess, height, lead.pen)
    height, shape = zoom * height, view.contrast.shape
    known = np.asarray(Image.fromarray(guess.ink).resize(shape[::-1])) > 0.3
    # Rulings are hardly longer than a large digit, so there the search is the better judge of them.
    unruled = guess.contrast > 0 if zoom == 1 and guess.peers * len(seen) == 1 else np.ones(shape, bool)
    page, marks = _written_like(known, view, height, unruled)
    boxes = widen(np.array([np.multiply(lead.box, zoom), *marks]), 0.2 * height + 2) / (shape[::-1] * 2)
    digits = page.digits
    if len(digits) < 2 and guess.peers * len(seen) < 4:
        # For a digit by itself, the search has tried more windows. It gives way only to a sharper or fuller view.
        fuller = digits and digits[0].firm and digits[0].piece.height > 1.15 * zoom * lead.height
        if not digits or (zoom == 1 and not fuller):
            unsure = lead.width > 1.3 * lead.height or any(digit.unsure for digit in digits)
            page, view = Page([[replace(judge([lead])[0], unsure=unsure)]], guess.ink.shape), guess.view
    return (page if page.lines and is_writing(page.digits, view, guess.score) else None), boxes


def _closer(picture: Image.Image, guess: Guess, height: float, pen: float) -> tuple[View, float]:
    """The view that suits digits of this height and pen, and how much larger it is than the guess's."""
    scale = guess.ink.shape[1] / picture.width
    zoom, pixels = min(HEIGHT / height, 1.5 / scale, np.sqrt(AREA / guess.ink.size)), guess.view.pixels
    if zoom > 1.15:
        pixels = pixels_of(picture, scale * zoom)
        pixels = 255 - pixels if guess.negative else pixels
    else:
        zoom = 1
    return View(pixels, int(max(3 * pen * zoom + 3, 0.25 * min(zoom * height, 100))) | 1), zoom


def _written_like(known: Array, view: View, height: float, unruled: Array) -> tuple[Page, list[Box]]:
    """The digits that are like the ink under the mask `known`, and the boxes of all marks in line with that ink."""
    level = level_of(view.contrast[known])
    contrast = without_long_lines(view, height, 0.14 * level) * unruled
    floor = max(FAINTEST, 0.22 * level, min(4 * view.noise, 0.4 * level))
    ink = as_ink(contrast, level) * (contrast > floor)
    if not ink[known].any():
        return Page([], ink.shape), []
    hand = replace(look_of(piece_of(ink * known), view), height=height)
    pieces = _counted([piece for piece in pieces_of(ink) if could_be_writing(piece, view, hand)], 0.25 * height)
    pieces = pieces and without_boxes(pieces, ruled=(view.contrast > floor) & (contrast <= floor))
    found = arrange(pieces, cutting=True, tallest=2.2 * height) if pieces else []
    beside = (line for line in found if any(known[digit.piece.y, digit.piece.x].any() for digit in line))
    lines = [kept for line in found if (kept := without_strays(line, view, hand))]
    return Page(lines, ink.shape), [digit.piece.box for line in beside for digit in line]


def _counted(pieces: list[Piece], speck: float) -> list[Piece]:
    """The pieces, without the specks if those make them too many. Raises TooManyMarks."""
    if len(pieces) > MOST_MARKS:
        pieces = [piece for piece in pieces if piece.size > speck]
    if len(pieces) > MOST_MARKS:
        raise TooManyMarks
    return pieces
