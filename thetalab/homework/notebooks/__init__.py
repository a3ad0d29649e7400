"""Each starter notebook has one source, whose sentences are translated through the catalogue like any others."""

import json

from nncore.checks import as_choice
from thetalab.homework.links import APP
from thetalab.homework.notebooks import exercise3, exercise4

NOTEBOOKS = {"exercise3.ipynb": exercise3.cells, "exercise4.ipynb": exercise4.cells}
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook(name: str, app: str = APP) -> bytes:
    """Return the notebook file of this name, in the current language, with links to the ThetaLab at `app`."""
    cells = NOTEBOOKS[as_choice(name, NOTEBOOKS, "name")](app)
    numbered = [{"id": f"cell-{i}", **cell} for i, cell in enumerate(cells)]
    document = {"cells": numbered, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(document, indent=1, ensure_ascii=False, sort_keys=True) + "\n").encode()
