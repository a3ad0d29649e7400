"""How far a student has come in each guide. The browser keeps it, as JSON of version 1.

{"format": 1, "guides": {name: {"at": step, "results": {title: "right" | "helped" | "shown"}}}}
"""

import json
from typing import NamedTuple

FORMAT = 1
RIGHT, HELPED, SHOWN = "right", "helped", "shown"  # At once; after a wrong answer or a hint; by its solution.


class Progress(NamedTuple):
    at: int = 1
    results: tuple[tuple[str, str], ...] = ()  # By the steps' titles, so that it outlasts a new step in the guide.


def write(progress: dict[str, Progress]) -> str:
    guides = {name: {"at": at, "results": dict(results)} for name, (at, results) in progress.items()}
    return json.dumps({"format": FORMAT, "guides": guides})


def read(text: str) -> dict[str, Progress]:
    """What cannot be read counts as no progress."""
    try:
        guides = json.loads(text[:200_000])["guides"]
        return {
            name: Progress(int(own["at"]), tuple((title, str(result)) for title, result in own["results"].items()))
            for name, own in guides.items()
        }
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        return {}
