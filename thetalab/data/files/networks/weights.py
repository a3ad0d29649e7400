"""A user's weights. Files do not say their conventions, so each candidate is scored on the built-in digits."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nncore import Array, Network
from thetalab.data.digits import CLASSES, PIXELS, built_in_digits
from thetalab.data.errors import InputError
from thetalab.data.files.course import FITS, convert_thetas
from thetalab.data.files.exports import NPZ_VERSION, VERSION_KEY
from thetalab.data.files.formats.containers import AnyPath, read_variables
from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.limits import HUGE, MAX_UNITS, MAX_WEIGHTS, weights_budget
from thetalab.data.files.networks.layer_search import Chain, Layer, families, find_networks, left_out
from thetalab.data.files.networks.scoring import answers, best_convention, other_readings
from thetalab.data.files.notes import Note, sentences
from thetalab.data.files.variables import Variable, check_finite, enough_memory, listing, refusal
from thetalab.data.upload import name_of
from thetalab.locale import N_, _

MAX_CHAINS = 200  # How many are scored, and how many weights they may have together.
MAX_SCORED = 5 * MAX_WEIGHTS
MARGIN = 0.01  # By how much a less likely chain must score better.
READ = {  # By `by_columns` and `zero_last`.
    (True, True): N_("Read column by column, with the last output as 0: {score:.2%} of the 5000 digits."),
    (True, False): N_("Read column by column, with the first output as 0: {score:.2%} of the 5000 digits."),
    (False, True): N_("Read row by row, with the last output as 0: {score:.2%} of the 5000 digits."),
    (False, False): N_("Read row by row, with the first output as 0: {score:.2%} of the 5000 digits."),
}


@dataclass(frozen=True, eq=False)
class Weights:
    """A network in the program's conventions, with the conventions in which its file was read."""

    network: Network
    by_columns: bool
    zero_last: bool
    accuracy: float  # On the 5000 built-in digits, which the weights may have been trained on.
    findings: tuple[Note, ...] = field(default=(), repr=False)

    @property
    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        return sentences([_(READ[self.by_columns, self.zero_last], score=self.accuracy), *self.findings])

    def reread(self, *, by_columns: bool | None = None, zero_last: bool | None = None) -> "Weights":
        """The same file in other conventions. What is not given stays as it is."""
        stored = convert_thetas(self.network.thetas, self.by_columns, -self.zero_last)
        by_columns = self.by_columns if by_columns is None else by_columns
        return interpret(stored, by_columns, self.zero_last if zero_last is None else zero_last, self.findings)


def interpret(stored: Sequence[Array], by_columns: bool, zero_last: bool, findings: Sequence[Note]) -> Weights:
    network, digits = Network(convert_thetas(stored, by_columns, int(zero_last))), built_in_digits()
    accuracy = float(np.mean(answers(network.thetas, digits.X) == digits.y))
    return Weights(network, bool(by_columns), bool(zero_last), accuracy, tuple(findings))


def thetas_of(chain: Chain) -> list[Array]:
    return [layer.theta.astype(np.float64) for layer in chain]


def weight_count(chain: Chain) -> int:
    return sum(layer.units * (layer.inputs + 1) for layer in chain)


def check(chain: Chain) -> None:
    variables = [variable for layer in chain for variable in layer.variables]
    if (count := weight_count(chain)) > MAX_WEIGHTS:
        reason = _("it has {n:,} weights, and the limit is {most:,}. Use smaller layers.", n=count, most=MAX_WEIGHTS)
        raise refusal(variables, reason)
    advice = _("Training has diverged: look for log(0) in the cost, or lower the learning rate.")
    for variable in variables:
        check_finite(variable, advice)
        if max(float(variable.values.max()), -float(variable.values.min())) > HUGE:
            reason = _("{array} has a weight beyond ±{most:g}. {advice}", array=variable, most=HUGE, advice=advice)
            raise refusal([variable], reason)


def choose(chains: Sequence[Chain]) -> tuple[Chain, list[Note]]:
    """The likeliest chain among those that score best, and a note on any other working network."""
    check(chains[0])
    affordable = np.cumsum([weight_count(chain) for chain in chains[:MAX_CHAINS]]) <= MAX_SCORED
    scores = [best_convention(thetas_of(chain))[0] for chain in chains[: affordable.sum()]]
    if scores[0] < max(scores):  # Meant for other pixels, say, it must not lose to a misreading of itself.
        scores[0] = max(scores[0], *(score[0] for score, _sentence in other_readings(thetas_of(chains[0]))))
    needed = max(scores) - MARGIN if max(scores) >= FITS else 0
    best = [chain for chain, score in zip(chains, scores, strict=False) if score >= needed]
    # A workspace's confusion matrix chains on to a working network, and hardly changes its score.
    chosen = min(best, key=lambda chain: len(families(chain))) if needed else best[0]
    check(chosen)
    used = {variable.title for layer in chosen for variable in layer.variables}
    working = [c for c, s in zip(chains, scores, strict=False) if s >= FITS and c[: len(chosen)] != chosen]
    others = dict.fromkeys(layer.matrix.title for chain in working for layer in chain if not layer.unrolled)
    notes = []
    if unused := [title for title in others if title not in used]:
        notes.append(
            Note(N_("Not used: {arrays}. To see those weights, save them alone."), arrays=", ".join(unused[:8]))
        )
    likeliest = [layer.matrix.title for layer in chains[0]]
    if scores[0] < FITS and used.isdisjoint(likeliest) and not chains[0][0].unrolled:
        sentence = N_(
            "Not used: {arrays}, which score only about {score:.0%}. If they were reshaped from "
            "a vector, check the order: Octave fills columns first, and numpy rows."
        )
        notes.append(Note(sentence, arrays=", ".join(likeliest), score=scores[0]))
    return chosen, notes


def no_network(variables: Sequence[Variable]) -> InputError:
    found = listing(variables)
    if any(map(looks_like_digits, variables)):
        reason = _("this looks like a data set, not weights: it has {arrays}. Open it as digits.", arrays=found)
        return refusal(variables, reason)
    sizes = {size for variable in variables for size in variable.values.shape}
    if sizes & {784, 785}:
        advice = _("These weights are for 28×28 images: train on the exercise's 20×20 digits.")
    elif PIXELS in sizes and PIXELS + 1 not in sizes:
        advice = _("The biases seem to be missing: add them as column 0 of each matrix, or as a vector for each layer.")
    elif all(variable.is_vector for variable in variables):
        advice = _("An unrolled vector for h hidden units has 411h + 10 numbers; save deeper networks as matrices.")
    else:
        advice = _("Choose all the matrices of one network together, with at most {n:,} units in a layer.", n=MAX_UNITS)
    reason = N_(
        "found {arrays}, which do not chain from 400 pixels to 10 outputs. Needed are h×401 and 10×(h+1), "
        "such as 25×401 and 10×26, with any layers between them, or a single 10×401. {advice}"
    )
    return refusal(variables, _(reason, arrays=found, advice=advice))


def read_own_npz(version: Variable, variables: Sequence[Variable]) -> Weights:
    """Our .npz, which is read exactly as its version lays it out."""
    if version.values.size == 1 and version.values.item() > NPZ_VERSION:
        reason = N_("it has format version {version}, and this ThetaLab reads up to {known}. Update ThetaLab.")
        raise refusal([version], _(reason, version=version.values.item(), known=NPZ_VERSION))
    named = {variable.name: variable for variable in variables if variable.file == version.file}
    layers = [named.get(f"Theta{j}") for j in range(1, len(named))]
    try:
        network = Network(layer.values if layer else [] for layer in layers)
        if version.values.item() != NPZ_VERSION or (network.sizes[0], network.sizes[-1]) != (PIXELS, CLASSES):
            raise ValueError(network)
    except ValueError as error:
        raise refusal(
            [version], _("it is a damaged ThetaLab model, with {arrays}. Export it again.", arrays=listing(variables))
        ) from error
    check(tuple(Layer(layer) for layer in layers if layer))
    note = Note(N_("A {shape} network saved by ThetaLab."), shape=shape_text(network.thetas))
    return interpret(network.thetas, False, False, [note])


def shape_text(thetas: Sequence[Array]) -> str:
    return "-".join(map(str, [PIXELS, *map(len, thetas)]))


def read_weights(*paths: AnyPath) -> Weights:
    """The digit network in these files, or an InputError."""
    with enough_memory(map(name_of, paths)):
        return weights_in(read_variables(paths, weights_budget()))


def weights_in(variables: Sequence[Variable]) -> Weights:
    if version := next((variable for variable in variables if variable.name == VERSION_KEY), None):
        return read_own_npz(version, variables)
    if not (chains := find_networks([variable for variable in variables if not looks_like_digits(variable)])):
        raise no_network(variables)
    exported = all(variable.exported for variable in variables) and len({v.file for v in variables}) == 1
    chain, unused = choose(chains[:1] if exported else chains)
    stored = thetas_of(chain)
    arrays = ", ".join(str(layer.matrix) for layer in chain)
    notes = [Note(N_("A {shape} network from {arrays}."), shape=shape_text(stored), arrays=arrays)]
    notes += [*(note for layer in chain for note in layer.notes), *unused]
    if exported:
        return interpret(
            stored, True, True, [*notes, Note(N_("ThetaLab saved this file, in the course's conventions."))]
        )
    score, by_columns, zero_last = best_convention(stored)
    other, words = max(other_readings(stored))
    if other[0] > max(score + 2 * MARGIN, FITS):
        score, by_columns, zero_last = other
        notes.append(Note(words, score=score))
    if score < FITS:
        if left_out(chain, variables):  # More likely a layer of the wrong shape than a network that is merely bad.
            raise no_network(variables)
        by_columns = zero_last = True
        notes.append(
            Note(
                N_(
                    "No convention fits these weights, so the course's own are the default. They may be untrained, "
                    "or trained on other images."
                )
            )
        )
    return interpret(stored, by_columns, zero_last, notes)
