"""A file that ThetaLab itself has saved is read exactly as it was written, however it scores."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

from nncore import ACTIVATIONS, OUTPUTS
from thetalab.data.files.exports import NPZ_VERSION, VERSION_KEY
from thetalab.data.files.networks.chain import Chain, Layer, with_unknown_activations
from thetalab.data.files.networks.conventions import Conventions
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import damaged, no_place
from thetalab.data.files.variables import Variable, refusal
from thetalab.locale import N_, _


def chain_of(variables: Sequence[Variable], conventions: Conventions, sentence: str) -> Chain:
    """Return the chain of the arrays Theta1, Theta2, … or all_theta, with `sentence` as its note.

    Raise an InputError if there is any other array.
    """
    named = {variable.name: variable for variable in variables}
    keys = list(takewhile(named.__contains__, (f"Theta{j}" for j in count(1)))) or named.keys() & {"all_theta"}
    thetas = [named[key] for key in keys]
    if others := [variable for variable in variables if variable not in thetas]:
        raise no_place(others)
    if any(theta.values.ndim != 2 for theta in thetas):
        raise damaged(thetas)
    operations = with_unknown_activations(Layer(theta, bias_column=0) for theta in thetas)
    return Chain(operations, frozenset(thetas), notes=(Note(sentence),), conventions=conventions._asdict(), loose=True)


def npz_chain(version: Variable, variables: Sequence[Variable]) -> Chain:
    """Return the network in an .npz that ThetaLab saved. `version` is the array that holds its format's number."""
    number = version.values.item() if version.values.size == 1 else 0
    if number > NPZ_VERSION:
        reason = N_("it has format version {version}, and this ThetaLab reads up to {known}. Update ThetaLab.")
        raise refusal([version], _(reason, version=number, known=NPZ_VERSION))
    named = {variable.name: variable for variable in variables if variable is not version}
    kind = ["sigmoid", "sigmoid"]  # Version 1 had no other activation or output.
    if number == 2:
        kind = [named.pop(key).text for key in ("activation", "output") if key in named]
    if number not in (1, 2) or not named or len(kind) < 2 or kind[0] not in ACTIVATIONS or kind[1] not in OUTPUTS:
        raise damaged([version])
    conventions = Conventions(activation=kind[0], output=kind[1])
    chain = chain_of([*named.values()], conventions, N_("ThetaLab saved this file."))
    return replace(chain, sources=chain.sources | {version})


def exported_chains(variables: Sequence[Variable]) -> list[Chain]:
    """Return the one network in an .npz or .mat that ThetaLab saved, as a list. For other files it is empty."""
    if version := next((variable for variable in variables if variable.name == VERSION_KEY), None):
        return [npz_chain(version, [variable for variable in variables if variable.file == version.file])]
    is_ours = all(variable.exported and variable.file == variables[0].file for variable in variables)
    if is_ours and variables[0].name in ("Theta1", "all_theta"):
        course = Conventions(by_columns=True, zero_last=True)
        return [chain_of(variables, course, N_("ThetaLab saved this file, in the course's conventions."))]
    return []
