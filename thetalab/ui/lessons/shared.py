"""What the pages about digits share: the visitor's own set may stand in for the built-in one."""

from collections.abc import Mapping

from thetalab.data.digits import Digits
from thetalab.ui import controls as c
from thetalab.ui import fields
from thetalab.ui.fields import Field
from thetalab.ui.lesson import Lesson
from thetalab.views import digit_figures
from thetalab.views.text import percent


class DigitLesson(Lesson):
    sample = Field[int | None](None, lambda text: fields.read_whole(text, 0, 999_999))
    own = fields.flag()  # A link cannot carry the visitor's digits, but it can say that it was made with them.

    _edition: int | None = None

    @property
    def digits(self) -> Digits:
        return self.visitor.shelf.digits

    def settle(self) -> None:
        shelf = self.visitor.shelf
        if self._edition is None and self.own and not shelf.own_digits:
            self.visitor.notify(
                "This link was made with someone’s own digits, which a link cannot carry. These are the built-in ones."
            )
            self.sample = None
        elif self._edition not in (None, shelf.edition):
            self.sample = None
        self._edition, self.own = shelf.edition, shelf.own_digits is not None
        if self.sample is not None and self.sample >= len(self.digits.y):
            self.reject("sample", f"a whole number from 0 to {len(self.digits.y) - 1}")

    def forget_digits(self) -> None:
        """Let go of whatever holds on to digits that are being replaced."""

    def use_digits(self, digits: Digits | None) -> None:
        self.visitor.shelf.use_digits(digits)
        for lesson in self.visitor.lessons.values():
            if isinstance(lesson, DigitLesson):
                lesson.forget_digits()

    def on_builtin(self, _: str) -> None:
        self.use_digits(None)

    def own_digits_badge(self) -> str:
        back = c.button(
            "Your digits" + c.icon("close"),
            "builtin",
            label="Your digits: go back to the built-in ones",
            css="badge push",
        )
        return back * self.own


def sample_sprite(digits: Digits, samples: list[int], columns: int, label: str) -> str:
    """These samples as buttons that send `sample`."""
    buttons = [digit_figures.sample_button(i, digits.y[i]) for i in samples]
    return digit_figures.sprite(digits.X[samples], columns, buttons, label) if samples else ""


def stats(accuracies: Mapping[str, float], label: str = "Accuracy") -> str:
    """Large percentages, each with the name of what it was measured on."""
    return c.status(
        label, "".join(f'<p class="stat"><b>{percent(x)}</b> {name}</p> ' for name, x in accuracies.items()), "stats"
    )
