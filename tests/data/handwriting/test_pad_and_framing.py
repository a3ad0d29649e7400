import numpy as np
import pytest
from scipy import ndimage

from scripts.generators.strokes import FORMS, SIZE, write
from thetalab import load_model
from thetalab.data.digits import load_originals
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import THICKEST, THINNEST, WORK, Ink, frame_images, prepare, stroke_width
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
