"""The numbers that Backward offers to guides."""

import numpy as np

import nncore
from nncore.learning import deltas
from thetalab.engine.spotlight import Value
from thetalab.lessons.backward import check, neuron, twins
from thetalab.lessons.backward.state import COST, BackwardState
from thetalab.lessons.small_networks import WRONG_SIGN
from thetalab.locale import _

OUTCOME = "outcome"  # The cover of what a part has to show, which it hides whenever a prediction waits.


def _signed(number: float, step: int) -> Value:
    return Value(number, step, ((-number, WRONG_SIGN),))


def _delta(page: BackwardState, layer: int, unit: int) -> Value:
    """A unit's error δ, for a guide. That of an input or a bias unit is 0."""
    if layer == 1 or unit == 0:
        return Value(0.0, OUTCOME)
    net, rows = page.trained, [page.example]
    errors = deltas(net, net.forward(page.X[rows]), page.Y[rows])
    return _signed(float(errors[layer - 2][0, unit - 1]), page.error_step(layer))


def _gradient(page: BackwardState) -> Value:
    """The chosen weight's gradient, for a guide. A bias's equals its unit's δ, so it is covered a step earlier."""
    layer, unit, source = page.edge
    gradients = nncore.gradient(page.trained, page.X[[page.example]], [page.labels[page.example]])
    return _signed(float(gradients[layer - 1][unit - 1, source]), page.error_step(layer + 1) + (source > 0))


def _largest_rise(page: BackwardState) -> Value:
    rise = float(np.diff(neuron.path_costs(page)[1]).max())
    return Value(rise, OUTCOME, told="" if rise > 0 else _("No step makes J larger yet."))


def _different_units(page: BackwardState) -> Value:
    return Value(len(np.unique(twins.step_of(page, "equal").net.thetas[0].round(8), axis=0)), OUTCOME)


VALUES = {
    "cost": lambda page: Value(page.descent[page.taken].cost, COST),
    "delta": lambda page: _delta(page, page.edge[0] + 1, page.edge[1]),
    "source delta": lambda page: _delta(page, page.edge[0], page.edge[2]),
    "gradient": _gradient,
    "largest rise": _largest_rise,
    "differences": lambda page: Value(sum(int(wrong.sum()) for wrong in check.compare(page)[2]), OUTCOME),
    "different units": _different_units,
}
