"""The numbers that a guide can ask about or wait for. Each is worked out from a page's state, by `nncore`."""

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import nncore
from nncore import Network
from nncore.learning import deltas
from thetalab.data.digits import PIXELS
from thetalab.data.logic import ROWS
from thetalab.locale import _
from thetalab.views.text import percent, total

if TYPE_CHECKING:  # A page is loaded only when it is opened.
    from thetalab.lessons.backward.state import BackwardState
    from thetalab.lessons.boundaries.state import BoundaryState
    from thetalab.lessons.forward.state import ForwardState
    from thetalab.lessons.gates.state import GateState
    from thetalab.lessons.train.view import Train


class Value(NamedTuple):
    number: float
    slips: tuple[tuple[float, str], ...] = ()  # What a usual slip would give instead, and the sentence that names it.
    told: str = ""  # For a task that is not done yet, where the bare number would puzzle.


def _z(net: Network, x: nncore.Array, layer: int, unit: int) -> Value:
    z, bias = float(net.forward(x).z[layer - 2][0, unit - 1]), float(net.thetas[layer - 2][unit - 1, 0])
    slips = (
        (z - bias, _("That leaves out the bias, which is always added.")),
        (-z, _("The size is right, but check the signs.")),
    )
    return Value(z, slips, _("z is {z} now.", z=total(z)))


def _gate_z(page: GateState) -> Value:
    return _z(page.net, ROWS[page.row], *page.selected)


def _best_match(page: GateState) -> Value:
    """Of all that one neuron can compute, the most rows that match the target."""
    tables = [table for table in product((0, 1), repeat=4) if len(nncore.build_gate(table).thetas) == 1]
    return Value(
        max(
            sum(str(bit) == wanted for bit, wanted in zip(table, page.target or page.outputs, strict=True))
            for table in tables
        )
    )


def _weights(page: ForwardState) -> Value:
    units, columns = page.net.thetas[page.unit[0] - 2].shape
    slips = (
        (units * (columns - 1), _("That leaves out the column of biases.")),
        (nncore.count_weights(page.sizes), _("That is the whole network. Count only the weights into this layer.")),
    )
    return Value(units * columns, slips)


def _always_no(page: Train) -> Value:
    share = float(np.mean(page.digits.y != page.digit))
    return Value(100 * share, ((share, _("Give it as a percentage, from 0 to 100.")),))


def _terms(page: BoundaryState) -> Value:
    slip = PIXELS**page.degree, _("That counts x₁x₂ and x₂x₁ as two terms, but they are the same.")
    return Value(nncore.count_terms(PIXELS, page.degree), (slip,))


def _accuracy(share: float) -> Value:
    return Value(100 * share, told=_("The accuracy is {share} now.", share=percent(share)))


def _largest_rise(page: Any) -> Value:
    rise = page.largest_rise()
    return Value(rise, told="" if rise > 0 else _("No step makes J larger yet."))


def _plane_accuracy(page: BoundaryState, index: int) -> Value:
    now = page.run.now
    X, y = now.sets[index][1]
    return _accuracy(nncore.accuracy(y, now.nets[index].predict(X)))


def _backward(page: BackwardState, what: str) -> Value:
    net, X, (j, i, k) = page.trained, page.X[[page.example]], page.edge
    delta = deltas(net, net.forward(X), page.Y[[page.example]])
    if what == "delta":
        number = float(delta[j - 1][0, i - 1])
    elif what == "source delta":  # An input or a bias has none.
        number = float(delta[j - 2][0, k - 1]) if j > 1 and k else 0.0
    else:
        number = float(nncore.gradient(net, X, [page.labels[page.example]])[j - 1][i - 1, k])
    return Value(number, ((-number, _("The size is right, but check the signs.")),))


def _train_accuracy(page: Train, place: int) -> Value:
    result = page.section.result
    if page.model == "classifier":
        return _accuracy(nncore.accuracy(page.digits.y == page.digit, result.answers(page.digits)))
    return _accuracy(list(result.accuracies(page.digits).values())[place])


def _answer(page: Any, side: str) -> Value:
    return Value(page.answer_of(page.panel(side).model.net))


VALUES: dict[str, dict[str, Callable[[Any], Value]]] = {
    "gates": {
        "z": _gate_z,
        "h": lambda page: Value(float(page.net.forward(ROWS[page.row]).output[0, 0])),
        "cost": lambda page: Value(nncore.cost(page.net, ROWS, [int(bit) for bit in page.target or page.outputs])),
        "best match": _best_match,
    },
    "forward": {
        "z": lambda page: _z(page.net, page.X[page.example], *page.unit),
        "output z": lambda page: _z(page.net, page.X[page.example], len(page.sizes), 1),
        "sum of outputs": lambda page: Value(float(page.net.forward(page.X[page.example]).output.sum())),
        "weights": _weights,
    },
    "backward": {
        "cost": lambda page: Value(page.descent[page.taken].cost),
        "delta": lambda page: _backward(page, "delta"),
        "source delta": lambda page: _backward(page, "source delta"),
        "gradient": lambda page: _backward(page, "gradient"),
        "largest rise": _largest_rise,
        "differences": lambda page: Value(page.differences()),
        "different units": lambda page: Value(page.different_units()),
    },
    "boundaries": {
        "one-vs-all accuracy": lambda page: _plane_accuracy(page, 0),
        "network accuracy": lambda page: _plane_accuracy(page, 1),
        "terms": _terms,
    },
    "digits": {"pixel": lambda page: Value(float(page.stored(page.digits.X[page.chosen])[page.pixel]))},
    "predictor": {
        "left answer": lambda page: _answer(page, "left"),
        "right answer": lambda page: _answer(page, "right"),
    },
    "train": {
        "training accuracy": lambda page: _train_accuracy(page, 0),
        "held-out accuracy": lambda page: _train_accuracy(page, -1),
        "always no": _always_no,
    },
}
