"""What opens below the page: how it works, and the code."""

import nncore
from nncore import learning
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("The cost"),
            _(
                "J is one number that says how wrong the outputs are. A right and sure answer costs almost 0, and a "
                "wrong and sure one costs a lot. Learning is making J small."
            ),
        ),
        (
            _("The gradient"),
            _(
                "∂J/∂θ says how fast J rises when the weight θ rises. So each weight takes a step the other way. The "
                "learning rate α is the size of that step: too small is slow, and too large jumps over the valley."
            ),
        ),
        (
            _("Backpropagation"),
            _(
                "A hidden unit has no target. Its error δ is its share of the errors of the units that it feeds. So "
                "the errors are found from the output backwards, and one pass gives the gradient of every weight."
            ),
        ),
        (
            _("Many examples"),
            _(
                "The steps here use one example. For m examples, add up their gradients and divide by m. With λ, also"
                " add (λ/m) θ for every weight that is not a bias."
            ),
        ),
        (
            _("Checking"),
            _(
                "A wrong gradient often still lowers J, so the bug is hard to notice. Measuring the slope takes two "
                "forward passes for each weight. That is too slow to learn with, but it is simple enough to trust."
            ),
        ),
        (
            _("Why a random start"),
            _(
                "Hidden units with equal weights have equal activations and equal errors. They get equal gradients, "
                "and stay equal. Three such units can do no more than one."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    code = folds.code(
        learning.log_loss,
        learning.cost_of,
        learning.deltas,
        learning.backpropagate,
        nncore.gradient_descent,
        nncore.numerical_gradient,
    )
    return {"why": folds.why(sections), "code": code}
