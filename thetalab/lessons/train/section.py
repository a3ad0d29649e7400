"""What each of Train's three sections does: it trains in slices, and it draws."""

from thetalab.data.scored import HELD_OUT, Model, scored_on
from thetalab.engine import controls as c
from thetalab.lessons.train.state import TrainState
from thetalab.locale import _
from thetalab.views.markup import Child, bold, box, tag


def meter(share: float | None) -> Child:
    """A bar as long as the share, or an empty one while that is covered."""
    return box(("meter", share is None and "blank"), tag("i", style=f"width:{share or 0:.2%}"))


class Section:
    """The part of Train for one kind of model. It is made anew for each use, and the visitor keeps its runs."""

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

    def in_sight(self, accuracies: dict[str, float]) -> dict[str, float]:
        """The accuracies that may be shown: not those that a guide asks for, or that the presenter has not revealed."""
        page = self.page
        presenters = not page.visitor.spotlight and page.answers() and page.covered(0)
        return {
            group: share
            for group, share in accuracies.items()
            if not (page.withholds(group) or (presenters and group == HELD_OUT))
        }

    def stats(self, accuracies: dict[str, float]) -> Child:
        shown = self.in_sight(accuracies)
        covers = (
            c.note(scored_on(bold(c.cover(0)), group, self.page.digits), css="stat")
            for group in accuracies
            if group not in shown
        )
        return box("stats", self.page.stats(shown), covers)

    def try_it(self, enabled: bool = True) -> Child:
        return c.button(
            [_("Try it in the predictor"), c.icon("next")], "predict", enabled=enabled, css="push try leaves"
        )

    def downloads(self) -> Child:
        return c.sheet_downloads("weights", _("Weight images as PNG"), _("Weight images as PDF"))
