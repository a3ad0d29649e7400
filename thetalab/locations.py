"""Where the app's own files are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE if (PACKAGE / "app.py").exists() else PACKAGE.parent
ASSETS = ROOT / "assets"
