"""What opens below the page: how it works, and the code."""

import nncore
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("One-vs-all"),
            _(
                "One logistic regression for each class, and the highest score wins. Two classes need just one. On "
                "x₁ and x₂ alone each draws a straight line."
            ),
        ),
        (
            _("Polynomial features"),
            _(
                "Products such as x₁², x₁x₂ and x₂² bend the line. But n inputs have n(n+1)/2 quadratic terms, "
                "which is fine for 2 inputs and far too many for 400 pixels."
            ),
        ),
        (
            _("The network"),
            _(
                "Each unit of the first hidden layer draws one soft line, as a gate does. The next layer combines "
                "those lines into curves. Each small picture is one unit’s activation over the plane."
            ),
        ),
        (
            _("Your own points"),
            _(
                "One-vs-all sees each feature with mean 0 and standard deviation 1 over the training points, and λ "
                "acts on those weights. To compare with a book that trains on every point, hold out 0% under Options."
            ),
        ),
        (
            _("Learning"),
            _(
                "Both models follow the gradient of the same cost, with Adam, which is gradient descent with a "
                "memory. The curves leave out the λ term. When the held-out cost rises as training cost falls, the "
                "model is fitting noise: raise λ."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {
        "why": folds.why(sections),
        "code": folds.code(
            nncore.polynomial_features,
            nncore.learning.cost_of,
            nncore.learning.deltas,
            nncore.learning.backpropagate,
            nncore.descent.Moments,
            nncore.adam,
        ),
    }
