"""Who is let in, and who leads the class."""

import secrets
from collections.abc import Sequence

from thetalab.engine import passes, registry, room
from thetalab.engine.tab import read_link


def is_key(text: str) -> bool:
    return secrets.compare_digest(text.encode(errors="replace"), room.TEACHER_KEY.encode())


def is_teacher(address: str, tokens: Sequence[str]) -> bool:
    """Whether a browser at this address, which has had these tokens, will lead. It is known before its tab is made."""
    if is_key(read_link(address.partition("?")[2]).get("lead", "")):
        return True
    if tabs := registry.known(tokens):
        return any(tab.leads for tab in tabs)
    return bool(room.ADDRESSES) and passes.find(tokens) is not None


def has_place(tokens: Sequence[str], arriving: int = 0) -> bool:
    present = sum(tab.connections for tab in list(registry.TABS.values()))
    return room.has_place(present + arriving, returning=bool(registry.known(tokens)))
