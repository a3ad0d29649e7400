"""Points that someone measured: two named inputs in their own units, and named classes."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

from nncore import Array
from thetalab.data.points import REACH, Points
from thetalab.locale import N_, _, cached_words
from thetalab.locations import ASSETS

MOST_POINTS = 20_000
LONGEST_NAME = 60
HUGE = 1e100  # No input is larger, so that no sum or difference of two overflows.
FILLED = 0.92  # The share of the plane's width and height that the points span.
PLAIN_NAMES = ("x₁", "x₂", "y")  # For two inputs and a label that have none.
IRIS_COLUMNS = (N_("sepal length (cm)"), N_("sepal width (cm)"), N_("petal length (cm)"), N_("petal width (cm)"))
IRIS_CLASSES = ("setosa", "versicolor", "virginica")


def as_name(text: str) -> str:
    """A column's or a class's name on one line, and short enough for a link."""
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    """`X` is (m, 2), and neither column is constant. `y` counts from 0, in the order of `classes`.

    Two sets with the same points and names are equal, so that all who open one link share one run.
    """

    X: Array
    y: Array
    columns: tuple[str, str]
    classes: tuple[str, ...]
    label: str
    findings: tuple[object, ...] = ()  # Each becomes a sentence in the language of whoever asks.

    @property
    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        return list(map(str, self.findings))

    @cached_property
    def digest(self) -> str:
        """Twelve letters that tell this set from any other."""
        names = ascii((self.columns, self.classes, self.label)).encode()
        return sha256(self.X.astype("<f8").tobytes() + self.y.astype("u1").tobytes() + names).hexdigest()[:12]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measured) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{len(self.y):,} points: {' and '.join(self.columns)}; classes {', '.join(self.classes)}>"

    @cached_property
    def _extent(self) -> tuple[Array, Array]:
        """The middle of each column's range, and half of its length."""
        low, high = self.X.min(axis=0), self.X.max(axis=0)
        return (low + high) / 2, (high - low) / 2

    def in_own_units(self, X: Array) -> Array:
        """Places in the plane, in the units of the columns."""
        middle, half = self._extent
        return middle + half * X / (FILLED * REACH)

    def rounded(self, X: Array) -> Array:
        """The points X, which are in the columns' units, rounded to about a thousandth of each column's range."""
        places = (3 - np.log10(self._extent[1])).astype(int).tolist()
        return np.array([list(map(round, x, places, strict=True)) for x in X.tolist()]).reshape(-1, 2)

    def in_the_plane(self, held_out: float, seed: int) -> Points:
        """The points stretched over the plane. The share `held_out` of each class, rounded down, is not trained on."""
        middle, half = self._extent
        held, shuffled = np.zeros(len(self.y), bool), np.random.default_rng(seed).permutation(len(self.y))
        for k in range(len(self.classes)):
            members = shuffled[self.y[shuffled] == k]
            held[members[: int(round(held_out * len(members), 6))]] = True
        return Points((self.X - middle) / half * FILLED * REACH, self.y, held)


@cached_words(32)
def iris(first: int, second: int) -> Measured:
    """Anderson's 150 irises, by two of their four measurements. assets/README.md has the credit."""
    with np.load(ASSETS / "iris.npz") as file:
        X, y = file["X"][:, [first, second]], file["y"].astype(int)
    return Measured(X, y, (_(IRIS_COLUMNS[first]), _(IRIS_COLUMNS[second])), IRIS_CLASSES, _("species"))
