"""Among the networks that a file may hold, the one that was meant, and how sure that is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nncore import count_weights
from thetalab.data.errors import InputError
from thetalab.data.files.course import FITS, convert_thetas
from thetalab.data.files.limits import MAX_WEIGHTS
from thetalab.data.files.networks.candidates import Candidate, with_unknown_activations
from thetalab.data.files.networks.layer_search import Layer
from thetalab.data.files.networks.readings import Reading
from thetalab.data.files.networks.scoring import MARGIN, Score, best_foreign, best_reading, usual
from thetalab.data.files.networks.weights import CONVINCING, Weights
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable
from thetalab.locale import N_

MAX_SCORED = 120  # How many candidates are scored, and how many weights they may have together.
MAX_SCORED_WEIGHTS = 3 * MAX_WEIGHTS
MAX_OFFERED = 6
GOOD = 0.9  # Weights that score less are searched for a homework slip.

NO_FIT = N_(
    "No convention fits these weights, so the usual ones are the default. They may be untrained, "
    "or trained on other images."
)
WEAK = N_(
    "No reading is clearly right: even the best gets few digits right. The model may need an activation "
    "or pixel values that ThetaLab does not know, or more training."
)
FOREIGN = N_(
    "These weights do better with the hidden activations {names}, so the model may be one that ThetaLab cannot run. "
    "Train it with relu, tanh or sigmoid in every layer."
)
SIGN = N_("These weights score about {score:.0%} with every sign changed. Has your sigmoid its minus sign?")
MOVED = N_("These weights score about {score:.0%} with the outputs moved: the labels are off by one.")


def usable(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The likeliest, which must be sound, and as many sound others as we can afford to score."""
    found, spent = [candidates[0]], sum(theta.size for theta in candidates[0].thetas)
    for candidate in candidates[1:MAX_SCORED]:
        if (spent := spent + count_weights(candidate.sizes)) <= MAX_SCORED_WEIGHTS:
            with suppress(InputError):
                found += [candidate] if candidate.thetas else []
    return found


def slips(candidate: Candidate) -> Iterator[tuple[Score, str]]:
    """How the weights would score without each usual mistake in the code that trained them."""
    thetas = candidate.thetas
    mended = [([-theta for theta in thetas], SIGN), *((convert_thetas(thetas, False, k), MOVED) for k in (-1, 2))]
    for changed, sentence in mended:
        steps = with_unknown_activations(Layer(Variable("", theta)) for theta in changed)
        yield best_reading([replace(candidate, steps=steps, conventions=candidate.stated)])[0], sentence


def unused_notes(chosen: Candidate, candidates: Sequence[Candidate], accuracies: Sequence[float]) -> Iterator[Note]:
    """A workspace may hold another working network, or a broken one that the user expected us to take."""
    used = {variable.title for variable in chosen.variables}
    working = [c for c, accuracy in zip(candidates, accuracies, strict=True) if accuracy >= FITS]
    others = [c for c in working if c.layers[0].matrix.title not in used and not c.layers[0].unrolled]
    if unused := list(dict.fromkeys(x.matrix.title for c in others for x in c.layers if x.matrix.title not in used)):
        yield Note(N_("Not used: {arrays}. They also make a network that works."), arrays=", ".join(unused[:8]))
    likeliest = [layer.matrix.title for layer in candidates[0].layers]
    if accuracies[0] < FITS and used.isdisjoint(likeliest) and not candidates[0].layers[0].unrolled:
        sentence = N_(
            "Not used: {arrays}, which score only about {score:.0%}. If they were reshaped from "
            "a vector, check the order: Octave fills columns first, and numpy rows."
        )
        yield Note(sentence, arrays=", ".join(likeliest), score=accuracies[0])


def choose(candidates: Sequence[Candidate]) -> Weights:
    """The best reading of these candidates, which come with the likeliest first."""
    candidates = usable(candidates)
    if candidates[0].stated.keys() >= set(Reading._fields[1:]):
        return Weights((candidates[0],), usual(candidates[0]))
    best, accuracies = best_reading(candidates)
    reading, doubt = best.reading, None
    meant = candidates[reading.layers]
    as_in_lecture = meant.by_hand and (reading.activation, reading.scaling) == ("sigmoid", "0-1")
    if best.accuracy < FITS:
        meant, reading, doubt = candidates[0], usual(candidates[0]), Note(NO_FIT)
    elif best.accuracy < CONVINCING and not as_in_lecture:
        doubt = Note(WEAK)
    if "activation" not in meant.stated and len(meant.thetas) > 1 and best.accuracy < 1 - MARGIN:
        foreign = best_foreign(meant, reading)
        if foreign.accuracy > max(best.accuracy + MARGIN / 2, FITS) and foreign.merit > best.merit - MARGIN:
            doubt = Note(FOREIGN, names=foreign.reading.activation)
    if best.accuracy < GOOD:
        mended, sentence = max(slips(candidates[0]))
        if mended.merit > best.merit + 2 * MARGIN and mended.accuracy >= max(FITS, best.accuracy):
            reading, doubt = mended.reading, Note(sentence, score=mended.accuracy)
    chosen = candidates[reading.layers]
    worth = [k for k in np.argsort(np.negative(accuracies), kind="stable") if accuracies[k] >= FITS or doubt]
    offered = dict.fromkeys([chosen, *(candidates[k] for k in worth)])
    findings = tuple(unused_notes(chosen, candidates, accuracies))
    return Weights(tuple(offered)[:MAX_OFFERED], reading._replace(layers=0), findings, doubt)
