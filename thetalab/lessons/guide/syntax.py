"""Names the slips that people make when they write TOML by hand."""

import re
from collections.abc import Mapping
from itertools import islice
from tomllib import TOMLDecodeError

from thetalab.lessons.questions.keys import Mistake
from thetalab.locale import _

# LaTeX commands that TOML takes for a tab, a form feed and so on. A new line is often meant, so \n counts only here.
SWALLOWED = re.compile(r"\\([tbfre][a-z]+|n(?:u|abla|eq|eg|ot)\b)")
MOST_WORDS = 100
ESCAPES = dict(zip("tbfren", "\t\b\f\r\x1b\n", strict=True))


def _backslash(word: str) -> str:
    return _(
        "In “{word}”, the backslash has a meaning of its own between double quotes. Type the symbol itself, such as "
        "θ, or put the text between single quotes.",
        word=word,
    )


def _single_brackets() -> str:
    return _("Each step begins with [[step]], with two brackets on each side.")


def check_heading(document: Mapping[str, object]) -> None:
    if isinstance(document.get("step"), dict):
        raise Mistake(_single_brackets())
    if "link" in document or "say" in document:
        raise Mistake(_("The line [[step]] is missing above the first step."))


def swallowed_words(file: str) -> set[str]:
    return set(islice(dict.fromkeys(SWALLOWED.findall(file)), MOST_WORDS))


def check_backslashes(value: object, words: set[str]) -> None:
    """Refuse a text in which TOML has silently turned the start of a word, such as \\theta, into another character."""
    if isinstance(value, str):
        for word in words:
            if ESCAPES[word[0]] + word[1:] in value:
                raise Mistake(_backslash(f"\\{word}"))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            check_backslashes(inner, words)


def explain(error: TOMLDecodeError) -> tuple[int, str]:
    """The step in which the file stops being TOML, and why."""
    lines = error.doc.split("\n")[: error.lineno]
    step = sum(bool(re.match(r"\s*\[+\s*step", one)) for one in lines)
    line = lines[-1]
    if re.match(r"\s*\[+\s*step", line):
        cause = _single_brackets()
    elif "overwrite" in error.msg:
        key = line.partition("=")[0].strip()[:40]
        cause = _("“{key}” is given twice. If a new step begins here, the line [[step]] is missing above it.", key=key)
    elif found := re.match(r"(?i)true|false", line[error.colno - 1 :]):
        cause = _("Write {word} in small letters.", word=found[0].lower())
    elif found := re.search(r"\\[a-zA-Z]+", line):
        cause = _backslash(found[0][:40])
    else:
        cause = _('It is not TOML. Write key = value, with text between straight quotes ("), on one line.')
    return step, _("Line {line}: {cause}", line=error.lineno, cause=cause)
