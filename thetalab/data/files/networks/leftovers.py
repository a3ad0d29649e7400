"""The arrays that a model's chain does not use. Each is known to be harmless, or else the file is refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.networks.chain import Chain
from thetalab.data.files.networks.loose import BY_PRODUCT, families, family, is_kernel
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import CONVOLUTIONAL, no_place
from thetalab.data.files.variables import Variable, listing, refusal
from thetalab.locale import N_, _

# Where Keras and PyTorch keep the state of training. A user's model may have any of these words in its name.
TRAINING_STATE = re.compile(
    r"(^|/)(optimizer_weights/|state/\d+/|_?(optimizer|metrics|seed_generator)/(.*/)?vars/|seed_generator_state)"
)
# What is written down about a run, such as train_losses or best_acc.
RECORD = re.compile(
    r"(?i)(?<![a-z])(loss(es|_fn)?|criterion|costs?|acc(s|uracy|uracies)?|errors?|scores?|epochs?|steps?|hist(ory)?|lr"
    r"|confusion|precision|recall|classes|labels|rng_state|sizes|shapes?)(\.weight|[\d_]*)$"
)
# What acts on weights or on pixels.
ADJUSTMENT = re.compile(r"(?i)(?<![a-z])(scale|mask|zero_point|gamma|beta|mean|mu|std|sigma|var)s?(?![a-z])")


def is_training_state(variable: Variable) -> bool:
    return bool(TRAINING_STATE.search(variable.name.replace("\\", "/")))


def is_inside(array: Variable, chain: Chain) -> bool:
    """Whether it lies in the file and the dictionary that hold a library's model."""
    homes = {
        source.name.rpartition("/")[0] if "." in source.name.rpartition("/")[2] else "" for source in chain.sources
    }
    return any(source.file == array.file for source in chain.sources) and array.name.startswith(tuple(homes))


def could_belong(array: Variable, chain: Chain) -> bool:
    """Whether an array may be a part of the model that we do not understand."""
    if not chain.loose and is_inside(array, chain):
        return not RECORD.search(array.name)
    if RECORD.search(array.title.removesuffix(".npy")) or BY_PRODUCT.search(array.title) or looks_like_digits(array):
        return False
    lengths = {length for length in array.values.shape if length > 1}
    if not lengths:  # A single number must say that it acts on one of the arrays, as W1_scale does.
        return bool(ADJUSTMENT.search(array.title)) and any(v.title in array.title for v in chain.variables)
    if chain.layers[0].bias_column is None:
        return lengths <= {*chain.sizes}
    # Θ matrices often come in a whole workspace, where much has the size of a layer, so the name must tell too.
    is_layer = family(array) in families(chain.layers) and not array.is_vector
    return is_layer or (
        lengths <= {*chain.sizes, *(n + 1 for n in chain.sizes)} and bool(ADJUSTMENT.search(array.title))
    )


def account_for(arrays: Sequence[Variable], chain: Chain, chains: Sequence[Chain]) -> Chain:
    """The chain with a note on the arrays that it leaves, or an InputError. Another whole network is harmless."""
    left = [array for array in arrays if array not in chain.sources]
    others = {array for other in chains if other.sources.isdisjoint(chain.sources) for array in other.sources}
    if any(map(is_kernel, left)):
        raise refusal(left, _(CONVOLUTIONAL))
    if parts := [array for array in left if array not in others and could_belong(array, chain)]:
        raise no_place(parts)
    return (
        replace(chain, notes=(*chain.notes, Note(N_("Not used: {arrays}."), arrays=listing(left)))) if left else chain
    )
