"""The numbers that Gates offers to guides."""

from itertools import product

import nncore
from thetalab.data.logic import ROWS
from thetalab.engine.spotlight import Value
from thetalab.lessons.gates.state import COST, PROOF, GateState
from thetalab.lessons.small_networks import z_value


def _wanted(page: GateState) -> list[int]:
    return [int(bit) for bit in page.target or page.outputs]


def _z(page: GateState) -> Value:
    layer, unit = page.selected
    return z_value(page.net, ROWS[page.row], layer, unit, cover=("z", page.row))


def _best_match(page: GateState) -> Value:
    """The most rows of the target that any single neuron can match."""
    tables = [table for table in product((0, 1), repeat=4) if len(nncore.build_gate(table).thetas) == 1]
    matches = (sum(a == b for a, b in zip(table, _wanted(page), strict=True)) for table in tables)
    return Value(max(matches), PROOF)


VALUES = {
    "z": _z,
    "h": lambda page: Value(float(page.net.forward(ROWS[page.row]).output[0, 0]), ("h", page.row)),
    "cost": lambda page: Value(nncore.cost(page.net, ROWS, _wanted(page)), COST),
    "best match": _best_match,
}
