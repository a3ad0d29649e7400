"""Notes tell a user how a file was read."""

from collections.abc import Iterable

from thetalab.locale import _


class Note:
    """A note is a sentence that is translated when it is shown, since a file outlasts a change of language."""

    def __init__(self, sentence: str, /, **places: str | float | Note) -> None:
        self.sentence, self.places = sentence, places

    def __str__(self) -> str:
        return _(self.sentence, **self.places)


def sentences(notes: Iterable[Note | str]) -> list[str]:
    """Return the notes as sentences in the user's language, each once."""
    return list(dict.fromkeys(map(str, notes)))
