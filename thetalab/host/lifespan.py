"""What the server does besides answering: loading ahead, opening a browser, and freeing what closed tabs held."""

import asyncio
import gc
import importlib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from itertools import count
from threading import Thread, Timer
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime import Runtime

from thetalab.data import scored
from thetalab.data.digits import built_in_digits
from thetalab.data.workspace import STARTING
from thetalab.engine import gallery, registry, room, tab
from thetalab.host import assets, lanes, public, resources
from thetalab.lessons import PAGES, load_pages
from thetalab.lessons.guide import library
from thetalab.locale import _

OPENING: dict[str, str] = {}  # More for the query of the address that the browser opens.


def read_settings() -> None:
    """Read the limits and the public address from the environment, so that `streamlit run` has them too."""
    resources.read_limits()
    if (outside := public.address()) and outside.url not in room.ADDRESSES:
        room.ADDRESSES.insert(0, outside.url)


def _load_first_page() -> None:
    """Import what the first page needs, while the browser is still fetching Streamlit."""
    next(iter(PAGES.values())).load()
    for name in ("thetalab.host.live", "PIL.PngImagePlugin", "streamlit.emojis"):
        importlib.import_module(name)


@cache
def warm_up() -> None:
    """Once the first page is out, or before a class arrives, load what the other pages need."""

    def load() -> None:
        load_pages()
        for name in ("one-vs-all", "network"):
            scored.as_in_the_exercise(name).answers(built_in_digits())
        scored.templates()
        if room.ADDRESSES:
            for _worker in range(lanes.WORKERS):
                gallery.hire(load_pages)
            library.work_out_answers()  # Or the first follower to reach a step would, while the others wait.

    timer = Timer(1.2, load)
    timer.daemon = True
    timer.start()


def _open_browser() -> None:
    """Print the app's address and open it in a browser, which Streamlit leaves out for an `st.App`."""
    address = room.OWN_ADDRESS = f"http://localhost:{st.get_option('server.port')}"
    print("\n" + _("ThetaLab is at {address}\nPress Ctrl+C to stop it.", address=address) + "\n", flush=True)
    path, query = ("/files", {"model": "loaded"}) if STARTING.weights else ("/", {})
    if room.ADDRESSES:
        address, query["lead"] = room.ADDRESSES[0], room.TEACHER_KEY
        link = f"{address}/?lead={room.TEACHER_KEY}"
        print(_("This link leads the class, so keep it to yourself: {link}", link=link) + "\n", flush=True)
    if not st.get_option("server.headless"):
        query |= OPENING
        webbrowser.open(f"{address}{path}?{urlencode(query)}" if query else address)


def _close_left_sessions() -> None:
    """Close the Streamlit sessions of tabs that have gone, since each holds three file descriptors."""
    runtime = Runtime.instance()
    for info in runtime._session_mgr.list_sessions():
        if not runtime.is_active_session(info.session.id):
            runtime.close_session(info.session.id)


async def _keep_house() -> None:
    for turn in count(1):
        await asyncio.sleep(5)
        try:
            await asyncio.to_thread(resources.tidy, thorough=turn % 12 == 0)
            _close_left_sessions()
        except Exception:  # Unseen, it would end this task, and nothing would be freed again.
            tab.LOG.exception("Freeing what closed tabs held failed")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    read_settings()
    resources.prepare()
    for job in (assets.pack_ahead, _load_first_page, _open_browser):
        Thread(target=job, daemon=True).start()
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    if room.ADDRESSES:
        warm_up()
    housekeeping = asyncio.create_task(_keep_house())
    yield
    housekeeping.cancel()
    for left in list(registry.TABS.values()):
        left.visitor.inbox.empty()
