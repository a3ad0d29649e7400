"""The Predictor page."""

import re

import numpy as np
import pytest
from PIL import Image

import nncore
import thetalab
from nncore import explain
from thetalab.data.digits import built_in_digits
from thetalab.data.scored import shipped
from thetalab.lessons.predictor.mistakes import altered


def samples_in(markup):
    return [tuple(map(int, pair)) for pair in re.findall(r'aria-label="Sample (\d+), digit (\d)"', markup)]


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
    panel = tab(f"/predictor?sample={sample}&details=1").text("left")
    shown = re.findall(r"(?:Winner|Second): (\d) .*? sum (\S+) bias (\S+) z (\S+)", panel)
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
    np.testing.assert_array_equal(
        altered(shipped("network"), [mistake]).scored.answers(built_in_digits())[::10], expected
    )


def test_a_cell_of_the_confusion_matrix_shows_its_digits(tab, digits):
    answers = thetalab.load_model("one-vs-all").predict(digits.X)
    expected = np.flatnonzero(digits.held_out & (digits.y == 3) & (answers == 5)).tolist()
    assert expected
    assert [i for i, _ in samples_in(tab("/predictor?cell=0,3,5").html)] == expected


def test_the_pad_can_be_undone_even_after_clearing(tab):
    page = tab("/predictor?input=draw")
    assert page.status("Network answer") == "Nothing is drawn"
    link = page.send("stroke", "128,40", draft=1).send("stroke", "128,40,126,210", draft=1).link
    assert page.status("Network answer") == "1"
    assert page.send("clear").send("undo").link == link
    assert page.send("undo").status("Network answer") == "Nothing is drawn"


def test_a_bad_picture_keeps_the_one_before_and_a_link_owns_up(tab, tmp_path, digits):
    Image.fromarray((255 * digits.X[1234].clip(0, 1).reshape(20, 20)).astype(np.uint8)).resize((200, 200)).save(
        tmp_path / "two.png"
    )
    Image.new("L", (90, 90), 255).save(tmp_path / "blank.png")
    page = tab("/predictor").upload("picture", tmp_path / "two.png").upload("picture", tmp_path / "blank.png")
    assert "blank.png" in page.text("notices")
    assert page.status("Network answer") == "2"
    assert "cannot carry" in tab(page.link).text("notices")


def test_the_stages_of_framing_are_drawn_once_they_are_opened(tab):
    page = tab("/predictor?input=draw").send("stroke", "60,40,190,40,110,210")
    assert "<img" not in page.markup("input")
    again = tab(page.send("stages", 1).link)
    assert again.markup("input").count("<img") == 5
    assert "Stroke evened" in again.text("input")
    assert "Nothing is drawn" in again.send("clear").text("input")


def test_a_presented_quiz_mixes_the_digits_and_visits_each_once(tab):
    page, seen = tab("/predictor?show=disagree&present=1&open="), []
    pool = page.lesson.matching.tolist()
    for _ in pool:
        seen.append(page.send("move", 1).lesson.chosen)
    assert sorted(seen) == pool
    assert len(set(page.lesson.digits.y[seen[:6]])) > 3
    assert page.send("move", -1).lesson.chosen == seen[-2]


def test_undo_brings_back_the_drawing_that_a_copied_sample_replaced(tab):
    page = tab("/predictor?input=draw").send("stroke", "50,50,200,50,120,220").send("stroke", "80,130,190,130")
    drawn = page.lesson.ink
    page.send("input", "samples").send("alter")
    assert (page.lesson.ink, page.lesson.copy) == ((), page.lesson.chosen)
    assert (page.send("undo").lesson.ink, page.lesson.copy) == (drawn, None)


def test_a_dot_on_a_copied_sample_changes_a_few_pixels(tab, digits):
    x = tab("/predictor?input=draw&copy=1234").send("stroke", "20,20").lesson.writing.lines[0][0].ink.sample
    assert 0 < np.sum(abs(x - digits.X[1234]) > 0.01) < 17


def test_a_unit_that_is_off_has_no_activation_and_no_votes(tab):
    page = tab("/predictor?sample=2937&right_unit=3")
    assert max(float(bar.get("height")) for bar in page.find("bar", page.find("votes")[0])) > 10
    page.send("silence:right:3", 1)
    assert ", a = 0 " in page.text("right")
    assert 'aria-label="Hidden unit 3, activation 0.00"' in page.html
    assert {float(bar.get("height")) for bar in page.find("bar", page.find("votes")[0])} == {0}


@pytest.mark.parametrize(
    "event", [("mistake:bias", 1), ("model:right", "wide"), ("silence:right:3", 1), ("exercise", 1)]
)
def test_the_sample_on_show_stays_when_a_model_changes(tab, event):
    page = tab("/predictor?show=disagree")
    before = page.lesson.chosen
    assert page.send(*event).lesson.chosen == before == tab(page.link).lesson.chosen


def test_pixels_up_to_255_score_as_a_students_argmax_of_h_does(tab, digits):
    X, y = 255 * digits.X[digits.held_out], digits.y[digits.held_out]
    h = nncore.sigmoid(nncore.add_bias(X) @ thetalab.load_model("one-vs-all").thetas[0].T)
    assert np.mean(h.argmax(axis=1) == y) == 0.614
    assert tab("/predictor?mistakes=scale").status("One-vs-all accuracy") == "90.7% 61.4% held out"
    differs = np.flatnonzero(h.argmax(axis=1) != thetalab.load_model("one-vs-all").predict(X))[0]
    page = tab(f"/predictor?mistakes=scale&sample={np.flatnonzero(digits.held_out)[differs]}")
    assert page.status("One-vs-all answer")[0] == str(h[differs].argmax())


@pytest.mark.parametrize("sample", [3, 1499, 4444])
def test_the_wide_model_shows_its_six_strongest_votes(tab, digits, sample):
    net = thetalab.load_model("wide")
    votes = explain.votes(net, digits.X[sample])[:, net.predict(digits.X[sample])[0]]
    shown = map(int, re.findall(r"Hidden unit (\d+), activation", tab(f"/predictor?right=wide&sample={sample}").html))
    assert set(np.argsort(-abs(votes))[:6] + 1) <= set(shown)


def test_a_missing_picture_is_named_only_where_it_is_missed(tab):
    assert tab("/predictor?sample=1234&photo=1").text("notices") == ""
    assert "picture" in tab("/predictor?input=picture&photo=1").text("notices")


@pytest.mark.parametrize("path", ["predictor", "digits"])
def test_a_samples_number_does_not_give_its_covered_label_away(tab, path):
    page = tab(f"/{path}?sample=2937&present=1")
    assert not re.search("2937|538", page.text())
    assert "2937" in page.send("reveal", 2).text()


def test_nothing_is_held_out_is_said_only_where_it_is_true(tab):
    assert "nothing is held out" in tab("/predictor?exercise=1").text("hint")
    assert "nothing is held out" not in tab("/predictor?exercise=1&right=wide").text()
