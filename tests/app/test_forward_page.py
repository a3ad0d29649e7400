import html
import re

import numpy as np
import pytest

import nncore


def matrices(page):
    """The matrices of the step on show, read back from its HTML."""
    found = []
    for columns, cells in re.findall(r'--columns:(\d+)">(.*?)</div>', page.frame["parts"]["step"]):
        entries = [a or b for a, b in re.findall(r'<input [^>]*? value="([^"]*)"|>([^<]+)</span>', cells)]
        found.append(np.array([float(entry.replace("−", "-")) for entry in entries]).reshape(-1, int(columns)))
    return found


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
    page = tab("/forward").send("weight:1:2:3", "−7,5").send("size:1", 4).send("depth", 2).send("size:0", 4)
    assert page.lesson.net.sizes == (4, 4, 3, 1)
    assert page.lesson.net.thetas[0][1, 3] == -7.5


def test_revealing_z_keeps_a_covered_and_the_last_answer_stays(tab):
    page = tab("/forward?step=2&present=1").send("clicker", "next")
    assert page.status("Selected unit").endswith("?")
    for _ in range(12):
        page.send("clicker", "next")
    assert 'class="cover"' not in page.html + page.send("clicker", "next").html


def test_the_four_outputs_plainly_do_not_sum_to_one(tab):
    lesson = tab("/forward?preset=vehicles").lesson
    assert (abs(lesson.net.forward(lesson.X).output.sum(axis=1) - 1) > 0.15).all()
