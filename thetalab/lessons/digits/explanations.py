"""What opens below the page: how it works, and the code."""

import nncore
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _
from thetalab.views.markup import tag


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("An image is a vector"),
            _(
                "The 20×20 pixels are laid end to end, so each digit is one row of X. The model is not told which "
                "pixels are neighbours: shuffle them all in the same way and it learns just as well."
            ),
        ),
        (
            _("Two traps in the course’s file"),
            _(
                "Octave lists an image column by column, so in Python {reshape} needs a {transpose}. And Octave "
                "counts from 1, so the digit 0 has the label 10.",
                reshape=tag("code", "x.reshape(20, 20)"),
                transpose=tag("code", ".T"),
            ),
        ),
        (
            _("Values beyond 0 and 1"),
            _(
                "These are MNIST’s 28×28 digits, made smaller by a bicubic filter, which goes a little too far beside"
                " sharp edges. MNIST is by Yann LeCun and Corinna Cortes (CC BY-SA 3.0)."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {"why": folds.why(sections), "code": folds.code(nncore.one_hot)}
