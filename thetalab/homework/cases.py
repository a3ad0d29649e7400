"""A student's function is tried on these inputs. Each list begins with its smallest, and is the same every time.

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

HIDDEN, EXAMPLES = 25, 5000  # The exercise has this many hidden units, and this many examples.
NEAR_TIE = 1e-4  # Rounding might choose between two outputs that are this close.


class Sizes(Enum):
    """This says how many of the exercise's sizes a student's function takes for granted."""

    ANY = auto()  # The function works for any sizes.
    LAYERS = auto()  # It needs 400 pixels, 25 hidden units and 10 classes.
    LAYERS_AND_EXAMPLES = auto()  # It needs 5000 examples too.


@dataclass(frozen=True, eq=False)
class Case:
    """A case is one input: a network, examples X (m, n), classes y (m,) and λ. Each function takes a part of it."""

    net: Network
    X: Array
    y: Array
    lam: float = 0.0
    known: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def answer(self, rule: Callable[[Case], Any]) -> Any:
        """Return `rule(self)`, which is worked out only once for each rule."""
        if rule not in self.known:
            self.known[rule] = rule(self)
        return self.known[rule]

    def with_lam(self, lam: float) -> Case:
        """Return this case with another λ. The same λ gives the same object, so that its answers are kept too."""
        return self.known.setdefault(lam, replace(self, lam=lam))


def drawn(sizes: Sequence[int], m: int, lam: float = 0.0) -> Case:
    """Return a random case with these layer sizes and m examples. Numbers have one decimal, and keep z moderate."""
    rng = np.random.default_rng([*sizes, m])

    def numbers(largest: float, *shape: int) -> Array:
        return (rng.choice([-1, 1], shape) * rng.uniform(0.1, largest, shape)).round(1)

    net = Network([numbers(3 / np.sqrt(s + 3), t, s + 1) for s, t in pairwise(sizes)])
    X = numbers(2, m, sizes[0])
    y = rng.permutation(np.arange(m) % max(sizes[-1], 2))
    return Case(net, X, y, lam)


def as_in_the_exercise(sizes: Sizes, layers: Sequence[int], counts: Sequence[int]) -> list[Case]:
    """Return two cases with 400 pixels and then these layers. λ grows with m, so that the penalty always shows.

    `counts` are their numbers of examples, unless the function needs the exercise's 5000.
    """
    counts = counts if sizes is Sizes.LAYERS else (EXAMPLES, EXAMPLES)
    return [drawn((PIXELS, *layers), m, share * m) for m, share in zip(counts, (0.025, 0.2), strict=True)]


def first_without_penalty(cases: list[Case]) -> list[Case]:
    """Return the cases, with a copy of the first that has λ = 0 in front of them."""
    return [replace(cases[0], lam=0.0), *cases]


def of_z(z: Sequence[float] | Array) -> Case:
    """Return a case for a function of z alone. The case holds z as its X."""
    return Case(Network([[0, 1]]), np.array(z, float), np.zeros(0))


def sigmoid(sizes: Sizes) -> list[Case]:
    return [of_z([1, -2]), of_z([-20, -8, -4.6, 0, 4.6, 8, 20]), of_z(drawn((4, 1), 3).X)]


def softmax(sizes: Sizes) -> list[Case]:
    return [of_z([1, 2]), of_z([1, 2, 3, 4]), of_z([-12, 9, 11]), of_z(drawn((CLASSES, 1), 2).X[0])]


def exercises_own_test() -> Case:
    """Return the small case with which the course's exercise tests the regularised cost."""
    return Case(Network([[-2, -1, 1, 2]]), np.arange(1, 16).reshape(3, 5).T / 10, np.array([1, 0, 1, 0, 1]), 3.0)


def one_neuron(sizes: Sizes) -> list[Case]:
    """Return the cases for the cost and the gradient of logistic regression."""
    if sizes is not Sizes.ANY:
        return first_without_penalty(as_in_the_exercise(sizes, [1], (4, 30)))
    return [drawn((2, 1), 4), drawn((2, 1), 4, 2.0), exercises_own_test(), drawn((6, 1), 21, 0.1)]


def networks(sizes: Sizes) -> list[Case]:
    """Return the cases for the cost and the gradient of a network with one hidden layer."""
    if sizes is not Sizes.ANY:
        return first_without_penalty(as_in_the_exercise(sizes, [HIDDEN, CLASSES], (12, 30)))
    return [drawn((1, 4, 3), 6), drawn((1, 4, 3), 6, 2.0), drawn((3, 6, 5), 9, 3.0), drawn((6, 4, CLASSES), 20, 1.0)]


def nearly_blank(case: Case) -> Case:
    """Blank all pixels of the case but the first and the last, so that training is as quick as with two inputs."""
    case.X[:, 1:-1] = 0
    return case


def training(classes: Sequence[int], sizes: Sizes) -> list[Case]:
    """Return the cases for a function that trains, with these numbers of outputs.

    λ is large, so that a wrong penalty moves the minimum far. No line parts a class, so λ = 0 has a minimum too.
    """
    if sizes is not Sizes.ANY:
        return [nearly_blank(case) for case in as_in_the_exercise(sizes, classes[-1:], (80, 120))]
    return [drawn((2, K), m, lam) for K, m, lam in zip(classes, (25, 36, 80), (2.0, 5.0, 3.0), strict=True)]


def balanced(case: Case) -> Case:
    """Set the case's output biases so that every class wins sometimes. With random weights one would mostly win."""
    if len(case.net.thetas) > 1:
        biases = case.net.thetas[-1][:, 0]
        biases[:] = (biases - case.net.forward(case.X).z[-1].mean(axis=0)).round(1)
    return case


def without_ties(case: Case) -> Case:
    """Replace each example whose two best classes nearly tie with a copy of the clearest example."""
    h = case.net.forward(case.X).output
    scores = np.sort(h if h.shape[1] > 1 else np.hstack([h, 1 - h]), axis=1)
    lead = scores[:, -1] - scores[:, -2]
    case.X[lead < NEAR_TIE] = case.X[np.argmax(lead)]
    return case


def predictions(layers: Sequence[Sequence[int]], sizes: Sizes) -> list[Case]:
    """Return the cases for a function that predicts classes, with each of these lists of layer sizes.

    A class is a coarse answer, so it takes many examples to show a slip. The last sizes are the exercise's.
    """
    cases = as_in_the_exercise(Sizes.LAYERS if sizes is Sizes.ANY else sizes, layers[-1], (7, 300))
    if sizes is Sizes.ANY:
        small = zip((2, 2, 7), layers, (8, 40, 300), strict=True)
        cases = [*(drawn((n, *units), m) for n, units, m in small), cases[-1]]
    return [without_ties(balanced(case)) for case in cases]


def one_layer(sizes: Sizes) -> list[Case]:
    """Return the cases for `dense`: one example and one layer, whose g is the network's activation."""
    cases = [drawn(layers, 1) for layers in [(2, 4), (5, 3), (4, 2), (6, 9)]]
    kinds = ["sigmoid", "sigmoid", "tanh", "relu"]
    return [replace(case, net=Network(case.net.thetas, g)) for case, g in zip(cases, kinds, strict=True)]


def layer_after_layer(depth: int, sizes: Sizes) -> list[Case]:
    """Return the cases for `sequential`: one example, and `depth` layers after the input."""
    return [drawn(layers[: depth + 1], 1) for layers in [(2, 4, 6, 3, 5), (7, 5, 3, 9, 4), (12, 9, 7, 5, 3)]]


def saturated(case: Case) -> Case:
    """Return the case with output biases so large that every h rounds to 1."""
    *hidden, last = case.net.thetas
    return replace(case, net=Network([*hidden, np.insert(last[:, 1:], 0, 100, axis=1)]))


def far_out(case: Case) -> Case:
    """Return a case of z alone with 1000 added to each z, so that e^z overflows."""
    return of_z(case.X + 1000)


def far_out_both_ways(case: Case) -> Case:
    """Return a case of z alone with each z multiplied by 1000, so that e^z or e^(−z) overflows."""
    return of_z(case.X * 1000)


def as_uint8(case: Case) -> Case:
    """Return the case with its labels as uint8, which is the type that `loadmat` gives."""
    return replace(case, y=case.y.astype(np.uint8))
