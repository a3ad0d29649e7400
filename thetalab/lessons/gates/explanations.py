"""What opens below the page: how it works, and the code."""

import nncore
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _
from thetalab.views.markup import join, tag


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("A neuron"),
            _(
                "It multiplies each input by a weight, adds the bias θ₀ and passes the sum z through the sigmoid, "
                "g(z) = 1 / (1 + {power}). The output is 1 where h ≥ 0.5, which is z ≥ 0.",
                power=join("e", tag("sup", "−z")),
            ),
        ),
        (
            _("Why weights of 20"),
            _(
                "Beyond z = ±4.6 the sigmoid is within 0.01 of 0 or 1. Large weights put all four rows out there, "
                "so the neuron acts as a gate. Scale them down and the same line gives soft answers."
            ),
        ),
        (
            _("One line"),
            _(
                "z = 0 is a straight line in the input plane, and the bias slides it. One line can cut off one "
                "corner or two neighbours, but never two opposite ones. So one neuron cannot do XOR or XNOR."
            ),
        ),
        (
            _("Two layers"),
            _(
                "XNOR is “both on” OR “both off”. One hidden unit computes AND, one computes NOR, and the output is"
                " their OR. Seen from the output, (0,1) and (1,0) have become the same point."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {
        "why": folds.why(sections),
        "code": folds.code(
            nncore.sigmoid,
            nncore.network.weighted_sum,
            nncore.network.propagate,
            nncore.build_gate,
            nncore.gradient_descent,
        ),
    }
