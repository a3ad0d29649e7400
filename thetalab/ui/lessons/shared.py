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
    own = fields.flag()  # A link cannot carry the visitor's digits, but it can say that it was made with them.

    _begun = False

    @property
    def digits(self) -> Digits:
        return self.visitor.shelf.digits

    def settle(self) -> None:
        shelf = self.visitor.shelf
        if not self._begun and self.own and not shelf.own_digits:
            self.visitor.notify(
                "This link was made with someone’s own digits, which a link cannot carry. These are the built-in ones."
            )
            self.forget_digits()
        self._begun, self.own = True, shelf.own_digits is not None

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


class SampleLesson(DigitLesson):
    """A page with one sample on show."""

    sample = Field[int | None](None, lambda text: fields.read_whole(text, 0, 999_999))

    def settle(self) -> None:
        super().settle()
        self.check_sample("sample")

    def check_sample(self, name: str) -> None:
        if (getattr(self, name) or 0) >= len(self.digits.y):
            self.reject(name, f"a whole number from 0 to {len(self.digits.y) - 1}")

    def forget_digits(self) -> None:
        self.sample = None


def sample_sprite(digits: Digits, samples: list[int], columns: int, label: str) -> str:
    """These samples as buttons that send `sample`."""
    buttons = [digit_figures.sample_button(i, digits.y[i]) for i in samples]
    return digit_figures.sprite(digits.X[samples], columns, buttons, label) if samples else ""


def stats(accuracies: Mapping[str, float], label: str = "Accuracy") -> str:
    """Large percentages, each with the name of what it was measured on."""
    return c.status(
        label, "".join(f'<p class="stat"><b>{percent(x)}</b> {name}</p> ' for name, x in accuracies.items()), "stats"
    )
