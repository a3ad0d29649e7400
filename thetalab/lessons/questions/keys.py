"""Checks the keys of one table of a guide's file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from math import inf
from typing import Any, Self

from thetalab.locale import _

MOST_LETTERS = 400
NUMBER, NAMES = (int, float), (str, list)
type Keys = Mapping[str, type | tuple[type, ...]]  # The kinds of value that each key takes.
RANGE_KEYS: Keys = {"from": NUMBER, "to": NUMBER}


class Mistake(Exception):
    """A mistake in a guide's file. Its message is the cause."""


@dataclass(frozen=True)
class Range:
    low: float = -inf
    high: float = inf

    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Self:
        low, high = table.get("from", -inf), table.get("to", inf)
        if not low <= high:
            raise Mistake(_("“from” must not be above “to”."))
        return cls(low, high)

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


def one_of(key: str, given: object, known: Iterable[str]) -> None:
    if given not in (known := list(known)):
        raise Mistake(
            _(
                "“{key}” is “{given}”, but it must be one of these: {known}.",
                key=key,
                given=str(given)[:40],
                known=", ".join(known),
            )
        )


def between(key: str, given: float, low: float, high: float) -> None:
    if not low <= given <= high:
        raise Mistake(_("“{key}” must be from {low} to {high}.", key=key, low=f"{low:,}", high=f"{high:,}"))


def names(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """A key that holds one name or a list of them."""
    given = table.get(key, [])
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def checked(table: object, keys: Keys, needed: Iterable[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise Mistake(_("It must be a table of keys, as in the example in docs/guides.md."))
    for key, given in table.items():
        if key not in keys:
            likely = get_close_matches(key.lower(), keys, 1) or keys
            raise Mistake(_("“{key}” is not a key here. Perhaps: {known}.", key=key[:40], known=", ".join(likely)))
        if not isinstance(given, keys[key]) or (isinstance(given, bool) and keys[key] is not bool):
            if keys[key] is str:
                raise Mistake(_("“{key}” must be text, in quotes.", key=key))
            raise Mistake(_("“{key}” has the wrong kind of value. Numbers, true and false take no quotes.", key=key))
        if isinstance(given, str) and key not in ("link", "solution") and len(given) > MOST_LETTERS:
            raise Mistake(_("“{key}” is longer than {most} letters.", key=key, most=MOST_LETTERS))
    for key in needed:
        if table.get(key, "") == "":
            raise Mistake(_("“{key}” is missing.", key=key))
    return table
