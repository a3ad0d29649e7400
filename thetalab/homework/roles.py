"""A role is what an argument of a student's function stands for, such as the examples X or λ."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import nncore
from thetalab.homework.cases import Case
from thetalab.homework.styles import Style

RATE, STEPS = 1.0, 300  # With these, plain gradient descent reaches the minimum of every case.


class Role(NamedTuple):
    """A role has the names that students give to such an argument, and a rule for its value in a case."""

    names: str  # A pattern for names in lower case and without underscores.
    value: Callable[[Case, Style], Any]


def spelling(name: str) -> str:
    """Return a name in a form that is the same for `oneVsAll`, `one_vs_all` and `my_one_vs_all`."""
    return name.lower().replace("_", "").removeprefix("my")


def fits(name: str, role: str) -> bool:
    """Tell whether students use this name for that role, as they use `my_lambda` for λ."""
    return bool(re.fullmatch(ROLES[role].names, spelling(name)))


def biases(case: Case, style: Style) -> Any:
    """Return the first layer's b: a number for a single neuron, and else a vector."""
    b = case.net.thetas[0][:, 0]
    return b.item() if b.size == 1 else b


def layer(j: int) -> dict[str, Role]:
    """Return the roles of layer j's weights: Θ as a whole, and W and b apart."""
    return {
        f"Theta{j}": Role(rf"(.*theta|t|th|w|weights?){j}", lambda c, style: c.net.thetas[j - 1]),
        f"W{j}": Role(rf"(w|weights?){j}.*", lambda c, style: c.net.thetas[j - 1][:, 1:].T),
        f"b{j}": Role(rf"(b|bias|biases){j}.*", lambda c, style: c.net.thetas[j - 1][:, 0]),
    }


THETA = r"(?!all)\D*th?eta\D*|t|th|w|win|weights?|param(eter)?s?|beta|coef\w*|θ"
EXAMPLES = r"xs?|x(t|1|in|b|bias|train|test|data|mat|matrix|arr|i)|data|features?|inputs?|images?|examples|samples"
COUNT = r"(n|num|number|no|nb)(of)?"

ROLES = {
    "z": Role(r"z|x", lambda c, style: c.X),
    "X": Role(EXAMPLES, lambda c, style: nncore.add_bias(c.X) if style.ones else c.X),
    "y": Role(r"y.*|labels?|targets?|classes|t", lambda c, style: style.labels(c.y, c.net.sizes[-1])),
    "lam": Role(r".*(lam|lmb|lmd|lbd).*|reg.*|l|l2|λ|penalty|alpha|lr|learn.*", lambda c, style: c.lam),
    "theta": Role(THETA, lambda c, style: c.net.thetas[0][0]),
    "w": Role(THETA, lambda c, style: c.net.thetas[0][0, 1:]),
    "b": Role(r"b|bin|bias(es)?|intercept", biases),
    "all_theta": Role(rf"all.*|{THETA}", lambda c, style: c.net.thetas[0]),
    "params": Role(rf".*param.*|{THETA}", lambda c, style: style.unrolled(c.net.thetas)),
    "a_in": Role(rf"a|ain|aprev|{EXAMPLES}", lambda c, style: c.X[0]),
    "W": Role(r"w|weights?", lambda c, style: c.net.thetas[0][:, 1:].T),
    "g": Role(r"g|f|act.*|func.*", lambda c, style: nncore.ACTIVATIONS[c.net.activation].g),
    **layer(1),
    **layer(2),
    **layer(3),
    **layer(4),
    "m": Role(rf"m|{COUNT}(examples|samples)", lambda c, style: len(c.X)),
    "inputs": Role(rf"n|input.*|insize|{COUNT}(in|inputs?|features)", lambda c, style: c.net.sizes[0]),
    "hidden": Role(r".*hid.*", lambda c, style: c.net.sizes[1]),
    "num_labels": Role(rf"k|n|labels|classes|out.*|{COUNT}(label|class|out).*", lambda c, style: c.net.sizes[-1]),
    "start": Role(rf"init.*|{THETA}", lambda c, style: np.zeros(c.net.sizes[0] + 1)),
    "rate": Role(r"alpha|lr|learn.*|rate|eta", lambda c, style: RATE),
    "steps": Role(r".*(iter|epoch|steps).*", lambda c, style: STEPS),
}
