import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from scripts.generators.photos import MEDIA, TROUBLES, pen_marks, photograph
from scripts.generators.strokes import FORMS, write
from thetalab import load_model
from thetalab.data.handwriting.framing import frame_images, prepare
from thetalab.data.handwriting.pictures import find_writing


def only_ink(picture):
    ((found,),) = find_writing(picture).lines
    return found.ink


def framed(picture):
    return prepare(only_ink(picture)).x


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_ink_that_is_found_is_the_ink_that_was_written(trouble):
    rng = np.random.default_rng(TROUBLES.index(trouble))
    for medium in rng.permutation(list(MEDIA))[:3]:
        strokes = write(FORMS[rng.integers(10)][0], rng)
        clean = pen_marks(strokes, (200, 200), 130, 130 * MEDIA[medium][2], np.array([100, 100]))
        x = framed(photograph(strokes, medium, [trouble], rng))
        assert np.corrcoef(x, frame_images(clean[None])[0])[0, 1] > 0.75, medium


@pytest.mark.parametrize("trouble", ["plain", "squared", "specks", "shadow", "vignette"])
def test_a_page_with_nothing_written_has_no_ink(trouble):
    assert find_writing(photograph([], "ballpoint", [trouble], np.random.default_rng(0))) is None


def test_the_rulings_beside_a_large_digit_are_no_second_digit():
    rng = np.random.default_rng(0)
    picture = photograph(write(FORMS[3][0], rng), "ballpoint", ["lined", "shadow"], rng)
    assert load_model("wide").predict(framed(picture))[0] == 3


def test_a_loose_bar_belongs_to_the_digit_and_a_speck_does_not():
    picture = Image.new("RGB", (300, 300), "white")
    pen = ImageDraw.Draw(picture)
    pen.line([(110, 85), (105, 140), (160, 140), (175, 180), (150, 215), (100, 205)], "black", 7)
    pen.line([(128, 80), (190, 76)], "black", 7)
    pen.circle((250, 250), 3, "black")
    whole = only_ink(picture).whole
    scale = len(whole) / 300
    assert whole[round(78 * scale), round(160 * scale)] > 0.9
    assert whole[round(240 * scale) :].max() == 0
    assert load_model("wide").predict(framed(picture))[0] == 5


def drawn(digit, pen=9):
    """Black on white, with the digit within (130, 110) and (270, 290)."""
    marks = pen_marks(write(FORMS[digit][0], np.random.default_rng(digit)), (400, 400), 170, pen, np.array([200, 200]))
    return Image.fromarray((255 - 255 * marks).astype(np.uint8)).convert("RGB")


@pytest.mark.parametrize("digit", [0, 3, 6, 8])
def test_a_snip_with_hardly_any_margin(digit):
    picture = drawn(digit, pen=24).reduce(6)
    snip = ImageOps.expand(picture.crop(ImageOps.invert(picture).getbbox()), 1, "white")
    assert load_model("wide").predict(framed(snip))[0] == digit


@pytest.mark.parametrize("digit", [1, 3, 4, 7])
@pytest.mark.parametrize("extra", ["a line below", "a box that it touches"])
def test_what_a_form_prints_around_the_digit_is_left_out(digit, extra):
    picture = drawn(digit)
    bottom = ImageOps.invert(picture).getbbox()[3]
    if extra == "a line below":
        ImageDraw.Draw(picture).line([(80, bottom + 15), (320, bottom + 15)], "black", 4)
    else:
        ImageDraw.Draw(picture).rectangle([90, 70, 310, bottom + 2], outline="black", width=4)
    assert load_model("wide").predict(framed(picture))[0] == digit


@pytest.mark.parametrize("step", [40, 90, 130])
def test_an_empty_box_or_a_clean_lined_page_has_no_ink(step):
    box, page = (Image.new("RGB", (500, 400), "white") for _ in range(2))
    ImageDraw.Draw(box).rectangle([step, step, 500 - step, 400 - step], outline="black", width=4)
    for y in range(25, 400, step):
        ImageDraw.Draw(page).line([(0, y), (500, y)], "steelblue", 2)
    assert find_writing(box) is None
    assert find_writing(page) is None
