import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from scripts.generators import others
from scripts.generators.photos import expose, pen_marks
from scripts.generators.strokes import FORMS, write
from scripts.judge import train_judge
from thetalab import InputError, load_model, read_lines
from thetalab.data.digits import load_originals
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import prepare
from thetalab.data.handwriting.judge import judge
from thetalab.data.handwriting.marks import mark_of
from thetalab.data.handwriting.pictures import find_writing, open_writing
from thetalab.data.handwriting.writing import FOREIGN_SIGN

WIDE = load_model("wide")
CHARACTERS = {str(digit): forms for digit, forms in FORMS.items()} | others.LETTERS | others.SIGNS
CHARACTERS |= {"O": FORMS[0], "l": FORMS[1]}


def text(writing):
    return ["".join(str(WIDE.predict(prepare(found.ink).x)[0]) for found in line) for line in writing.lines]


def photo(*lines, step=70):
    """The characters in ballpoint, `step` pixels apart."""
    rng, size = np.random.default_rng(0), (step * max(map(len, lines)) + 100, 110 * len(lines) + 80)
    ink = np.zeros(size[::-1])
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            if character != " ":
                at = np.array([85 + step * column, 95 + 110 * row])
                ink = np.maximum(ink, pen_marks(write(CHARACTERS[character][0], rng), size, 64, 4, at))
    return expose(ink, "ballpoint", [], rng)


@pytest.mark.parametrize(
    ("line", "digits"), [("1+2=3", "123"), ("7×8", "78"), ("6−4", "64"), ("FK42", "42"), ("HELLO  305", "305")]
)
def test_signs_and_letters_are_left_out_and_shown(line, digits):
    picture = photo(line)
    width, writing = picture.width, find_writing(picture)
    assert text(writing) == [digits]
    columns = {round(((left + right) / 2 * width - 85) / 70) for left, _, right, _ in writing.left_out}
    assert columns == {i for i, character in enumerate(line) if character not in "0123456789 "}


def test_nothing_is_left_out_of_a_plain_number():
    assert find_writing(photo("2026")).left_out == []


@pytest.mark.parametrize("lines", [["+" * 10] * 5, ["+"], ["A"], ["HELLO", "WORLD"], ["Hel"], ["×=#"]])
def test_signs_and_words_alone_are_no_digits(lines):
    assert find_writing(photo(*lines)) is None


def test_printed_words_are_no_digits_and_printed_digits_are():
    def printed(words):
        picture = Image.new("RGB", (520, 120), "white")
        ImageDraw.Draw(picture).text((30, 30), words, "black", ImageFont.load_default(48))
        return find_writing(picture)

    assert printed("GOOD MORNING") is None
    assert text(printed("Room 2048")) == ["2048"]


def test_solid_shapes_are_no_digits():
    picture = Image.new("RGB", (600, 400), "white")
    pen = ImageDraw.Draw(picture)
    pen.circle((120, 120), 60, "blue")
    pen.rectangle([250, 60, 350, 200], "teal")
    pen.regular_polygon((460, 280, 80), 3, fill="orange")
    assert find_writing(picture) is None


def test_the_judge_keeps_held_out_digits_and_drops_new_signs(digits):
    def dropped(inks):
        return np.mean([r.letter + r.other > FOREIGN_SIGN for r in judge([mark_of(ink) for ink in inks])])

    rng = np.random.default_rng(99)
    assert dropped(load_originals()[0][digits.held_out] / 255) < 0.01
    assert dropped(others.handwritten(others.SIGNS, rng) for _ in range(200)) > 0.85


def test_the_judge_is_trained_from_its_seed(digits):
    images, y = (part[~digits.held_out] for part in load_originals())
    first, again, other = (train_judge(images, y, 3, 1, seed).thetas[0] for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_pad_leaves_a_sign_out_of_a_sum_but_reads_it_alone():
    plus = [[(105, 128), (155, 128)], [(130, 103), (130, 153)]]
    seven, one = [(10, 80), (70, 80), (35, 180)], [(215, 80), (212, 180)]
    writing = pad.read([seven, *plus, one])
    assert text(writing) == ["71"]
    assert np.multiply(writing.left_out, pad.SIZE).tolist() == [pytest.approx([105, 103, 155, 153], abs=5)]
    alone = pad.read(plus)
    assert len(text(alone)[0]) == 1 and not alone.left_out


@pytest.mark.parametrize("name", ["book", "shapes", "print"])
def test_the_students_pictures_of_no_digit_are_refused(samples, name):
    with pytest.raises(InputError, match="no digit was found"):
        read_lines(samples / "not-digits" / f"{name}.jpg")


@pytest.mark.parametrize(("name", "digits"), [("letters-and-digits", "42"), ("sum", "123")])
def test_the_students_letters_and_signs_are_left_out(samples, name, digits):
    writing = open_writing(samples / "not-digits" / f"{name}.jpg")
    assert text(writing) == [digits] and len(writing.left_out) == 2
