"""The numbers that Forward offers to guides."""

import nncore
from thetalab.engine.spotlight import Value
from thetalab.lessons.forward.state import ForwardState
from thetalab.lessons.small_networks import z_value
from thetalab.locale import N_

WEIGHT_COUNT = "weight count"


def _z(page: ForwardState, layer: int, unit: int) -> Value:
    return z_value(page.net, page.X[page.example], layer, unit, cover=3 * (layer - 1) - 1)


def _sum_of_outputs(page: ForwardState) -> Value:
    return Value(float(page.net.forward(page.X[page.example]).output.sum()), cover=page.last_step - 1)


def _weights(page: ForwardState) -> Value:
    units, columns = page.net.thetas[page.unit[0] - 2].shape
    slips = (
        (units * (columns - 1), N_("That leaves out the column of biases.")),
        (nncore.count_weights(page.sizes), N_("That is the whole network. Count only the weights into this layer.")),
    )
    return Value(units * columns, WEIGHT_COUNT, slips)


VALUES = {
    "z": lambda page: _z(page, *page.unit),
    "output z": lambda page: _z(page, len(page.sizes), 1),
    "sum of outputs": _sum_of_outputs,
    "weights": _weights,
}
