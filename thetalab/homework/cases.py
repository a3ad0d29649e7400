"""The inputs that a student's function is tried on. Each list begins with its smallest, and is the same every time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nncore import Array, Network
from thetalab.data.digits import CLASSES, PIXELS

LARGE_Z, UINT8 = "large z", "uint8"


class Case(NamedTuple):
    """Every function of the exercise is some part of a network's work on examples X (m, n) with classes y (m,)."""

    net: Network
    X: Array
    y: Array
    lam: float = 0.0
    trap: str = ""  # What is unusual about it, if anything.


def drawn(sizes: Sequence[int], m: int, lam: float = 0.0) -> Case:
    """Random numbers with one decimal, to be followed by hand, and of a size that keeps every z moderate."""
    rng = np.random.default_rng([*sizes, m])

    def numbers(largest: float, *shape: int) -> Array:
        return (rng.choice([-1, 1], shape) * rng.uniform(0.1, largest, shape)).round(1)

    net = Network([numbers(4 / np.sqrt(s + 3), t, s + 1) for s, t in pairwise(sizes)])
    return Case(net, numbers(2, m, sizes[0]), rng.permutation(np.arange(m) % max(sizes[-1], 2)), lam)


def as_uint8(case: Case) -> Case:
    """With the labels in the type that `loadmat` gives."""
    return case._replace(y=case.y.astype(np.uint8), trap=UINT8)


def balanced(case: Case) -> Case:
    """With output biases that give every class its turn. Behind random hidden units, one class mostly wins."""
    biases = case.net.thetas[-1][:, 0]
    biases[:] = (biases - case.net.forward(case.X).z[-1].mean(axis=0)).round(1)
    return case


def clear(case: Case) -> Case:
    """Without the examples whose two largest outputs are so close that rounding might choose between them."""
    second, first = np.sort(case.net.forward(case.X).output, axis=1)[:, -2:].T
    kept = first - second > 1e-4
    return case._replace(X=case.X[kept], y=case.y[kept])


def of_z(z: Sequence[float] | Array, trap: str = "") -> Case:
    """For a function of z alone, which it takes from X."""
    return Case(Network([[0, 1]]), np.array(z, float), np.zeros(0), trap=trap)


def sigmoid() -> list[Case]:
    return [of_z([1, -2]), of_z([-4.6, 0, 4.6]), of_z(drawn((4, 1), 3).X), of_z([-1000, 1000], LARGE_Z)]


def softmax() -> list[Case]:
    return [of_z([1, 2]), of_z([1, 2, 3, 4]), of_z(drawn((10, 1), 2).X[0]), of_z([1000, 1001], LARGE_Z)]


def one_neuron() -> list[Case]:
    """The fourth is the exercise's own test. In the last, both examples are right beyond doubt, and J is nearly 0."""
    X = np.arange(1, 16).reshape(3, 5).T / 10
    exercise = Case(Network([[-2, -1, 1, 2]]), X, np.array([1, 0, 1, 0, 1]), 3.0)
    sure = Case(Network([[0, 40]]), np.array([[1.0], [-1.0]]), np.array([1, 0]), trap=LARGE_Z)
    small = [drawn((1, 1), 3), drawn((1, 1), 3, 2.0), drawn((2, 1), 4, 1.0)]
    return [*small, exercise, drawn((6, 1), 20, 0.1), as_uint8(exercise), sure]


def one_vs_all() -> list[Case]:
    """λ is large, so that any optimiser reaches the minimum soon, and a wrong penalty moves it far."""
    return [drawn((1, 3), 6, 2.0), drawn((2, 4), 16, 5.0), drawn((2, CLASSES), 80, 3.0)]


def predictions(*hidden: int) -> list[Case]:
    """A class is a coarse answer, so it takes many examples to show a slip. The last have the digits' size."""
    shapes = [(2, 3, 3), (2, 3, 8), (5, 4, 30), (7, CLASSES, 200), (PIXELS, CLASSES, 60)]
    cases = [drawn((n, *(units + i for units in hidden), K), m) for i, (n, K, m) in enumerate(shapes)]
    return [clear(balanced(case) if hidden else case) for case in cases]


def networks() -> list[Case]:
    """In the last, two steps along x part the three classes beyond doubt."""
    sure = Network([[[0, 40], [-60, 40]], [[40, -80, 0], [-40, 80, -80], [-40, 0, 80]]])
    cases = [drawn((1, 2, 3), 4), drawn((1, 2, 3), 4, 2.0), drawn((3, 5, 3), 7, 3.0), drawn((6, 4, CLASSES), 20, 1.0)]
    return [*cases, as_uint8(cases[2]), Case(sure, np.array([[-1.0], [0.5], [3.0]]), np.arange(3), trap=LARGE_Z)]


def layers() -> list[Case]:
    """One example and one layer, whose g is the network's activation."""
    cases = [drawn(sizes, 1) for sizes in [(2, 3), (3, 3), (4, 2), (6, 9)]]
    kinds = ["sigmoid", "sigmoid", "tanh", "relu"]
    return [case._replace(net=Network(case.net.thetas, g)) for case, g in zip(cases, kinds, strict=True)]
