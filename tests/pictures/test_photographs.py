import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.photos import MEDIA, TROUBLES, pen_marks, photograph
from scripts.strokes import FORMS, write
from thetalab import load_model
from thetalab.data.handwriting.framing import Ink, frame_images, prepare
from thetalab.data.handwriting.ink import find_ink


def framed(picture):
    return prepare(Ink(np.asarray(picture), *find_ink(picture))).x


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
    assert find_ink(photograph([], "ballpoint", [trouble], np.random.default_rng(0))) is None


def test_a_loose_bar_belongs_to_the_digit_and_a_speck_does_not():
    picture = Image.new("RGB", (300, 300), "white")
    pen = ImageDraw.Draw(picture)
    pen.line([(110, 85), (105, 140), (160, 140), (175, 180), (150, 215), (100, 205)], "black", 7)
    pen.line([(128, 80), (190, 76)], "black", 7)
    pen.circle((250, 250), 3, "black")
    whole, _ = find_ink(picture)
    scale = len(whole) / 300
    assert whole[round(78 * scale), round(160 * scale)] > 0.9
    assert whole[round(240 * scale) :].max() == 0
    assert load_model("wide").predict(framed(picture))[0] == 5
