"""Writes the site: python -m scripts.site [--guide FILE] [--weights FILE…] [--out FOLDER]

All but the documents lies in one folder that is named after its content, so no visitor ever gets a mix of two builds.
"""

import argparse
import gzip
import hashlib
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from scripts.site import runtime
from scripts.site.documents import BEFORE, OFFLINE, STATIC, documents
from thetalab import cli
from thetalab.engine import bundle
from thetalab.host.assets import STREAMLIT
from thetalab.locations import ASSETS, ROOT
from thetalab.site import keeping
from thetalab.training.digit_runs import CURVE_ASSET, curve_thetas

FONTS = ("SourceSansVF-Upright", "SourceCodeVF-Upright")  # Streamlit's, so that both hosts look the same.
BUILDS = "live"


def _python() -> dict[str, bytes]:
    """Pyodide, the modules and the opening views, before they are packed."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        (out / keeping.GIVEN).write_bytes(keeping.pack_given())
        runtime.survey(out)
        made = {path.relative_to(out).as_posix(): path.read_bytes() for path in [*out.glob("*.zip"), *out.glob("*/*")]}
    pyodide = {name: (runtime.PYODIDE / name).read_bytes() for name in runtime.PARTS}
    no_packages = json.dumps({"info": runtime.pyodide_info(), "packages": {}}).encode()
    return made | pyodide | {"pyodide-lock.json": no_packages}


def _files() -> dict[str, bytes]:
    ours = {name: read() for name, read in bundle.files(STATIC).items() if Path(name).name not in (BEFORE, OFFLINE)}
    fonts = {f"fonts/{name}.woff2": next(STREAMLIT.rglob(f"{name}*.woff2")).read_bytes() for name in FONTS}
    assets = {f"assets/{path.name}": path.read_bytes() for path in ASSETS.glob("*.npz")}
    np.savez(curve := io.BytesIO(), thetas=curve_thetas())
    assets[f"assets/{CURVE_ASSET}.npz"] = curve.getvalue()
    packs = {f"{name}.pack": gzip.compress(content, mtime=0) for name, content in _python().items()}
    return dict(sorted((ours | fonts | assets | packs | {"engine/plotly.js": bundle.plotly()}).items()))


def build(out: Path) -> None:
    files = _files()
    folder = f"{BUILDS}/{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}"
    site = {f"{folder}/{name}": content for name, content in files.items()} | documents(folder, files)
    shutil.rmtree(out / BUILDS, ignore_errors=True)
    for name, content in site.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make site", description="Write ThetaLab as a folder for any static host.")
    parser.add_argument("--guide", metavar="FILE", help="offer this guide to every visitor")
    parser.add_argument("--weights", nargs="+", metavar="FILE", help="give every visitor this model")
    parser.add_argument("--out", type=Path, default=ROOT / "site", metavar="FOLDER", help="default: site")
    options = parser.parse_args()
    if options.out.exists() and any(options.out.iterdir()) and not (options.out / OFFLINE).exists():
        sys.exit(f"{options.out} holds something other than this site. Name an empty folder.")
    if options.weights:
        cli.load_weights(options.weights)
    guide = options.guide and cli.add_guide(options.guide)
    build(options.out)
    print(f"The site is in {options.out}. To try it: python -m http.server --bind 127.0.0.1 --directory {options.out}")
    if guide:
        print(f"Your guide opens at the site's address with ?guide={guide}")


if __name__ == "__main__":
    main()
