"""The digits and models that one visitor can choose from, and what each model may honestly claim on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

import nncore
from nncore import Array, Network
from nncore.network import propagate
from thetalab.data.digits import Digits, built_in_digits
from thetalab.data.models import MODELS, load_model, read_asset
from thetalab.data.once import once

TRAINING, HELD_OUT = "training", "held out"
CHUNK = 1000  # Examples in one forward pass, so that a large set needs little memory.


@dataclass(eq=False)
class Model:
    """A network, and the set that it was trained on, if that is known."""

    title: str
    net: Network
    about: str = ""
    seen: "WeakKeyDictionary[Digits, Array]" = field(default_factory=WeakKeyDictionary)  # A mask over that set.
    prepare: Callable[[Array], Array] = np.asarray  # How pixels are swapped or scaled on their way in.
    _answers: "WeakKeyDictionary[Digits, Array]" = field(default_factory=WeakKeyDictionary, init=False)

    def answers(self, digits: Digits) -> Array:
        if digits not in self._answers:
            # Swapping or scaling the weights does what swapping or scaling the pixels would, for far less work.
            first, *rest = self.net.thetas
            thetas = [np.column_stack([first[:, 0], self.prepare(first[:, 1:])]), *rest]
            chunks = (propagate(thetas, digits.X[i : i + CHUNK]).answer for i in range(0, len(digits.y), CHUNK))
            self._answers[digits] = np.concatenate(list(chunks)).astype(np.uint8)
        return self._answers[digits]

    def groups(self, digits: Digits) -> dict[str, Array]:
        """The masks that it is scored on, by name, ending with the fairest. Only unseen digits are "held out"."""
        if (seen := self.seen.get(digits)) is None:
            name = f"on the {len(digits.y)} digits" if digits is built_in_digits() else "on your data"
            return {name: np.ones(len(digits.y), bool)}
        return {name: mask for name, mask in ((TRAINING, seen), (HELD_OUT, digits.held_out & ~seen)) if mask.any()}

    def accuracies(self, digits: Digits) -> dict[str, float]:
        right = self.answers(digits) == digits.y
        return {name: float(right[mask].mean()) for name, mask in self.groups(digits).items()}


def trained(title: str, net: Network, digits: Digits, seen: Array, about: str = "") -> Model:
    return Model(title, net, about, WeakKeyDictionary({digits: seen}))


_SHIPPED = {
    "one-vs-all": ("One-vs-all", "Ten logistic regressions with λ = 1."),
    "network": ("Network", "One hidden layer, with λ = 1."),
    "wide": (
        "Wide network",
        "It saw the same training digits, bent anew on every pass, and generated digits in rare forms such as a "
        "crossed 7. The other models had neither, so its lead is not from width alone.",
    ),
}


@once
def shipped(name: str) -> Model:
    title, about = _SHIPPED[name]
    return trained(title, load_model(name), built_in_digits(), ~built_in_digits().held_out, about)


@once
def as_in_the_exercise(name: str) -> Model:
    """One-vs-all or the network, trained on all 5000. The network takes long, so the asset script has done that."""
    digits = built_in_digits()
    net = nncore.train_one_vs_all(digits.X, digits.y) if name == "one-vs-all" else read_asset("network-all")
    return trained(shipped(name).title, net, digits, np.ones(len(digits.y), bool), shipped(name).about)


OWN_MODELS = ("my-one-vs-all", "my-network", "loaded")


class Shelf:
    """What one visitor has trained and loaded."""

    def __init__(self) -> None:
        self.own_models: dict[str, Model] = {}
        self.own_digits: Digits | None = None
        self.edition = 0  # Counts the changes of digits, so that pages know what to forget.

    def use_digits(self, digits: Digits | None) -> None:
        self.own_digits = digits
        self.edition += 1

    @property
    def digits(self) -> Digits:
        return self.own_digits or built_in_digits()

    @property
    def names(self) -> list[str]:
        return [*MODELS, *self.own_models]

    def model(self, name: str) -> Model:
        return shipped(name) if name in MODELS else self.own_models[name]
