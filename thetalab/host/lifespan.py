"""What the server does besides answering: loading ahead, opening a browser, and freeing what closed tabs held."""

import asyncio
import gc
import importlib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from threading import Thread, Timer
from urllib.parse import urlencode

import streamlit as st
from threadpoolctl import threadpool_limits

import nncore
from thetalab.data import scored
from thetalab.data.digits import built_in_digits
from thetalab.data.models import MODELS
from thetalab.data.workspace import STARTING
from thetalab.engine import folds, room, tab
from thetalab.lessons import PAGES
from thetalab.locale import _

OPENING: dict[str, str] = {}  # More for the query of the address that the browser opens.


def _load_first_page() -> None:
    """While the browser is still fetching Streamlit."""
    next(iter(PAGES.values())).load()
    for name in ("thetalab.host.live", "PIL.PngImagePlugin", "streamlit.emojis"):
        importlib.import_module(name)


@cache
def warm_up() -> None:
    """Once the first page is out, load what the others need."""

    def load() -> None:
        for page in PAGES.values():
            page.load()
        for name in MODELS:
            scored.shipped(name).answers(built_in_digits())
        for name in ("one-vs-all", "network"):
            scored.as_in_the_exercise(name).answers(built_in_digits())
        scored.templates()
        folds.listing(nncore.sigmoid)

    timer = Timer(1.2, load)
    timer.daemon = True
    timer.start()


def _open_browser() -> None:
    """Streamlit leaves this out for an `st.App`. Its port is bound by now."""
    address = f"http://localhost:{st.get_option('server.port')}"
    print("\n" + _("ThetaLab is at {address}\nPress Ctrl+C to stop it.", address=address) + "\n", flush=True)
    path, query = ("/files", {"model": "loaded"}) if STARTING.weights else ("/", {})
    if room.ADDRESSES:
        address, query["lead"] = room.ADDRESSES[0], room.TEACHER_KEY
        link = f"{address}/?lead={room.TEACHER_KEY}"
        print(_("This link leads the class, so keep it to yourself: {link}", link=link) + "\n", flush=True)
    if not st.get_option("server.headless"):
        query |= OPENING
        webbrowser.open(f"{address}{path}?{urlencode(query)}" if query else address)


async def _keep_house() -> None:
    while True:
        await asyncio.sleep(10)
        if tab.forget_absent():
            gc.collect()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    threadpool_limits(1)  # The matrices are small, and idle BLAS threads spin on cores that the browser needs.
    for job in (_load_first_page, _open_browser):
        Thread(target=job, daemon=True).start()
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    housekeeping = asyncio.create_task(_keep_house())
    yield
    housekeeping.cancel()
    for left in list(tab.TABS.values()):
        left.visitor.inbox.empty()
