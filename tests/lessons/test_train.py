"""The Train page."""

import re
import time

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from thetalab.engine import room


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
    assert page.send("step", 5).status("Accuracy") == early != late
    assert early.endswith(page.send("predict").status("Network accuracy"))
    stranger = tab(page.link)
    assert "cannot carry" in stranger.text("notices")
    assert "Your network" not in stranger.text()


def test_optimisers_head_for_the_same_cost(tab):
    page = tab("/train?model=one-vs-all&examples=200&open=optimisers&compare=1")
    while page.send("tick").frame["busy"]:
        time.sleep(page.frame["pace"] / 1000)
    descent, tnc, default = (curve.costs for curve in page.lesson.section.comparison.curves.values())
    assert [descent[0], tnc[0], default[0]] == pytest.approx([10 * np.log(2)] * 3, rel=1e-5)  # All from θ = 0.
    assert tnc[-1] == pytest.approx(default[-1], rel=1e-3)
    assert default[-1] * (1 - 1e-5) < descent[-1] < descent[len(default)]
    assert default[-1] < descent[len(default)] < descent[0] == pytest.approx(10 * np.log(2))


def test_one_vs_alls_lambda_leaves_the_networks_run_alone(tab):
    page = tab("/train?model=network&step=30").finish()
    run, model = page.markup("scores"), page.visitor.workspace.own_models["my-network"]
    page.send("model", "one-vs-all").send("exponent", 2).send("model", "network")
    assert page.markup("scores") == run == tab(page.link).finish().markup("scores")
    assert page.visitor.workspace.own_models["my-network"] is model


def test_a_lambda_that_flattens_the_network_is_named_as_the_cause(tab):
    page = tab("/train?model=network&lam=1000&step=200").finish()
    assert page.lesson.network_lam == 1000  # In a link of version 1, λ is the network's too.
    assert "λ is so large" in page.status("Training")


def test_each_press_of_step_is_one_step(tab):
    page = tab("/train?model=network&step=48").finish()
    seen = [(page.send("advance").text("toolbar"), page.markup("weights")) for _ in range(4)]
    assert [re.search(r"Step (\d+)", toolbar)[1] for toolbar, _ in seen] == ["49", "50", "51", "52"]
    assert len({weights for _, weights in seen}) == 4


@pytest.mark.parametrize("examples", [100, 500])
def test_no_lambda_scores_as_scikit_learn_does(tab, digits, examples):
    page = tab(f"/train?model=one-vs-all&examples={examples}&lam=0").finish()
    seen, held = page.lesson.section.source.seen, digits.held_out
    theirs = OneVsRestClassifier(LogisticRegression(alpha=0)).fit(digits.X[seen], digits.y[seen])
    ours = float(page.status("Accuracy").split()[2].rstrip("%")) / 100
    assert ours == pytest.approx(theirs.score(digits.X[held], digits.y[held]), abs=0.015)


def test_captions_are_true_and_eight_gets_its_article(tab):
    assert "Is it an 8?" in tab("/train?digit=8").text()
    assert "as well as" not in tab("/train?model=network&activation=linear&step=1").text()


def test_only_training_replaces_the_visitors_model(tab):
    def mine():
        return page.open(predictor).status("Network accuracy")

    page = tab("/train?model=network&hidden=9&step=6").finish().press("Try it in the predictor")
    predictor, accuracy = page.link, page.status("Network accuracy")
    page.open("/train?model=network&step=2").finish().send("model", "one-vs-all").send("model", "network").finish()
    assert mine() == accuracy
    page.go("train").press("Step")
    assert mine() != accuracy


def test_in_a_class_a_large_run_keeps_only_its_share(tab, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    monkeypatch.setattr(room, "MAX_RUN_BYTES", 500_000)
    page = tab("/train?model=network&hidden=100&step=200").finish()
    assert "stops at 3 steps" in page.status("Training")
    assert len(page.lesson.section.run.steps) == 4
