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
    links = [link for link in re.findall(r"([=≈←]) (g?)(.*?)(?= [=≈]|$)", text) if "δ" not in link[2]]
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
    if signs[-1:] not in (["="], ["≈"]):
        return 0
    value, *others = (np.vectorize(number)(matrix) for matrix in matrices[:-1])
    for sign, other in zip(signs, others, strict=False):
        factor = number(sign[2:-2]) if sign.endswith("·") else 1
        value = {"×": np.matmul, ".*": np.multiply, "+": np.add}.get(sign, np.subtract)(value, factor * other)
    exact = [holds(by_hand, "=", shown) for by_hand, shown in zip(value.flat, matrices[-1].flat, strict=True)]
    assert all(exact) or signs[-1] == "≈", page.link
    # Each number that went in is off by 0.005 at most.
    slack = 0.0051 * (1 + sum(abs(np.vectorize(number)(matrix)).sum() for matrix in matrices[:-1]))
    assert abs(value - np.vectorize(number)(matrices[-1])).max() <= slack, page.link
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
            z, h, *_loss, out = map(number, map(page.words, row[4 if page.lesson.has_hidden else 2 : -1]))
            assert out == (z >= 0) == (h >= 0.5), page.link
    assert checked >= 80


@pytest.mark.parametrize("seed", range(4))
def test_forward(tab, seed):
    rng, checked = random.Random(seed), 0
    for _ in range(25):
        activation = rng.choice(list(FUNCTIONS))
        n, s, k = (rng.randint(1, 4) for _ in range(3))
        typed = f"layers={n},{s},{k}&theta={weights(rng, s * (n + 1) + k * (s + 1))}&x={weights(rng, 4 * n)}"
        network = rng.choice([typed, typed, "preset=lecture", "preset=vehicles"])
        page = tab(f"/forward?{network}&batch={rng.randrange(2)}&wb={rng.randrange(2)}&activation={activation}")
        for step in (2, 5):
            page.send("step", step).send("example", rng.randrange(4))
            checked += check_product(page) + check_chain(
                page.words(page.find("equation")[0][-1]), FUNCTIONS[activation if step == 2 else "sigmoid"]
            )
    assert checked == 100


@pytest.mark.parametrize("seed", range(4))
def test_backward(tab, seed):
    rng, checked = random.Random(seed), 0
    for _ in range(10):
        n, s, k = (rng.randint(1, 4) for _ in range(3))
        theta = ",".join(f"{rng.uniform(-3, 3):.2f}" for _ in range(s * (n + 1) + k * (s + 1)))
        edge = f"{rng.randint(1, 2)},{rng.randint(1, 4)},{rng.randint(0, 4)}"
        network = f"layers={n},{s},{k}&theta={theta}&activation={rng.choice(list(FUNCTIONS))}&edge={edge}"
        start = ",".join(f"{rng.uniform(-8, 8):.1f}" for _ in range(3))
        links = [
            f"start={start}&held={rng.randrange(3)}&step={rng.randrange(30)}&alpha={rng.choice([0.1, 4, 30])}",
            f"view=check&{network}&epsilon={rng.randint(1, 8)}",
        ]
        for query in [
            *links,
            *(f"view=network&{network}&step={step}&example={rng.randrange(4)}" for step in range(1, 6)),
        ]:
            page = tab(f"/backward?{query}")
            checked += sum(
                check_chain(page.words(line)) for line in page.find("lines")[0] if line.find("b") is not None
            )
            checked += check_product(page) if "view=network" in query else 0
    assert checked >= 10 * (4 + 1 + 5 * 3)


def test_the_reader_notices_a_wrong_equals_sign():
    assert check_chain("= g(−1 + 3·0.73 − 2·0.27 + 1.5·0.92) ≈ g(2.04) ≈ 0.89") == 2
    with pytest.raises(AssertionError):
        check_chain("= g(−1 + 3·0.73 − 2·0.27 + 1.5·0.92) = g(2.04)")
