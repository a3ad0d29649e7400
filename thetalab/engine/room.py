"""Whom the app serves: this computer, or a class, within tighter limits."""

import os
import secrets

from thetalab.locations import IN_BROWSER

TEACHER_KEY = secrets.token_urlsafe(16)  # Only a link that carries it can lead the class.
ADDRESSES: list[str] = []  # Where the class finds the app, the likeliest first. Empty outside classroom mode.
OWN_ADDRESS = "http://localhost:8501"  # Where this computer finds it. The host says which port.
HELPERS: list[int] = []  # The ids of the processes that draw for a class. Their memory counts as the server's.
PATIENCE = 30 * 60  # Seconds for which a tab's work waits for the tab to come back.
SHORT_PATIENCE = 60  # When memory is short.

# In a classroom. The host sets the first two from the environment.
MAX_VISITORS = 400
MAX_MEGABYTES = 1000
MAX_IMAGES = 5000  # On the site too.
MAX_RUN_BYTES = 10_000_000  # For the steps that one visitor's network keeps on Train.
MAX_PIXELS = 13_000_000  # That a picture is unpacked to. A JPEG is reduced while it is unpacked.
MAX_WAITING = 100  # Uploads on their way or waiting to be read, and likewise files waiting for their turn.
UPLOADS_SHARE = 0.8  # Of the memory. The rest is for reading one more file, and for those who come late.


def upload_limit() -> int:
    """The most bytes that one tab may send at once."""
    return (64 if ADDRESSES or IN_BROWSER else 512) * 2**20


def memory_is_short(share: float = UPLOADS_SHARE) -> bool:
    """Whether a class has taken this share of its memory."""
    return bool(ADDRESSES) and sum(map(_bytes_held, [os.getpid(), *HELPERS])) > share * MAX_MEGABYTES * 1e6


def _bytes_held(process: int) -> int:
    import psutil  # The site has none.

    try:
        return psutil.Process(process).memory_info().rss
    except psutil.Error:  # It has ended.
        return 0


def has_place(visitors: int, returning: bool) -> bool:
    """Whether one more visitor may come in.

    A reload may arrive before its old connection is known to be gone, so there are spare places for those who return.
    """
    if returning:
        return not ADDRESSES or visitors < 2 * MAX_VISITORS
    return not ADDRESSES or (visitors < MAX_VISITORS and not memory_is_short(1))
