"""The Train page: it shows one of its three sections, and hands it the time to work."""

from functools import partial

import numpy as np

import nncore
from thetalab.engine import controls as c
from thetalab.engine.lesson import Fold
from thetalab.engine.spotlight import Value
from thetalab.lessons.train.classifier import Classifier
from thetalab.lessons.train.explanations import explanations
from thetalab.lessons.train.network import NetworkSection
from thetalab.lessons.train.one_vs_all import OneVsAll
from thetalab.lessons.train.section import Section
from thetalab.lessons.train.state import MODELS, TrainState
from thetalab.locale import N_, _
from thetalab.views.markup import Child, bold
from thetalab.views.text import a_digit, percent

SECTIONS = dict(zip(MODELS, (Classifier, OneVsAll, NetworkSection), strict=True))
MOST_AT_ONCE = 5000


def _accuracy(place: int, page: Train) -> Value:
    """The model's accuracy in per cent, for a guide: on the training digits (`place` 0) or the held-out ones (−1)."""
    result = page.section.result
    if page.model == "classifier":
        group = "scores"
        share = nncore.accuracy(page.digits.y == page.digit, result.answers(page.digits))
    else:
        group, share = list(result.accuracies(page.digits).items())[place]
    return Value(100 * share, group, told=_("The accuracy is {share} now.", share=percent(share)))


def _always_no(page: Train) -> Value:
    share = float(np.mean(page.digits.y != page.digit))
    return Value(100 * share, "scores", ((share, N_("Give it as a percentage, from 0 to 100.")),))


class Train(TrainState):
    values = {
        "training accuracy": partial(_accuracy, 0),
        "held-out accuracy": partial(_accuracy, -1),
        "always no": _always_no,
    }

    ticked: int | None = None  # The edition of the digits for which work has begun.

    @property
    def waiting(self) -> bool:
        """Whether a large set of digits is still to be prepared. The page shows first, and the first tick does that."""
        return self.ticked != self.edition and len(self.digits.y) > MOST_AT_ONCE

    @property
    def section(self) -> Section:
        return SECTIONS[self.model](self)

    def busy(self) -> bool:
        return self.waiting or self.section.busy()

    def on_its_way(self) -> bool:
        if not self.waiting and isinstance(section := self.section, OneVsAll):
            return not section.trained  # The optimisers that are being compared do not change it.
        return super().on_its_way()

    def pace(self) -> int:
        if not self.waiting and isinstance(section := self.section, OneVsAll) and section.trained:
            return 100  # Only waiting for an optimiser.
        return max(150 - 4 * self.step, 0) if self.playing else 0  # The first steps change the most.

    def on_tick(self, text: str) -> None:
        self.ticked = self.edition
        self.section.tick()

    def on_play(self, text: str) -> None:
        """Play or pause the network's run. Pause stops a replay too."""
        if isinstance(section := self.section, NetworkSection):
            super().on_play(text)
            self.step = self.step if self.playing else section.step

    def on_predict(self, text: str) -> None:
        name = f"my-{self.model}"
        self.workspace.own_models[name] = self.section.result
        self.visitor.go("predictor", **{"model:right" if self.model == "network" else "model:left": name})

    def move_on(self, direction: int) -> bool:
        section = self.section
        if isinstance(section, NetworkSection) and self.play_or_rewind(direction, not section.at_end):
            return True
        place = MODELS.index(self.model) + direction
        if not 0 <= place < len(MODELS):
            return False
        self.model = MODELS[place]
        return True

    def download(self, name: str) -> bytes:
        from thetalab.views import sheets

        kind = {"weights.png": "png", "weights.pdf": "pdf"}[name]
        return sheets.weight_sheet(self.section.result.net.thetas[0][:, 1:], kind, digits=self.model != "network")

    def driving_tools(self) -> Child:
        return not self.waiting and self.section.tools()

    def toolbar(self) -> Child:
        titles = dict(zip(MODELS, (_("One classifier"), _("One-vs-all"), _("Network")), strict=True))
        models = c.chips(_("Model"), "model", titles, self.model, "presets")
        return [models, self.driving_tools(), self.own_digits_badge()]

    def hint_stays(self) -> bool:
        return bool((self.digits.y == self.digits.y[0]).all())

    def hint(self) -> Child:
        if self.hint_stays():
            return bold(
                _("Every image is {a_digit}, so there is only one class.", a_digit=a_digit(self.digits.y[0])), css="neg"
            )
        return not self.waiting and self.section.hint()

    def stage(self) -> Child:
        if self.waiting:
            return c.status(
                _("Training"), _("Preparing {count} digits…", count=f"{len(self.digits.y):,}"), css="working"
            )
        return self.section.stage()

    def folds(self) -> dict[str, Fold]:
        if not self.waiting and isinstance(section := self.section, OneVsAll):
            return {"optimisers": Fold(_("Compare optimisers"), section.optimisers), **explanations()}
        return explanations()
