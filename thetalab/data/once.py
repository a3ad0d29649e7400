"""Things that every visitor shares are made once, even when a whole class asks for them at the same moment."""

from collections.abc import Callable
from functools import cache, wraps
from threading import Lock


def once[**P, T](make: Callable[P, T]) -> Callable[P, T]:
    """Cache a function so that it runs once for each set of arguments, whichever threads call it.

    `functools.cache` alone would give each thread that comes too early a copy of its own.
    """
    cached: Callable[..., T] = cache(make)
    lock = Lock()

    @wraps(make)
    def shared(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return shared
