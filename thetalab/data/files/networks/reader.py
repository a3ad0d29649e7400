"""A user's weights: our own export, a model that Keras describes, a library's named layers, or else loose arrays."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from nncore import ACTIVATIONS, OUTPUTS, count_weights
from thetalab.data.errors import InputError
from thetalab.data.files.course import FITS
from thetalab.data.files.formats.containers import AnyPath, read_variables
from thetalab.data.files.limits import MAX_WEIGHTS, weights_budget
from thetalab.data.files.networks.chain import Chain
from thetalab.data.files.networks.conventions import Conventions
from thetalab.data.files.networks.doubts import doubt_about, homework_slip
from thetalab.data.files.networks.exported import exported_chains
from thetalab.data.files.networks.inference import MARGIN, best_score, usual
from thetalab.data.files.networks.keras_config import keras_chains
from thetalab.data.files.networks.leftovers import account_for, is_training_state
from thetalab.data.files.networks.loose import loose_chains, no_chain
from thetalab.data.files.networks.named import find_modules, named_chains
from thetalab.data.files.networks.weights import Weights
from thetalab.data.files.refusals import unknown_activation
from thetalab.data.files.variables import ACTIVATION_KEY, Variable, enough_memory, refusal
from thetalab.data.upload import name_of
from thetalab.locale import _

MAX_SCORED = 120  # How many chains are scored, and how many weights they may have together.
MAX_SCORED_WEIGHTS = 3 * MAX_WEIGHTS
MAX_RIVALS = 5
SYNONYMS = {"logistic": "sigmoid", "identity": "linear"}


def read_weights(*paths: AnyPath) -> Weights:
    """The digit network in these files, or an InputError."""
    with enough_memory(map(name_of, paths)):
        return weights_in(read_variables(paths, weights_budget()))


def weights_in(variables: Sequence[Variable]) -> Weights:
    arrays = [variable for variable in variables if not variable.text and not is_training_state(variable)]
    if not arrays:
        raise refusal(variables, _("it holds text, but no weights. Choose it together with the file of weights."))
    modules = find_modules(arrays)
    if described := exported_chains(variables) or keras_chains(variables, modules):
        return weights_of(described, arrays)
    if not (chains := named_chains(modules) or loose_chains(arrays)):
        raise no_chain(arrays)
    noted = noted_activation(variables)
    return weights_of([replace(chain, conventions=noted) for chain in chains], arrays)


def noted_activation(variables: Sequence[Variable]) -> dict[str, str]:
    """The hidden activation, if the user has saved its name beside the weights, as "tanh" or "nn.ReLU()"."""
    for variable in variables:
        if ACTIVATION_KEY.search(variable.name) and (words := re.findall(r"\w+", variable.text.lower())):
            if (name := SYNONYMS.get(words[-1], words[-1])) in ACTIVATIONS:
                return {"activation": name}
            if name not in (*OUTPUTS, "none"):
                raise unknown_activation([variable], variable.text)
    return {}


def affordable(chains: Sequence[Chain]) -> list[Chain]:
    """The likeliest, which must be sound, and as many sound others as we can afford to score."""
    found, spent = [chains[0]], sum(theta.size for theta in chains[0].thetas)
    for chain in chains[1:MAX_SCORED]:
        if (spent := spent + count_weights(chain.sizes)) <= MAX_SCORED_WEIGHTS:
            with suppress(InputError):
                found += [chain] if chain.thetas else []
    return found


def weights_of(chains: Sequence[Chain], arrays: Sequence[Variable] = ()) -> Weights:
    """The best of these chains, which come with the likeliest first, in the conventions that suit it best."""
    sound = affordable(chains)
    if sound[0].stated.keys() >= set(Conventions._fields):
        return Weights((account_for(arrays, sound[0], chains),), usual(sound[0]))
    best, accuracies = best_score(sound)
    if best.accuracy < FITS:
        best = best._replace(conventions=usual(sound[0]))
    best, doubt = homework_slip(sound[0], best) or (best, doubt_about(sound[best.conventions.layers], best))
    chosen, enough = sound[best.conventions.layers], accuracies[best.conventions.layers] - MARGIN
    offered = [account_for(arrays, chosen, chains)]
    # The user may choose instead the same layers in another order, or whatever scores about as well.
    for chain, accuracy in zip(sound, accuracies, strict=True):
        if chain is not chosen and (doubt or accuracy >= enough or {*chain.layers} == {*chosen.layers}):
            with suppress(InputError):
                offered += [account_for(arrays, chain, chains)] if len(offered) <= MAX_RIVALS else []
    return Weights(tuple(offered), best.conventions._replace(layers=0), doubt)
