import numpy as np
import pytest
from thetalab.data.race import LAST_STEP

from thetalab.data.points import PATTERNS, make_points

FRAMES = 15 * 30  # Fifteen seconds at the slowest frame rate that the benchmark accepts.


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_network_passes_95_per_cent_held_out(tab, pattern, seed):
    race = tab(f"/boundaries?data={pattern}&seed={seed}").lesson.race
    X, y = race.points.X[race.points.held_out], race.points.y[race.points.held_out]
    for _ in range(FRAMES):
        race.run((), LAST_STEP)
        assert not race.diverged
        if np.mean(race.runners[1].net.predict(X) == y) > 0.95:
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
    assert "overshoots" in page.status("Training")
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
    assert len(again.lesson.race.points.y) == 402
    for ours, theirs in zip(*(p.lesson.race.runners[1].net.thetas for p in (page, again)), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_new_degree_replays_the_run_and_leaves_the_network_as_it_was(tab):
    page = tab("/boundaries?step=200").finish()
    network = [page.frame["parts"][name] for name in ("plane-1", "costs-1")]
    page.send("setup:degree", 2).finish()
    assert page.status("One-vs-all accuracy") == "100% held out"
    assert [page.frame["parts"][name] for name in ("plane-1", "costs-1")] == network
