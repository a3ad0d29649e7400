"""Every equation is read off the page and worked out again, from its digits alone."""

import random
import re
from itertools import pairwise
from math import exp, tanh

import numpy as np
import pytest

FUNCTIONS = {
    "sigmoid": lambda z: 1 / (1 + exp(min(-z, 700))),
    "tanh": tanh,
    "relu": lambda z: max(z, 0),
    "linear": float,
}


def number(text):
    return float(text.replace("−", "-"))


def holds(by_hand, sign, shown):
    """After "=" it rounds to what is shown. After "≈" it is near, and "=" would have been wrong or a close call."""
    last_place = 10.0 ** -(len(shown.partition(".")[2]) or 2)
    error = abs(by_hand - number(shown))
    return error <= last_place / 2 if sign == "=" else sign == "≈" and error > 0.49 * last_place


def check_chain(text, g=FUNCTIONS["sigmoid"]):
    """Such as "= g(−30 + 20·1) = g(−10) ≈ 0.0000". Each link is worked out from the one before."""
    links = re.findall(r"([=≈]) (g?)(.*?)(?= [=≈]|$)", text)
    for (_, squashed, left), (sign, still_squashed, right) in pairwise(links):
        value = eval(left.replace("−", "-").replace("·", "*"))
        assert holds(g(value) if squashed and not still_squashed else value, sign, right.strip("()")), text
    return len(links) - 1


def check_product(page):
    """The matrices on show, if they are a product."""
    (product,) = page.find("product")
    signs = [sign.text for sign in product.iter("i")]
    matrices = [
        np.reshape(
            [cell.get("value") or cell.text for cell in brackets], (-1, int(brackets.get("style").split(":")[1]))
        )
        for brackets in page.find("brackets", product)
    ]
    if signs[:1] != ["×"]:
        return 0
    left, right = (np.vectorize(number)(matrix) for matrix in matrices[:2])
    exact = [holds(value, "=", shown) for value, shown in zip((left @ right).flat, matrices[2].flat, strict=True)]
    assert all(exact) if signs[1] == "=" else signs[1] == "≈", page.link
    # Each factor is off by 0.005 at most.
    slack = 0.0051 * (abs(left).sum(axis=1)[:, None] + abs(right).sum(axis=0) + 1)
    assert (abs(left @ right - np.vectorize(number)(matrices[2])) <= slack).all()
    return 1


def weights(rng, count):
    kinds = [
        lambda: rng.randint(-30, 30),
        lambda: round(rng.uniform(-3, 3), rng.randint(1, 5)),
        lambda: rng.choice([0.1, 0.7, -0.8, 0, 999.5]),
    ]
    return ",".join(str(rng.choice(kinds)()) for _ in range(count))


@pytest.mark.parametrize("seed", range(4))
def test_gates(tab, seed):
    rng, checked = random.Random(seed), 0
    for _ in range(40):
        query = rng.choice(
            [
                f"theta={weights(rng, 3)}",
                f"theta={weights(rng, 9)}",
                f"target=0110&learn=network&step={rng.randrange(200)}",
            ]
        )
        page = tab(f"/?{query}&row={rng.randrange(4)}")
        checked += sum(check_chain(page.words(line[1])) for line in page.find("formulas")[0])
        for row in page.find("truth")[0].iterfind("tbody/tr"):
            z, h, out = map(number, map(page.words, row[-4:-1]))
            assert out == (z >= 0) == (h >= 0.5), page.link
    assert checked >= 80


@pytest.mark.parametrize("seed", range(4))
def test_forward(tab, seed):
    rng, checked = random.Random(seed), 0
    for _ in range(25):
        n, s, k = (rng.randint(1, 4) for _ in range(3))
        typed = f"layers={n},{s},{k}&theta={weights(rng, s * (n + 1) + k * (s + 1))}&x={weights(rng, 4 * n)}"
        page = tab(
            f"/forward?{rng.choice([typed, typed, 'preset=lecture', 'preset=vehicles'])}&batch={rng.randrange(2)}"
        )
        for step in (2, 5):
            page.send("step", step).send("example", rng.randrange(4))
            checked += check_product(page) + check_chain(page.words(page.find("equation")[0][-1]))
    assert checked == 100


def test_the_reader_notices_a_wrong_equals_sign():
    assert check_chain("= g(−1 + 3·0.73 − 2·0.27 + 1.5·0.92) ≈ g(2.04) ≈ 0.89") == 2
    with pytest.raises(AssertionError):
        check_chain("= g(−1 + 3·0.73 − 2·0.27 + 1.5·0.92) = g(2.04)")
