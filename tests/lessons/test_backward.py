"""Backward, the gradient on Gates, and activations on the pages."""

import re
from itertools import batched

import numpy as np
import pytest

import nncore
from nncore.learning import deltas


@pytest.mark.parametrize(("alpha", "word"), [(0.3, "slow"), (4, "settles"), (30, "too large")])
def test_descent_crawls_settles_or_overshoots(tab, alpha, word):
    assert word in tab(f"/backward?alpha={alpha}").status("Descent")


def test_the_path_ends_where_the_landscape_is_lowest(tab):
    across, down = map(float, tab("/backward?alpha=8").find("curve descent")[0].get("d").split()[-2:])
    assert [(across - 26) / 400 * 16 - 8, 8 - (down - 2) / 400 * 16] == pytest.approx([2, 2], abs=0.05)  # By symmetry.


@pytest.mark.parametrize("activation", nncore.ACTIVATIONS)
@pytest.mark.parametrize("query", ["preset=lecture", "preset=vehicles&output=softmax", "layers=2,3,2,2"])
def test_each_line_of_numpy_computes_its_step(tab, query, activation):
    page = tab(f"/backward?view=network&{query}&activation={activation}&example=1")
    net, X, Y = page.lesson.net, page.lesson.X[[1]], page.lesson.Y[[1]]
    forward, y = net.forward(X), [page.lesson.labels[1]]
    names = (
        {"np": np, "y": Y[0], "alpha": 0.3}
        | {f"a{j}": a[0] for j, a in enumerate(forward.a, 1)}
        | {f"Theta{j}": t for j, t in enumerate(net.thetas, 1)}
    )
    for step in range(1, page.lesson.last_step):
        exec(page.send("step", step).find("numpy")[0].text, names)
    for j, (delta, gradient) in enumerate(
        zip(deltas(net, forward, Y), nncore.numerical_gradient(net, X, y), strict=True), 1
    ):
        np.testing.assert_allclose(names[f"d{j + 1}"], delta[0], atol=1e-12)
        if activation != "relu":  # Some z are exactly 0 here, where it has no slope to measure.
            np.testing.assert_allclose(names[f"grad{j}"], gradient, atol=1e-5)


def test_taking_the_step_lowers_the_cost_and_a_wild_rate_stops_with_a_message(tab):
    before, after = map(float, re.findall(r"[\d.]+", tab("/backward?view=network&step=5").send("take").status("Cost")))
    assert after < before == pytest.approx(-np.log(1 - 0.885), abs=0.005)
    page = tab("/backward?view=network&step=9&layers=3,8,8,8,4&activation=linear&rate=10&taken=200")
    assert "without limit" in page.text("notices")
    assert np.isfinite(page.lesson.trained.thetas[0]).all()


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("", "It passes"),
        ("bugs=bias", "4 of 16"),
        ("bugs=slope", "12 of 16"),
        ("bugs=kept", "12 of 16"),
        ("epsilon=0", "too large"),
        ("epsilon=14", "too small"),
        ("bugs=bias&lam=0", "changes nothing"),
    ],
)
def test_the_check_fails_on_each_bug_and_on_a_bad_epsilon(tab, query, words):
    assert words in tab(f"/backward?view=check&{query}").status("Check")


def test_equal_weights_stay_twins_and_random_ones_learn(tab):
    page = tab("/backward?view=twins").send("play", 1).finish()
    assert "the same" in page.status("Equal weights") and "3 of 4" in page.status("Equal weights")
    assert "different" in page.status("Random weights") and "4 of 4" in page.status("Random weights")


def test_forward_hands_its_network_to_backward(tab):
    page = tab("/forward?layers=2,2,1&activation=tanh&example=2").send("weight:1:1:1", 7).send("step", 7)
    net = page.lesson.net
    assert page.send("backward").frame["page"] == "backward"
    assert (page.lesson.net.activation, page.lesson.example, page.lesson.net.thetas[0].tolist()) == (
        "tanh",
        2,
        net.thetas[0].tolist(),
    )


def test_following_the_arrows_by_hand_reaches_the_gate_and_the_button_takes_that_step(tab):
    page = tab("/?target=0111")
    assert page.status("Cost") == "J = (0.00 + 10.00 + 10.00 + 0.00) / 4 = 5.00"
    np.testing.assert_allclose(tab(page.link).send("descend").lesson.theta, [-28.5, 20.75, 20.75], atol=0.001)
    for _ in range(10):
        for i, arrow in enumerate(page.find("downhill")):
            way = {"Raise": 1, "Lower": -1, "J": 0}[arrow.get("aria-label").split()[0]]
            assert way == 0 or np.sign(float(re.search(r"h(-?[\d.]+)", arrow[0][0].get("d"))[1])) == way
            page.send(f"weight:{i}", page.lesson.net.thetas[0][0, i] + way)
    assert page.status("Gate") == "OR"


def test_with_no_activation_any_depth_draws_a_straight_line(tab):
    def bend(activation):
        page = tab(f"/boundaries?data=blobs&noise=1.5&hidden=8,8,8&activation={activation}&step=200").finish()
        line = np.array(re.findall(r"[\d.]+", page.find("boundary", "plane-1")[0].get("d")), float).reshape(-1, 2)
        return np.linalg.svd(line - line.mean(axis=0), compute_uv=False)[1] / len(line) ** 0.5

    assert bend("linear") < 0.1 < 2 < bend("relu")


def test_a_dead_unit_is_marked(tab):
    page = tab("/forward?activation=relu&step=3")
    assert (len(page.find("dead")), len(page.send("weight:1:1:0", -99).find("dead"))) == (0, 1)
    page = tab("/boundaries?activation=relu&hidden=4&changes=0:weight:1:2:0:-100")
    assert [unit.get("aria-label") for unit in page.tree("units").iter("g") if page.find("dead", unit)] == [
        "Unit 2 of layer 2"
    ]


def test_softmax_and_relu_reach_the_predictor_with_their_captions(tab):
    assert "sum to 1, so" in tab("/forward?preset=vehicles&step=7&output=softmax").text("step")
    page = tab("/train?model=network&hidden=25,15&activation=relu&output=softmax&step=20").finish()
    held_out = page.status("Accuracy").split()[2]
    assert float(held_out[:-1]) > 91
    assert page.send("predict").status("Network accuracy") == f"{held_out} held out"
    assert "softmax has scores that sum to 1" in page.text("footnote")
    assert 'data-download="my-network.mat"' not in page.open("/files?model=my-network").html


@pytest.mark.parametrize("batch", [0, 1])
def test_w_and_b_compute_the_same_pass(tab, batch):
    page = tab(f"/forward?wb=1&preset=vehicles&activation=relu&output=softmax&batch={batch}&step=0")
    net, X = page.lesson.net, page.lesson.X[: 4 if batch else 1]
    names = {"np": np, "X": X, "x": X[0]} | {f"Theta{j}": theta for j, theta in enumerate(net.thetas, 1)}
    for step in range(8):
        exec(page.send("step", step).find("numpy")[0].text, names)
    np.testing.assert_allclose(np.atleast_2d(names["A3" if batch else "a3"]), net.forward(X).output)
    assert np.ravel(names["answer"]).tolist() == net.predict(X).tolist()


@pytest.mark.parametrize("gate", ["AND", "OR", "NOR", "NAND"])
@pytest.mark.parametrize("held", range(3))
def test_the_neuron_learns_each_gate_whichever_weight_is_held(tab, gate, held):
    page = tab(f"/backward?gate={gate}&step=29")
    rows = (page.send("held", held) if held else page).find("errors-table")[0].iter("tr")
    table = [[float(page.words(cell).replace("−", "-")) for cell in row] for row in list(rows)[1:]]
    assert [round(h) for x1, x2, y, h, error in table] == [y for x1, x2, y, h, error in table]


def test_the_bottom_of_the_picture_is_not_called_learning(tab):
    assert "has not learned NAND: θ₀ is held at −3" in tab("/backward?gate=NAND&start=-3,-5,6.5").status("Descent")


@pytest.mark.parametrize("epsilon", range(15))
def test_the_check_marks_only_numbers_whose_digits_differ(tab, epsilon):
    page = tab(f"/backward?view=check&epsilon={epsilon}")
    for ours, measured in batched(page.find("brackets", "gradients"), 2, strict=True):
        for one, other in zip(ours, measured, strict=True):
            assert "wrong" not in other.get("class") or page.words(one) != page.words(other)


@pytest.mark.parametrize("bug", ["bias", "slope", "kept"])
def test_xnor_has_errors_to_follow_and_its_check_catches_each_bug(tab, bug):
    assert "It fails" in tab(f"/backward?view=check&preset=xnor&bugs={bug}").status("Check")
    assert "δ 0.000" not in tab("/backward?view=network&preset=xnor&step=3&example=1").text("network")
