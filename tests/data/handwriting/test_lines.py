import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from scripts.generators.photos import MEDIA, expose, pen_marks
from scripts.generators.sheets import EMPTY, Style, empty_scene, in_window, sheet
from scripts.generators.strokes import FORMS, write
from thetalab import InputError, load_model
from thetalab.data.digits import load_originals
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import prepare
from thetalab.data.handwriting.pictures import open_writing, read_lines, read_picture

WIDE = load_model("wide")
LOOSE = {
    4: "10 05; 55 | 70 79",
    5: "20 14; 54 76 59 07 | 40 90",
    7: "00 80; 39 | 25 95",
    8: "50 22 54 72 50 | 55 17 29 79 87 55",
}


@pytest.fixture
def saved(tmp_path):
    def save(picture):
        picture.save(tmp_path / "page.png", compress_level=0)
        return tmp_path / "page.png"

    return save


def text(writing):
    return ["".join(str(WIDE.predict(prepare(found.ink).x)[0]) for found in line) for line in writing.lines]


def placed(digits, size=(600, 200), forms=None):
    """Black on white, from (digit, x, y, height) for each."""
    ink = np.zeros(size[::-1])
    for digit, x, y, height in digits:
        strokes = write((forms or {}).get(digit, FORMS[digit][0]), np.random.default_rng(digit))
        ink = np.maximum(ink, pen_marks(strokes, size, height, height / 16, np.array([x, y])))
    return Image.fromarray(np.uint8(255 - 255 * ink)).convert("RGB")


def row(digits, step=110, y=100, height=90):
    return [(int(digit), 80 + step * i, y, height) for i, digit in enumerate(digits)]


STYLES = {
    "plain": Style(),
    "chalk": Style("chalk"),
    "real hands": Style("marker", hand="MNIST"),
    "close and leaning": Style("red felt", spacing="tight", lean=0.2),
    "far apart": Style(spacing="wide"),
    "uphill": Style(tilt=18),
    "downhill on lines": Style("whiteboard", tilt=-14, paper="lined"),
    "squared": Style("red felt", paper="squared"),
    "uneven light": Style(troubles=("shadow", "vignette")),
    "on a desk beside a pen": Style(troubles=("table", "pen")),
    "in a notebook": Style(troubles=("binding", "show-through", "underline")),
    "cropped": Style(troubles=("cropped",)),
}


@pytest.mark.parametrize("style", STYLES)
def test_lines_are_read_in_order(saved, style):
    lines = ["40172", "9635"]
    assert text(open_writing(saved(sheet(lines, STYLES[style], np.random.default_rng(1))))) == lines


def test_read_lines_gives_an_array_for_each_line_and_read_picture_points_to_it(saved):
    path = saved(placed(row("372") + row("5", y=280), (600, 380)))
    assert [(X.shape, WIDE.predict(X).tolist()) for X in read_lines(path)] == [((3, 400), [3, 7, 2]), ((1, 400), [5])]
    with pytest.raises(InputError, match=r"^page\.png has 4 digits.*thetalab\.read_lines"):
        read_picture(path)


def test_one_digit_is_the_same_to_both_readers(saved):
    path = saved(placed(row("6")))
    assert np.array_equal(read_lines(path), [[read_picture(path)]])


@pytest.mark.parametrize("windowed", [False, True])
@pytest.mark.parametrize("digits", ["2", "250"])
def test_each_box_is_around_its_digit_in_the_picture(saved, digits, windowed):
    def shown(some):
        picture = placed(some, (420, 300))
        return in_window(picture, np.random.default_rng(0)) if windowed else picture

    writing = open_writing(saved(shown(row(digits))))
    assert text(writing) == [digits]
    for found, digit in zip(writing.lines[0], row(digits), strict=True):
        changed = Image.fromarray((np.asarray(shown([digit])) != np.asarray(shown([]))).any(axis=2))
        assert np.multiply(found.box, changed.size * 2) == pytest.approx(changed.getbbox(), abs=4)
        assert not found.unsure


def test_several_digits_are_shown_larger_than_one(saved):
    assert open_writing(saved(placed(row("38")).resize((1800, 600)))).picture.shape == (213, 640, 3)


@pytest.mark.parametrize("digits", ["4", "5", "7", "8", "45781"])
def test_a_digit_of_two_strokes_stays_one(saved, digits):
    assert text(open_writing(saved(placed(row(digits), forms=LOOSE)))) == [digits]


@pytest.mark.parametrize("digits", ["11", "10", "71"])
def test_a_plain_one_is_no_part_of_its_neighbour(saved, digits):
    assert text(open_writing(saved(placed(row(digits, step=65))))) == [digits]


def pushed_together(digits, overlap):
    parts = [ImageOps.invert(placed(row(digit))).convert("L") for digit in digits]
    page, left = Image.new("L", (400, 200)), 40
    for part in parts:
        start, _, stop, _ = part.getbbox()
        page.paste(255, (left - start, 0), part)
        left += stop - start - overlap
    return page


@pytest.mark.parametrize("digits", ["00", "20", "350", "56"])
def test_digits_that_touch_are_split(saved, digits):
    assert text(open_writing(saved(pushed_together(digits, 6)))) == [digits]


@pytest.mark.parametrize(("digits", "overlap"), [("08", 22), ("238", 22), ("960", 22), ("380", 6)])
def test_digits_that_run_into_each_other_are_right_or_unsure(saved, digits, overlap):
    writing = open_writing(saved(pushed_together(digits, overlap)))
    assert text(writing) == [digits] or any(found.unsure for found in writing.lines[0])


@pytest.mark.parametrize("tilt", [26, -26])
def test_steep_lines_are_followed_and_their_digits_turned_upright(saved, tilt):
    lines = ["40172853", "96358027", "27410"]
    picture = sheet(lines, Style("red felt", spacing="wide", pitch=1.5, tilt=tilt), np.random.default_rng(1))
    assert text(open_writing(saved(picture))) == lines


def test_a_row_that_is_broken_along_its_middle_is_one_line(saved):
    picture = placed(row("3062"))
    ImageDraw.Draw(picture).line([(0, 100), (600, 100)], "white", 4)
    assert text(open_writing(saved(picture))) == ["3062"]


def test_lines_may_differ_in_size(saved):
    picture = placed(row("26", 170, 120, 150) + row("3507", 70, 300, 55), (500, 380))
    assert text(open_writing(saved(picture))) == ["26", "3507"]


@pytest.mark.parametrize("width", [98, 110])
def test_the_boxes_of_a_form_are_no_digits(saved, width):
    picture = placed(row("9172", height=70))
    for left in range(25, 400, 110):
        ImageDraw.Draw(picture).rectangle([left, 45, left + width, 155], outline="black", width=2)
    assert text(open_writing(saved(picture))) == ["9172"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", EMPTY)
def test_things_are_no_digits(saved, kind, seed):
    with pytest.raises(InputError, match="no digit was found"):
        read_lines(saved(empty_scene(kind, np.random.default_rng(seed))))


@pytest.mark.parametrize("medium", ["ballpoint", "marker"])
def test_a_plain_one_is_no_thing(saved, medium):
    rng = np.random.default_rng(3)
    marks = pen_marks(write(FORMS[1][0], rng), (480, 640), 300, 300 * MEDIA[medium][2], np.array([240, 320]))
    assert text(open_writing(saved(expose(marks, medium, [], rng)))) == ["1"]


@pytest.mark.parametrize("sample", [900, 904, 912, 1440, 4452])
def test_an_enlarged_soft_or_bold_digit_is_no_shadow(saved, digits, sample):
    images, _ = load_originals()
    picture = Image.fromarray(images[sample]).resize((280, 280), Image.Resampling.BICUBIC)
    assert np.corrcoef(read_picture(saved(picture)), digits.X[sample])[0, 1] > 0.75


@pytest.mark.parametrize("mark", [(2, 2), (3, 9)])
def test_thousands_of_marks_are_refused_with_the_limit(saved, mark):
    picture = Image.new("L", (900, 700), 255)
    for corner in (np.random.default_rng(0).random((3000, 2)) * picture.size).astype(int):
        picture.paste(0, (*corner.tolist(), *(corner + mark).tolist()))
    with pytest.raises(InputError, match="too many marks: the limit is 1000"):
        read_lines(saved(picture))


def strokes_of(digits, scale, forms=None):
    forms = [(forms or {}).get(int(digit), FORMS[int(digit)][0]) for digit in digits]
    written = (write(form, np.random.default_rng(i)) for i, form in enumerate(forms))
    return [
        np.rint(np.add(s, (60 * i, 5)) * scale).astype(int).tolist() for i, some in enumerate(written) for s in some
    ]


@pytest.mark.parametrize(("digits", "scale"), [("7", 3), ("42", 1.8), ("11", 1.8), ("507", 1.25), ("1984", 0.95)])
def test_the_pad_reads_a_short_number(digits, scale):
    writing = pad.read(strokes_of(digits, scale))
    assert text(writing) == [digits]
    for found in writing.lines[0]:
        left, top, right, bottom = np.rint(np.multiply(found.box, pad.SIZE)).astype(int)
        inside = writing.picture[top:bottom, left:right]
        assert all(edge.any() for edge in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))


@pytest.mark.parametrize("digit", LOOSE)
def test_a_digit_on_the_pad_stays_one_while_it_is_drawn(digit):
    first, second = strokes_of(str(digit), 2.5, LOOSE)
    for points in range(len(second) + 1):
        strokes = [first, second[:points]]
        ((found,),) = pad.read(strokes).lines
        assert np.array_equal(prepare(found.ink).x, prepare(pad.draw(strokes)).x)


def test_the_pad_is_empty_or_holds_one_digit_over_a_sample(digits):
    assert pad.read([]) is None and pad.read([[], []]) is None
    ((found,),) = pad.read(strokes_of("42", 1.8), digits.X[0]).lines
    assert found.ink.sample is not None


def test_any_doodle_on_the_pad_gives_digits_with_boxes():
    rng = np.random.default_rng(0)
    for _ in range(60):
        steps = (rng.integers(-25, 26, (rng.integers(1, 9), 2)) for _ in range(rng.choice([2, 3, 8, 60])))
        writing = pad.read([(rng.integers(256, size=2) + step.cumsum(axis=0)).clip(0, 255).tolist() for step in steps])
        assert writing.lines and all(writing.lines)
        for found in (found for line in writing.lines for found in line):
            assert 0 <= found.box[0] < found.box[2] <= 1 and prepare(found.ink).x.max() > 0.1


def test_the_students_lines(samples):
    expected = {
        "two-digits": ["37"],
        "one-line": ["05221859"],
        "two-lines": ["0123456789", "0137486952"],
        "five-lines": ["12345", "6879", "88888", "66666", "77777"],
        "webcam-a": ["3450"],
        "webcam-b": ["68539"],
        "webcam-c": ["13540"],
        "marker": ["12345", "67890"],
        "short": ["735426"],
    }
    assert {name: text(open_writing(samples / "lines" / f"{name}.jpg")) for name in expected} == expected
