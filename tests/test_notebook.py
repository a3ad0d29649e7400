import subprocess
import sys
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import nncore
import thetalab
from thetalab import show
from thetalab.data.digits import load_originals
from thetalab.locations import ROOT
from thetalab.views import palette


def pixels(picture):
    return np.asarray(Image.open(BytesIO(picture._repr_png_())).convert("RGB"), float)


def drawn(picture):
    return np.asarray(picture.figure.axes[0].images[0].get_array())


def names(picture):
    return [text.get_text() for text in picture.figure.axes[0].texts]


def test_a_digit_is_upright_with_dark_ink_in_the_picture_and_in_the_terminal():
    image = np.zeros((20, 20))
    image[:10, 10:] = 1
    picture = show(image.ravel())
    grey = pixels(picture).mean(axis=2)
    quarter = len(grey) // 4
    assert grey[quarter :: 2 * quarter, quarter :: 2 * quarter][:2, :2].tolist() == [[255, 0], [255, 255]]
    assert str(picture).splitlines() == [" " * 10 + "█" * 10] * 5 + [" " * 20] * 5


def test_a_digit_may_be_flat_or_square_of_either_size_and_scale(digits):
    original = load_originals()[0][1234]
    for x in [digits.X[1234], digits.X[1234].reshape(20, 20).tolist(), digits.X[[1234]], original, original.ravel()]:
        np.testing.assert_allclose(drawn(show(x)), digits.X[1234].reshape(20, 20), atol=1e-12)


def test_a_large_set_shows_a_hundred_of_all_classes_each_with_its_label(digits):
    picture = show(digits)
    assert names(picture) == [str(k) for k in range(10) for _ in range(10)]
    assert picture.figure.axes[0].get_title() == "100 of 5000 digits"
    np.testing.assert_array_equal(drawn(picture)[140:160, 20:40].ravel(), digits.X[3550])


def test_a_digit_network_shows_its_weights_with_blue_for_positive():
    theta = np.append(0, np.repeat([1, -1], 200))
    colours = pixels(show(SimpleNamespace(network=nncore.Network([np.tile(theta, (10, 1))]))))
    upper, lower = (colours[row, colours.shape[1] // 2 + 10] for row in (-65, -25))
    assert (to_hex(upper / 255), to_hex(lower / 255)) == (palette.BLUE, palette.ORANGE)
    assert names(show(thetalab.load_model("one-vs-all"))) == list("0123456789")


def test_a_small_network_is_a_diagram_whose_lines_are_its_weights():
    picture = show(nncore.GATES["AND"])
    bias, first, second = picture.figure.axes[0].lines
    assert [line.get_color() for line in (bias, first, second)] == [palette.ORANGE, palette.BLUE, palette.BLUE]
    assert bias.get_linewidth() > first.get_linewidth() == second.get_linewidth()
    assert names(picture)[:4] == ["-30", "20", "20", "+1"]
    assert str(picture) == str(nncore.GATES["AND"])


def test_any_other_network_shows_its_matrices():
    net = nncore.random_network((64, 20, 10), 0)
    for axes, theta in zip(show(net).figure.axes, net.thetas, strict=True):
        np.testing.assert_array_equal(axes.images[0].get_array(), theta)


@pytest.mark.parametrize("x", [np.zeros(401), np.zeros((400, 5)), np.zeros((0, 400)), "seven", 7])
def test_anything_else_says_what_was_expected(x):
    with pytest.raises(ValueError, match="show draws"):
        show(x)


def test_importing_thetalab_loads_numpy_alone():
    code = "import sys, thetalab; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"matplotlib", "scipy", "PIL", "streamlit"} & set(loaded.stdout.split())


def test_points_are_drawn_with_a_models_boundary(tmp_path):
    rows = [f"{x1},{x2},{'in' if x1**2 + x2**2 < 5 else 'out'}" for x1 in range(-3, 4) for x2 in range(-3, 4)]
    (tmp_path / "ring.csv").write_text("\n".join(["$a^{$,b (cm),place", *rows]))
    points = thetalab.read_points(tmp_path / "ring.csv")
    picture = thetalab.show(points, nncore.Network([[[-4.5, 0, 0, 1, 0, 1]]]))
    [axes] = picture.figure.axes
    assert "100.0% of 49 points are right" in repr(picture)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("$a^{$", "b (cm)")
    assert [text.get_text() for text in picture.figure.legends[0].get_texts()] == ["in", "out"]
    assert np.hypot(*axes.collections[1].get_paths()[0].vertices.T) == pytest.approx(4.5**0.5, abs=0.03)
    assert picture._repr_png_().startswith(b"\x89PNG")
    assert "26.5%" in repr(thetalab.show(points, lambda X: np.zeros(len(X))))
    assert len(thetalab.show(points).figure.axes[0].collections) == 2
    with pytest.raises(ValueError, match="2 inputs"):
        thetalab.show(points, thetalab.load_model("network"))
