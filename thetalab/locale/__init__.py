"""Every sentence that a user reads goes through here: whole, with named places, and marked for gettext."""

from contextvars import ContextVar
from gettext import NullTranslations

from markupsafe import Markup, escape

CATALOGUE: ContextVar[NullTranslations] = ContextVar("catalogue", default=NullTranslations())  # noqa: B039


def _filled(sentence: str, places: dict[str, object]) -> str:
    """Plain text, unless a place is markup: then the whole is markup, and the rest of it is escaped."""
    marked_up = any(isinstance(place, Markup) for place in places.values())
    return (escape(sentence) if marked_up else sentence).format(**places)


def _(sentence: str, /, **places: object) -> str:
    """`_("{name} is empty.", name=name)`, in the reader's language."""
    return _filled(CATALOGUE.get().gettext(sentence), places)


def ngettext(one: str, many: str, n: int, /, **places: object) -> str:
    """The sentence that fits the count, which fills the place `{n}`."""
    return _filled(CATALOGUE.get().ngettext(one, many, n), {"n": n, **places})


def N_(sentence: str) -> str:
    """Marks a sentence in a constant. `_` translates it where it is shown."""
    return sentence
