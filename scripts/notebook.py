"""Writes docs/exercise.ipynb from its source in thetalab/homework/notebooks: python -m scripts.notebook"""

from thetalab.homework.notebooks import notebook
from thetalab.locations import ROOT

if __name__ == "__main__":
    (ROOT / "docs" / "exercise.ipynb").write_bytes(notebook("exercise3.ipynb"))
