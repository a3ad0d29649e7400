"""The classic homework bugs, made on purpose, and hidden units switched off."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nncore import Array, Forward, Network
from nncore.explain import switch_off
from thetalab.data.digits import CLASSES, transposed
from thetalab.data.scored import Model
from thetalab.locale import N_


class Mistake(NamedTuple):
    title: str
    advice: str


MISTAKES = {
    "transposed": Mistake(
        N_("Transposed images"),
        N_(
            "Digits lie on their side, and only symmetric ones such as 0 survive. Use x.reshape(20, 20).T, or "
            "order='F'."
        ),
    ),
    "bias": Mistake(
        N_("No bias unit"),
        N_("The shapes do not fit, or a few digits are answered too often. Put a column of ones before every layer."),
    ),
    "labels": Mistake(
        N_("Labels shifted by one"),
        N_("Nearly every answer is one too low. The course’s outputs mean 1 to 10: use argmax + 1."),
    ),
    "scale": Mistake(
        N_("Pixels in 0–255"),
        N_("Units are stuck at 0 or 1, and exp overflows. Divide the pixels by 255."),
    ),
    "sign": Mistake(
        N_("Sigmoid without its minus"),
        N_("One-vs-all picks the worst class; in a network, two wrong signs partly cancel. It is 1 / (1 + exp(-z))."),
    ),
}


@dataclass(frozen=True)
class Altered:
    """A model with mistakes made, and with units of its first hidden layer switched off."""

    net: Network  # For pictures: its weights, as they act on `prepare(x)`.
    prepare: Callable[[Array], Array]
    computed: Model  # What it computes from x itself,
    scored: Model  # and what it answers.

    def forward(self, x: Array, original: Array | None) -> Forward:
        """The altered model's forward pass, whose first layer shows the pixels as the mistakes leave them."""
        forward = self.computed.forward(x, original)
        return Forward(forward.z, [self.prepare(forward.a[0]), *forward.a[1:]])


def altered(model: Model, mistakes: Collection[str], off: Collection[int] = ()) -> Altered:
    if not mistakes and not off:
        return Altered(model.net, np.asarray, model, model)
    kinds = [model.net.activation] * (len(model.net.thetas) - 1) + [model.net.output]

    def change_weights(net: Network) -> Network:
        net = switch_off(net, list(off)) if off else net.with_thetas(net.thetas)
        for theta, kind in zip(net.thetas, kinds, strict=True):
            theta[:, 0] *= "bias" not in mistakes
            theta *= -1 if "sign" in mistakes and kind == "sigmoid" else 1  # 1 / (1 + e^z) is g(−z).
        if "labels" in mistakes:
            net.thetas[-1] = np.roll(net.thetas[-1], -1, axis=0)
        return net

    def prepare(X: Array) -> Array:
        X = transposed(X) if "transposed" in mistakes else X
        return 255 * X if "scale" in mistakes else X

    def change_pixels(net: Network) -> Network:
        """A network that acts as if the pixels were transposed or scaled. Changing its weights is far less work."""
        first, *rest = net.thetas
        return net.with_thetas([np.column_stack([first[:, 0], prepare(first[:, 1:])]), *rest])

    def take_largest_h(net: Network) -> Network:
        """A network whose answer is the largest h, not the largest z, as in a student's code.

        Of several outputs that have rounded to 1, that is the first. One more layer passes h on as its z.
        """
        return Network([*net.thetas, np.eye(CLASSES, CLASSES + 1, 1)])

    changed = model.changed(change_weights)
    computed = changed.changed(change_pixels)
    scored = computed.changed(take_largest_h) if mistakes and set(kinds) == {"sigmoid"} else computed
    return Altered(changed.net, prepare, computed, scored)
