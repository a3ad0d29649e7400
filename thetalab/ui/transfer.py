"""Files to and from the browser. They go by plain HTTP under the visitor's secret token, beside the frames."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from thetalab.ui import classroom
from thetalab.ui.visitor import VISITORS, Visitor

MAX_FILES = 16


def _visitor(request: Request) -> Visitor:
    if visitor := VISITORS.get(request.path_params["token"]):
        return visitor
    raise HTTPException(404, "The connection was lost for too long. Please try again.")


async def upload(request: Request) -> Response:
    """Keep one file of an upload in the visitor's inbox. File 0 starts a new upload."""
    visitor, index = _visitor(request), request.path_params["index"]
    # The name stays as typed, apart from what a file system would take for a path or refuse.
    name = re.sub(r"[/\\\x00-\x1f]|^\.*$", "_", request.query_params.get("name", ""))
    if index == 0:
        visitor.empty_inbox()
    limit = classroom.upload_limit()
    room = limit - sum(file.stat().st_size for file in visitor.inbox.glob("*/*"))
    too_much = f"{name} is too large. An upload may hold {MAX_FILES} files and {limit >> 20} MB in all."
    try:
        if index >= MAX_FILES:
            raise ValueError(too_much)
        folder = visitor.inbox / f"{index:02}"
        folder.mkdir()
        with (folder / name).open("wb") as file:
            async for chunk in request.stream():
                if (room := room - len(chunk)) < 0:
                    raise ValueError(too_much)
                file.write(chunk)
    except (ValueError, OSError, ClientDisconnect) as error:
        visitor.empty_inbox()
        cause = str(error) if isinstance(error, ValueError) else f"{name} could not be stored. Try a simpler file name."
        return PlainTextResponse(cause, 413)
    return Response(status_code=204)


def download(request: Request) -> Response:
    visitor, name = _visitor(request), request.path_params["name"]
    try:
        with visitor.lock:
            content = visitor.lessons[visitor.page].download(name)
    except KeyError:
        raise HTTPException(404, "This page has no such file.") from None
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


ROUTES = [
    Route("/transfer/{token}/{index:int}", upload, methods=["PUT"]),
    Route("/transfer/{token}/{name}", download),
]
