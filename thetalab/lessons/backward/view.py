"""The Backward page: it shows one of its four parts."""

from types import ModuleType

from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.lessons.backward import check, network, neuron, twins
from thetalab.lessons.backward.explanations import explanations
from thetalab.lessons.backward.state import VIEWS, BackwardState
from thetalab.lessons.backward.values import VALUES
from thetalab.locale import _
from thetalab.views.markup import Child

PARTS = dict(zip(VIEWS, (neuron, network, check, twins), strict=True))


class Backward(BackwardState):
    values = VALUES

    @property
    def section(self) -> ModuleType:
        return PARTS[self.view]

    def driving_tools(self) -> Child:
        return self.section.tools(self)

    def toolbar(self) -> Child:
        titles = dict(zip(VIEWS, (_("One neuron"), _("A network"), _("Check it"), _("Equal weights")), strict=True))
        return [c.chips(_("Part"), "view", titles, self.view, "presets"), self.driving_tools()]

    def hint(self) -> Child:
        if self.view in ("network", "check") and self.preset == "xnor" and not (self.theta or self.layers):
            return _(
                "These weights are a fifth of the lecture’s. With those, every unit is flat and every δ is near 0."
            )
        return self.section.hint(self)

    def stage(self) -> Child:
        return self.section.stage(self)

    def folds(self) -> dict[str, Fold]:
        return explanations()
