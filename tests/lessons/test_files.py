"""The Files page."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat

import nncore
import thetalab
from tests.needs import sample_models


def test_loaded_weights_are_never_called_held_out_and_survive_a_bad_file(tab, tmp_path):
    thetalab.write_weights(nncore.random_network((400, 30, 12, 10), np.random.default_rng(0)), tmp_path / "deep.npz")
    (tmp_path / "empty.mat").touch()
    page = tab("/files").upload("weights", tmp_path / "deep.npz").upload("weights", tmp_path / "empty.mat")
    assert "empty.mat" in page.text("notices")
    assert page.send("predict").status("Network accuracy").endswith("on the 5000 digits")
    assert "of 30 hidden units" in page.text("right")


def test_downloads_are_what_the_page_offers(tab):
    page = tab("/files?model=one-vs-all")
    files = {name: page.lesson.download(name) for name in re.findall(r'data-download="([^"]+)"', page.html)}
    assert loadmat(io.BytesIO(files["one-vs-all.mat"]))["all_theta"].shape == (10, 401)
    assert loadmat(io.BytesIO(files["ex3data1.mat"]))["y"][0, 0] == 10
    assert files["worksheet-1.pdf"].startswith(b"%PDF")
    for link, stem in (
        ("/digits", "digits"),
        ("/train?model=network", "weights"),
        ("/train?model=one-vs-all", "weights"),
    ):
        lesson = tab(link).lesson
        assert lesson.download(f"{stem}.pdf").startswith(b"%PDF")
        assert Image.open(io.BytesIO(lesson.download(f"{stem}.png"))).width == 1500


@pytest.mark.parametrize(
    ("file", "share"),
    [
        ("course-relu.keras", 98.2),
        ("course-relu.npz", 98.2),
        ("relu-784.keras", 99.48),
        ("normalised.keras", 99.58),
        ("no-biases/*", 94.78),
        ("made/weight-norm.pt", 95.04),
        ("made/with-version.pt", 95.04),
        ("made/two-blocks.keras", 94.74),
        ("batch-norm.h5", 99.7),
        ("standardised.pth", 96.48),
    ],
)
def test_real_models_through_the_page(tab, samples, file, share):
    page = tab("/files").upload("weights", *sample_models(samples, file))
    assert float(page.status("Accuracy of your weights").split("%")[0]) == share
    assert page.send("predict").status("Network answer") == "5 ✓ right"
    assert "Hidden unit" in page.send("silence:right:1", 1).text("right")
    assert "counted for 5" in page.send("closer", "meant").text("right")


def test_a_pruned_model_shows_how_little_is_left_of_it(tab, samples):
    notes = tab("/files").upload("weights", samples / "models/made/pruned.pt").status("How the weights were read")
    assert "18.28%" in notes and "Pruned" in notes


def test_a_model_of_784_inputs_is_scored_and_downloaded_as_itself_or_the_page_says_why_not(tab, tmp_path, digits):
    images = digits.originals().reshape(-1, 784)
    net = nncore.train_one_vs_all(images[::5], digits.y[::5])
    np.save(tmp_path / "theta.npy", net.thetas[0])
    page, answers = tab("/files").upload("weights", tmp_path / "theta.npy"), net.predict(images)
    assert page.status("Accuracy of your weights").startswith(f"{np.mean(answers == digits.y):.2%}")
    table = np.loadtxt(io.BytesIO(page.lesson.download("loaded-predictions.csv")), delimiter=",", skiprows=1)
    np.testing.assert_array_equal(table[:, 2], answers)
    for X, is_own in (images, True), (digits.X, False):
        np.savez(tmp_path / "digits.npz", X=X[::50], y=digits.y[::50])
        assert ("not the model’s own" not in page.upload("digits", tmp_path / "digits.npz").text("weights")) == is_own


def test_what_was_assumed_can_be_changed_and_a_guess_is_not_scored_as_the_model(tab, tmp_path, digits):
    net = nncore.train_network(digits.X, digits.y, activation="relu", output="softmax")
    np.savez(tmp_path / "relu.npz", *[part for theta in net.thetas for part in (theta[:, 1:].T, theta[:, 0])])
    page = tab("/files").upload("weights", tmp_path / "relu.npz")
    assert "Assumed: ReLU" in page.status("How the weights were read")
    assert page.send("convention:activation", 1).visitor.workspace.model("loaded").net.activation == "tanh"
    np.savez(tmp_path / "noise.npz", *nncore.random_network((400, 9, 10), np.random.default_rng(0)).thetas)
    assert "not sure" in page.upload("weights", tmp_path / "noise.npz").text("weights")
    assert page.send("predict").status("Network accuracy").endswith("in this guess at the file")


def test_one_place_takes_any_file_and_the_file_says_what_it_is(tab, tmp_path, digits):
    first, second = thetalab.load_model("network").thetas
    few = {"X": digits.X[::50], "y": digits.y[::50]}
    for name, arrays in {"w": {"a": first, "b": second}, "d": few, "both": {"a": first, "b": second, **few}}.items():
        np.savez(tmp_path / name, **arrays)
        workspace = tab("/files").upload("any", tmp_path / f"{name}.npz").visitor.workspace
        assert (bool(workspace.weights), bool(workspace.own_digits)) == (name != "d", name != "w")
    (tmp_path / "lesson.txt").write_text('format = 1\ntitle = "Mine"\n[[step]]\nlink = "/"\nsay = "Look."', "utf-16")
    assert tab("/files").upload("any", tmp_path / "lesson.txt").text("guide-strip").count("Look.") == 1
    np.savez(tmp_path / "neither", a=np.ones((3, 7)))
    assert "As weights: " in tab("/files").upload("any", tmp_path / "neither.npz").text("notices")


def test_the_notebooks_link_to_this_app(tab, monkeypatch):
    monkeypatch.setattr("thetalab.engine.room.OWN_ADDRESS", "http://localhost:8777")
    page = tab("/files")
    for n in (3, 4):
        assert b"http://localhost:8777/" in page.lesson.download(page.button(f"Exercise {n}").get("data-download"))
