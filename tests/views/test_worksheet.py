from itertools import product

import numpy as np
import pytest

import nncore
from thetalab.homework.questions import TOPICS, make_quiz
from thetalab.views import worksheet


def answers(figure, name):
    return [float(text.get_text().replace("−", "-")) for text in figure.axes[0].texts if text.get_gid() == name]


@pytest.mark.parametrize("seed", range(8))
def test_the_printed_key_agrees_with_nncore(seed):
    quiz, rows = make_quiz(seed), list(product((0, 1), repeat=2))
    key, second = worksheet.draw(seed, TOPICS, key=True)
    for n in range(3):
        z, out = np.reshape(answers(key, f"table {n}"), (4, 2)).T
        assert z.tolist() == quiz.neurons[n].forward(rows).z[0].ravel().tolist()
        assert out.tolist() == quiz.neurons[n].predict(rows).tolist()
        assert 0 not in z
        assert nncore.Network([[answers(key, f"theta {n}")]]).predict(rows).tolist() == quiz.tables[n]
    forward = quiz.net.forward(quiz.x)
    for j in range(2):
        expected = np.column_stack([forward.z[j][0], forward.a[j + 1][0]]).ravel()
        np.testing.assert_allclose(answers(key, f"layer {j}"), expected, atol=0.0051)
    assert answers(key, "output") == quiz.net.predict(quiz.x).tolist()
    assert abs(forward.z[1][0, 0]) > 0.2  # Rounding by hand cannot change the output.
    h, a, (bias, *weights) = quiz.last.forward(quiz.hidden).output.item(), quiz.hidden, quiz.last.thetas[0][0]
    delta = h - quiz.y
    np.testing.assert_allclose(
        answers(second, "deltas"), [delta, *(delta * np.array(weights) * a * (1 - a))], atol=0.0051
    )
    gradient = delta * np.r_[1, a]
    np.testing.assert_allclose(answers(second, "step"), [*gradient, *([bias, *weights] - gradient)], atol=0.0051)


def test_the_sheet_has_no_answers_and_the_seed_fixes_it():
    assert not any(text.get_gid() for page in worksheet.draw(1, TOPICS, key=False) for text in page.axes[0].texts)
    assert worksheet.worksheet_pdf(1) == worksheet.worksheet_pdf(1) != worksheet.worksheet_pdf(2)


def test_the_page_gives_the_variants_in_one_file_and_their_key_in_another(tab):
    lesson = tab("/files?seed=5&variants=3").send("topic:weights", 0).send("topic:backward", 1).lesson
    sheets, key = (lesson.download(name) for name in ("worksheet-5.pdf", "worksheet-5-key.pdf"))
    assert sheets == worksheet.worksheet_pdf(5, 3, ["tables", "forward", "backward"]) != key
    assert sheets.count(b"/Type /Page ") == key.count(b"/Type /Page ") == 3
