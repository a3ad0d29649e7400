"""Verdicts and notebooks link into the app."""

from thetalab.locale import LANGUAGE, LANGUAGES

APP = "http://localhost:8501"


def link(app: str, page: str) -> str:
    """Return the address of a page such as "/backward?view=check", in the reader's language."""
    address = app.rstrip("/") + page
    if LANGUAGE.get() == LANGUAGES[0]:
        return address
    separator = "&" if "?" in page else "?"
    return f"{address}{separator}lang={LANGUAGE.get()}"
