"""The choice of activation and output, for the pages that have it. It lies in a menu, out of a beginner's way."""

import numpy as np
from markupsafe import Markup

from nncore import ACTIVATIONS, OUTPUTS, Array
from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.engine.lesson import Lesson
from thetalab.locale import N_, _, listed
from thetalab.views.markup import Child

NAMES = {"sigmoid": N_("Sigmoid"), "tanh": "tanh", "relu": "ReLU", "linear": N_("Linear"), "softmax": N_("Softmax")}


def dead_units(a: Array, activation: str) -> list[int]:
    """The ReLU units, counted from 0, that give 0 for every example. No gradient reaches them."""
    return np.flatnonzero(~a.any(axis=0)).tolist() if activation == "relu" else []


class Activations(Lesson):
    activation = fields.choice(*ACTIVATIONS)
    output = fields.choice(*OUTPUTS)

    def kind(self, outputs: int) -> tuple[str, str]:
        """The names of the hidden and the output activation. With one output, softmax is replaced by the sigmoid."""
        return self.activation, self.output if outputs > 1 else "sigmoid"

    def options(self, outputs: int, *more: Child, event: str = "", marked: bool = False) -> Markup:
        """The Options menu, with the activations and `more`.

        `event` is put before the fields' names, and what is in use is named on the menu's button.
        """
        hidden = c.chips(
            _("Activation"), f"{event}activation", {name: _(NAMES[name]) for name in ACTIVATIONS}, self.activation
        )
        last = c.chips(_("Output"), f"{event}output", {name: _(NAMES[name]) for name in OUTPUTS}, self.output)
        in_use = listed(_(NAMES[name]) for name in self.kind(outputs) if name != "sigmoid")
        choices = [c.labelled(_("Activation"), hidden), outputs > 1 and c.labelled(_("Output"), last), *more]
        return c.menu(in_use or _("Options"), choices, marked=marked or bool(in_use))
