"""The scripts and styles that the browser loads."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from thetalab.locations import PACKAGE
from thetalab.views import palette

ENGINE, HOST = PACKAGE / "engine" / "static", PACKAGE / "host" / "static"
SHEETS = [*sorted(ENGINE.glob("*.css")), *sorted(PACKAGE.glob("lessons/**/*.css")), *HOST.glob("*.css")]
SCRIPTS = [*ENGINE.glob("*.js"), *HOST.glob("*.js")]
# The address changes with the files, so that a browser never runs an old script against a new app.
STATIC = f"/live/{max(int(file.stat().st_mtime) for file in SHEETS + SCRIPTS)}"


def _stylesheet(request: Request) -> Response:
    sheets = (file.read_text(encoding="utf-8") for file in SHEETS)
    return Response(palette.css_variables() + "".join(sheets), media_type="text/css")


def _plotly(request: Request) -> Response:
    import plotly

    return FileResponse(Path(plotly.__file__).parent / "package_data" / "plotly.min.js")


ROUTES = [
    Mount(
        "/live/{version}",
        routes=[
            Route("/engine/all.css", _stylesheet),
            Route("/engine/plotly.js", _plotly),
            Mount("/engine", StaticFiles(directory=ENGINE)),
            Mount("/host", StaticFiles(directory=HOST)),
        ],
    )
]
