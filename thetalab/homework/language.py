"""This chooses the language in which `check` answers."""

import locale
import os
import re

from nncore.checks import as_choice
from thetalab.locale import LANGUAGE, LANGUAGES

VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # In the order in which gettext asks them.


def short(tag: str) -> str:
    """Return a language's short code: "zh" for "zh-Hans", "zh_CN.UTF-8" or Windows's "Chinese (Simplified)_China"."""
    return re.split(r"[^a-z]", tag.lower())[0].replace("chinese", "zh")


def chosen(lang: str | None) -> str:
    """Return the language to answer in: `lang`, else the one now in use, else the computer's, else English."""
    if lang is not None:
        return as_choice(short(str(lang)), LANGUAGES, "lang")
    settings = (os.environ[name] for name in VARIABLES if os.environ.get(name))
    computer = short(next(settings, locale.setlocale(locale.LC_CTYPE)))
    return LANGUAGE.get(computer if computer in LANGUAGES else LANGUAGES[0])
