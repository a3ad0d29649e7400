"""The server's tabs, each under the secret token of its document, and how long they are kept."""

import time
from collections.abc import Callable, Iterable, Sequence

from thetalab.engine import room
from thetalab.engine.tab import Tab

TABS: dict[str, Tab] = {}


def known(tokens: Iterable[str]) -> list[Tab]:
    return [tab for token in tokens if (tab := TABS.get(token))]


def join(token: str, new_tab: Callable[[], Tab], address: str, earlier: Sequence[str], leads: bool = False) -> Tab:
    """The tab that has this token. If there is none, a new one at this address, heir to the tab's earlier tokens."""
    if token not in TABS:
        tab = new_tab()
        if ancestors := known(earlier):
            tab.inherit(ancestors[0])
        tab.tokens, tab.leads = (token, *earlier), tab.leads or leads
        tab.open(address)
        TABS.setdefault(token, tab)
    return TABS[token]


def forget_results() -> None:
    """Free whatever can be computed again. It goes before anything that a visitor has brought."""
    for tab in list(TABS.values()):
        if not tab.leads and tab.lock.acquire(blocking=False):
            tab.visitor.forget_results(in_use=not tab.connections)
            tab.lock.release()


def forget_absent(patience: float = room.PATIENCE) -> int:
    """Free the work of tabs that have been gone for `patience` seconds, and count them. The teacher is not hurried."""
    now = time.monotonic()
    gone = [
        token
        for token, tab in list(TABS.items())
        if not tab.connections and now - tab.last_seen >= (room.PATIENCE if tab.leads else patience)
    ]
    for token in gone:
        TABS.pop(token).empty()
    return len(gone)
