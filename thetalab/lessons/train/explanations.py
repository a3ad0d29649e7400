"""What opens below the page: how it works, and the code."""

import nncore
from nncore import plain
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("Accuracy can mislead"),
            _(
                "Nine digits in ten are not a 0, so “always no” is right nine times in ten. Ask which errors "
                "remain, as precision and recall do."
            ),
        ),
        (
            _("λ"),
            _(
                "The cost charges (λ/2m) Σ θ² for large weights. With too little, the weights fit small details of the"
                " training digits and look like noise. With too much, they blur into each digit’s mean."
            ),
        ),
        (
            _("More examples"),
            _(
                "A few digits can be memorised, so that training accuracy means nothing. With more of them "
                "the two accuracies come closer together."
            ),
        ),
        (
            _("Why it is quick"),
            _(
                "The optimiser, L-BFGS, learns the curvature of J as it goes, and the pixels are first turned and "
                "scaled so that the valley is round. The cost and gradient are the lecture’s own."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {
        "why": folds.why(sections),
        "code": folds.code(
            plain.train,
            plain.one_vs_all,
            nncore.learning.log_loss,
            nncore.learning.cost_of,
            nncore.learning.deltas,
            nncore.learning.backpropagate,
        ),
    }
