"""Digits, Predictor, Train and Files."""

import gc
import io
import re
import weakref

import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat
from thetalab.data.mistakes import altered
from thetalab.data.shelf import shipped
from thetalab.ui import classroom
from thetalab.ui.visitor import VISITORS, forget_absent

import nncore
import thetalab
from nncore import explain
from thetalab.data.digits import built_in_digits


def samples_in(markup):
    return [tuple(map(int, pair)) for pair in re.findall(r'aria-label="Sample (\d+), digit (\d)"', markup)]


def test_the_grid_has_100_different_samples_with_their_own_labels(tab, digits):
    page = tab("/digits")
    first = samples_in(page.html)
    assert len(set(first)) == 100
    assert all(digits.y[i] == label for i, label in first)
    assert samples_in(page.send("shuffle").html) != first
    assert {label for _, label in samples_in(page.send("digit", 7).html)} == {7}


def test_the_course_view_transposes_and_labels_zero_as_ten(tab, digits):
    page = tab("/digits?sample=3&course=1&pixel=126")
    assert page.status("Label") == "y = 10"
    assert f"= {digits.X[3].reshape(20, 20).ravel(order='F')[126]:.2f}" in page.text("sample").replace("−", "-")
    assert page.send("predict").link == "/predictor?sample=3"


@pytest.mark.parametrize("show", ["all", "disagree", "wrong"])
def test_stepping_stays_within_the_filter(tab, digits, show):
    a, b = (thetalab.load_model(name).predict(digits.X) for name in ("one-vs-all", "network"))
    wanted = {"all": digits.held_out, "disagree": a != b, "wrong": (a != digits.y) & (b != digits.y)}[show]
    page = tab("/predictor?sample=1234").send("filter:show", show)
    for event in [("move", 1), ("random", ""), ("move", -1)] * 3:
        i = page.send(*event).lesson.chosen
        assert digits.held_out[i]
        assert wanted[i]
        assert page.status("One-vs-all answer")[0] + page.status("Network answer")[0] == f"{a[i]}{b[i]}"


def test_accuracies_say_what_they_were_measured_on(tab):
    page = tab("/predictor?sample=1234")
    assert page.status("One-vs-all accuracy") == "90.7% held out"
    assert "It was trained on this sample" in page.text("left")
    assert "trained on this" not in page.send("sample", 1400).text("left")
    assert page.send("exercise", 1).status("One-vs-all accuracy") == "94.46% training"
    assert "held out" not in page.text("fold")


@pytest.mark.parametrize("sample", range(0, 5000, 417))
def test_the_contributions_on_show_add_up_to_z(tab, digits, sample):
    net, x = thetalab.load_model("one-vs-all"), digits.X[sample]
    z = net.forward(x).z[0][0]
    shown = re.findall(
        r"(?:Winner|Runner-up): (\d) .*? sum (\S+) bias (\S+) z (\S+)", tab(f"/predictor?sample={sample}").text("left")
    )
    assert [int(row[0]) for row in shown] == np.argsort(-z)[:2].tolist()
    for k, total, bias, z_shown in ([float(n.replace("−", "-")) for n in row] for row in shown):
        products = explain.contributions(net.thetas[0][int(k)], x)
        assert total + bias == pytest.approx(z_shown, abs=1e-9)
        assert z_shown == pytest.approx(z[int(k)], abs=0.0051)
        assert total == pytest.approx(products.sum(), abs=0.0101)


@pytest.mark.parametrize("sizes", [(400, 6, 10), (400, 6, 4, 10)])
def test_a_vote_is_what_switching_the_unit_off_takes_away(digits, sizes):
    net, x = nncore.random_network(sizes, np.random.default_rng(0)), digits.X[7]
    for unit, vote in enumerate(explain.votes(net, x), 1):
        np.testing.assert_allclose(
            net.forward(x).z[-1][0] - explain.switch_off(net, [unit]).forward(x).z[-1][0], vote, atol=1e-12
        )


def test_switching_units_off_shows_the_new_held_out_accuracy(tab, digits):
    page = tab("/predictor").send("silence:right:3", 1).send("silence:right:9", 1)
    first, second = thetalab.load_model("network").thetas
    hidden = nncore.sigmoid(nncore.add_bias(digits.X[digits.held_out]) @ first.T)
    hidden[:, [2, 8]] = 0
    accuracy = np.mean((nncore.add_bias(hidden) @ second.T).argmax(axis=1) == digits.y[digits.held_out])
    assert page.status("Network accuracy").endswith(f" {100 * accuracy:g}% held out")


@pytest.mark.parametrize("mistake", ["transposed", "bias", "labels", "scale", "sign"])
def test_each_mistake_gives_what_the_buggy_code_gives(digits, mistake):
    a = digits.X[::10]
    a = a.reshape(-1, 20, 20).transpose(0, 2, 1).reshape(-1, 400) if mistake == "transposed" else a
    a = 255 * a if mistake == "scale" else a
    for theta in thetalab.load_model("network").thetas:
        z = a @ theta[:, 1:].T + (0 if mistake == "bias" else theta[:, 0])
        a = nncore.sigmoid(-z if mistake == "sign" else z)
    expected = (a.argmax(axis=1) - (mistake == "labels")) % 10
    np.testing.assert_array_equal(altered(shipped("network"), [mistake]).answers(built_in_digits())[::10], expected)


def test_a_cell_of_the_confusion_matrix_shows_its_digits(tab, digits):
    answers = thetalab.load_model("one-vs-all").predict(digits.X)
    expected = np.flatnonzero(digits.held_out & (digits.y == 3) & (answers == 5)).tolist()
    assert expected
    assert [i for i, _ in samples_in(tab("/predictor?cell=0,3,5").html)] == expected


def test_the_pad_can_be_undone_even_after_clearing(tab):
    page = tab("/predictor?input=draw")
    assert page.status("Network answer") == "Nothing is drawn"
    link = page.send("stroke:1", "128,40").send("stroke:1", "128,40,126,210").link
    assert page.status("Network answer") == "1"
    assert page.send("clear").send("undo").link == link
    assert page.send("undo").status("Network answer") == "Nothing is drawn"


def test_a_bad_picture_keeps_the_one_before_and_a_link_owns_up(tab, tmp_path, digits):
    Image.fromarray((255 * digits.X[1234].clip(0, 1).reshape(20, 20)).astype(np.uint8)).resize((200, 200)).save(
        tmp_path / "two.png"
    )
    Image.new("L", (90, 90), 255).save(tmp_path / "blank.png")
    page = tab("/predictor").upload("upload", tmp_path / "two.png").upload("upload", tmp_path / "blank.png")
    assert "blank.png" in page.text("notices")
    assert page.status("Network answer") == "2"
    assert "cannot carry" in tab(page.link).text("notices")


def test_train_shows_the_exercise_figures(tab):
    page = tab("/train").finish()
    assert (page.status("This classifier"), page.status("Always “no”")) == ("99.74%", "90%")
    assert page.send("model", "one-vs-all").finish().status("Accuracy") == "94.73% training 90.7% held out"


def test_no_lambda_on_separable_digits_is_not_called_converged(tab):
    assert "has not converged" in tab("/train?model=one-vs-all&examples=100&lam=0").finish().status("Training")


def test_the_run_winds_back_and_the_trained_network_is_this_visitors_alone(tab):
    page = tab("/train?model=network&step=5").finish()
    early = page.status("Accuracy")
    for _ in range(10):
        page.send("advance")
    late = page.status("Accuracy")
    assert page.send("wind", 5).status("Accuracy") == early != late
    assert early.endswith(page.send("predict").status("Network accuracy"))
    stranger = tab(page.link)
    assert "cannot carry" in stranger.text("notices")
    assert "Your network" not in stranger.text()


def test_optimisers_head_for_the_same_cost(tab):
    race = tab("/train?model=one-vs-all&examples=200&open=optimisers&compare=1").finish().lesson.race
    descent, tnc, default = (costs for _, costs in race.values())
    assert tnc[-1] == pytest.approx(default[-1], rel=1e-3)
    assert default[-1] * (1 - 1e-5) < descent[-1] < descent[len(default)]
    assert default[-1] < descent[len(default)] < descent[0] == pytest.approx(10 * np.log(2))


@pytest.fixture
def own_digits(tmp_path, digits):
    np.savez(tmp_path / "mine.npz", X=digits.X[::10], y=digits.y[::10])
    return tmp_path / "mine.npz"


def test_own_digits_replace_the_built_in_ones_until_one_click(tab, own_digits):
    page = tab("/predictor?sample=4999").open("/files").upload("dataset", own_digits)
    assert "100 of 500 digits" in page.open("/digits").text()
    assert "cannot carry" in tab(page.link).text("notices")
    assert page.open("/predictor").status("Network accuracy").endswith("on your data")
    page.open("/train?model=one-vs-all").finish()
    assert page.lesson.study.seen.sum() == 400
    assert page.send("predict").status("One-vs-all accuracy").endswith("held out")
    assert page.send("builtin").status("One-vs-all accuracy").endswith("on the 5000 digits")
    assert page.status("Network accuracy").endswith("held out")


def test_going_back_to_the_built_in_digits_frees_the_others(tab, own_digits):
    page = tab("/files").upload("dataset", own_digits)
    loaded = weakref.ref(page.visitor.shelf.digits)
    page.open("/train?model=one-vs-all").open("/predictor").open("/digits").send("builtin")
    gc.collect()
    assert loaded() is None


def test_a_tiny_set_with_missing_classes_works_on_every_page(tab, tmp_path, digits):
    np.savez(tmp_path / "three.npz", X=digits.X[[0, 600, 601]], y=[0, 1, 1])
    page = tab("/files").upload("dataset", tmp_path / "three.npz")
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


def test_loaded_weights_are_never_called_held_out_and_survive_a_bad_file(tab, tmp_path):
    thetalab.write_weights(nncore.random_network((400, 30, 12, 10), np.random.default_rng(0)), tmp_path / "deep.npz")
    (tmp_path / "empty.mat").touch()
    page = tab("/files").upload("weights", tmp_path / "deep.npz").upload("weights", tmp_path / "empty.mat")
    assert "empty.mat" in page.text("notices")
    assert page.send("predict").status("Network accuracy").endswith("on the 5000 digits")
    assert "Hidden unit" in page.text("right")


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


def test_a_classroom_refuses_more_than_5000_images(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(classroom, "ADDRESSES", ["http://127.0.0.1:1"])
    np.savez(tmp_path / "many.npz", X=np.eye(5001, 400, dtype=np.uint8), y=np.arange(5001) % 10)
    page = tab("/files").upload("dataset", tmp_path / "many.npz")
    assert re.search("5,?000", page.text("notices"))
    assert page.visitor.shelf.own_digits is None


def test_work_is_freed_when_its_visitor_has_been_gone_long_enough(tab, own_digits):
    page = tab("/files").upload("dataset", own_digits)
    loaded = weakref.ref(page.visitor.shelf.digits)
    page.visitor.connections = 1
    forget_absent(patience=0)
    page.visitor.connections = 0
    forget_absent(patience=60)
    assert page.visitor.token in VISITORS
    forget_absent(patience=0)
    assert page.visitor.token not in VISITORS
    assert loaded() is None


def test_a_presented_quiz_mixes_the_digits_and_visits_each_once(tab):
    page, seen = tab("/predictor?show=disagree&present=1&open="), []
    pool = page.lesson.matching("disagree").tolist()
    for _ in pool:
        seen.append(page.send("move", 1).lesson.chosen)
    assert sorted(seen) == pool
    assert len(set(page.lesson.digits.y[seen[:6]])) > 3
    assert page.send("move", -1).lesson.chosen == seen[-2]


def test_presenting_covers_the_held_out_accuracy_and_keeps_the_warning_of_a_mistake(tab):
    page = tab("/train?model=one-vs-all&examples=100&present=1")
    covered = page.status("Accuracy")
    assert "held out" not in covered
    assert page.send("clicker", "next").status("Accuracy").startswith(covered) and "held out" in page.status("Accuracy")
    assert "Made on purpose" in tab("/predictor?mistakes=bias&present=1").text()
