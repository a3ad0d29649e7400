"""What the pictures mean: which side is blue, which bar is tallest, which line is widest."""

import base64
import io
import re

import numpy as np
import pytest
from markupsafe import Markup
from PIL import Image

import nncore
import thetalab
from thetalab.locale import _
from thetalab.views import palette
from thetalab.views.markup import tag


def pixels(address):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGBA"), float)


def blueness(address):
    """From −1, orange, to 1, blue."""
    rgba = pixels(address)
    return np.sign(rgba[..., 2] - rgba[..., 0]) * rgba[..., 3] / 255


def numbers(element, *names):
    return [float(element.get(name)) for name in names]


def points(path):
    return np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)


def under(image, x, y):
    left, top, width, height = numbers(image, "x", "y", "width", "height")
    colours = blueness(image.get("href"))
    return colours[int((y - top) / height * len(colours)), int((x - left) / width * len(colours))]


def test_blue_is_blue_in_the_style_sheet_too():
    for name, bluish in (("blue", True), ("blue-text", True), ("orange", False), ("orange-text", False)):
        for colour in re.findall(rf"--{name}:#(\w+)", palette.css_variables()):
            red, _green, blue = bytes.fromhex(colour)
            assert (blue > red) == bluish


def test_each_row_lies_on_its_own_colour_at_its_own_place(tab):
    page = tab("/?theta=-10,20,-20")  # x₁ AND NOT x₂, which no mirror leaves alone.
    (image,), dots = page.tree("plane").iter("image"), page.find("dot", "plane")
    for dot in dots:
        assert under(image, *numbers(dot, "cx", "cy")) * (1 if "pos" in dot.get("class") else -1) > 0.9
    (one,) = page.find("dot pos", "plane")
    assert (
        numbers(one, "cx", "cy") == np.max([numbers(dot, "cx", "cy") for dot in dots], axis=0).tolist()
    )  # Lower right.


def test_the_boundary_runs_where_z_is_zero(tab):
    page = tab("/?theta=-5,20,-8")
    places = np.array([numbers(dot, "cx", "cy") for dot in page.find("dot", "plane")])
    (left, top), (right, bottom) = places.min(axis=0), places.max(axis=0)
    across, down = points(page.find("boundary")[0]).T
    z = -5 + 20 * (across - left) / (right - left) - 8 * (bottom - down) / (bottom - top)
    assert len(z) > 20
    assert abs(z).max() < 0.5


def test_a_line_is_as_wide_as_its_weight_and_has_its_sign(tab):
    edges = tab("/?theta=-25,5,15").find("edge")
    assert [edge.get("class").split()[1] for edge in edges] == ["neg", "pos", "pos"]
    assert np.argsort([float(edge.get("stroke-width")) for edge in edges]).tolist() == [1, 2, 0]
    assert np.diff([points(edge)[0, 1] for edge in edges]).min() > 0  # The bias is on top, then x₁, then x₂.


def test_rows_sit_on_the_sigmoid_in_the_order_of_their_z(tab):
    page = tab("/?theta=-3,4,2")
    curve = points(page.find("curve", "sigmoid")[0])
    dots = np.array([numbers(dot, "cx", "cy") for dot in page.find("dot", "sigmoid")])
    assert np.diff(dots[:, 0]).min() > 0 > np.diff(dots[:, 1]).max()  # z = −3, −1, 1, 3: to the right, and up.
    np.testing.assert_allclose(np.interp(dots[:, 0], *curve.T), dots[:, 1], atol=1)
    assert ["pos" in dot.get("class") for dot in page.find("dot", "sigmoid")] == [False, False, True, True]


def test_a_neurons_picture_is_what_it_computes(tab):
    picture = blueness(next(tab("/?theta=-10,20,0").tree("network").iter("image")).get("href"))[:30]
    assert min(picture[0, -1], picture[-1, -1]) > 0.8
    assert max(picture[0, 0], picture[-1, 0]) < -0.8


def test_a_units_glow_follows_its_activation(tab):
    glows = tab("/forward?step=3").find("glow")  # 0.73, 0.27 and 0.92.
    assert [glow.get("class") for glow in glows] == ["glow pos", "glow neg", "glow pos"]
    assert float(glows[2].get("fill-opacity")) > float(glows[0].get("fill-opacity"))


def test_only_the_layer_that_is_being_computed_is_lit(tab):
    lit = [edge.get("data-link")[0] for edge in tab("/forward?step=5").find("edge") if "faded" not in edge.get("class")]
    assert lit == ["2"] * 4


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_score_bars_stand_on_one_floor_and_the_tallest_is_the_answer(tab, digits, side):
    page, name = tab("/predictor?sample=2937"), {"left": "One-vs-all", "right": "Network"}[side]
    floor, length = ("y", "height") if side == "left" else ("x", "width")  # The network's lie on their sides.
    bars = np.array([numbers(bar, floor, length) for bar in page.find("bar", page.find("scores", side)[0])])
    h = thetalab.load_model(name.lower()).forward(digits.X[2937]).output[0]
    np.testing.assert_allclose(bars[:, 1] / bars[:, 1].max(), h / h.max(), atol=0.01)
    assert np.ptp(bars.sum(axis=1) if side == "left" else bars[:, 0]) < 0.15
    assert page.status(f"{name} answer") == f"{bars[:, 1].argmax()} " + (
        "✓ right" if h.argmax() == digits.y[2937] else "✗ wrong"
    )


def test_a_vote_for_points_up_and_is_blue(tab, digits):
    page = tab("/predictor?sample=2937&right_unit=3")
    votes, chart = nncore.explain.votes(thetalab.load_model("network"), digits.X[2937])[2], page.find("votes")[0]
    middle = points(page.find("grid", chart)[0])[0, 1]
    for vote, bar in zip(votes, page.find("bar", chart), strict=True):
        assert (vote > 0) == ("pos" in bar.get("class")) == (float(bar.get("y")) < middle - 0.01)


def test_weights_and_digits_are_drawn_upright(tab, digits):
    page = tab("/predictor?sample=1234&details=1")
    shown = pixels(page.tree("input").find(".//img").get("src"))[..., 0]
    assert np.corrcoef(shown.ravel(), digits.X[1234])[0, 1] > 0.99
    for k, image in zip(range(10), page.tree("left").iter("image"), strict=False):
        assert (
            np.corrcoef(blueness(image.get("href")).ravel(), thetalab.load_model("one-vs-all").thetas[0][k, 1:])[0, 1]
            > 0.98
        )


def test_each_button_of_the_grid_lies_on_its_own_digit(tab, digits):
    (sprite,) = tab("/digits").find("sprite")
    sheet = pixels(re.search(r"url\((.*)\)", sprite.get("style"))[1])[..., 0]
    for n in (0, 7, 31, 99):
        cell = sheet[n // 10 * 20 :, n % 10 * 20 :][:20, :20]
        assert np.corrcoef(cell.ravel(), digits.X[int(sprite[n].get("data-value"))])[0, 1] > 0.99


def test_the_marked_pixel_and_the_one_hot_vector(tab):
    page = tab("/digits?sample=1234").send("choose:image", f"{3.5 / 20},{7.5 / 20}")
    assert numbers(page.find("marker", "sample")[1], "x", "y") == [3 * 18, 7 * 18]
    assert [cell[1].text for cell in page.find("one-hot")[0]] == list("0010000000")


def test_the_confusion_matrix_has_labels_as_rows(tab, digits):
    page, held = tab("/predictor?open=reports"), digits.held_out
    answers = thetalab.load_model("one-vs-all").predict(digits.X[held])
    for label, row in enumerate(page.find("confusion")[0].iterfind("tbody/tr")):
        assert [int(page.words(cell).replace("·", "0")) for cell in row[1:]] == np.bincount(
            answers[digits.y[held] == label], minlength=10
        ).tolist()
        assert "pos" in row[label + 1][0].get("class")


def test_points_lie_on_their_own_colour_once_they_are_learned_and_the_cost_has_fallen(tab):
    page = tab("/boundaries?data=spiral&step=1000").finish()
    (image,) = page.tree("plane-1").iter("image")
    for k, sign in enumerate((-1, 1)):
        places = re.findall(r"M([\d.]+) ([\d.]+)", page.find(f"mark class-{k}", "points-1")[0].get("d"))
        assert np.mean([sign * under(image, float(x), float(y)) > 0 for x, y in places]) > 0.95
    curve = points(page.find("curve training", "costs-1")[0])
    assert (curve[-1] > curve[0] + 10).all()  # To the right, and down.


def test_a_point_appears_where_it_was_clicked(tab):
    page = tab("/boundaries").send("point", "0.9,0.2")
    left, top, side = numbers(page.find("area")[0], "x", "y", "width")
    x, y = map(float, re.findall(r"M([\d.]+) ([\d.]+)", page.find("mark class-1", "points-0")[0].get("d"))[-1])
    assert [(x - left) / side, (y - top) / side] == pytest.approx([0.9, 0.2], abs=0.01)


def test_training_accuracy_runs_above_held_out_and_the_meters_are_as_long_as_their_shares(tab):
    page = tab("/train?model=one-vs-all&examples=100").finish()
    training, held = (points(page.find(f"curve {name}")[0]) for name in ("training", "held-out"))
    assert (training[:, 1] < held[:, 1]).all()
    assert [meter[0].get("style") for meter in page.send("model", "classifier").finish().find("meter")] == [
        "width:99.74%",
        "width:90.00%",
    ]


def test_text_is_escaped_unless_it_is_markup():
    assert tag("p", "<i>", Markup("<b>"), 0, None, False, ["&"], title='"><', hidden=False, aria_busy=False) == (
        '<p title="&quot;&gt;&lt;" aria-busy="false">&lt;i&gt;<b>0&amp;</p>'
    )
    assert tag("p", _("{a} < {b}", a=tag("b", 1), b="<i>")) == "<p><b>1</b> &lt; &lt;i&gt;</p>"
    assert tag("p", _("{b}", b="<i>")) == "<p>&lt;i&gt;</p>"


def test_the_truth_table_ticks_the_rows_that_match(tab):
    assert re.findall("[✓✗]", tab("/?target=0111").text("table")) == ["✓", "✗", "✗", "✓"]


def test_the_boundary_pages_training_cost_is_on_the_training_points(tab):
    page = tab("/boundaries?step=600&noise=1").finish()
    points, net = page.lesson.run.now.points, page.lesson.run.now.nets[1]
    costs = [nncore.cost(net, points.X[part], points.y[part]) for part in (~points.held_out, points.held_out)]
    shown = re.search(r"training (\S+) held out (\S+)", page.text("costs-1")).groups()
    assert list(map(float, shown)) == pytest.approx(costs, abs=0.006)
    assert abs(costs[0] - costs[1]) > 0.02


def test_blue_pixels_counted_for_the_answer_and_not_for_the_digit_that_was_meant(tab, digits):
    net, x = thetalab.load_model("one-vs-all"), digits.X[2937]  # A 5 that it reads as 8.
    lead = x * (net.thetas[0][8, 1:] - net.thetas[0][5, 1:])
    pictures = [image.get("src") for image in tab("/predictor?open=&closer=meant&meant=5").tree("left").iter("img")]
    assert (
        max(
            np.corrcoef(blueness(picture).ravel(), lead)[0, 1] for picture in pictures[-2:] if np.ptp(blueness(picture))
        )
        > 0.9
    )


def test_the_classifiers_errors_add_up_to_its_accuracy(tab):
    page = tab("/train?digit=8").finish()
    counts = re.search(r"Missed 8s: ([\d,]+).*called 8: ([\d,]+)", page.text("scores")).groups()
    wrong = sum(int(count.replace(",", "")) for count in counts)
    assert 100 - wrong / 50 == pytest.approx(float(page.status("This classifier").rstrip("%")), abs=0.01)
