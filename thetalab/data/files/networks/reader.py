"""This reads a user's weights as our own export, a described Keras model, named layers, or else loose arrays."""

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

MAX_SCORED_LAYERS, MAX_SCORED_WEIGHTS = 400, 3 * MAX_WEIGHTS  # These limit all scored chains together.
MAX_RIVALS = 5  # The user is offered this many other chains at most.
SYNONYMS = {"logistic": "sigmoid", "identity": "linear"}


def read_weights(*paths: AnyPath) -> Weights:
    """Return the digit network in these files, or raise an InputError."""
    with enough_memory(map(name_of, paths)):
        return weights_in(read_variables(paths, weights_budget()))


def weights_in(variables: Sequence[Variable]) -> Weights:
    """Return the digit network that these arrays and texts make, or raise an InputError."""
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
    """Return {"activation": name} if the user saved one beside the weights, as "tanh" or "nn.ReLU()", or else {}."""
    for variable in variables:
        if ACTIVATION_KEY.search(variable.name) and (words := re.findall(r"\w+", variable.text.lower())):
            if (name := SYNONYMS.get(words[-1], words[-1])) in ACTIVATIONS:
                return {"activation": name}
            if name not in (*OUTPUTS, "none"):
                raise unknown_activation([variable], variable.text)
    return {}


def affordable(chains: Sequence[Chain]) -> list[Chain]:
    """Return the first chain, and as many of the other valid ones as can be scored quickly.

    Raise an InputError if the first is not valid.
    """
    found = [chains[0]]
    layers, weights = len(chains[0].thetas), count_weights(chains[0].sizes)
    for chain in chains[1:]:
        layers, weights = layers + len(chain.layers), weights + count_weights(chain.sizes)
        if layers > MAX_SCORED_LAYERS or weights > MAX_SCORED_WEIGHTS:
            break
        with suppress(InputError):
            if chain.thetas:  # This raises if the chain is no network that we can run.
                found.append(chain)
    return found


def rivals(chosen: Chain, accuracies: dict[Chain, float]) -> list[Chain]:
    """Return the chains to offer beside the chosen one: its layers in another order, and any that score as well."""
    enough = accuracies[chosen] - MARGIN if accuracies[chosen] >= FITS else 0
    others = [chain for chain in accuracies if chain is not chosen]
    return [chain for chain in others if accuracies[chain] >= enough or {*chain.layers} == {*chosen.layers}]


def weights_of(chains: Sequence[Chain], arrays: Sequence[Variable] = ()) -> Weights:
    """Return the best of these chains, which come likeliest first, in the conventions that suit it best."""
    sound = affordable(chains)
    likeliest = sound[0]
    if likeliest.stated.keys() >= set(Conventions._fields):
        return Weights((account_for(arrays, likeliest, chains),), usual(likeliest))
    best, accuracies = best_score(sound)
    if best.accuracy < FITS:
        best = best._replace(conventions=usual(likeliest))
    slip = homework_slip(likeliest, best)
    if slip is None:
        doubt = doubt_about(sound[best.conventions.layers], best)
    else:
        best, doubt = slip
    chosen = sound[best.conventions.layers]
    offered = [account_for(arrays, chosen, chains)]
    for rival in rivals(chosen, accuracies)[:MAX_RIVALS]:
        with suppress(InputError):
            offered.append(account_for(arrays, rival, chains))
    return Weights(tuple(offered), best.conventions._replace(layers=0), doubt)
