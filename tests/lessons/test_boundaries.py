import numpy as np
import pytest

from thetalab.data.points import PATTERNS, make_points
from thetalab.training.plane_run import LAST_STEP

FRAMES = 15 * 30  # Fifteen seconds at the slowest frame rate that the benchmark accepts.


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_network_passes_95_per_cent_held_out(tab, pattern, seed):
    run = tab(f"/boundaries?data={pattern}&seed={seed}").lesson.run
    X, y = run.now.points.X[run.now.points.held_out], run.now.points.y[run.now.points.held_out]
    for _ in range(FRAMES):
        run.run((), LAST_STEP)
        assert not run.diverged
        if np.mean(run.now.nets[1].predict(X) == y) > 0.95:
            return
    pytest.fail("The network stayed at or below 95%.")


def test_the_spiral_has_400_points_and_one_and_a_half_turns_an_arm():
    points = make_points("spiral", 2, 0, 0.25, 0)
    angles = np.unwrap(np.arctan2(*points.X[points.y == 0].T[::-1]))
    assert (len(points.y), points.held_out.sum()) == (400, 100)
    assert np.ptp(angles) / (2 * np.pi) == pytest.approx(1.5, abs=0.01)


def test_a_line_cannot_ring_the_circle_but_quadratic_features_can(tab):
    assert int(tab("/boundaries?step=300").finish().status("One-vs-all accuracy").split("%")[0]) < 80
    page = tab("/boundaries?step=300&degree=2").finish()
    assert page.status("One-vs-all accuracy") == "100% held out"
    assert "80,200 quadratic terms" in page.text()
    assert "10,285 weights" in page.text()


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_rate_that_diverges_stops_with_a_message(tab, pattern):
    page = tab(f"/boundaries?data={pattern}&rate=30").send("play", 1).finish(most=300)
    assert "too large" in page.status("Training")
    assert "nan" not in page.text().lower()
    assert page.send("tune:rate", 0.03).send("rewind").send("play", 1).send("tick").frame["busy"]


def test_a_link_replays_points_rates_and_weights_changed_along_the_way(tab):
    page = tab("/boundaries?data=xor").send("play", 1)
    for event in [("point", "0.3,0.4"), ("tune:rate", 0.1), ("tune:lam", 0.01), ("point", "0.9,0.1")]:
        for _ in range(9):
            page.send("tick")
        page.send(*event)
    page.send("unit", "2,1").send("weight:1", 3).send("weight:1", 4).send("advance")
    assert page.link.count(":weight:") == 1
    again = tab(page.link).finish()
    assert len(again.lesson.run.now.points.y) == 402
    for ours, theirs in zip(*(p.lesson.run.now.nets[1].thetas for p in (page, again)), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_new_degree_replays_the_run_and_leaves_the_network_as_it_was(tab):
    page = tab("/boundaries?step=200").finish()
    network = [page.frame["parts"][name] for name in ("plane-1", "costs-1")]
    page.send("setup:degree", 2).finish()
    assert page.status("One-vs-all accuracy") == "100% held out"
    assert [page.frame["parts"][name] for name in ("plane-1", "costs-1")] == network


LONG = "/boundaries?data=spiral&changes=12000:point:-5:5:1,12000:rate:0.01&step=12500"


def test_a_change_during_a_replay_shows_at_once_and_the_replay_goes_on(tab):
    page = tab(LONG).send("tick").send("tune:lam", 0.1).send("point", "0.1,0.1")
    assert page.link.endswith("12000:point:-5:5:1,12000:rate:0.01&step=12500")
    assert "Replaying the run to step 12,500" in page.status("Training")
    assert page.tree().find(".//select[@aria-label='λ']/option[@selected]").text == "0.1"
    assert "301 training points" in page.html
    assert "301 training points" in page.send("play", 0).html


def test_a_weight_edited_during_a_replay_stops_it_and_shows_at_once(tab):
    page = tab(LONG).send("tick").send("unit", "2,1").send("weight:0", 4)
    assert not page.frame["busy"]
    assert page.lesson.run.now.nets[1].thetas[0][0, 0] == 4


def test_rewind_gives_the_same_run_again(tab):
    link = "/boundaries?data=xor&changes=10:rate:0.1,12:point:2:2:1,16:weight:1:1:0:3&step=40"
    page = tab(link).finish()
    end = page.html
    assert page.send("rewind").link == link.removesuffix("&step=40")
    for _ in range(40):
        page.send("advance")
    assert page.html == end


def test_an_edit_that_makes_the_cost_high_is_not_blamed_on_the_rate(tab):
    page = tab("/boundaries?rate=1&step=200").finish().send("unit", "4,1").send("weight:0", 20)
    assert max(page.lesson.run.now.costs) > 5
    page.send("play", 1)
    for _ in range(20):
        assert "too large" not in page.send("tick").status("Training")
    assert page.frame["busy"]


def test_a_smaller_rate_replaces_the_one_that_was_too_large(tab):
    page = tab("/boundaries?step=30").finish().send("tune:rate", 30).send("play", 1).finish(most=300)
    assert "too large" in page.status("Training")
    assert page.send("tune:rate", 0.1).finish().link == "/boundaries?changes=30:rate:0.1&step=30"


def test_pause_stops_a_replay_and_keeps_the_changes_to_come(tab):
    page = tab(LONG).send("tick")
    assert page.tree().find(".//button[@aria-label='Pause']") is not None
    assert not page.send("play", 0).frame["busy"]
    assert page.link == LONG.replace("12500", str(page.lesson.run.step))


@pytest.mark.parametrize("steps_since", [0, 30])
def test_undo_takes_back_a_point_as_if_it_had_never_been(tab, steps_since):
    page = tab("/boundaries?step=50").finish().send("point", "0.1,0.1")
    assert len(page.lesson.run.now.points.y) == 401
    for _ in range(steps_since):
        page.send("advance")
    page.send("undo").finish().send("advance")
    assert page.html == tab(f"/boundaries?step={51 + steps_since}").finish().html


def test_a_change_beyond_the_step_waits_for_it(tab):
    page = tab("/boundaries?data=xor&changes=100:point:2:2:1")
    assert "100:point:2:2:1" in page.link
    assert "a change at step 100" in page.status("Training")
    page.send("play", 1)
    while page.lesson.step < 100:
        assert len(page.lesson.run.now.points.y) == 400
        page.send("tick")
    assert page.lesson.run.now.points.X[-1].tolist() == [2, 2]


def test_what_does_not_fit_is_named_or_kept(tab):
    assert "does not have" in tab("/boundaries?hidden=2&changes=0:weight:1:5:0:1").text("notices")
    page = tab("/boundaries?classes=3&changes=0:point:1:1:2").send("classes", -1)
    assert len(page.lesson.run.now.points.y) == 400
    assert len(page.send("classes", 1).lesson.run.now.points.y) == 401


def test_a_small_lambda_is_shown_whole_and_two_quick_clicks_count_twice(tab):
    page = tab("/boundaries?lam=0.00001")
    assert page.tree().find(".//select[@aria-label='λ']/option[@selected]").text == "0.00001"
    fewer = page.tree().find(".//button[@aria-label='Fewer units in layer 2']").attrib
    assert page.send(fewer["data-send"], fewer["data-value"]).send(
        fewer["data-send"], fewer["data-value"]
    ).lesson.hidden == (6, 8)
