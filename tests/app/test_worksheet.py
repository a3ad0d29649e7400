from itertools import product

import numpy as np
import pytest

import nncore
from thetalab.homework.questions import make_quiz
from thetalab.views import worksheet


def answers(figure, name):
    return [float(text.get_text().replace("−", "-")) for text in figure.axes[0].texts if text.get_gid() == name]


@pytest.mark.parametrize("seed", range(8))
def test_the_printed_key_agrees_with_nncore(seed):
    quiz, rows = make_quiz(seed), list(product((0, 1), repeat=2))
    key = worksheet.draw(quiz, seed, key=True)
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


def test_the_sheet_has_no_answers_and_the_seed_fixes_it():
    assert not any(text.get_gid() for text in worksheet.draw(make_quiz(1), 1, key=False).axes[0].texts)
    assert worksheet.worksheet_pdf(1) == worksheet.worksheet_pdf(1) != worksheet.worksheet_pdf(2)
