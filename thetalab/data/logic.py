"""This names the 16 functions of two bits, and says which of them a neuron computes."""

import nncore
from nncore import Array
from nncore.network import weighted_sum
from thetalab.locale import _

ROWS = nncore.truth_inputs(2)
ROW_NAMES = [f"({a:.0f},{b:.0f})" for a, b in ROWS]
# By the outputs for 00, 01, 10 and 11, read as a binary number. The two constants are named in words.
_NAMES = (
    "", "AND", "{a} AND NOT {b}", "{a}", "{b} AND NOT {a}", "{b}", "XOR", "OR",
    "NOR", "XNOR", "NOT {b}", "{a} OR NOT {b}", "NOT {a}", "{b} OR NOT {a}", "NAND", "",
)  # fmt: skip


def bits(z: Array) -> str:
    """Return the answers for these z as a string, such as "0001"."""
    return "".join(map(str, nncore.fires(z).astype(int).tolist()))


def gate_name(table: str, a: str = "x₁", b: str = "x₂") -> str:
    """Return the name of the gate with a truth table such as "0001", whose inputs are called `a` and `b`."""
    return _NAMES[int(table, 2)].format(a=a, b=b) or _("always {bit}", bit=table[0])


def neuron_name(theta: Array, a: str = "x₁", b: str = "x₂") -> str:
    """Return the name of the gate that one neuron computes when its inputs are bits."""
    return gate_name(bits(weighted_sum(theta[None], ROWS)[:, 0]), a, b)
