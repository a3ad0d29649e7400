"""A user's weights: our own export, a model that Keras describes, a library's named layers, or else loose arrays."""

from collections.abc import Sequence

from nncore import ACTIVATIONS, OUTPUTS
from thetalab.data.files.course import FITS
from thetalab.data.files.exports import NPZ_VERSION, VERSION_KEY
from thetalab.data.files.formats.containers import AnyPath, read_variables
from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.limits import weights_budget
from thetalab.data.files.networks.candidates import Candidate, with_unknown_activations
from thetalab.data.files.networks.choice import choose
from thetalab.data.files.networks.keras_config import keras_candidates
from thetalab.data.files.networks.layer_search import Chain, Layer, families, find_networks, left_out
from thetalab.data.files.networks.modules import find_modules, module_candidates
from thetalab.data.files.networks.readings import Reading
from thetalab.data.files.networks.refusals import damaged, is_kernel, no_network
from thetalab.data.files.networks.scoring import MARGIN
from thetalab.data.files.networks.weights import Weights
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import KERAS_CONFIG, Variable, enough_memory, refusal
from thetalab.data.upload import name_of
from thetalab.locale import N_, _


def read_weights(*paths: AnyPath) -> Weights:
    """The digit network in these files, or an InputError."""
    with enough_memory(map(name_of, paths)):
        return weights_in(read_variables(paths, weights_budget()))


def weights_in(variables: Sequence[Variable]) -> Weights:
    arrays = [variable for variable in variables if not variable.text]
    if version := next((variable for variable in arrays if variable.name == VERSION_KEY), None):
        return choose([own_npz(version, [variable for variable in variables if variable.file == version.file])])
    if not arrays:
        raise refusal(variables, _("it holds text, but no weights. Choose it together with the file of weights."))
    modules = find_modules(arrays)
    config = next((v for v in variables if v.text and v.name.endswith(KERAS_CONFIG)), None)
    candidates = (config and keras_candidates(config, modules)) or module_candidates(modules)
    return choose(candidates) if candidates else from_loose_arrays(arrays)


def own_npz(version: Variable, variables: Sequence[Variable]) -> Candidate:
    """Our .npz, which is read exactly as its version lays it out."""
    number = version.values.item() if version.values.size == 1 else 0
    if number > NPZ_VERSION:
        reason = N_("it has format version {version}, and this ThetaLab reads up to {known}. Update ThetaLab.")
        raise refusal([version], _(reason, version=number, known=NPZ_VERSION))
    named = {variable.name: variable for variable in variables if variable is not version}
    kind = [named.pop(key).text for key in ("activation", "output") if key in named] if number == 2 else ["sigmoid"] * 2
    layers = [Layer(named[key]) for j in range(len(named)) if (key := f"Theta{j + 1}") in named]
    has_layers = 0 < len(layers) == len(named) and all(layer.matrix.values.ndim == 2 for layer in layers)
    if number not in (1, 2) or not has_layers or len(kind) < 2 or kind[0] not in ACTIVATIONS or kind[1] not in OUTPUTS:
        raise damaged([version])
    reading, note = Reading(activation=kind[0], output=kind[1]), Note(N_("ThetaLab saved this file."))
    return Candidate(with_unknown_activations(layers), notes=(note,), conventions=reading._asdict())


def label_of(chain: Chain) -> Note | str:
    if chain[0].unrolled:
        return chain[0].matrix.notes[-1]
    names = " → ".join(" + ".join(variable.title for variable in layer.variables) for layer in chain)
    return Note(N_("{layers}, with the biases last"), layers=names) if chain[0].bias_last else names


def from_loose_arrays(arrays: Sequence[Variable]) -> Weights:
    if not (chains := find_networks([variable for variable in arrays if not looks_like_digits(variable)])):
        raise no_network(arrays)
    if all(variable.exported for variable in arrays) and len({variable.file for variable in arrays}) == 1:
        note = Note(N_("ThetaLab saved this file, in the course's conventions."))
        course = Reading(by_columns=True, zero_last=True)._asdict()
        return choose([Candidate(with_unknown_activations(chains[0]), notes=(note,), conventions=course)])
    candidates = [
        Candidate(
            with_unknown_activations(chain),
            label_of(chain),
            tuple(note for layer in chain for note in layer.notes),
            by_hand=True,
            # A workspace's confusion matrix chains on to a working network, and hardly changes its score.
            oddity=1.5 * MARGIN * len(families(chain)),
        )
        for chain in chains
    ]
    weights = choose(candidates)
    if weights.accuracy < FITS and (left_out(chains[0], arrays) or any(map(is_kernel, arrays))):
        raise no_network(arrays)  # More likely a layer of the wrong shape or kind than a network that is merely bad.
    return weights
