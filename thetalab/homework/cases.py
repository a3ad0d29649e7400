"""The inputs that a student's function is tried on. Each list begins with its smallest, and is the same every time.

No matrix is square, with or without its bias, because a square one would hide a forgotten transposition.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np

from nncore import Array, Network
from thetalab.data.digits import CLASSES, PIXELS

HIDDEN, EXAMPLES = 25, 5000  # The exercise's own hidden units, and its examples.
NEAR_TIE = 1e-4  # Rounding might choose between two outputs that are this close.


class Sizes(Enum):
    """How much of the exercise's sizes a function takes for granted."""

    ANY = auto()
    LAYERS = auto()
    LAYERS_AND_EXAMPLES = auto()


@dataclass(frozen=True, eq=False)
class Case:
    """Every function of the exercise is some part of a network's work on examples X (m, n) with classes y (m,)."""

    net: Network
    X: Array
    y: Array
    lam: float = 0.0
    known: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def answer(self, rule: Callable[[Case], Any]) -> Any:
        """What the rule gives for this case. It is worked out only once."""
        if rule not in self.known:
            self.known[rule] = rule(self)
        return self.known[rule]

    def with_lam(self, lam: float) -> Case:
        """The same examples with another λ. It is one case for each λ, so that its answers are kept too."""
        return self.known.setdefault(lam, replace(self, lam=lam))


def drawn(sizes: Sequence[int], m: int, lam: float = 0.0) -> Case:
    """Random numbers with one decimal, to be followed by hand, and of a size that keeps every z moderate."""
    rng = np.random.default_rng([*sizes, m])

    def numbers(largest: float, *shape: int) -> Array:
        return (rng.choice([-1, 1], shape) * rng.uniform(0.1, largest, shape)).round(1)

    net = Network([numbers(3 / np.sqrt(s + 3), t, s + 1) for s, t in pairwise(sizes)])
    return Case(net, numbers(2, m, sizes[0]), rng.permutation(np.arange(m) % max(sizes[-1], 2)), lam)


def as_in_the_exercise(sizes: Sizes, layers: Sequence[int], counts: Sequence[int]) -> list[Case]:
    """Cases with 400 pixels, these layers and these counts of examples. λ grows with m, so that it always shows."""
    counts = counts if sizes is Sizes.LAYERS else (EXAMPLES, EXAMPLES)
    return [drawn((PIXELS, *layers), m, share * m) for m, share in zip(counts, (0.025, 0.2), strict=True)]


def first_without_penalty(cases: list[Case]) -> list[Case]:
    return [replace(cases[0], lam=0.0), *cases]


def of_z(z: Sequence[float] | Array) -> Case:
    """A case for a function of z alone, which it takes from X."""
    return Case(Network([[0, 1]]), np.array(z, float), np.zeros(0))


def sigmoid(sizes: Sizes) -> list[Case]:
    return [of_z([1, -2]), of_z([-20, -8, -4.6, 0, 4.6, 8, 20]), of_z(drawn((4, 1), 3).X)]


def softmax(sizes: Sizes) -> list[Case]:
    return [of_z([1, 2]), of_z([1, 2, 3, 4]), of_z([-12, 9, 11]), of_z(drawn((CLASSES, 1), 2).X[0])]


def exercises_own_test() -> Case:
    return Case(Network([[-2, -1, 1, 2]]), np.arange(1, 16).reshape(3, 5).T / 10, np.array([1, 0, 1, 0, 1]), 3.0)


def one_neuron(sizes: Sizes) -> list[Case]:
    if sizes is not Sizes.ANY:
        return first_without_penalty(as_in_the_exercise(sizes, [1], (4, 30)))
    return [drawn((2, 1), 4), drawn((2, 1), 4, 2.0), exercises_own_test(), drawn((6, 1), 21, 0.1)]


def networks(sizes: Sizes) -> list[Case]:
    if sizes is not Sizes.ANY:
        return first_without_penalty(as_in_the_exercise(sizes, [HIDDEN, CLASSES], (12, 30)))
    return [drawn((1, 4, 3), 6), drawn((1, 4, 3), 6, 2.0), drawn((3, 6, 5), 9, 3.0), drawn((6, 4, CLASSES), 20, 1.0)]


def nearly_blank(case: Case) -> Case:
    """Only the first and the last pixel have ink, so that training is as quick as with two inputs."""
    case.X[:, 1:-1] = 0
    return case


def training(classes: Sequence[int], sizes: Sizes) -> list[Case]:
    """λ is large, so that a wrong penalty moves the minimum far. No line parts a class, so λ = 0 has a minimum too."""
    if sizes is not Sizes.ANY:
        return [nearly_blank(case) for case in as_in_the_exercise(sizes, classes[-1:], (80, 120))]
    return [drawn((2, K), m, lam) for K, m, lam in zip(classes, (25, 36, 80), (2.0, 5.0, 3.0), strict=True)]


def balanced(case: Case) -> Case:
    """The output biases give every class its turn. Behind random hidden units, one class would mostly win."""
    if len(case.net.thetas) > 1:
        biases = case.net.thetas[-1][:, 0]
        biases[:] = (biases - case.net.forward(case.X).z[-1].mean(axis=0)).round(1)
    return case


def clear(case: Case) -> Case:
    """An example whose answer is nearly a tie gives way to a copy of the clearest one."""
    h = case.net.forward(case.X).output
    second, first = np.sort(h if h.shape[1] > 1 else np.hstack([h, 1 - h]), axis=1)[:, -2:].T
    case.X[first - second < NEAR_TIE] = case.X[np.argmax(first - second)]
    return case


def predictions(layers: Sequence[Sequence[int]], sizes: Sizes) -> list[Case]:
    """A class is a coarse answer, so it takes many examples to show a slip. The last layers are the exercise's."""
    cases = as_in_the_exercise(Sizes.LAYERS if sizes is Sizes.ANY else sizes, layers[-1], (7, 300))
    if sizes is Sizes.ANY:
        small = zip((2, 2, 7), layers, (8, 40, 300), strict=True)
        cases = [*(drawn((n, *units), m) for n, units, m in small), cases[-1]]
    return [clear(balanced(case)) for case in cases]


def one_layer(sizes: Sizes) -> list[Case]:
    """Each has one example and one layer, whose g is the network's activation."""
    cases = [drawn(layers, 1) for layers in [(2, 4), (5, 3), (4, 2), (6, 9)]]
    kinds = ["sigmoid", "sigmoid", "tanh", "relu"]
    return [replace(case, net=Network(case.net.thetas, g)) for case, g in zip(cases, kinds, strict=True)]


def layer_after_layer(depth: int, sizes: Sizes) -> list[Case]:
    return [drawn(layers[: depth + 1], 1) for layers in [(2, 4, 6, 3, 5), (7, 5, 3, 9, 4), (12, 9, 7, 5, 3)]]


def saturated(case: Case) -> Case:
    """The output biases are so large that every h rounds to 1."""
    *hidden, last = case.net.thetas
    return replace(case, net=Network([*hidden, np.insert(last[:, 1:], 0, 100, axis=1)]))


def far_out(case: Case) -> Case:
    """A case of z alone is moved to where e^z overflows."""
    return of_z(case.X + 1000)


def far_out_both_ways(case: Case) -> Case:
    return of_z(case.X * 1000)


def as_uint8(case: Case) -> Case:
    """The labels have the type that `loadmat` gives."""
    return replace(case, y=case.y.astype(np.uint8))
