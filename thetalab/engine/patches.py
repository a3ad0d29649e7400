"""A part of a page as a patch to the one before. `patched` in static/live.js puts it together again.

Most of a changed part is as it was, its pictures above all, which compression alone would send again.
"""

CUT = '">'  # A piece ends with a tag's last attribute.
SHORT = 12  # A short piece costs no more than its place would.


def patch(old: str, new: str) -> list[str | list[int]]:
    """How to build `new` from the pieces of `old`: a text is a new piece, and [i, j] means the old pieces i to j."""
    pieces = str.split(old, CUT)  # Markup's own would make each piece a Markup.
    places = dict(zip(pieces, range(count := len(pieces)), strict=True))
    steps: list[str | list[int]] = []
    run, at = None, 0  # `at` is the old piece that probably matches the next new one.
    for piece in str.split(new, CUT):
        if at < count and pieces[at] == piece:
            if run:
                run[1] += 1
            else:
                steps.append(run := [at, at + 1])
        elif len(piece) > SHORT and piece in places:
            at = places[piece]
            steps.append(run := [at, at + 1])
        else:
            run = None
            steps.append(piece)
        at += 1
    return steps
