"""What the pages about digits share: the visitor's own set may stand in for the built-in one."""

from collections.abc import Mapping

from markupsafe import Markup

from thetalab.data.digits import Digits, built_in_digits
from thetalab.data.scored import scored_on
from thetalab.data.workspace import Workspace
from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.engine.lesson import Lesson
from thetalab.locale import _
from thetalab.views import digit_figures
from thetalab.views.markup import Child, bold
from thetalab.views.text import percent

SAMPLE = fields.whole(0, 0, 999_999)


class DigitLesson(Lesson):
    own = fields.flag()  # A link cannot carry the visitor's digits, but it can say that it was made with them.

    edition: int | None = None  # Of the digits that the fields refer to.

    @property
    def workspace(self) -> Workspace:
        return self.visitor.workspace

    @property
    def digits(self) -> Digits:
        return built_in_digits() if self.borrowed else self.workspace.digits

    def settle(self) -> None:
        own = self.digits is not built_in_digits()
        edition = self.workspace.edition if own else 0
        if self.edition is None and self.own and not own:
            self.visitor.notify(
                _(
                    "This link was made with someone’s own digits, which a link cannot carry. These are the built-in "
                    "ones."
                )
            )
            self.forget_digits()
        elif self.edition not in (None, edition):
            self.forget_digits()
        self.edition, self.own = edition, own

    def is_all_in_its_link(self) -> bool:
        brought = self.own or self.workspace.own_models or self.workspace.picture
        return (self.borrowed or not brought) and super().is_all_in_its_link()

    def forget_digits(self) -> None:
        """Let go of whatever refers to digits that have been replaced."""

    def on_builtin(self, text: str) -> None:
        self.visitor.use_digits(None)

    def own_digits_badge(self) -> Child:
        label = _("Your digits: go back to the built-in ones")
        return self.own and c.button([_("Your digits"), c.icon("close")], "builtin", label=label, css="badge push")

    def stats(self, accuracies: Mapping[str, float], label: str = "") -> Markup:
        """Large percentages, each with the name of what it was measured on."""
        lines = (
            [c.note(scored_on(bold(percent(x)), group, self.digits), css="stat"), " "]
            for group, x in accuracies.items()
        )
        return c.status(label or _("Accuracy"), lines, css="stats")

    def sample_sprite(self, samples: list[int], columns: int, label: str) -> Child:
        """These samples as buttons that send `sample`."""
        buttons = [digit_figures.sample_button(i, self.digits.y[i]) for i in samples]
        return bool(samples) and digit_figures.sprite(self.digits.X[samples], columns, buttons, label)


class SampleLesson(DigitLesson):
    """A page with one sample on show."""

    sample = fields.optional(SAMPLE)

    def settle(self) -> None:
        super().settle()
        self.check_sample("sample")

    def check_sample(self, name: str) -> None:
        if (getattr(self, name) or 0) >= len(self.digits.y):
            self.reject(name, _("It must be a whole number from {low} to {high}.", low=0, high=len(self.digits.y) - 1))

    def forget_digits(self) -> None:
        self.sample = None
