"""This finds the marks of a photo that were written.

The pen's width, the digits' size and whether ink is darker than paper are all unknown. So several views are tried,
and the mark that is most like a written digit leads. The picture is then looked at again in the way that suits it.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from nncore import Array
from thetalab.data.handwriting.judge import judge
from thetalab.data.handwriting.marks import Mark, gap, join, mark_of, marks_of
from thetalab.data.handwriting.paper import CLEAN, HAZE, Sheet, View

SIDE, CLOSER = 320, 900  # The longer side at which a picture is searched, and searched again for small writing.
BALLPOINT, FELT, MARKER = 11, 25, 61  # Windows of this many pixels are wider than these pens' strokes.
SMALL, LARGE = 1 / 9, 1 / 4  # Rulings are sought for digits as tall as these shares of the picture's longer side.
TRIED, GATHERED = 6, 30  # Of a view's heaviest marks, TRIED may be the lead, and GATHERED may be parts of it.
LOWEST, PALE, BESIDE = 6, 0.04, 8  # A lead's least height and least contrast. Paper lies BESIDE pixels from ink.
UNUSUAL, CUT_OFF = 0.7, 0.4  # A score is multiplied by these if ink and paper are swapped, and for each edge touched.
MIDDLE = 6  # With this, an outline counts fully from an eighth of the way into the picture.
LIGHTER = 0.2, 0.7  # At most 0.2 of the ground around a hole is lighter than it, and at least 0.7 around a stroke.
BLANK = 0.6  # A mark must score more than this to be the lead.
DECENT, CONVINCING, ENOUGH = 2.2, 4, 5  # A DECENT lead ends the search after ENOUGH views, a CONVINCING one at once.
HEIGHT, AREA = 56, 2_000_000  # The last view makes digits this tall, unless it would have more pixels than this.
LEAST_ZOOM, MOST_ZOOM = 1.15, 1.5  # A closer view must enlarge by 1.15, and is at most 1.5 times the picture's size.
FAINTER, BROADER = 2.7, 3  # One pen's marks differ by less than these factors,
TINT, SHADE = 0.35, 1.4  # and the logarithms of their paper's colour and brightness by less than these.
SPECK, UNDERLINE, LONGEST, TALLEST = 0.15, 0.75, 2.4, 4  # In heights of the lead, these tell what is no digit.
PEER = 1.5  # Digits of one line differ in height by less than this factor.
MOST_MARKS = 1000


class TooManyMarks(Exception):
    """A picture has more marks than a page of handwriting has."""


def find_lead(picture: Image.Image) -> tuple[Mark, Sheet] | None:
    """Return the mark of an RGB picture that is most like a written digit, and the sheet that shows it best."""
    lead, best = None, BLANK
    for tried, (sheet, negative, weight) in enumerate(_sheets(picture), 1):
        for mark, score in _scored(sheet, best / weight):
            if weight * score > best:
                lead, best = (mark, sheet, negative), weight * score
        if lead and best > (DECENT if tried >= ENOUGH else CONVINCING if lead[1].fit(lead[0]) > CLEAN else np.inf):
            break
    return _seen_again(picture, *lead) if lead else None


def _sheets(picture: Image.Image) -> Iterator[tuple[Sheet, bool, float]]:
    """Yield each way to see the picture, the likeliest first: a sheet, whether it is a negative, and a weight."""
    side = min(max(picture.size), np.sqrt(2 * picture.width * picture.height))  # A narrow strip counts as shorter.
    pixels = _pixels(picture, min(SIDE / side, 2), negative=False)
    grey, longer = pixels.mean(axis=0, dtype=np.float32), max(pixels.shape)
    nearby = sum(np.roll(grey, shift, axis) for shift in (-BESIDE, BESIDE) for axis in (0, 1)) / 4
    flipped = bool(((grey - nearby) ** 3).sum() > 0)  # Ink is usually what differs most from its surroundings.
    for negative, weight in [(flipped, 1), (not flipped, UNUSUAL)]:
        fine = View(255 - pixels if negative else pixels, BALLPOINT)
        yield View(fine.pixels, FELT).sheet(fine.noise), negative, weight
        rulings = fine.rulings(LARGE * longer)
        yield fine.sheet(fine.noise, rulings), negative, weight
        yield View(fine.pixels, MARKER).sheet(fine.noise, rulings), negative, weight
        yield View(fine.pixels, longer // 2 | 1, cropped=True).sheet(fine.noise), negative, weight
        if rulings.any():
            yield fine.sheet(fine.noise, fine.rulings(SMALL * longer)), negative, weight
    if side > LEAST_ZOOM * SIDE:
        view = View(_pixels(picture, min(CLOSER / side, 1), flipped), BALLPOINT)
        zoom = max(view.pixels.shape) / longer
        yield view.sheet(view.noise, view.rulings(SMALL * zoom * longer)), flipped, 1 / np.sqrt(zoom)


def _scored(sheet: Sheet, rival: float) -> list[tuple[Mark, float]]:
    """Score the sheet's likeliest marks as digits, or none if they cannot beat `rival`. Like marks help each other."""
    rows, columns = (np.minimum(MIDDLE * np.hanning(side + 2)[1:-1], 1, dtype=np.float32) for side in sheet.ink.shape)
    down, across = (np.abs(np.diff(sheet.contrast, axis=axis, prepend=np.float32(0))) for axis in (0, 1))
    heavy, level = marks_of(sheet.ink, GATHERED, (down + across) * rows[:, None] * columns), sheet.view.level
    marks = [mark for mark in heavy[:TRIED] if mark.height >= LOWEST and level(mark) > PALE]
    looks = np.array([_look(sheet, mark) for mark in marks])
    if looks.sum() < rival / 2:
        return []
    best = marks[looks.argmax()]
    core = best.part(sheet.view.contrast[best.y, best.x] > 2 * HAZE * level(best))  # Without a shadow that clings.
    readings = judge([*marks, core, _gathered(best, heavy, sheet)])
    scores = looks * [reading.likeness for reading in readings[:-2]]
    peers = np.array([[1 / PEER < mark.height / other.height < PEER for other in marks] for mark in marks])
    company = (peers * np.minimum(scores, scores[:, None])).sum(axis=1)
    others = [(reading.mark, _look(sheet, reading.mark) * reading.digit) for reading in readings[-2:]]
    return [*zip(marks, np.sqrt(scores * company), strict=True), *others]


def _look(sheet: Sheet, mark: Mark) -> float:
    """Score how much a mark looks written, whatever its shape: clean, dark, large, whole, and no hole or box."""
    strength = np.sqrt(sheet.view.level(mark) * mark.height) * np.interp(sheet.ground(mark)[1], LIGHTER, [0.1, 1])
    return sheet.fit(mark) ** 3 * strength * CUT_OFF ** (sheet.edges_touched(mark) + 2 * mark.boxed)


def _gathered(first: Mark, marks: list[Mark], sheet: Sheet) -> Mark:
    """Return `first` joined with the near marks of the same pen: the dots, dashes or loops of one digit."""
    reach = np.inf if first.straight else first.size / 2  # A curve is a large part of its digit, and a dot is not.
    rest = [m for m in marks if m is not first and m.size > SPECK * first.size and gap(m, first) < reach]
    whole, rest = first, [m for m in rest if _same_pen(m, first, sheet) and _same_pen(first, m, sheet)]
    while near := [m for m in rest if gap(m, whole) < min(whole.size, 2 * m.size) / 3 and not sheet.edges_touched(m)]:
        whole, rest = join([whole, *near]), [mark for mark in rest if mark not in near]
    return whole


def _seen_again(picture: Image.Image, first: Mark, seen: Sheet, negative: bool) -> tuple[Mark, Sheet] | None:
    """Return the lead and its sheet from a second look, with the zoom, window and rulings that suit the lead."""
    scale = seen.ink.shape[1] / picture.width
    zoom = min(HEIGHT / first.height, MOST_ZOOM / scale, np.sqrt(AREA / seen.ink.size))
    pixels, zoom = (_pixels(picture, scale * zoom, negative), zoom) if zoom > LEAST_ZOOM else (seen.view.pixels, 1)
    known = np.asarray(Image.fromarray(first.mask(seen.ink.shape)).resize(pixels.shape[:0:-1]))
    window = int(max(BROADER * (zoom * first.pen + 1), HEIGHT / 4)) | 1
    view = View(pixels, window, cropped=seen.view.cropped and seen.edges_touched(first) > 0)
    sheet = view.sheet(view.noise, view.rulings(zoom * first.height), view.level(mark_of(known)))
    own = [mark for mark in marks_of(sheet.ink, 2 * MOST_MARKS) if known[mark.y, mark.x].any()]
    if zoom > 1:
        return (join(own), sheet) if own else None
    # Rulings are hardly longer than a large digit, so the search may have told them from it much better.
    before, now = judge([first, join(own or [first])])
    side_of_box = now.mark.boxed and abs(first.centre[0] - now.mark.centre[0]) > now.mark.width / 3
    if not side_of_box and _look(seen, first) * before.likeness > 2 * _look(sheet, now.mark) * now.likeness:
        sheet.ink[now.mark.y, now.mark.x], now = 0, before
    sheet.ink[now.mark.y, now.mark.x] = now.mark.ink
    return now.mark, sheet


def marks_like(first: Mark, sheet: Sheet) -> list[Mark]:
    """Return the lead `first`, and the marks that could have been written with it. Raise TooManyMarks."""
    whole = judge([first])[0].digit > 1 / 2  # Otherwise it may be several digits, and is taken apart again.
    marks = marks_of(sheet.ink * ~(first.mask(sheet.ink.shape) & whole), MOST_MARKS + 1)
    if len(marks) > MOST_MARKS and len(marks[-1].x) > first.pen**2 + LOWEST:
        raise TooManyMarks
    paper, _ = sheet.ground(first)
    marks = [mark for mark in marks if _could_be_writing(mark, first, sheet, paper)] + ([first] if whole else [])
    return [mark for mark in marks if not _is_frame(mark, marks)]


def _same_pen(mark: Mark, first: Mark, sheet: Sheet) -> bool:
    return sheet.view.level(mark) > sheet.view.level(first) / FAINTER and mark.pen < BROADER * (first.pen + 1)


def _could_be_writing(mark: Mark, first: Mark, sheet: Sheet, known: Array) -> bool:
    """Tell whether a mark is of the lead's pen and paper, and is no long line, nor huge, nor cut off by the rim."""
    height, width = mark.height / first.height, mark.width / first.height
    if len(mark.x) < max(first.pen**2 / 3, 3):  # The mark is smaller than a dot of the pen.
        return False
    underline = width > max(UNDERLINE, 4 * height) and mark.box[0] < first.centre[0] < mark.box[2]
    if underline or height > TALLEST or (max(height, width) > LONGEST and mark.straight):
        return False
    if sheet.edges_touched(mark) and not 1 / PEER < height < PEER:
        return False
    paper, lighter = sheet.ground(mark)
    same_paper = np.ptp(known - paper) < TINT and np.mean(known - paper) < SHADE and lighter > np.mean(LIGHTER)
    return bool(same_paper and _same_pen(mark, first, sheet))


def _is_frame(mark: Mark, marks: list[Mark]) -> bool:
    """Tell whether a mark is a frame: it has an empty middle, and is a box or has another mark inside."""
    (x, y), (left, top, right, bottom) = mark.centre, mark.box
    if np.hypot((mark.x - x) / mark.width, (mark.y - y) / mark.height).min() < 1 / 3:
        return False
    boxes = (other.box for other in marks if other.height > mark.height / 3)
    return mark.boxed or any(left < box[0] and top < box[1] and box[2] < right and box[3] < bottom for box in boxes)


def _pixels(picture: Image.Image, scale: float, negative: bool) -> Array:
    """Return the RGB picture or its negative at another scale: (3, h, w)."""
    width, height = (max(round(side * scale), 4) for side in picture.size)
    pixels = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)).transpose(2, 0, 1).copy()
    return 255 - pixels if negative else pixels
