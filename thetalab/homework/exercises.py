"""These are the functions that students write: their names, how each is called, and what nncore says each gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import nncore
from nncore.activations import sigmoid_slope
from nncore.network import weighted_sum
from thetalab.data.digits import CLASSES
from thetalab.homework import cases, styles
from thetalab.homework.cases import HIDDEN, Case, Sizes
from thetalab.homework.roles import spelling
from thetalab.homework.styles import (
    ADDS_ONES,
    FROM_ONE,
    GIVEN_ONES,
    ONE_HOT,
    ORDERS,
    PLAIN,
    SHAPES,
    SIZES,
    Style,
    every,
)
from thetalab.locale import N_

# Each part that a function's result can have, with the rule that gives its right value for a case.
RIGHT: dict[str, Callable[[Case], Any]] = {
    "g(z)": lambda c: nncore.sigmoid(c.X),
    "g′(z)": lambda c: sigmoid_slope(nncore.sigmoid(c.X)),
    "scores": lambda c: nncore.softmax(c.X),
    "J": lambda c: nncore.cost(c.net, c.X, c.y, c.lam),
    "gradient": lambda c: nncore.gradient(c.net, c.X, c.y, c.lam),
    "theta": lambda c: nncore.train_one_vs_all(c.X, c.y, c.lam).thetas[0][-c.net.sizes[-1] :],
    "classes": lambda c: c.net.predict(c.X),
    "a_out": lambda c: nncore.ACTIVATIONS[c.net.activation].g(weighted_sum(c.net.thetas[0], c.X[0])),
    "h": lambda c: c.net.forward(c.X).output,
}
NEAR_MINIMUM = 0.03  # How far from the best weights an optimiser may stop.


class Trap(NamedTuple):
    """A trap is an input that the course never asks about. A right function that fails on it earns a tip."""

    made_from: Callable[[Case], Case]
    tip: str
    exact: bool = False  # Whether the result must be right. Otherwise it must only be finite, as a clipped one is.


EXP_OVERFLOWS = Trap(
    cases.far_out_both_ways,
    N_("Tip: it goes wrong at z = ±1000, because e^z is too large for a computer once z > 709."),
)
SOFTMAX_OVERFLOWS = Trap(
    cases.far_out,
    N_("Tip: softmax goes wrong once a z is over 709, where e^z overflows. First subtract the largest z from each z."),
)
LOG_OF_ZERO = Trap(
    cases.saturated,
    N_("Tip: a computer rounds h to 1 once z > 37, and then log(1 − h) is log 0. Keep h away from 0 and 1."),
)
UINT8_WRAPS = Trap(
    cases.as_uint8,
    N_("Tip: loadmat gives y as uint8, in which −1 is 255, and then it goes wrong. First convert y to int."),
    exact=True,
)


@dataclass(frozen=True)
class Exercise:
    """An exercise is one function to write: what it must give, the cases that try it, and the ways to call it."""

    part: str  # The key in RIGHT of what the function must give. J and the gradient may come together.
    cases: Callable[[Sizes], list[Case]]
    forms: Sequence[Sequence[str]]  # Each form lists the arguments' keys in ROLES. The first is the documented one.
    styles: list[Style]
    extras: Sequence[str] = ()  # The function may also ask for these roles, by its parameters' names.
    traps: Sequence[Trap] = ()
    tolerance: float = 1e-5
    needs_penalty: bool = False  # Whether a function that takes no λ is unfinished.


def forms(*calls: str) -> list[list[str]]:
    """Return the roles of each call, such as "X y lam", as a list, and then each of those lists without λ."""
    whole = [call.split() for call in calls]
    return whole + [[role for role in form if role != "lam"] for form in whole if "lam" in form]


def sequential(depth: int) -> Exercise:
    """Return the exercise of passing one example through `depth` layers, each given as W and b."""
    weights = " ".join(f"W{j} b{j}" for j in range(1, depth + 1))
    kinds = every([PLAIN, styles.ROWS], styles.KINDS)
    return Exercise("h", partial(cases.layer_after_layer, depth), forms(f"a_in {weights}"), kinds)


COUNTS = ("m", "inputs", "num_labels")
DESCENT = (*COUNTS, "start", "rate", "steps")
PREDICTING = [PLAIN, styles.MATRICES]

SIGMOID = Exercise("g(z)", cases.sigmoid, forms("z"), [PLAIN], traps=[EXP_OVERFLOWS])
SOFTMAX = Exercise("scores", cases.softmax, forms("z"), [PLAIN, styles.ROWS], traps=[SOFTMAX_OVERFLOWS])
COST = Exercise(
    "J",
    cases.one_neuron,
    forms("theta X y lam", "X y w b lam"),
    every(SIZES, SHAPES, GIVEN_ONES),
    ("m", "inputs"),
    [LOG_OF_ZERO, UINT8_WRAPS],
)
GRADIENT = replace(COST, part="gradient")
LOGISTIC_REGRESSION = Exercise(
    "theta",
    partial(cases.training, (1, 1, 1)),
    forms("X y lam"),
    every(SIZES, SHAPES, GIVEN_ONES),
    DESCENT,
    tolerance=NEAR_MINIMUM,
)
ONE_VS_ALL = replace(
    LOGISTIC_REGRESSION,
    cases=partial(cases.training, (5, 6, CLASSES)),
    forms=forms("X y num_labels lam", "X y lam"),
    styles=every(
        SIZES, [PLAIN, styles.Y_COLUMN, styles.MATRICES], ADDS_ONES, [PLAIN, FROM_ONE, styles.ZERO_IS_LAST, ONE_HOT]
    ),
)
PREDICT_ONE_NEURON = Exercise(
    "classes",
    partial(cases.predictions, [(1,), (1,), (1,)]),
    forms("theta X", "X w b"),
    every(SIZES, [PLAIN, styles.COLUMNS, styles.ROWS, styles.MATRICES], GIVEN_ONES),
    (*COUNTS, "y"),
)
PREDICT_ONE_VS_ALL = replace(
    PREDICT_ONE_NEURON,
    cases=partial(cases.predictions, [(5,), (6,), (CLASSES,)]),
    forms=forms("all_theta X"),
    styles=every(
        SIZES, PREDICTING, ADDS_ONES, [PLAIN, FROM_ONE, styles.TEN_IS_ZERO, styles.ZERO_IS_LAST, styles.ZERO_IS_TEN]
    ),
)
PREDICT = Exercise(
    "classes",
    partial(cases.predictions, [(5, 4), (6, 4), (HIDDEN, CLASSES)]),
    forms("Theta1 Theta2 X", "params X"),
    every(SIZES, PREDICTING, ADDS_ONES, [PLAIN, FROM_ONE, styles.TEN_IS_ZERO], ORDERS),
    (*COUNTS, "hidden", "y"),
)
NETWORK_COST = Exercise(
    "J",
    cases.networks,
    forms("params inputs hidden num_labels X y lam", "params X y lam", "Theta1 Theta2 X y lam"),
    every(SIZES, SHAPES, ADDS_ONES, [PLAIN, FROM_ONE, ONE_HOT], ORDERS),
    (*COUNTS, "hidden"),
    COST.traps,
)
NETWORK_GRADIENT = replace(NETWORK_COST, part="gradient")
DENSE = Exercise("a_out", cases.one_layer, forms("a_in W b g", "a_in W b"), [PLAIN, styles.ROWS])

# One name can mean several functions. The function's own signature, or its results, choose between them.
EXERCISES = {
    "sigmoid": [SIGMOID],
    "softmax": [SOFTMAX],
    "cost": [COST],
    "gradient": [GRADIENT],
    "regularized_cost": [replace(exercise, needs_penalty=True) for exercise in (COST, NETWORK_COST)],
    "regularized_gradient": [replace(exercise, needs_penalty=True) for exercise in (GRADIENT, NETWORK_GRADIENT)],
    "logistic_regression": [LOGISTIC_REGRESSION],
    "one_vs_all": [ONE_VS_ALL],
    "predict_one_vs_all": [PREDICT_ONE_VS_ALL],
    "predict": [PREDICT, PREDICT_ONE_NEURON, PREDICT_ONE_VS_ALL],
    "sigmoid_gradient": [replace(SIGMOID, part="g′(z)")],
    "network_cost": [NETWORK_COST],
    "network_gradient": [NETWORK_GRADIENT],
    "dense": [DENSE],
    "sequential": [sequential(depth) for depth in (3, 2, 4)],
}
OTHER_NAMES = {
    "cost": "costFunction compute_cost",
    "gradient": "gradientFunction compute_gradient",
    "regularized_cost": "regularised_cost lrCostFunction costFunctionReg costReg compute_cost_reg",
    "regularized_gradient": "regularised_gradient lrGradient gradientFunctionReg gradientReg compute_gradient_reg",
    "predict_one_vs_all": "predict_all",
    "network_cost": "nnCostFunction nn_cost",
    "network_gradient": "nn_gradient backprop backpropagation",
    "dense": "dense_v",
    "sequential": "sequential_v",
}


def our_name(name: str) -> str | None:
    """Return the key in EXERCISES for a function's name in the course or the notes, or None for another name."""
    for ours in EXERCISES:
        if spelling(name) in map(spelling, [ours, *OTHER_NAMES.get(ours, "").split()]):
            return ours
    return None
