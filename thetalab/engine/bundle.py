"""What every host gives the browser: the scripts, the one style sheet, and plotly."""

from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path

from markupsafe import Markup

from thetalab.locale import _
from thetalab.locations import PACKAGE
from thetalab.views import palette
from thetalab.views.markup import tag

ENGINE = PACKAGE / "engine" / "static"
PLAIN = "font: 1.3em sans-serif; margin: 2em"  # For words that are shown without the style sheet.


def stylesheet(host: Path) -> bytes:
    sheets = [*sorted(ENGINE.glob("*.css")), *sorted(PACKAGE.glob("lessons/**/*.css")), *host.glob("*.css")]
    return palette.css_variables().encode() + b"".join(file.read_bytes() for file in sheets)


def plotly() -> bytes:
    return (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def files(host: Path) -> dict[str, Callable[[], bytes]]:
    """How to read each of our own files, by the name that the scripts use. `host` is the host's static folder."""
    scripts = {
        f"{folder.parent.name}/{file.name}": file.read_bytes
        for folder in (ENGINE, host)
        for file in sorted(folder.glob("*.js"))
    }
    return {"engine/all.css": partial(stylesheet, host), **scripts}


def too_old() -> Markup:
    """What a browser shows in place of the page if it cannot run it."""
    words = _("ThetaLab needs a newer browser: Safari 17 (iOS 17), Chrome 114 or Firefox 128, or later.")
    return tag("p", words, style=PLAIN)
