"""Why a file holds no network that we can run, and what to do about it."""

from collections.abc import Sequence

from thetalab.data.errors import InputError
from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.limits import MAX_UNITS
from thetalab.data.files.networks.layer_search import INPUTS, chains_of, complete, possible_layers
from thetalab.data.files.variables import Variable, listing, refusal
from thetalab.locale import N_, _, ngettext

MAX_KERNEL = 11  # The side of a convolution's window.


def damaged(variables: Sequence[Variable]) -> InputError:
    return refusal(variables, _("its layers do not fit together, so it seems damaged. Save the model again."))


def convolutional(variables: Sequence[Variable | str]) -> InputError:
    reason = _(
        "it is a convolutional network, and ThetaLab runs only dense ones, as in the lecture. "
        "Train one of Dense or Linear layers alone."
    )
    return refusal(variables, reason)


def unsupported(variables: Sequence[Variable | str], name: str) -> InputError:
    if name.startswith(("Conv", "SeparableConv", "DepthwiseConv")):
        return convolutional(variables)
    reason = N_(
        "ThetaLab cannot run its layer {name}. Train a model of dense layers with relu, tanh or sigmoid; "
        "it may have dropout and batch normalisation between them."
    )
    return refusal(variables, _(reason, name=name[:200]))


def wrong_outputs(variables: Sequence[Variable], count: int) -> InputError:
    reason = ngettext(
        "it has {n} output, so it answers one yes-or-no question. Train it with ten, one for each digit.",
        "it has {n} outputs. Train it with ten, one for each digit from 0 to 9.",
        count,
    )
    return refusal(variables, reason)


def is_kernel(variable: Variable) -> bool:
    """Whether an array is a convolution's weights, as Keras or PyTorch lays them out."""
    shape = variable.values.shape
    return len(shape) == 4 and any(1 < a == b <= MAX_KERNEL for a, b in (shape[:2], shape[2:]))


def no_network(variables: Sequence[Variable]) -> InputError:
    found = listing(variables)
    if any(map(looks_like_digits, variables)):
        reason = _("this looks like a data set, not weights: it has {arrays}. Open it as digits.", arrays=found)
        return refusal(variables, reason)
    if any(map(is_kernel, variables)):
        return convolutional(variables)
    matrices = [variable for variable in variables if not variable.is_vector]
    if any(len(chain) > len(matrices) for chain in complete(chains_of(possible_layers(variables)), 1)):
        return wrong_outputs(variables, 1)
    sizes = {size for variable in variables for size in variable.values.shape}
    if any(n in sizes and n + 1 not in sizes for n in INPUTS) and len(matrices) == len(variables):
        advice = _("The biases seem to be missing: add them as column 0 of each matrix, or as a vector for each layer.")
    elif not matrices:
        advice = _("An unrolled vector for h hidden units has 411h + 10 numbers; save deeper networks as matrices.")
    else:
        advice = _("Choose all the matrices of one network together, with at most {n:,} units in a layer.", n=MAX_UNITS)
    reason = N_(
        "found {arrays}, which do not chain from 400 or 784 pixels to 10 outputs. Needed are h×401 or h×785, and "
        "10×(h+1), such as 25×401 and 10×26, with any layers between them, or a single 10×401. {advice}"
    )
    return refusal(variables, _(reason, arrays=found, advice=advice))
