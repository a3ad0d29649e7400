"""Each of these errors says why a model cannot be run, and what to do about it."""

import re
from collections.abc import Iterable, Sequence

from thetalab.data.errors import InputError
from thetalab.data.files.variables import Variable, listing, refusal
from thetalab.locale import N_, _, ngettext

MAX_NAME = 200  # A message quotes at most this many characters from a file.
CONVOLUTION = re.compile(r"Conv(Transpose)?\d[dD]")
CONVOLUTIONAL = N_(
    "it is a convolutional network, and ThetaLab runs only dense ones, as in the lecture. "
    "Train one of Dense or Linear layers alone."
)


def damaged(culprits: Iterable[Variable | str]) -> InputError:
    return refusal(culprits, _("its layers do not fit together, so it seems damaged. Save the model again."))


def cannot_run(layer: str) -> str:
    """Return the sentence that says why a model with this kind of layer is refused."""
    if CONVOLUTION.search(layer):
        return _(CONVOLUTIONAL)
    reason = N_(
        "ThetaLab cannot run its layer {name}. Train a model of dense layers with relu, tanh or sigmoid; "
        "it may have dropout and batch normalisation between them."
    )
    return _(reason, name=layer[:MAX_NAME])


def unsupported(culprits: Iterable[Variable | str], layer: str) -> InputError:
    return refusal(culprits, cannot_run(layer))


def unknown_activation(culprits: Iterable[Variable | str], name: str) -> InputError:
    reason = N_("its hidden layers use {name}, which ThetaLab lacks. Train it with relu, tanh or sigmoid.")
    return refusal(culprits, _(reason, name=name[:MAX_NAME]))


def unknown_setting(culprits: Iterable[Variable | str], layer: str, key: str, value: object) -> InputError:
    reason = N_("its layer {name} has the setting {setting}, which ThetaLab cannot follow. Make the model without it.")
    return refusal(culprits, _(reason, name=layer[:MAX_NAME], setting=f"{key}={value}"[:MAX_NAME]))


def no_place(arrays: Sequence[Variable]) -> InputError:
    """Return the error for arrays that may belong to the model, but have no place in a chain of dense layers."""
    reason = N_(
        "it holds {arrays}, which may change the model's answers, and has no place in a plain chain of dense layers. "
        "If the model works without it, save the model without it."
    )
    return refusal(arrays, _(reason, arrays=listing(arrays)))


def unknown_numbers(kind: str) -> InputError:
    reason = N_("its numbers are of the type {kind}, which ThetaLab does not read. Save the model in float32.")
    return InputError(_(reason, kind=kind[:MAX_NAME]))


def wrong_outputs(culprits: Iterable[Variable | str], count: int) -> InputError:
    reason = ngettext(
        "it has {n} output, so it answers one yes-or-no question. Train it with ten, one for each digit.",
        "it has {n} outputs. Train it with ten, one for each digit from 0 to 9.",
        count,
    )
    return refusal(culprits, reason)
