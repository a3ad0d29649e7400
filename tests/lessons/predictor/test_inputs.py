"""The Predictor's input: what is left out, the limit in a class, and what a model with 784 inputs is given."""

import numpy as np
from PIL import Image, ImageDraw

import nncore
from thetalab.data.handwriting import pad
from thetalab.data.handwriting.framing import prepare
from thetalab.engine import room

SEVEN, PLUS, TWO = (
    [[(100, 120), (280, 120), (170, 380)]],
    [[(370, 250), (530, 250)], [(450, 170), (450, 330)]],
    [[(620, 170), (690, 115), (770, 160), (750, 240), (620, 380), (800, 380)]],
)


def picture_of(strokes, scale=1):
    picture = Image.new("L", (900 * scale, 500 * scale), 235)
    for stroke in strokes:
        ImageDraw.Draw(picture).line([(scale * x, scale * y) for x, y in stroke], 30, 12 * scale)
    return picture


def test_a_sign_is_shown_as_left_out(tab, tmp_path):
    picture_of(SEVEN + PLUS + TWO).save(tmp_path / "sum.png")
    picture_of(SEVEN + TWO).save(tmp_path / "number.png")
    page = tab("/predictor").upload("picture", tmp_path / "sum.png")
    assert page.status("Wide network reads").replace(" ", "") == "72"
    assert len(page.find("left-out")) == 1 and "1 mark is no digit" in page.text("input")
    page.upload("picture", tmp_path / "number.png")
    assert not page.find("left-out") and "left out" not in page.text("input")


def test_in_a_class_a_picture_may_only_unpack_to_a_share_of_the_memory(tab, tmp_path, monkeypatch):
    large = picture_of(SEVEN, 6)
    assert large.width * large.height > room.MAX_PIXELS
    large.save(tmp_path / "7.png", compress_level=1)
    large.save(tmp_path / "7.jpg")
    assert tab("/predictor").upload("picture", tmp_path / "7.png").status("Network answer") == "7"
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    assert "13 megapixels" in tab("/predictor").upload("picture", tmp_path / "7.png").text("notices")
    assert tab("/predictor").upload("picture", tmp_path / "7.jpg").status("Network answer") == "7"


def test_a_model_of_784_inputs_gives_its_own_answers_and_scores(tab, tmp_path, digits):
    images = digits.originals().reshape(-1, 784)
    net = nncore.train_network(images[::10], digits.y[::10])
    np.savez(tmp_path / "mine.npz", *net.thetas)
    page = tab("/files").upload("weights", tmp_path / "mine.npz").send("predict")
    nearest = page.visitor.workspace.model("loaded").net
    differing = np.flatnonzero(nearest.predict(digits.X) != net.predict(images))
    assert len(differing)
    for sample in differing[:5]:
        assert page.send("sample", sample).status("Network answer")[0] == str(net.predict(images[sample])[0])
    best = net.forward(images[page.lesson.chosen]).output.max()
    assert f"{best:.2f}" in page.send("alter").text("right")  # A copy on the pad is still that very image.
    [[found]] = pad.read([[(60, 50), (190, 50), (120, 220)]]).lines
    best = net.forward(prepare(found.ink).original.ravel()).output.max()
    assert f"{best:.2f}" in page.send("clear").send("stroke", "60,50,190,50,120,220").text("right")
