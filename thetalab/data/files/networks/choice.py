"""Among the networks that a file may hold, the one that was meant, and how sure that is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from nncore import count_weights
from thetalab.data.errors import InputError
from thetalab.data.files.course import FITS, convert_thetas
from thetalab.data.files.limits import MAX_WEIGHTS
from thetalab.data.files.networks.candidates import Candidate, with_unknown_activations
from thetalab.data.files.networks.layer_search import Layer
from thetalab.data.files.networks.readings import Reading
from thetalab.data.files.networks.scoring import MARGIN, Score, as_in_lecture, best_foreign, best_reading, usual
from thetalab.data.files.networks.weights import CONVINCING, Weights
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable
from thetalab.locale import N_

MAX_SCORED = 120  # How many candidates are scored, and how many weights they may have together.
MAX_SCORED_WEIGHTS = 3 * MAX_WEIGHTS
MAX_RIVALS = 5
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


def rivals(chosen: Candidate, candidates: Sequence[Candidate], accuracies: Sequence[float]) -> list[Candidate]:
    """What the user may choose instead: the same layers in another order, and whatever scores about as well."""
    enough = accuracies[candidates.index(chosen)] - MARGIN if max(accuracies) >= FITS else 0
    ranked = sorted(zip(candidates, accuracies, strict=True), key=lambda pair: -pair[1])
    found = [c for c, accuracy in ranked if c is not chosen and (accuracy >= enough or {*c.layers} == {*chosen.layers})]
    return found[:MAX_RIVALS]


def doubt_about(candidate: Candidate, best: Score) -> Note | None:
    """Why even the best reading may not be the model, if there is a reason."""
    if "activation" not in candidate.stated and len(candidate.thetas) > 1 and best.accuracy < 1 - MARGIN:
        foreign = best_foreign(candidate, best.reading)
        needed = max(best.accuracy + max(MARGIN / 2, (1 - best.accuracy) / 6), FITS)
        if foreign.accuracy > needed and foreign.merit > best.merit - MARGIN:
            return Note(FOREIGN, names=foreign.reading.activation)
    if best.accuracy < FITS:
        return Note(NO_FIT)
    return Note(WEAK) if best.accuracy < CONVINCING and not as_in_lecture(candidate, best.reading) else None


def choose(candidates: Sequence[Candidate]) -> Weights:
    """The best reading of these candidates, which come with the likeliest first."""
    candidates = usable(candidates)
    if candidates[0].stated.keys() >= set(Reading._fields):
        return Weights((candidates[0],), usual(candidates[0]))
    best, accuracies = best_reading(candidates)
    reading = best.reading if best.accuracy >= FITS else usual(candidates[0])
    doubt = doubt_about(candidates[reading.layers], best._replace(reading=reading))
    if best.accuracy < GOOD:
        mended, sentence = max(slips(candidates[0]))
        if mended.merit > best.merit + 2 * MARGIN and mended.accuracy >= max(FITS, best.accuracy):
            reading, doubt = mended.reading, Note(sentence, score=mended.accuracy)
    chosen = candidates[reading.layers]
    findings = tuple(unused_notes(chosen, candidates, accuracies))
    return Weights((chosen, *rivals(chosen, candidates, accuracies)), reading._replace(layers=0), findings, doubt)
