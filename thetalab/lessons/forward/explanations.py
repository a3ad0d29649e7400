"""What opens below the page: how it works, and the code."""

import nncore
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("The names"),
            _(
                "aᵢ⁽ʲ⁾ is unit i of layer j. Θ⁽ʲ⁾ leads from layer j to the next, and Θ⁽¹⁾₂₃ is the weight into "
                "unit 2 from unit 3: first where it goes, then where it comes from."
            ),
        ),
        (
            _("The shapes"),
            _(
                "Θ⁽ʲ⁾ has a row for each unit that it leads to, and a column for each unit that it comes from, plus"
                " one for the bias. Most bugs in this exercise are a shape that lacks that column."
            ),
        ),
        (
            _("Features that are learned"),
            _(
                "The last layer is plain logistic regression. What is new is its input: not x itself, but the "
                "hidden activations, which training is free to shape."
            ),
        ),
        (
            _("Several classes"),
            _(
                "K classes get K outputs, and class k’s target is 1 at output k and 0 elsewhere. Each output is a "
                "sigmoid of its own, so they need not sum to 1."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {
        "why": folds.why(sections),
        "code": folds.code(
            nncore.add_bias, nncore.network.weighted_sum, nncore.network.propagate, nncore.Forward, nncore.one_hot
        ),
    }
