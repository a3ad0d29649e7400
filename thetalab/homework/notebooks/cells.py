"""These functions make a notebook's cells, among them those that both notebooks have."""

import json
from textwrap import dedent
from typing import Any
from urllib.parse import quote

from thetalab.homework.links import link
from thetalab.locale import LANGUAGE, _

type Cell = dict[str, Any]


def text(*paragraphs: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(paragraphs).splitlines(keepends=True)}


def code(source: str) -> Cell:
    lines = dedent(source).strip().splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": lines}


def see(words: str, app: str, page: str) -> str:
    """Return a Markdown link to a page of the app. Nothing in the address can end the link early."""
    return f"[{words}]({quote(link(app, page), safe=':/?&=,%[]')})"


def how_to() -> str:
    return _(
        "Each `...` is a blank for you to fill. Then run the cell: its last line checks your function. If the "
        "function is wrong, the check shows a small input, what was expected, and what you gave. It names the mistake "
        "if it is a common one. The links need ThetaLab to be running."
    )


def setup(app: str) -> Cell:
    """Return the first cell of code, which imports what is needed and loads the digits."""
    return code(f'''
        from functools import partial

        import numpy as np
        from scipy.optimize import minimize

        import nncore
        import thetalab
        from thetalab import show

        check = partial(thetalab.check, lang="{LANGUAGE.get()}", app={json.dumps(app, ensure_ascii=False)})

        digits = thetalab.load_digits()
        X, y = digits.X[~digits.held_out], digits.y[~digits.held_out]  # {_("4000 images to learn from")}
        X_test, y_test = digits.X[digits.held_out], digits.y[digits.held_out]  # {_("1000 images to test on")}


        def with_ones(a):
            """{_("Puts the bias unit in front of each row.")}"""
            return np.column_stack([np.ones(len(a)), a])
    ''')


def scores(answers: str) -> str:
    """Return a line of code that prints the accuracy of the expression `answers` on the test images."""
    return f'print("{_("Images that it has not seen:")}", f"{{nncore.accuracy(y_test, {answers}):.1%}}")'
