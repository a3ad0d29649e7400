"""The numbers that Boundaries offers to guides."""

import nncore
from thetalab.data.digits import PIXELS
from thetalab.engine.spotlight import Value
from thetalab.lessons.boundaries.state import BoundaryState
from thetalab.locale import N_, _
from thetalab.views.text import percent

ACCURACY = "accuracy"  # One cover for both models, since either may score as the other does.


def share_right(page: BoundaryState, index: int) -> float:
    """A model's accuracy on the points that are held out or, where none is, on those that it trains on."""
    now = page.run.now
    training, held = now.sets[index]
    X, y = held if now.points.held_out.any() else training
    return nncore.accuracy(y, now.nets[index].predict(X)) if len(y) else 0


def _accuracy(page: BoundaryState, index: int) -> Value:
    share = share_right(page, index)
    return Value(100 * share, ACCURACY, told=_("The accuracy is {share} now.", share=percent(share)))


def _terms(page: BoundaryState) -> Value:
    slips = (
        (PIXELS**page.degree, N_("That counts x₁x₂ and x₂x₁ as two terms, but they are the same.")),
        (PIXELS**2 / 2, N_("That is close: it is n²/2. The formula has n + 1 in it.")),
    )
    return Value(nncore.count_terms(PIXELS, page.degree), ("terms", page.degree), slips[: 1 + (page.degree == 2)])


VALUES = {
    "one-vs-all accuracy": lambda page: _accuracy(page, 0),
    "network accuracy": lambda page: _accuracy(page, 1),
    "terms": _terms,
}
