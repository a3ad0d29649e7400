"""What the pages about digits share: the visitor's own set."""

import gc
import re
import weakref

import numpy as np
import pytest

from thetalab.engine import room


@pytest.fixture
def own_digits(tmp_path, digits):
    np.savez(tmp_path / "mine.npz", X=digits.X[::10], y=digits.y[::10])
    return tmp_path / "mine.npz"


def test_own_digits_replace_the_built_in_ones_until_one_click(tab, own_digits):
    page = tab("/predictor?sample=4999").open("/files").upload("digits", own_digits)
    assert "100 of 500 digits" in page.go("digits").text()
    assert "cannot carry" in tab(page.link).text("notices")
    assert page.go("predictor").status("Network accuracy").endswith("on your data")
    page.open("/train?model=one-vs-all").finish()
    assert page.lesson.section.source.seen.sum() == 400
    assert page.send("predict").status("One-vs-all accuracy").endswith("held out")
    assert page.send("builtin").status("One-vs-all accuracy").endswith("on the 5000 digits")
    assert page.status("Network accuracy").endswith("held out")


def test_going_back_to_the_built_in_digits_frees_the_others(tab, own_digits):
    page = tab("/files").upload("digits", own_digits)
    loaded = weakref.ref(page.visitor.workspace.digits)
    page.open("/train?model=one-vs-all").open("/predictor").open("/digits").send("builtin")
    gc.collect()
    assert loaded() is None


def test_a_tiny_set_with_missing_classes_works_on_every_page(tab, tmp_path, digits):
    np.savez(tmp_path / "three.npz", X=digits.X[[0, 600, 601]], y=[0, 1, 1])
    page = tab("/files").upload("digits", tmp_path / "three.npz")
    assert "3 images" in page.text()
    for link in (
        "/digits?digit=7",
        "/predictor?show=wrong",
        "/train?digit=5",
        "/predictor?open=mistakes",
        "/train?model=one-vs-all",
    ):
        assert "nan" not in page.open(link).finish().text().lower()
    assert "nan" not in page.send("model", "network").send("advance").text().lower()


def test_a_classroom_refuses_more_than_5000_images(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    np.savez(tmp_path / "many.npz", X=np.eye(5001, 400, dtype=np.uint8), y=np.arange(5001) % 10)
    page = tab("/files").upload("digits", tmp_path / "many.npz")
    assert re.search("5,?000", page.text("notices"))
    assert page.visitor.workspace.own_digits is None


def test_a_class_shares_one_copy_of_one_file_and_nothing_else(tab, own_digits, digits, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    first, second = (tab("/files").upload("digits", own_digits) for _ in range(2))
    assert first.lesson.digits is second.lesson.digits
    second.send("reading:label_shift", 1)
    assert np.array_equal(first.lesson.digits.y, digits.y[::10])
    assert np.array_equal(second.lesson.digits.y, (digits.y[::10] + 1) % 10)
    np.savez(own_digits, X=digits.X[1::10], y=digits.y[1::10])  # The same name and size.
    assert np.allclose(tab("/files").upload("digits", own_digits).lesson.digits.X, digits.X[1::10])
    shared = weakref.ref(first.lesson.digits)
    first.send("builtin")
    assert shared() is None


def test_presenting_covers_the_held_out_accuracy_and_keeps_the_warning_of_a_mistake(tab):
    page = tab("/train?model=one-vs-all&examples=100&present=1")
    covered = page.status("Accuracy")
    assert "held out" not in covered
    assert page.send("clicker", "next").status("Accuracy").startswith(covered) and "held out" in page.status("Accuracy")
    assert "Made on purpose" in tab("/predictor?mistakes=bias&present=1").text()
