"""What opens below the page: how it works, and the code."""

import nncore
from thetalab.data.scored import shipped
from thetalab.engine import folds
from thetalab.engine.lesson import Fold
from thetalab.locale import _


def sections() -> list[tuple[str, str]]:
    return [
        (
            _("One-vs-all"),
            _(
                "Each digit has one template of 400 weights. Ink on a blue pixel counts for that digit and ink on "
                "an orange one against it. One template must fit every way of writing it, which is the limit."
            ),
        ),
        (
            _("The network"),
            _(
                "Each hidden unit is a template too, but for a stroke or gap that many digits share. The outputs "
                "weigh them. The lines show the units, six at most, that count most for or against the answer."
            ),
        ),
        (
            _("Held out"),
            _(
                "A model can memorise its training digits, so the honest score is on digits that it never "
                "saw: the last 100 of each class. The exercise scores on the training digits."
            ),
        ),
        (
            _("Framing"),
            _(
                "Every MNIST digit was scaled to the same box and centred. The models know nothing else, so a "
                "drawing must be framed in the same way first."
            ),
        ),
        (_("The wide network"), _(shipped("wide").about)),
        (
            _("Fooling it"),
            _(
                "Backpropagation also says how each pixel changes the answer. A small step on all 400 pixels at once "
                "adds up to a large change in z, while we see only a little noise."
            ),
        ),
    ]


def explanations() -> dict[str, Fold]:
    return {
        "why": folds.why(sections),
        "code": folds.code(
            nncore.network.propagate,
            nncore.explain.contributions,
            nncore.explain.votes,
            nncore.explain.evidence,
            nncore.explain.fool,
            nncore.confusion_matrix,
            nncore.report,
        ),
    }
