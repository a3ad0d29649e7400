"""Each array that a model's chain does not use must be known to be harmless, or else the file is refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.networks.chain import Chain
from thetalab.data.files.networks.loose import BY_PRODUCT, families, family, is_kernel
from thetalab.data.files.networks.named import home_of
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import CONVOLUTIONAL, no_place
from thetalab.data.files.variables import Variable, listing, refusal
from thetalab.locale import N_, _

# Keras and PyTorch keep the state of training here. The pattern is strict, as a model may be named loss_test.
TRAINING_STATE = re.compile(
    r"(^|/)(optimizer_weights/|state/\d+/|_?(optimizer|metrics|seed_generator)/(.*/)?vars/|seed_generator_state)"
)
CLASS_WEIGHTS = re.compile(r"(^|[./])(criterion|loss\w*)\.(pos_)?weight$")
# These names are of records of a run, such as train_losses or best_acc.
RECORD = re.compile(
    r"(?i)(?<![a-z])(loss(es)?|costs?|acc(s|uracy|uracies)?|errors?|scores?|epochs?|steps?|hist(ory)?|lr|seed|rng_state"
    r"|cm|confusion(_matrix)?|precision|recall|classes|labels|sizes?|shapes?)[\d_]*(\.npy|\.csv|\.txt)?$"
)
# These names are of arrays that adjust weights or pixels, and so may be a part of the model.
ADJUSTMENT = re.compile(r"(?i)(?<![a-z])(scale|mask|zero_point|gamma|beta|mean|mu|std|sigma|var)s?(?![a-z])")


def is_training_state(variable: Variable) -> bool:
    name = variable.name.replace("\\", "/")
    return bool(TRAINING_STATE.search(name) or (CLASS_WEIGHTS.search(name) and variable.is_vector))


def is_inside(array: Variable, chain: Chain) -> bool:
    """Tell whether the array lies in the same file and dictionary as the chain's named layers."""
    homes = {home_of(source) for source in chain.sources}
    return not chain.loose and any(array.file == file and array.name.startswith(folder) for file, folder in homes)


def could_belong(array: Variable, chain: Chain) -> bool:
    """Whether an unused array may be a part of the model, judging by its name, its place in the file and its shape."""
    if RECORD.search(array.title):
        return False
    if is_inside(array, chain):
        return True
    if BY_PRODUCT.search(array.title) or looks_like_digits(array):
        return False
    adjusts = bool(ADJUSTMENT.search(array.title))
    if array.values.size == 1:  # It must say that it acts on one of the arrays, as W1_scale does.
        return adjusts and any(variable.title in array.title for variable in chain.variables)
    if family(array) in families(chain.layers) and not array.is_vector:
        return True
    lengths = {*array.values.shape} - {1}
    if chain.layers[0].bias_column is None:
        return lengths <= {*chain.sizes}
    # Θ matrices often come in a whole workspace, where much has the size of a layer. So the name must tell too.
    return adjusts and lengths <= {size + bias for size in chain.sizes for bias in (0, 1)}


def account_for(arrays: Sequence[Variable], chain: Chain, chains: Sequence[Chain]) -> Chain:
    """Return the chain with a note that lists the arrays that it does not use.

    Raise an InputError if one of them could belong to the model. Those of another whole network cannot.
    """
    if not (left := [array for array in arrays if array not in chain.sources]):
        return chain
    if any(map(is_kernel, left)):
        raise refusal(left, _(CONVOLUTIONAL))
    others = {array for other in chains if other.sources.isdisjoint(chain.sources) for array in other.sources}
    if parts := [array for array in left if array not in others and could_belong(array, chain)]:
        raise no_place(parts)
    return replace(chain, notes=(*chain.notes, Note(N_("Not used: {arrays}."), arrays=listing(left))))
