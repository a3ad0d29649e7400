"""What the process takes from the operating system, and gives back."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

from threadpoolctl import threadpool_limits

from thetalab.data.errors import InputError
from thetalab.engine import passes, registry, room
from thetalab.locale import _

MOST_FILES = 10_240  # macOS refuses more.
M_ARENA_MAX = -8  # As in malloc.h.
FILES_PER_VISITOR, SPARE_FILES = 8, 64  # Two sockets, three for Streamlit's session, and downloads as they arrive.


def _setting(name: str, usual: int) -> int:
    text = os.environ.get(name) or str(usual)
    if not (text.isdecimal() and int(text)):
        raise InputError(_("{name} must be a whole number above 0.", name=name))
    return int(text)


def read_limits() -> None:
    room.MAX_VISITORS = _setting("THETALAB_MAX_VISITORS", room.MAX_VISITORS)
    room.MAX_MEGABYTES = _setting("THETALAB_MAX_MEGABYTES", room.MAX_MEGABYTES)


def raise_file_limit() -> None:
    """Ask the system for enough open files for a class. If it will not give them, fewer visitors are let in."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY:
            return
        wanted = max(soft, MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, 8 * MOST_FILES))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
        room.MAX_VISITORS = min(room.MAX_VISITORS, (soft - SPARE_FILES) // FILES_PER_VISITOR)


def prepare() -> None:
    raise_file_limit()
    threadpool_limits(1)  # The matrices are small, and idle BLAS threads spin on cores that the browser needs.
    # A frame lets go of the interpreter dozens of times. Beside a busy thread it would wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    _ask_glibc("mallopt", M_ARENA_MAX, 1)  # Each thread's own arena would keep what that thread once needed.
    if room.ADDRESSES:  # A full collection stops a hall for a tenth of a second, and seldom finds anything.
        gc.set_threshold(*gc.get_threshold()[:2], 100)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def _give_memory_back() -> None:
    _ask_glibc("malloc_trim", 0)  # glibc keeps what was freed, and it would count against the limit.


def tidy(thorough: bool = False) -> None:
    """Free what closed tabs held. When memory is short, what can be computed again goes first, and they go sooner."""
    tabs = list(registry.TABS.values())
    for tab in tabs:
        tab.visitor.inbox.drop_stale()
    if room.ADDRESSES:
        passes.renew(tab.tokens[0] for tab in tabs if tab.leads and tab.connections)
    if room.memory_is_short():
        registry.forget_results()
        if thorough:
            gc.collect()
        _give_memory_back()
    if registry.forget_absent(room.SHORT_PATIENCE if room.memory_is_short() else room.PATIENCE):
        _give_memory_back()
