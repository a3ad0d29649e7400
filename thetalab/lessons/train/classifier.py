"""One classifier, as the exercise starts: is it a 0?"""

import numpy as np

from thetalab.data.digits import CLASSES
from thetalab.data.scored import Model
from thetalab.engine import controls as c
from thetalab.lessons.train.section import Section, meter
from thetalab.lessons.train.state import FIRST_SLICE, LATER_SLICE, TrainState
from thetalab.locale import _
from thetalab.training.digit_runs import EVERYTHING, Job, TrainingSet
from thetalab.views import digit_figures, model_figures
from thetalab.views.markup import Child, bold, box, span
from thetalab.views.text import a_digit, fixed, percent

MOST_ERRORS = 20


def _start(source: TrainingSet, digit: int) -> Job:
    return source.one_classifier(digit).work(FIRST_SLICE)


def _result(job: Job, count: int) -> Model:
    return Model("", job.last.net)


class Classifier(Section):
    def __init__(self, page: TrainState) -> None:
        super().__init__(page)
        self.job = page.visitor.kept(_start, page.source(EVERYTHING), page.digit)
        self.result = page.visitor.kept(_result, self.job, self.job.count)

    def busy(self) -> bool:
        return not self.job.done

    def tick(self) -> None:
        self.job.work(2 * LATER_SLICE)

    def tools(self) -> Child:
        return c.labelled(_("Digit"), c.chips(_("Digit"), "digit", range(CLASSES), self.page.digit, "filter"))

    def hint(self) -> str:
        return _("Choose a digit, and its classifier is trained at once. Compare its score with what “always no” gets.")

    def stage(self) -> Child:
        page = self.page
        net = self.result.net
        digit = self.page.digit
        truth = page.digits.y == digit
        said = self.result.answers(page.digits) == 1
        label = _("The weights of the classifier for {digit}", digit=digit)
        picture = digit_figures.picture(model_figures.weight_image(net, 0), label, "crisp framed")
        bias = fixed(net.thetas[0][0, 0])
        words = _(
            "Ink on blue says “yes, {a_digit}”, and ink on orange says “no”. The bias is {bias}.",
            a_digit=a_digit(digit),
            bias=bias,
        )
        rivals = [
            self.rival(0, _("This classifier"), np.mean(truth == said)),
            self.rival(1, _("Always “no”"), np.mean(~truth)),
        ]
        errors = not page.covered(0) and [
            self.errors(_("Missed {digit}s", digit=digit), np.flatnonzero(truth & ~said).tolist()),
            self.errors(_("Wrongly called {digit}", digit=digit), np.flatnonzero(said & ~truth).tolist()),
        ]
        how = not page.spotlight.plain and _("trained and scored on all {count}, with λ = 1", count=len(truth))
        title = c.aside(_("Accuracy"), how)
        return [
            page.card(
                "weights",
                _("Is it {a_digit}? Its 400 weights", a_digit=a_digit(digit)),
                box("fill square", picture),
                c.note(words),
            ),
            page.card("scores", title, rivals, errors, css="rivals"),
        ]

    def rival(self, index: int, name: str, share: float) -> Child:
        covered = self.page.covered(index)
        return [
            box("rival", span(name), c.cover(index) if covered else c.status(name, percent(share))),
            meter(None if covered else share),
        ]

    def errors(self, title: str, found: list[int]) -> Child:
        count = bold(f"{len(found):,}")
        if len(found) > MOST_ERRORS:
            words = _("{errors}: {count}, the first {most}", errors=title, count=count, most=MOST_ERRORS)
        else:
            words = _("{errors}: {count}", errors=title, count=count)
        return [c.note(words, css=""), box("errors", self.page.sample_sprite(found[:MOST_ERRORS], 10, title))]
