"""The functions that students write: how each is called, and what nncore says that it should give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import nncore
from nncore import Array
from nncore.network import weighted_sum
from thetalab.homework import cases
from thetalab.homework.cases import Case

type Arguments = dict[str, Any]


@dataclass(frozen=True)
class Style:
    """One of the usual ways to pass the same numbers in and out."""

    note: str = ""
    labels: Callable[[Array, int], Array] = lambda y, K: y  # How classes from 0 to K − 1 are written.
    order: Any = "C"  # How matrices are unrolled.
    columns: tuple[str, ...] = ()  # The vectors that it wants as columns.
    matrices: bool = False
    last_resort: bool = False  # It would hide a slip of shapes, so it counts only if the plain call raises.

    def unrolled(self, matrices: list[Array]) -> Array:
        return np.concatenate([np.ravel(matrix, self.order) for matrix in matrices])

    def shaped(self, name: str, value: Any) -> Any:
        """An argument in this style, as a copy that the student's function is free to spoil."""
        if not isinstance(value, np.ndarray):
            return value
        value = value[:, None] if name in self.columns and value.ndim == 1 else value
        return np.atleast_2d(value).copy().view(np.matrix) if self.matrices else value.copy()

    def written(self, part: str, value: Any, case: Case) -> Array:
        """A part of the answer in this style."""
        if part == "gradient":
            return self.unrolled(value)
        return self.labels(value, case.net.sizes[-1]) if part == "classes" else np.asarray(value)


def both(first: list[Style], second: list[Style]) -> list[Style]:
    """Every style of the first list with every style of the second. Each list begins with the plain one."""
    plain = vars(Style())
    changes = [{key: value for key, value in vars(style).items() if value != plain[key]} for style in second]
    return [
        replace(style, **change | {"note": f"{style.note} {change.get('note', '')}".strip()})
        for change, style in product(changes, first)
    ]


PLAIN = Style()
FROM_ONE = Style("It counts classes from 1.", lambda y, K: y + 1)
TEN_IS_ZERO = Style("It counts classes from 1, and answers 0 for 10.", lambda y, K: (y + 1) % 10)
ZERO_IS_LAST = Style("It reads the largest label as class 0.", lambda y, K: np.where(y == 0, K, y))
ONE_HOT = Style("It needs y as one-hot rows.", nncore.one_hot)
BY_COLUMNS = Style("It unrolls column by column.", order="F")
SHAPES = [
    PLAIN,
    Style("It needs y as a column, (m, 1): with y of shape (m,) it goes wrong.", columns=("y",)),
    Style("It needs its vectors as columns.", columns=("y", "theta", "params"), last_resort=True),
    Style("It needs its arguments as np.matrix.", columns=("y",), matrices=True, last_resort=True),
]

# The parts that an answer can have.
RIGHT: dict[str, Callable[[Case], Any]] = {
    "g(z)": lambda c: nncore.sigmoid(c.X),
    "scores": lambda c: nncore.softmax(c.X),
    "J": lambda c: nncore.cost(c.net, c.X, c.y, c.lam),
    "gradient": lambda c: nncore.gradient(c.net, c.X, c.y, c.lam),
    "all_theta": lambda c: nncore.train_one_vs_all(c.X, c.y, c.lam).thetas[0],
    "classes": lambda c: c.net.predict(c.X),
    "a_out": lambda c: nncore.ACTIVATIONS[c.net.activation].g(weighted_sum(c.net.thetas[0], c.X[0])),
}


def neuron_arguments(c: Case, style: Style) -> Arguments:
    return {"theta": c.net.thetas[0][0], "X": nncore.add_bias(c.X), "y": c.y, "lam": c.lam}


def one_vs_all_arguments(c: Case, style: Style) -> Arguments:
    K = c.net.sizes[-1]
    return {"X": c.X, "y": style.labels(c.y, K), "num_labels": K, "lam": c.lam}


def network_arguments(c: Case, style: Style) -> Arguments:
    n, hidden, K = c.net.sizes
    sizes = {"inputs": n, "hidden": hidden, "num_labels": K}
    return {"params": style.unrolled(c.net.thetas), **sizes, "X": c.X, "y": style.labels(c.y, K), "lam": c.lam}


def dense_arguments(c: Case, style: Style) -> Arguments:
    (theta,) = c.net.thetas
    return {"a_in": c.X[0], "W": theta[:, 1:].T, "b": theta[:, 0], "g": nncore.ACTIVATIONS[c.net.activation].g}


@dataclass(frozen=True)
class Exercise:
    part: str  # What it must give. J may come with its gradient, and the gradient with J.
    cases: Callable[[], list[Case]]
    arguments: Callable[[Case, Style], Arguments]
    styles: list[Style]
    tolerance: float = 1e-5


PREDICTING = both([PLAIN, FROM_ONE, TEN_IS_ZERO], [PLAIN, SHAPES[-1]])
EXERCISES = {
    "sigmoid": Exercise("g(z)", cases.sigmoid, lambda c, style: {"z": c.X}, [PLAIN]),
    "softmax": Exercise("scores", cases.softmax, lambda c, style: {"z": c.X}, [PLAIN]),
    "cost": Exercise("J", cases.one_neuron, neuron_arguments, SHAPES),
    "gradient": Exercise("gradient", cases.one_neuron, neuron_arguments, SHAPES),
    "one_vs_all": Exercise(
        "all_theta", cases.one_vs_all, one_vs_all_arguments, both([PLAIN, FROM_ONE, ZERO_IS_LAST], SHAPES[:2]), 0.03
    ),
    "predict_one_vs_all": Exercise(
        "classes", cases.predictions, lambda c, style: {"all_theta": c.net.thetas[0], "X": c.X}, PREDICTING
    ),
    "predict": Exercise(
        "classes",
        partial(cases.predictions, 3),
        lambda c, style: {"Theta1": c.net.thetas[0], "Theta2": c.net.thetas[1], "X": c.X},
        PREDICTING,
    ),
    "network_cost": Exercise(
        "J", cases.networks, network_arguments, both(both([PLAIN, FROM_ONE, ONE_HOT], [PLAIN, BY_COLUMNS]), SHAPES)
    ),
    "dense": Exercise("a_out", cases.layers, dense_arguments, [PLAIN]),
}
