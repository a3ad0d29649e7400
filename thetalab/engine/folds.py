"""The two folds that every page has: the longer explanation, and the code."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from markupsafe import Markup

from thetalab.engine.lesson import Fold
from thetalab.locale import _
from thetalab.views.markup import Child, box, tag


def why(sections: Callable[[], Iterable[tuple[str, Child]]]) -> Fold:
    """The fold "How it works", made of headings, each with its paragraph."""
    return Fold(
        _("How it works"),
        lambda: box("prose", [tag("section", tag("h2", title), tag("p", words)) for title, words in sections()]),
    )


def code(*functions: Callable[..., Any]) -> Fold:
    """The fold "The code", with the real source of these `nncore` functions."""
    return Fold(_("The code"), lambda: box("listings", map(listing, functions)))


@cache
def listing(function: Callable[..., Any]) -> Markup:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    source = Markup(highlight(inspect.getsource(function), PythonLexer(), HtmlFormatter(nowrap=True)))
    return tag("section", tag("h2", f"{function.__module__.replace('.', '/')}.py"), tag("pre", source))
