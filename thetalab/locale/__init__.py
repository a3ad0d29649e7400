"""Every sentence that a user reads goes through here: whole, with named places, and marked for gettext.

The language belongs to whoever is being answered, so it is a context variable. In plain Python it is English.
"""

import gettext
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from numbers import Number
from pathlib import Path

from markupsafe import Markup, escape

FOLDER, DOMAIN = Path(__file__).parent, "thetalab"
LANGUAGES = ("en", *sorted(path.parts[-3] for path in FOLDER.glob(f"*/LC_MESSAGES/{DOMAIN}.mo")))
LANGUAGE: ContextVar[str] = ContextVar("language", default="en")


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, FOLDER, [language], fallback=True)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = LANGUAGE.set(language)
    try:
        yield
    finally:
        LANGUAGE.reset(before)


def translate(text: str) -> str:
    """Translate a text that may be a user's, such as a guide's. Unless it is ours, it stays as it is."""
    return text and catalogue(LANGUAGE.get()).gettext(text)


def _filled(sentence: str, places: dict[str, object]) -> str:
    """The sentence with its places filled. If one of them is markup, so is the result, with the rest escaped."""
    if not places:
        return sentence
    if Markup not in map(type, places.values()):
        return sentence.format_map(places)
    # Markup's own `format` is written in Python, and slow. A number may have a format.
    safe = {name: place if isinstance(place, Number) else escape(place) for name, place in places.items()}
    return Markup(str.format_map(escape(sentence), safe))


def _(sentence: str, /, **places: object) -> str:
    """`_("{name} is empty.", name=name)`, in the reader's language."""
    return _filled(translate(sentence), places)


def ngettext(one: str, many: str, n: int, /, **places: object) -> str:
    """The sentence that fits the count, which fills the place `{n}`."""
    return _filled(catalogue(LANGUAGE.get()).ngettext(one, many, int(n)), {"n": n, **places})


def N_(sentence: str) -> str:
    """Marks a sentence in a constant. `_` translates it where it is shown."""
    return sentence


def listed(names: Iterable[str]) -> str:
    # Translators: what stands between the names in a list.
    return _(", ").join(names)


@cache
def own_name(language: str) -> str:
    with speaking(language):
        # Translators: the name of your language, in your language.
        return _("English")


@cache
def tag_of(language: str) -> str:
    """The language's code as HTML's `lang` attribute writes it."""
    with speaking(language):
        # Translators: your language's tag, such as zh-Hans.
        return _("en")


def cached_words[**P, T](most: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`lru_cache` for what has words in it, and so differs from language to language."""

    def decorate(make: Callable[P, T]) -> Callable[P, T]:
        cached: Callable[..., T] = lru_cache(most)(lambda language, *args, **kwargs: make(*args, **kwargs))

        @wraps(make)
        def in_this_language(*args: P.args, **kwargs: P.kwargs) -> T:
            return cached(LANGUAGE.get(), *args, **kwargs)

        return in_this_language

    return decorate
