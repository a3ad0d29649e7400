"""The language in which `check` answers."""

import locale
import os
import re

from nncore.checks import as_choice
from thetalab.locale import LANGUAGE, LANGUAGES

VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # In the order in which gettext asks them.


def short(tag: str) -> str:
    """This is "zh" for "zh-Hans" and "zh_CN.UTF-8", and for Windows's "Chinese (Simplified)_China"."""
    return re.split(r"[^a-z]", tag.lower())[0].replace("chinese", "zh")


def chosen(lang: str | None) -> str:
    """The one that is asked for, else the one that the caller is speaking, else the computer's, else English."""
    if lang is not None:
        return as_choice(short(str(lang)), LANGUAGES, "lang")
    computer = next(filter(None, map(os.environ.get, VARIABLES)), locale.setlocale(locale.LC_CTYPE))
    return LANGUAGE.get(short(computer) if short(computer) in LANGUAGES else LANGUAGES[0])
