"""Files to and from the browser. They go by plain HTTP under the tab's secret token, beside the frames."""

import copy
from functools import partial
from typing import BinaryIO

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from thetalab.data.errors import InputError
from thetalab.engine import registry, room
from thetalab.engine.inbox import no_memory, too_large
from thetalab.engine.tab import Tab
from thetalab.host import lanes
from thetalab.locale import _

# One step of one upload at a time, so that a hundred together cannot make a round of the event loop long.
_in_turn = partial(to_thread.run_sync, limiter=CapacityLimiter(1))


def _tab(request: Request) -> Tab:
    if tab := registry.TABS.get(request.path_params["token"]):
        return tab
    raise HTTPException(404, _("The connection was lost for too long. Please try again."))


def _refuse_if_crowded(tab: Tab, waiting: int) -> None:
    if room.ADDRESSES and not tab.leads and waiting >= room.MAX_WAITING:
        raise HTTPException(429, _("Too many files are waiting for their turn. Please try again in a minute."))


def _begin(tab: Tab, number: str, name: str) -> tuple[BinaryIO, int]:
    """A file to write to, and how many bytes it may take."""
    inbox = tab.visitor.inbox
    if number not in inbox.uploads:
        _refuse_if_crowded(tab, sum(len(other.visitor.inbox.uploads) for other in list(registry.TABS.values())))
        if not tab.leads and room.memory_is_short():
            raise HTTPException(429, no_memory())
    left = inbox.room_left()
    return inbox.add(number, name).open("ab"), left  # After "wb", ext4 would write it all to the disk on closing.


async def upload(request: Request) -> Response:
    """Keep one more file of an upload in the tab's inbox."""
    tab, number = _tab(request), str(request.path_params["number"])
    try:
        file, left = await _in_turn(_begin, tab, number, request.query_params.get("name", ""))
        with file:
            async for chunk in request.stream():
                if (left := left - len(chunk)) < 0:
                    raise InputError(too_large())
                await _in_turn(file.write, chunk)
    except (InputError, OSError, ClientDisconnect) as error:
        await _in_turn(tab.visitor.inbox.drop, number)
        cause = str(error) if isinstance(error, InputError) else _("The file could not be stored. Is the disk full?")
        return PlainTextResponse(cause, 413)
    return Response(status_code=204)


async def download(request: Request) -> Response:
    tab = _tab(request)
    _refuse_if_crowded(tab, lanes.FILES.length)

    def write() -> bytes:
        """Make the file from a copy of the page, so that the tab's frames need not wait for it."""
        page = request.path_params["page"]
        with tab.lock:
            owner = copy.copy(tab.companions.get(page) or tab.lessons[page])
        return owner.download(request.path_params["name"])

    try:
        content = await (lanes.TEACHER if tab.leads else lanes.FILES).do(write)
    except KeyError:
        raise HTTPException(404, _("This page has no such file.")) from None
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


ROUTES = [
    Route("/transfer/{token}/{number:int}", upload, methods=["PUT"]),
    Route("/transfer/{token}/{page}/{name}", download),
]
