"""Links from a verdict or a notebook into the app."""

from thetalab.locale import LANGUAGE, LANGUAGES

APP = "http://localhost:8501"


def link(app: str, page: str) -> str:
    """The address of a page such as "/backward?view=check", in the reader's language."""
    language = "" if LANGUAGE.get() == LANGUAGES[0] else f"{'&' if '?' in page else '?'}lang={LANGUAGE.get()}"
    return app.rstrip("/") + page + language
