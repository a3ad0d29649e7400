"""What pages share that go through numbered steps: by their buttons, a slider or the clicker."""

from thetalab.engine.events import looking
from thetalab.engine.fields import Field
from thetalab.engine.lesson import Lesson


class Stepping(Lesson):
    """A page whose field `step` runs from 0 to `last_step`."""

    step: Field[int]

    @property
    def last_step(self) -> int:
        raise NotImplementedError

    def go_to(self, step: int) -> None:
        """Pause at this step, or at the nearest that there is."""
        self.step, self.playing = min(max(step, 0), self.last_step), False

    def step_by(self, direction: int) -> bool:
        """Take one step forward (1) or back (−1), and say whether there was one to take."""
        if not 0 <= self.step + direction <= self.last_step:
            return False
        self.go_to(self.step + direction)
        return True

    def play_or_rewind(self, direction: int, can_go_on: bool) -> bool:
        """Play or pause (1), or go back to the start (−1), as a clicker does. Say whether there was anything to do."""
        if direction > 0 and can_go_on:
            self.on_play("0" if self.playing else "1")
        elif direction < 0 and (self.step or self.playing):
            self.go_to(0)
        else:
            return False
        return True

    def on_step(self, text: str) -> None:
        self.go_to(self.link_fields()["step"].read(text))

    @looking
    def on_move(self, text: str) -> None:
        self.step_by(int(text))

    def on_advance(self, text: str) -> None:
        self.go_to(self.step + 1)

    def on_rewind(self, text: str) -> None:
        self.go_to(0)
