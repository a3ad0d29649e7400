"""What the site takes from others: Pyodide from npm, and Python's packages at the versions of requirements.lock."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from thetalab.locations import ROOT

PYODIDE = ROOT / "node_modules" / "pyodide"
PARTS = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
CACHE = ROOT / ".site_cache"
COMPILED = ("numpy", "contourpy")  # They have wheels for the browser.
PLAIN = ("markupsafe", "pygments")  # They run as Python alone, so the installed ones serve.


def pyodide_info() -> dict[str, str]:
    """Pyodide's version of Python, and the name of the platform that its wheels have."""
    return json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]


def _locked(name: str) -> str:
    [pin] = re.findall(rf"(?m)^{name}==\S+", (ROOT / "requirements.lock").read_text(encoding="utf-8"))
    return pin


def packages() -> Path:
    """The folder with all the packages that the site needs. It is kept until a version changes."""
    info, pins = pyodide_info(), [_locked(name) for name in COMPILED]
    platform = f"pyemscripten_{info['abi_version']}_wasm32"
    folder = CACHE / "-".join([platform, *pins, *map(metadata.version, PLAIN)])
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            target = Path(scratch, "packages")
            options = f"--quiet --no-deps --no-compile --only-binary :all: --platform {platform} --python-version"
            command = [
                sys.executable,
                "-m",
                "pip",
                "install",
                *options.split(),
                info["python"],
                "--target",
                str(target),
            ]
            subprocess.run([*command, *pins], check=True)
            for name in PLAIN:
                installed = Path(str(metadata.distribution(name).locate_file(name)))
                shutil.copytree(installed, target / name, ignore=shutil.ignore_patterns("*.so", "*.pyd", "*.pyc"))
            if not folder.exists():  # Another build may have been quicker.
                target.rename(folder)
    return folder


def survey(out: Path) -> None:
    """Fill `out` with what survey.py makes."""
    subprocess.run(["node", Path(__file__).with_name("survey.js"), ROOT, packages(), out], check=True)
