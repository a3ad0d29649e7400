"""A model is a network that knows what it was trained on, and so which accuracies it may honestly claim."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

import nncore
from nncore import Array, Forward, Network
from thetalab.data.digits import PIXELS, Digits, built_in_digits
from thetalab.data.models import load_model, read_asset
from thetalab.data.once import once
from thetalab.data.own_model import OwnModel, chunks
from thetalab.locale import N_, _

TRAINING, HELD_OUT, EVERY, GUESSED = "training", "held-out", "every", "guessed"


@dataclass(eq=False)
class Model:
    title: str
    net: Network  # This network always has 400 inputs.
    about: str = ""
    seen: WeakKeyDictionary[Digits, Array] = field(default_factory=WeakKeyDictionary)  # Masks of its training digits.
    guessed: bool = False  # Whether its file may have been misread, so that its score is not the model's own.
    places: Mapping[str, object] = field(default_factory=dict)  # These fill `about` when it is translated.
    own: OwnModel | None = None  # A user's model as it was trained, where `net` is only the nearest network to it.
    _answers: WeakKeyDictionary[Digits, Array] = field(default_factory=WeakKeyDictionary, init=False)

    def forward(self, X: Array, originals: Array | None = None) -> Forward:
        """Return the model's own pass over images. X has their 400 pixels, and `originals` their 28×28 form.

        Its first layer is always X, so that it can be drawn beside `net`.
        """
        if own := self.own and self.own.forward(X, originals):
            return Forward(own.z, [np.atleast_2d(X), *own.a[1:]])
        return self.net.forward(X)

    def passes(self, digits: Digits) -> Iterator[Forward]:
        """Yield the model's own forward passes over a whole set of digits, a part at a time."""
        for rows in chunks(digits):
            yield self.forward(digits.X[rows], digits.originals(rows) if self.own else None)

    def answers(self, digits: Digits) -> Array:
        if digits not in self._answers:
            self.remember(digits, np.concatenate([part.answer for part in self.passes(digits)]))
        return self._answers[digits]

    def remember(self, digits: Digits, answers: Array) -> None:
        self._answers[digits] = answers.astype(np.uint8)

    def is_exact_on(self, digits: Digits) -> bool:
        """Tell whether the model itself can run on these digits. One with 784 inputs needs their 28×28 form."""
        return not self.own or self.own.inputs == PIXELS or digits.originals([0]) is not None

    def changed(self, change: Callable[[Network], Network]) -> Model:
        """Return the model with the same change made to each of its networks, such as a unit switched off."""
        return replace(self, net=change(self.net), own=self.own and replace(self.own, net=change(self.own.net)))

    def groups(self, digits: Digits) -> dict[str, Array]:
        """Return a mask for each group of digits that the model is scored on, such as "training", the fairest last.

        A digit counts as held out only if the model has not seen it.
        """
        if (seen := self.seen.get(digits)) is None:
            return {GUESSED if self.guessed else EVERY: np.ones(len(digits.y), bool)}
        return {name: mask for name, mask in ((TRAINING, seen), (HELD_OUT, digits.held_out & ~seen)) if mask.any()}

    def fairest(self, digits: Digits) -> tuple[str, Array]:
        """Return the name and the mask of the group of digits that tests the model most fairly."""
        return list(self.groups(digits).items())[-1]

    def accuracies(self, digits: Digits) -> dict[str, float]:
        right = self.answers(digits) == digits.y
        count = np.count_nonzero
        return {name: float(count(right & mask) / count(mask)) for name, mask in self.groups(digits).items()}


def group_name(group: str, digits: Digits) -> str:
    """Return the words that follow a percentage to say what it was measured on, such as "held out"."""
    if group == GUESSED:
        return _("in this guess at the file")
    if group == EVERY:
        return _("on the {count} digits", count=len(digits.y)) if digits is built_in_digits() else _("on your data")
    return _("training") if group == TRAINING else _("held out")


def scored_on(share: str, group: str, digits: Digits) -> str:
    # Translators: an accuracy and what it was measured on, such as "94.4% held out".
    return _("{share} {group}", share=share, group=group_name(group, digits))


def trained(title: str, net: Network, digits: Digits, seen: Array, about: str = "", **places: object) -> Model:
    """Return the model of a network that was trained on the digits in the mask `seen`."""
    return Model(title, net, about, WeakKeyDictionary({digits: seen}), places=places)


_SHIPPED = {
    "one-vs-all": (N_("One-vs-all"), N_("Ten logistic regressions with λ = 1.")),
    "network": (N_("Network"), N_("One hidden layer, with λ = 1.")),
    "wide": (
        N_("Wide network"),
        N_(
            "It saw the same training digits, bent anew on every pass, and generated digits in rare forms such as a "
            "crossed 7. The other models had neither, so its lead is not from width alone."
        ),
    ),
}


@once
def shipped(name: str) -> Model:
    title, about = _SHIPPED[name]
    return trained(title, load_model(name), built_in_digits(), ~built_in_digits().held_out, about)


@once
def templates() -> Model:
    """Return one-vs-all with so large a λ that its weights look like digits."""
    digits = built_in_digits()
    net = nncore.train_one_vs_all(digits.X[~digits.held_out], digits.y[~digits.held_out], 100)
    return trained(
        N_("One-vs-all, λ = 100"), net, digits, ~digits.held_out, N_("Ten logistic regressions with λ = 100.")
    )


@once
def as_in_the_exercise(name: str) -> Model:
    """Return "one-vs-all" or the network, trained on all 5000 digits. The network is slow to train, so it ships."""
    digits = built_in_digits()
    net = nncore.train_one_vs_all(digits.X, digits.y) if name == "one-vs-all" else read_asset("network-all")
    return trained(shipped(name).title, net, digits, np.ones(len(digits.y), bool), shipped(name).about)
