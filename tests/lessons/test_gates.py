from itertools import product

import pytest

import nncore
from thetalab.data import logic
from thetalab.training import gate_runs


@pytest.mark.parametrize("table", ["".join(bits) for bits in product("01", repeat=4)])
def test_each_of_the_16_names_means_its_table(tab, table):
    name = tab(f"/?target={table}").send("build").status("Gate")
    words = {
        "XOR": "a != b",
        "XNOR": "a == b",
        "NAND": "not (a and b)",
        "NOR": "not (a or b)",
        "AND": "a and b",
        "OR": "a or b",
    }
    expression = words.get(name, name.lower().replace("x₁", "a").replace("x₂", "b").replace("always", ""))
    assert "".join(str(int(eval(expression, {"a": a, "b": b}))) for a, b in product((0, 1), repeat=2)) == table


@pytest.mark.parametrize(("theta", "gate"), [("-20,20,20", "OR"), ("-0.8,0.1,0.7", "AND"), ("-19.96,20,20", "OR")])
def test_a_row_with_z_zero_gives_one(tab, theta, gate):
    page = tab(f"/?theta={theta}")
    assert page.status("Gate") == gate
    assert ("h is exactly ½" in page.text("table")) == (theta != "-19.96,20,20")
    assert theta.replace(",", " ").replace("-", "−") in page.text("network")
    assert "4 of 4" in tab(f"/?theta={theta}&target={'0111' if gate == 'OR' else '0001'}").text("target")


def test_sliders_move_the_selected_neuron_and_its_label_follows(tab):
    page = tab("/?gate=XNOR").send("unit", "2,1").send("weight:0", -10)
    assert "a₁: OR" in page.text("network")
    assert page.status("Gate") == "always 1"
    assert nncore.GATES["XNOR"].thetas[0][0, 0] == -30


def test_a_bad_number_keeps_the_weights(tab):
    page = tab("/?theta=-5,20,20").send("weight:1", "1e9")
    assert "−1000 to 1000" in page.text("notices")
    assert page.link == "/?theta=-5,20,20"


def test_one_neuron_is_shown_the_contradiction(tab):
    text = tab("/").send("flip", 0).text("target")
    assert "Target: XNOR · 3 of 4 rows match" in text
    assert "2θ₀ + θ₁ + θ₂ ≥ 0" in text
    assert "2θ₀ + θ₁ + θ₂ < 0" in text


def test_xnor_is_learned_within_three_starts_for_95_of_100_seeds():
    solved = 0
    for seed in range(100):
        attempts = (gate_runs.learn("1001", True, seed, start) for start in (1, 2, 3))
        if attempt := next((attempt for attempt in attempts if attempt.solved), None):
            assert attempt.steps[-1].net.predict(logic.ROWS).tolist() == [1, 0, 0, 1]
            solved += 1
    assert solved >= 95


def test_one_neuron_learns_the_14_that_it_can():
    assert [n for n in range(16) if not gate_runs.learn(f"{n:04b}", False, 0, 1).solved] == [0b0110, 0b1001]


def test_a_stalled_run_says_so_and_rewind_returns_to_the_same_start(tab):
    seed = next(seed for seed in range(100) if not gate_runs.learn("1001", True, seed, 1).solved)
    page = tab(f"/?target=1001&learn=network&seed={seed}")
    start = page.text("network")
    assert page.send("play", 1).finish().status("Learning") == "Try 1 has stopped improving."
    assert page.send("rewind").text("network") == start
    assert page.send("restart").status("Learning").startswith("Try 2")


def test_the_clicker_reveals_row_by_row_then_the_name_then_moves_on(tab):
    page = tab("/?present=1")
    for revealed in range(4):
        assert page.text("table").partition("= g(")[0].count("0.0000") == revealed
        assert "AND" not in page.text("network")
        page.send("clicker", "next")
    assert page.status("Gate") == "?"
    assert page.send("clicker", "next").status("Gate") == "AND"
    assert page.send("clicker", "next").link == "/?theta=-10,20,20&row=0&present=1"


def test_the_clicker_takes_a_target_from_the_question_to_a_learned_network(tab):
    page = tab("/?target=1001&present=1")
    assert "Target for (0,0): 1" in page.html
    assert "cannot" not in page.text("target")
    assert "cannot" in page.send("clicker", "next").text()
    assert page.send("clicker", "next").status("Gate") == "XNOR"
    assert "a₁ OR a₂" in page.text("network")
    assert page.send("clicker", "next").lesson.playing
    assert not page.send("tick").send("clicker", "next").lesson.playing
    assert page.send("clicker", "back").lesson.learn == "network"


def test_the_clicker_returns_from_the_learned_network_to_the_proof_and_leads_on_at_the_end(tab):
    page = tab("/?target=1001&present=1")
    for _ in range(3):
        page.send("clicker", "next").finish()
    assert "solved" in page.status("Learning")
    assert page.send("clicker", "next").frame["page"] == "forward"
    for _ in range(4):
        page.send("clicker", "back")
    assert "One sum cannot be both below 0 and at least 0." in page.text("target")


def test_changing_the_shape_and_back_keeps_the_weights(tab):
    page = tab("/?target=1001").send("build")
    link = page.link
    assert page.send("hidden", 0).send("hidden", 1).link == link


@pytest.mark.parametrize("target", [f"{n:04b}" for n in range(16)])
@pytest.mark.parametrize("gate", ["NOR", "XOR"])
def test_a_challenge_opens_unsolved_and_leaving_it_brings_the_weights_back(tab, gate, target):
    page = tab(f"/?gate={gate}&target={target}").send("challenge", 1)
    assert "Not yet" in page.status("Challenge")
    assert page.press("Leave the challenge").status("Gate") == gate


@pytest.mark.parametrize("target", ["0110", "1001"])
def test_a_network_for_xor_has_arrows_that_lead_there(tab, target):
    page = tab(f"/?target={target}").press("Network")
    assert "flat" not in page.markup("weights")
    for _ in range(15):
        page.press("Step downhill")
    assert "4 of 4" in page.text("target")


def test_steps_that_get_nowhere_say_so(tab):
    assert "almost flat" in tab(f"/?theta={','.join('0' * 9)}&target=0110").text("target")
    assert "almost flat" not in tab("/?target=0111").text("target")


def test_a_z_that_counts_as_zero_is_shown_as_zero(tab):
    assert "0.0000000" not in tab("/?target=0110&learn=neuron&step=999").text("table")


def test_a_challenge_hides_the_help_and_its_link_shows_whether_it_is_right(tab):
    page = tab("/?target=0111").send("challenge", 1)
    assert not {"build", "learn", "gate", "flip", "descend"} & {node.get("data-send") for node in page.tree().iter()}
    assert "Not yet" in tab(page.link).status("Challenge")
    assert "This is right" in tab(page.send("weight:0", -1).send("weight:1", 3).send("weight:2", 2).link).status(
        "Challenge"
    )


def test_the_line_slides_from_or_to_and_and_turns_about_its_middle(tab):
    page = tab("/?gate=OR").send("slide", "0.3,0.7,0.6125,0.3875")  # By half a unit along each axis.
    assert (page.link, page.status("Gate")) == ("/?theta=-30,20,20", "AND")
    page = tab("/?theta=-10,20,0").send("turn", "0.5,0.1,0.1,0.5")  # From twelve o'clock to nine.
    assert (page.link, page.status("Gate")) == ("/?theta=-10,0,20", "x₂")
    assert page.send("nudge:slide", 1).link == "/?theta=-11,0,20"
    assert not tab("/?theta=30,1,1").find("line-handles")


def test_an_input_flips_and_a_line_sets_its_own_weight(tab):
    page = tab("/?gate=XNOR").send("input", "1,1")
    assert page.lesson.row == 1
    assert len(page.find("edge quiet")) == 4  # From x₁ to both hidden units, and from those, which are off.
    assert page.send("wire:1,2,1", 7).link == "/?theta=-30,20,20,10,7,-20,-10,20,20&neuron=2&row=1"


def test_a_first_target_comes_without_the_gradient(tab):
    page = tab("/").send("flip", 1)
    assert not page.find("downhill") and "cost" not in page.text("table")
    assert page.press("Show the gradient").find("downhill")
    assert tab("/?target=0101").find("downhill")


def test_the_way_in_shows_once_and_only_at_the_bare_address(tab):
    def band(page, remembered=""):
        return bool(page.send("welcome:recall", remembered).find("welcome"))

    page = tab("/")
    assert band(page)
    assert page.send("weight:0", 3).find("welcome")  # It does not go from under a drag.
    assert page.press("Draw a digit").link == "/predictor?open=&input=draw"
    stored = page.tree().find(".//*[@data-remember='thetalab-welcome']").get("data-value")
    assert not band(tab("/"), stored)
    assert not any(band(tab(link)) for link in ("/?gate=OR", "/?present=1", "/?guide=week4", "/digits"))
