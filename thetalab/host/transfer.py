"""Files to and from the browser. They go by plain HTTP under the tab's secret token, beside the frames."""

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from thetalab.data.errors import InputError
from thetalab.engine.inbox import too_large
from thetalab.engine.tab import TABS, Tab
from thetalab.locale import _


def _tab(request: Request) -> Tab:
    if tab := TABS.get(request.path_params["token"]):
        return tab
    raise HTTPException(404, _("The connection was lost for too long. Please try again."))


async def upload(request: Request) -> Response:
    """Keep one more file of an upload in the tab's inbox."""
    inbox, number = _tab(request).visitor.inbox, str(request.path_params["number"])
    try:
        room = inbox.room_left()
        with inbox.add(number, request.query_params.get("name", "")).open("wb") as file:
            async for chunk in request.stream():
                if (room := room - len(chunk)) < 0:
                    raise InputError(too_large())
                file.write(chunk)
    except (InputError, OSError, ClientDisconnect) as error:
        inbox.drop(number)
        cause = str(error) if isinstance(error, InputError) else _("The file could not be stored. Is the disk full?")
        return PlainTextResponse(cause, 413)
    return Response(status_code=204)


def download(request: Request) -> Response:
    tab = _tab(request)
    try:
        with tab.lock:
            content = tab.lessons[request.path_params["page"]].download(request.path_params["name"])
    except KeyError:
        raise HTTPException(404, _("This page has no such file.")) from None
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


ROUTES = [
    Route("/transfer/{token}/{number:int}", upload, methods=["PUT"]),
    Route("/transfer/{token}/{page}/{name}", download),
]
