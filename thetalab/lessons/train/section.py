"""What each of Train's three sections does: it trains in slices, and it draws."""

from thetalab.data.scored import Model
from thetalab.engine import controls as c
from thetalab.lessons.train.state import TrainState
from thetalab.locale import _
from thetalab.views.markup import Child


class Section:
    """Made anew for each use. The runs that it starts are kept by the visitor."""

    result: Model

    def __init__(self, page: TrainState) -> None:
        self.page = page

    def busy(self) -> bool:
        raise NotImplementedError

    def tick(self) -> None:
        raise NotImplementedError

    def tools(self) -> Child:
        raise NotImplementedError

    def hint(self) -> str:
        raise NotImplementedError

    def stage(self) -> Child:
        raise NotImplementedError

    def try_it(self, enabled: bool = True) -> Child:
        return c.button([_("Try it in the predictor"), c.icon("next")], "predict", enabled=enabled, css="push try")

    def downloads(self) -> Child:
        return c.sheet_downloads("weights", _("Weight images as PNG"), _("Weight images as PDF"))
