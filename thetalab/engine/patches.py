"""A part of a page as a patch to the one before. `patched` in static/live.js puts it together again.

Most of a changed part is as it was, its pictures above all, which compression alone would send again.
"""

from typing import Any

CUTS = ('">', '="')  # Into tags; and a long tag into attributes, so that a picture stays when its opacity changes.
SHORT, LONG = 12, 300  # A short piece costs no more than its place would.


def patch(old: str, new: str, depth: int = 0) -> list[Any]:
    """The pieces of `new`: a text is a new one, [i, j] stands for the old i to j, and [i, steps] patches the old i."""
    pieces = old.split(CUTS[depth])
    places = dict(zip(pieces, range(count := len(pieces)), strict=True))
    steps: list[Any] = []
    run, at = None, 0  # `at` is the old piece that probably matches the next new one.
    for piece in new.split(CUTS[depth]):
        if at < count and pieces[at] == piece:
            if run:
                run[1] += 1
            else:
                steps.append(run := [at, at + 1])
        elif len(piece) > SHORT and piece in places:
            at = places[piece]
            steps.append(run := [at, at + 1])
        else:
            run, look_closer = None, not depth and at < count and min(len(piece), len(pieces[at])) > LONG
            steps.append([at, patch(pieces[at], piece, 1)] if look_closer else piece)
        at += 1
    return steps
