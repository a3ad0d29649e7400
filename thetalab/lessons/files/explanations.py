"""What opens below the page: how it works."""

from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("Two conventions"),
            _(
                "The course flattens images column by column and makes 0 the last output. Python code mostly does "
                "neither. Your weights are scored each way on the built-in digits, and the best is kept."
            ),
        ),
        (
            _("When nothing fits"),
            _(
                "An accuracy near 10% in every convention means that the weights belong to other images, another "
                "activation, or a run that went wrong. See the predictor’s “Common mistakes”."
            ),
        ),
        (
            _("Your files stay yours"),
            _(
                "They are read on the computer that runs ThetaLab and deleted at once. What was read is kept for "
                "this browser tab alone, and for half an hour after you leave."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {"why": folds.why(sections)}
