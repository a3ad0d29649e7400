import re
from decimal import ROUND_HALF_UP, Decimal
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
    assert answers(key, "output") == quiz.net.predict(quiz.x).tolist()
    assert abs(forward.z[1][0, 0]) > 0.2  # Rounding by hand cannot change the output.
    assert answers(key, "layer 1") == pytest.approx([forward.z[1][0, 0], forward.output[0, 0]], abs=0.03)
    gradient = nncore.gradient(quiz.last, quiz.hidden, [quiz.y])[0][0]
    assert answers(second, "step")[:3] == pytest.approx(gradient, abs=0.011)


def exactly(number):
    return Decimal(str(number))


def rounded(number):
    return float(number.quantize(Decimal("0.01"), ROUND_HALF_UP))


@pytest.mark.parametrize("seed", range(5, 25))
def test_the_key_follows_from_the_printed_numbers(seed):
    quiz, (key,) = make_quiz(seed), worksheet.draw(seed, ["forward", "backward"], key=True)
    a = quiz.x.tolist()
    for j, theta in enumerate(quiz.net.thetas):
        z = [rounded(sum(exactly(w) * exactly(x) for w, x in zip(row, [1, *a], strict=True))) for row in theta]
        a = [rounded(1 / (1 + (-exactly(each)).exp())) for each in z]
        assert answers(key, f"layer {j}") == np.column_stack([z, a]).ravel().tolist()
    [h] = re.findall(r"h\(x\) = ([\d.]+)", " ".join(text.get_text() for text in key.axes[0].texts))
    delta, hidden, theta = exactly(h) - quiz.y, [*map(exactly, quiz.hidden)], [*map(exactly, quiz.last.thetas[0][0])]
    errors = [rounded(delta * w * a * (1 - a)) for w, a in zip(theta[1:], hidden, strict=True)]
    gradient = [rounded(delta * a) for a in [1, *hidden]]
    assert answers(key, "deltas") == [float(delta), *errors]
    assert answers(key, "step") == [*gradient, *(float(w - exactly(g)) for w, g in zip(theta, gradient, strict=True))]


def test_the_sheet_has_no_answers_and_the_seed_fixes_it():
    assert not any(text.get_gid() for page in worksheet.draw(1, TOPICS, key=False) for text in page.axes[0].texts)
    assert worksheet.worksheet_pdf(1) == worksheet.worksheet_pdf(1) != worksheet.worksheet_pdf(2)


def test_the_page_gives_the_variants_in_one_file_and_their_key_in_another(tab):
    lesson = tab("/files?seed=5&variants=3").send("topic:weights", 0).send("topic:backward", 1).lesson
    sheets, key = (lesson.download(name) for name in ("worksheet-5.pdf", "worksheet-5-key.pdf"))
    assert sheets == worksheet.worksheet_pdf(5, 3, ["tables", "forward", "backward"]) != key
    assert sheets.count(b"/Type /Page ") == key.count(b"/Type /Page ") == 3
