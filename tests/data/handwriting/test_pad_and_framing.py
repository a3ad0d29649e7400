import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from scripts.generators.strokes import FORMS, SIZE, write
from thetalab import load_model
from thetalab.data.digits import load_originals, shrink
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import THICKEST, THINNEST, WORK, Ink, frame_images, prepare, stroke_width
from thetalab.data.handwriting.marks import marks_of
from thetalab.data.handwriting.morphology import dilate

WIDE = load_model("wide")


def drawing(digit, scale=3.0, at=(0, 0)):
    strokes = write(FORMS[digit][0], np.random.default_rng(digit))
    return [np.rint(np.array(stroke) * scale + at).astype(int).tolist() for stroke in strokes]


@pytest.mark.parametrize("radius", [0, 1, 2, 7])
def test_dilate_agrees_with_scipy(radius):
    images = np.random.default_rng(0).random((3, 11, 17)) ** 8
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    disc = (x * x + y * y <= radius * radius + radius)[None]
    assert np.array_equal(dilate(images, radius), ndimage.maximum_filter(images, footprint=disc, mode="constant"))


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_an_empty_pad_has_no_ink(strokes):
    assert pad.draw(strokes) is None


def test_a_point_is_a_round_dot_as_wide_as_the_pen():
    dot = pad.draw([[(40, 200)]]).whole
    assert dot[200].sum() == dot[:, 40].sum() == pad.PEN
    assert dot.sum() == pytest.approx(np.pi * pad.PEN**2 / 4, rel=0.05)


@pytest.mark.parametrize("point", [(0, 0), (255, 255), (0, 128)])
def test_a_dot_at_the_edge_is_framed(point):
    assert 0.9 < prepare(pad.draw([[point], []])).x.max() < 1.3


@pytest.mark.parametrize("digit", range(10))
def test_size_and_place_do_not_matter(digit):
    large = prepare(pad.draw(drawing(digit))).x
    for scale, at in [(3, (8, 8)), (1.5, (0, 130)), (0.8, (-8, -8)), (0.45, (255 - 0.45 * SIZE, 220))]:
        x = prepare(pad.draw(drawing(digit, scale, at))).x
        assert WIDE.predict(x)[0] == digit
        assert np.corrcoef(x, large)[0, 1] > 0.75


def test_without_framing_a_digit_in_the_corner_stays_there_and_is_misread():
    X = np.array([prepare(pad.draw(drawing(digit, 1)), framed=False).x for digit in range(10)])
    assert np.abs(X.reshape(10, 20, 20)[:, 9:]).max() < 0.01 < X.max()
    assert (WIDE.predict(X) == range(10)).sum() <= 3


def test_the_stages_end_in_what_the_model_sees():
    prepared = prepare(pad.draw(drawing(7)))
    *_, fitted, centred, last = images = [image for _, image in prepared.stages]
    assert [len(image) for image in images] == [68, 68, 20, 28, 20]
    assert fitted[0].max() > 0.1 and fitted[-1].max() > 0.1
    assert ndimage.center_of_mass(centred) == pytest.approx((14, 14), abs=0.5)
    assert np.array_equal(last.ravel(), prepared.x)


@pytest.mark.parametrize("radius", [0, 3, 10, 24])
def test_any_pen_is_evened_to_the_widths_of_mnist(radius):
    ink = pad.trace([[(60, 40), (190, 40), (110, 210)]], 256, radius).astype(np.float32)
    evened = dict(prepare(Ink(ink, ink, ink)).stages)["Stroke evened"]
    assert 0.85 * THINNEST < stroke_width(evened[None])[0] / WORK < 1.15 * THICKEST


def test_thinning_keeps_a_fine_stroke_beside_a_fat_one():
    ink = np.maximum(pad.trace([[(70, 50), (70, 200)]], 256, 38), pad.trace([[(70, 125), (220, 125)]], 256, 4))
    found, evened = (image for _, image in prepare(Ink(ink, ink, ink.astype(np.float32))).stages[:2])
    assert evened.sum() < 0.9 * found.sum()
    assert ndimage.label(evened > 0.5)[1] == 1 and evened[:, 55].max() > 0.5


def test_a_copied_sample_can_be_altered_into_another_digit(digits):
    one = digits.X[502]
    assert np.array_equal(prepare(pad.draw([], one)).x, one)
    assert WIDE.predict(prepare(pad.draw([[(128, 128)]], one)).x)[0] == 1
    assert WIDE.predict(prepare(pad.draw([[(50, 50), (140, 50)]], one)).x)[0] == 7


@pytest.mark.parametrize("framed", [True, False])
@pytest.mark.parametrize(("column", "row"), [(2, 17), (16, 1), (0, 0), (19, 19)])
def test_a_dot_on_a_copied_sample_changes_only_the_pixels_under_it(digits, column, row, framed):
    sample, centre = digits.X[1234], [round((n + 0.5) * pad.SIZE / 20) for n in (column, row)]
    change = (prepare(pad.draw([[centre]], sample), framed).x - sample).reshape(20, 20)
    assert change[row, column] > 0.8
    assert np.abs(np.argwhere(change) - (row, column)).max() <= 1


@pytest.mark.parametrize("side", [12, 16, 32, 64])
def test_data_sets_of_other_sizes_are_framed(side):
    images, y = (part[::50] for part in load_originals())
    resized = ndimage.zoom(images / 255, (1, side / 28, side / 28), order=1)
    assert (WIDE.predict(frame_images(resized)) == y).mean() > 0.9


def test_an_image_is_framed_alike_alone_and_in_company():
    images = load_originals()[0][::120] / 255
    images[3] = 0
    X = frame_images(images)
    assert not X[3].any()
    assert np.allclose(X, np.vstack([frame_images(image[None]) for image in images]), atol=1e-4)
    assert frame_images(images[:0]).shape == (0, 400)


def test_connected_marks_agree_with_scipy():
    rng = np.random.default_rng(0)
    for _ in range(100):
        ink = rng.random(rng.integers(1, 40, 2)) < rng.random()
        labels, count = ndimage.label(ink, np.ones((3, 3)))
        expected = {tuple(np.flatnonzero(labels == n + 1)) for n in range(count)}
        assert {tuple(np.flatnonzero(mark.mask(ink.shape))) for mark in marks_of(ink, ink.size)} == expected


def test_a_path_agrees_with_pillow():
    rng = np.random.default_rng(0)
    for _ in range(50):
        strokes, image = (
            [rng.integers(64, size=(n, 2)).tolist() for n in rng.integers(5, size=3)],
            Image.new("L", (64, 64)),
        )
        for stroke in filter(None, strokes):
            ImageDraw.Draw(image).line([*stroke, stroke[-1]], fill=1)
        assert np.array_equal(pad.trace(strokes, 64, 0), image)


def test_the_pad_needs_neither_pillow_nor_scipy():
    code = """
import sys
sys.modules.update(PIL=None, scipy=None)
from thetalab import load_digits, load_model
from thetalab.data.handwriting import framing, pad
uphill = [[(20 + 80 * i, 150 - 30 * i), (65 + 80 * i, 150 - 30 * i), (35 + 80 * i, 220 - 30 * i)] for i in range(3)]
for writing in (pad.read(uphill), pad.read(uphill[:1]), pad.read([[(9, 9)]], load_digits().X[0])):
    print(*load_model("wide").predict([framing.prepare(found.ink).x for found in writing.lines[0]]), sep="")
"""
    result = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert result.stdout.split() == ["777", "7", "0"], result.stderr


@pytest.mark.parametrize("framed", [True, False])
def test_the_original_is_the_28_by_28_form_of_what_the_model_sees(framed):
    prepared = prepare(pad.draw(drawing(4)), framed)
    assert prepared.original.shape == (28, 28)
    assert (prepared.original.min(), prepared.original.max()) == pytest.approx((0, 1), abs=0.01)
    assert np.array_equal(shrink(prepared.original), prepared.x)


def test_a_copied_sample_keeps_its_original(digits):
    original, sample = load_originals()[0][502] / 255, digits.X[502]
    assert np.array_equal(prepare(pad.draw([], sample, original)).original, original)
    assert np.allclose(shrink(prepare(pad.draw([], sample)).original), sample)
    altered = prepare(pad.draw([[(50, 50), (140, 50)]], sample, original))
    assert altered.original[5, 7] > 0.9 > original[5, 7]
    assert np.abs(shrink(altered.original) - altered.x).max() < 0.25
