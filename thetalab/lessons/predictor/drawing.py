"""What is on the pad: strokes, perhaps over a copied sample, and what Undo brings back."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

from thetalab.engine import fields
from thetalab.engine.fields import BadValue, Field
from thetalab.lessons.digit_pages import SAMPLE, SampleLesson
from thetalab.locale import _

MOST_INK = 5000  # Coordinates. A digit takes a few hundred.
MOST_UNDONE = 50
type Strokes = tuple[bytes, ...]


def _read_ink(text: str) -> Strokes:
    """The strokes in a link, where each is a tilde and the base64 of its x, y, x, y, … as bytes."""
    try:
        before, *encoded = text.split("~")
        strokes = tuple(urlsafe_b64decode(stroke + "==") for stroke in encoded)
        if (
            not before
            and sum(map(len, strokes)) <= MOST_INK
            and all(stroke and len(stroke) % 2 == 0 for stroke in strokes)
        ):
            return strokes
    except ValueError:
        pass
    raise BadValue(_("It must be a drawing as this page writes it."))


def _write_ink(strokes: Strokes) -> str:
    return "".join("~" + urlsafe_b64encode(stroke).decode().rstrip("=") for stroke in strokes)


class Drawing(SampleLesson):
    ink = Field[Strokes]((), _read_ink, _write_ink)
    copy = fields.optional(SAMPLE)  # A sample that lies on the pad, under the ink.

    before: tuple[tuple[Strokes, int | None], ...] = ()

    def settle(self) -> None:
        super().settle()
        self.check_sample("copy")

    def forget_digits(self) -> None:
        super().forget_digits()
        self.copy, self.before = None, tuple((ink, None) for ink, copy in self.before)

    @property
    def ink_path(self) -> str:
        """The strokes as path data."""
        return "".join(f"M{' '.join(map(str, stroke))}h0" for stroke in self.ink)

    def put(self, ink: Strokes, copy: int | None) -> None:
        if (ink, copy) != (self.ink, self.copy):
            self.before = (*self.before[-MOST_UNDONE:], (self.ink, self.copy))
            self.ink, self.copy = ink, copy

    def on_stroke(self, text: str) -> None:
        """Add a stroke, cut off where the pad is full. It arrives many times while it is drawn, longer each time."""
        stroke = bytes(map(int, text.split(",")))
        room = MOST_INK - sum(map(len, self.ink))
        if len(stroke) > room:
            self.visitor.notify(_("The drawing pad is full. Undo a stroke, or clear it."))
        if room:
            self.put((*self.ink, stroke[:room]), self.copy)

    def on_clear(self, text: str) -> None:
        self.put((), None)

    def on_undo(self, text: str) -> None:
        """Take back the last change to the drawing. One that came in a link loses its last stroke."""
        *earlier, last = self.before or [(self.ink[:-1], self.copy if self.ink else None)]
        (self.ink, self.copy), self.before = last, tuple(earlier)
