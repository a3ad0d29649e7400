"""Where the app runs, and where its own files are: inside the package once installed, beside it in a checkout."""

import sys
from collections.abc import Callable
from pathlib import Path

IN_BROWSER = sys.platform == "emscripten"  # The site runs there: with numpy, but with no Pillow, scipy or matplotlib.
PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE if (PACKAGE / "app.py").exists() else PACKAGE.parent
ASSETS = ROOT / "assets"
FETCHERS: list[Callable[[Path], object]] = []  # A host whose files come only when they are needed adds its way here.


def asset(name: str) -> Path:
    """The file of the digits or of a model, ready to be read."""
    path = ASSETS / f"{name}.npz"
    for fetch in FETCHERS:
        fetch(path)
    return path
