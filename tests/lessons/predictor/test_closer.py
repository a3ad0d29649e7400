"""The Predictor on several digits, and its closer look."""

import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

import thetalab
from nncore import explain
from thetalab.lessons.predictor import closer


def test_a_picture_of_a_number_is_read_digit_by_digit(tab, tmp_path):
    picture = Image.new("L", (900, 500), 235)
    for stroke in ([(150, 120), (330, 120), (220, 380)], [(560, 110), (550, 385)]):
        ImageDraw.Draw(picture).line(stroke, 30, 12)
    picture.save(tmp_path / "71.png")
    page = tab("/predictor").upload("picture", tmp_path / "71.png")
    assert page.status("Wide network reads").replace(" ", "") == "71"
    assert [float(box.get("x")) < 300 for box in page.find("found-box")] == [True, False]
    assert (page.status("Network answer"), page.send("place", 1).status("Network answer")) == ("7", "1")


def test_the_pad_reads_a_short_number(tab):
    page = tab("/predictor?input=draw").send("stroke", "30,60,100,60,60,200").send("stroke", "170,60,170,200")
    assert page.status("Wide network reads").replace(" ", "") == "71"


@pytest.mark.parametrize("name", ["one-vs-all", "network"])
def test_following_the_advice_helps_the_digit_that_was_meant(digits, name):
    net, helped = thetalab.load_model(name), []
    for i in np.flatnonzero(digits.held_out & (net.predict(digits.X) != digits.y))[:40]:
        x, answer, meant = digits.X[i], net.predict(digits.X[i])[0], digits.y[i]
        words, change = closer.advice(net, x, answer, meant), closer.built_in_mean(meant) - x
        for way, clipped in (("more ink", change.clip(0)), ("less(?: ink)?", change.clip(None, 0))):
            if found := re.search(rf"{way} (.*?)(?: and|\.)", words):
                z = net.forward([x, x + 0.3 * clipped * (closer.PLACES.index(found[1]) == closer.REGIONS)]).z[-1]
                helped.append(np.diff(z[:, meant] - z[:, answer])[0] > 0)
    assert np.mean(helped) > 0.97


def test_the_nearest_digits_are_training_digits_with_their_labels(tab, digits):
    from sklearn.neighbors import NearestNeighbors

    X, y = digits.X[~digits.held_out], digits.y[~digits.held_out]
    nearest = NearestNeighbors(n_neighbors=8).fit(X).kneighbors(digits.X[[1499]])[1][0]
    assert re.findall(r"\d", tab("/predictor?sample=1499&closer=meant").status("Nearest training digits")) == list(
        map(str, y[nearest])
    )


def test_fooling_stays_within_its_size_and_changes_the_answer(tab, digits):
    net, x = thetalab.load_model("wide"), digits.X[2937]
    assert abs(explain.fool(net, x, 3, 0.15) - x).max() <= 0.15 + 1e-12
    page = tab("/predictor?sample=2937&right=wide&closer=fool&size=0")
    assert page.status("Network answer") == "5 ✓ right"
    assert page.status("Wide network: the attack").startswith("It failed: it says 5, not 3.")
    assert page.send("size", 0.15).status("Network answer") == "3 ✗ wrong"
    others = digits.X[digits.held_out & (digits.y != 3)][::18]
    count = sum(net.predict(explain.fool(net, other, 3, 0.15))[0] == 3 for other in others)
    assert page.status("Wide network: the attack").startswith(f"It says 3. {count} of {len(others)} other digits")
    assert "It failed" in tab("/predictor?sample=2937&closer=fool&say=1").status("Network: the attack")


def test_a_closer_look_keeps_the_mistakes_and_the_units_that_are_off(tab):
    page = tab("/predictor?sample=7&right_off=2,3&mistakes=transposed")
    before = page.html
    assert page.send("closer", "meant").status("Network accuracy") == "94.4% held out"
    assert tab(page.link).html == page.html
    assert page.send("closer", "").html == before


def test_what_was_meant_does_not_outlive_the_drawing(tab):
    page = tab("/predictor?input=draw&closer=meant&ink=~PDK-Mnjc").send("meant", 8)
    assert "like an 8" in page.text()
    assert "meant=8" not in page.send("clear").link


def test_a_shift_hurts_the_model_that_never_saw_one(tab):
    page = tab("/predictor?left=network&right=wide&closer=shift&shift=2")
    assert [page.status(f"{name}: accuracy after the change").split()[0] for name in ("Network", "Wide network")] == [
        "56%",
        "97.2%",
    ]


def test_a_large_lambda_makes_the_weights_look_like_their_digits(tab, digits):
    workspace = tab("/predictor?closer=templates").visitor.workspace
    means = np.array([digits.X[digits.y == k].mean(axis=0) for k in range(10)]) - digits.X.mean(axis=0)
    noisy, smooth = (
        np.corrcoef(workspace.model(name).net.thetas[0][:, 1:].ravel(), means.ravel())[0, 1]
        for name in ("one-vs-all", "templates")
    )
    assert noisy < 0.6 < 0.8 < smooth
