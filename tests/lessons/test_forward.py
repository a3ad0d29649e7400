import html
import re

import numpy as np
import pytest

import nncore
import thetalab


def matrices(page):
    """The matrices of the step on show, read back from its HTML."""
    return [
        np.array([float((cell.get("value") or cell.text).replace("−", "-")) for cell in brackets]).reshape(
            -1, int(brackets.get("style").split(":")[1])
        )
        for brackets in page.find("brackets", "step")
    ]


@pytest.mark.parametrize("batch", [0, 1])
@pytest.mark.parametrize(
    "query", ["preset=lecture", "preset=xnor", "preset=vehicles", "layers=8,8,1,5,8,3", "layers=2,1"]
)
def test_each_step_shows_the_forward_pass_and_its_numpy_line_computes_it(tab, query, batch):
    page = tab(f"/forward?{query}&batch={batch}&step=0&example=1")
    net, X = page.lesson.net, page.lesson.X[slice(None) if batch else slice(1, 2)]
    forward = net.forward(X)
    expected = [X.T]
    for j in range(len(net.thetas)):
        expected += [nncore.add_bias(forward.a[j]).T, forward.z[j].T, forward.a[j + 1].T]
    names = {"np": np, "X": X, "x": X[0]} | {f"Theta{j}": theta for j, theta in enumerate(net.thetas, 1)}
    for values in [*expected, None]:
        line = html.unescape(re.search(r'class="numpy">(.*?)</pre>', page.html)[1])
        exec(line, names)
        if values is not None:
            np.testing.assert_allclose(matrices(page)[-1], values, atol=0.0051, rtol=0.005)
            np.testing.assert_allclose(names[line.split()[0]].reshape(values.shape), values, atol=1e-12)
        page.send("move", 1)
    assert np.ravel(names["answer"]).tolist() == forward.answer.tolist()


def test_each_vehicle_wins_its_own_output(tab):
    page = tab("/forward").send("preset", "vehicles")
    assert [page.send("example", k).status("Step") for k in range(4)] == [
        f"The answer: {name}" for name in ("pedestrian", "car", "motorcycle", "truck")
    ]


def test_adding_units_and_layers_keeps_the_weights_that_were_typed(tab):
    page = tab("/forward").send("weight:1:2:3", "−7,5").send("size:1", 1).send("depth", 1).send("size:0", 1)
    assert page.lesson.net.sizes == (4, 4, 3, 1)
    assert page.lesson.net.thetas[0][1, 3] == -7.5


def test_revealing_z_keeps_a_covered(tab):
    page = tab("/forward?step=2&present=1").send("clicker", "next")
    assert page.status("Selected unit").endswith("?")
    assert page.send("clicker", "next").send("clicker", "next").status("Selected unit").endswith("0.73")


def test_the_four_outputs_plainly_do_not_sum_to_one(tab):
    lesson = tab("/forward?preset=vehicles").lesson
    assert (abs(lesson.net.forward(lesson.X).output.sum(axis=1) - 1) > 0.15).all()


@pytest.mark.parametrize("event", ["size:0", "size:1", "depth"])
def test_taking_away_and_adding_again_brings_back_what_was_typed(tab, event):
    page = (
        tab("/forward?layers=3,4,1")
        .send("weight:1:4:3", 7)
        .send("weight:2:1:4", -9)
        .send("input:0:2", 5)
        .send("unit", "2,1")
    )
    link = page.link
    assert page.send(event, -1).link != link
    assert page.send(event, 1).link == link


def test_z_that_is_zero_but_for_rounding_answers_one_and_nothing_else_prints_as_a_half(tab):
    page = tab("/forward?layers=2,1&theta=-0.8,0.1,0.7&x=1,1,0,0,0,0,0,0&step=4")
    assert [matrix.item() for matrix in matrices(page)] == [0.5, 1]
    page = tab("/forward?layers=2,1&theta=-1,2,2&x=0.245,0.25,0,0,0,0,0,0&step=4")
    assert [matrix.item() for matrix in matrices(page)] == [0.498, 0]


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("1.25", 1.25),
        ("0.125", 0.125),
        ("-100.5", -100.5),
        ("1/2", 0.5),
        ("−10", -10),
        ("7,5", 7.5),
        ("－２．５", -2.5),
    ],
)
def test_a_typed_weight_is_shown_whole(tab, text, weight):
    page = tab("/forward?step=2").type("weight:1:1:1", text)
    assert (matrices(page)[0][0, 1], page.text("notices")) == (weight, "")


@pytest.mark.parametrize(
    ("text", "notice"), [("2500", "−1000 to 1000"), ("1,000", "1000 or 1.000"), ("1/0", "a number"), ("2x", "a number")]
)
def test_a_weight_that_cannot_be_read_leaves_the_old_one(tab, text, notice):
    page = tab("/forward?step=2").type("weight:1:1:1", text)
    assert notice in page.text("notices")
    assert page.link == "/forward?step=2"


def test_an_input_that_is_gone_is_not_described(tab):
    page = tab("/forward?preset=vehicles&step=0")
    assert "heavy" in page.text()
    assert "heavy" not in page.send("size:0", -1).text()


def run_lines(page, net, digits):
    """Run each step's line of numpy. After it, every block that bears a variable's name must have that shape."""
    names = {"np": np, "X": digits.X, "y": digits.y} | {f"Theta{j}": theta for j, theta in enumerate(net.thetas, 1)}
    while True:
        exec(page.words(page.find("numpy")[0]), names)
        drawn = dict(re.findall(r"(\S+) (\(\d+,[ \d]*\))", page.find("figure", "step")[0].get("aria-label")))
        assert drawn == {name: str(eval(name, names).shape) for name in drawn} != {}
        yield names
        if "aria-disabled" in page.button("Next step").attrib:
            return
        page.press("Next step")


@pytest.mark.parametrize("own", [False, True])
def test_the_exercises_pass_has_numpys_shapes_and_numbers(tab, digits, tmp_path, own):
    page, net = tab("/files"), thetalab.load_model("network")
    if own:
        net = nncore.train_network(digits.X[::9], digits.y[::9], (12, 7), activation="relu", output="softmax")
        thetalab.write_weights(net, tmp_path / "mine.npz")
        page.upload("weights", tmp_path / "mine.npz")
    *_, names = run_lines(page.go("forward").press("Real digits").press("Another digit"), net, digits)
    row = page.lesson.sample
    assert page.status("Answer") == f"The largest is {names['p'][row]}."
    scores = re.findall(r"\d: ([\d.]+)", page.find("scores")[0].get("aria-label"))
    np.testing.assert_allclose(np.array(scores, float), names[f"A{len(net.sizes)}"][row], atol=0.0051)
    assert f"{100 * np.mean(names['p'] == digits.y):.2f}".rstrip("0") in page.press("Step back").text("step")
    assert ("loaded=1" in page.link) == own


@pytest.mark.parametrize("slip", ["bias", "transpose"])
def test_a_slip_shows_the_very_error_that_numpy_gives(tab, digits, slip):
    page = tab(f"/forward?exercise=1&step=0&slip={slip}")
    with pytest.raises(ValueError) as error:
        list(run_lines(page, thetalab.load_model("network"), digits))
    assert page.status("numpy’s error") == f"ValueError: {error.value}"
    assert "aria-disabled" in page.button("Next step").attrib
