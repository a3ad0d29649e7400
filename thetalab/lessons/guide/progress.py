"""How far a student has come in each guide. The browser keeps it, as JSON of version 2.

{"format": 2, "guides": {name: {"at": step, "results": {key: result}, "wrong": {key: the first wrong answer},
"moved": seconds, "restarted": seconds, "id": text}}}

Version 1 has only `at` and `results`. Several tabs may work at once, so what is stored is merged, never replaced.
"""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

FORMAT, MOST_LETTERS = 2, 2_000_000
RIGHT = "right"  # At the first try.
HELPED = "helped"  # After a wrong answer or a hint.
SHOWN = "shown"  # By its solution.
TRIED = "tried"  # A wrong answer or a hint so far.


def _then(first: str | None, second: str) -> str:
    """The result of two visits to a step. Once it is finished, coming back changes nothing."""
    if first is None:
        return second
    if first == TRIED:
        return HELPED if second == RIGHT else second
    return first


@dataclass(frozen=True)
class Progress:
    at: int = 1
    results: Mapping[str, str] = field(default_factory=dict)
    wrong: Mapping[str, str] = field(default_factory=dict)
    moved: float = 0  # When `at` was set.
    restarted: float = 0  # When the student last pressed "Start again".
    id: str = field(default_factory=lambda: secrets.token_hex(4))  # So that a summary handed in twice counts once.

    def with_result(self, key: str, result: str, wrong: str = "") -> Progress:
        first_wrong = {key: wrong} if wrong and self.results.get(key, TRIED) == TRIED else {}
        results = {**self.results, key: _then(self.results.get(key), result)}
        return replace(self, results=results, wrong={**first_wrong, **self.wrong})

    def merged(self, stored: Progress) -> Progress:
        """This progress together with what another tab has stored. Where both have a result, the stored came first."""
        if self.restarted > stored.restarted:
            return self
        latest = max(stored, self, key=lambda one: one.moved)
        own = self if self.restarted == stored.restarted else Progress()  # Another tab has started again.
        results = {key: _then(stored.results.get(key), result) for key, result in own.results.items()}
        wrong = {key: given for key, given in own.wrong.items() if results.get(key) != RIGHT}
        return replace(
            stored,
            at=latest.at,
            moved=latest.moved,
            results={**stored.results, **results},
            wrong={**wrong, **stored.wrong},
        )


def merge(own: Mapping[str, Progress], stored: Mapping[str, Progress]) -> dict[str, Progress]:
    return {**own, **{name: own[name].merged(one) if name in own else one for name, one in stored.items()}}


def write(progress: Mapping[str, Progress]) -> str:
    return json.dumps({"format": FORMAT, "guides": {name: asdict(one) for name, one in sorted(progress.items())}})


def read(text: str) -> dict[str, Progress]:
    """The progress in a stored text. What cannot be read counts as no progress."""

    def texts(table: Mapping[str, object]) -> dict[str, str]:
        return {key: str(value) for key, value in table.items()}

    try:
        return {
            name: Progress(
                int(own["at"]),
                texts(own["results"]),
                texts(own.get("wrong", {})),
                float(own.get("moved", place)),  # Version 1 lists the guides in the order that they were begun.
                float(own.get("restarted", 0)),
                str(own.get("id") or Progress().id),
            )
            for place, (name, own) in enumerate(json.loads(text[:MOST_LETTERS])["guides"].items())
        }
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        return {}
