"""Which reading of a file was meant: every one is tried on a few built-in digits, and the best few on more."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from nncore import ACTIVATIONS, Array, sigmoid, softmax
from nncore.network import weighted_sum
from thetalab.data.digits import CLASSES, built_in_digits
from thetalab.data.files.course import FITS
from thetalab.data.files.networks.candidates import Candidate, on_scaled_input
from thetalab.data.files.networks.readings import SAMPLE, SCALINGS, Reading, pixels, scaling_of

FEW = slice(None, None, 10)
FINALISTS = 6
MARGIN = 0.01  # What each departure from the usual must gain in accuracy.
CONFIDENCE = 0.02  # The accuracy that an e times smaller cost is worth. ReLUs give the same answers at any scale.
LEAST_COST = 0.05
BENEFIT = 0.25  # Of its errors, forgiven to the exercise's own reading: undertrained weights may do better misread.
MAX_MIXTURES = 64
# Activations that a network of ours cannot have. They are tried only so that such a file is not taken for another.
BENDS: dict[str, Callable[[Array], Array]] = {name: activation.g for name, activation in ACTIVATIONS.items()} | {
    "LeakyReLU": lambda z: np.maximum(z, 0.2 * z),
    "ELU": lambda z: np.maximum(z, np.expm1(z.clip(max=0))),
    "GELU": lambda z: z * sigmoid(1.702 * z),
    "SiLU": lambda z: z * sigmoid(z),
}


class Score(NamedTuple):
    merit: float
    accuracy: float
    reading: Reading


def usual(candidate: Candidate, k: int = 0) -> Reading:
    """What such a file most often means: the course's conventions, or else those of today's tutorials."""
    if candidate.by_hand:
        course = candidate.sizes[0] == built_in_digits().X.shape[1]
        return Reading(k, by_columns=course, zero_last=course)._replace(**candidate.stated)
    return Reading(k, "relu", "softmax")._replace(**candidate.stated)


def as_in_lecture(candidate: Candidate, reading: Reading) -> bool:
    return candidate.by_hand and (reading.activation, reading.scaling) == ("sigmoid", "0-1")


def judge(candidate: Candidate, reading: Reading, z: Array, y: Array) -> Iterator[Score]:
    """The scores of the last layer's z, with the digit 0 first and with it last."""
    expected = usual(candidate)
    departures = sum(getattr(reading, key) != getattr(expected, key) for key in ("layers", "activation", "scaling"))
    departures += reading.activation == "linear" != expected.activation  # Seldom meant, and much like a weak tanh.
    # Ten sigmoids that each answer "is it this digit?" add up to about 1. Those of logits seldom do.
    one_vs_all = candidate.by_hand and reading.activation == "sigmoid" and np.median(sigmoid(z).sum(axis=1)) < 2.5
    output = candidate.stated.get("output", "sigmoid" if one_vs_all else "softmax")
    h, answers = softmax(z), z.argmax(axis=1)
    for zero_last in False, True:
        right = (y - zero_last) % CLASSES
        accuracy, cost = np.mean(answers == right), -np.log(h[np.arange(len(y)), right] + 1e-30).mean()
        merit = accuracy - CONFIDENCE * np.log(cost + LEAST_COST) - MARGIN * departures - candidate.oddity
        merit += BENEFIT * (1 - accuracy) * (accuracy >= FITS and as_in_lecture(candidate, reading))
        yield Score(float(merit), float(accuracy), reading._replace(output=output, zero_last=zero_last))


def first_sums(candidate: Candidate, by_columns: bool, scalings: Sequence[str], rows: slice) -> Array:
    """z⁽²⁾ for these digits of the sample, under one scaling after another."""
    digits = pixels(candidate.sizes[0], by_columns)
    X, scales = digits.sample[rows], (scaling_of(name, digits) for name in scalings)
    return np.vstack([weighted_sum(on_scaled_input(candidate.thetas[0], *scale), X) for scale in scales])


def last_sums(candidate: Candidate, activations: Sequence[str], z: Array) -> Array:
    """The last layer's z. Unlike a `Network`, it takes an activation for each hidden layer, or one for all."""
    for theta, name in zip(candidate.thetas[1:], cycle(activations)):
        z = weighted_sum(theta, BENDS[name](z))
    return np.nan_to_num(z)


def rough_scores(candidate: Candidate, k: int) -> Iterator[Score]:
    y = built_in_digits().y[SAMPLE][FEW]
    activations = [candidate.stated["activation"]] if "activation" in candidate.stated else list(ACTIVATIONS)
    sums = {by_columns: first_sums(candidate, by_columns, list(SCALINGS), FEW) for by_columns in (False, True)}
    for by_columns, activation in product(sums, activations):
        parts = np.split(last_sums(candidate, [activation], sums[by_columns]), len(SCALINGS))
        for scaling, z in zip(SCALINGS, parts, strict=True):
            yield from judge(candidate, Reading(k, activation, scaling=scaling, by_columns=by_columns), z, y)


def score_of(candidate: Candidate, reading: Reading, activations: Sequence[str], rows: slice = slice(None)) -> Score:
    z = last_sums(candidate, activations, first_sums(candidate, reading.by_columns, [reading.scaling], rows))
    return max(judge(candidate, reading, z, built_in_digits().y[SAMPLE][rows]))


def best_foreign(candidate: Candidate, reading: Reading) -> Score:
    """The best score with activations that differ between the layers or that we lack. Its reading lists them."""
    mixtures = (names for names in product(ACTIVATIONS, repeat=len(candidate.thetas) - 1) if len(set(names)) > 1)
    kinds = [*((name,) for name in BENDS if name not in ACTIVATIONS), *islice(mixtures, MAX_MIXTURES)]
    scalings = dict.fromkeys([reading.scaling, "0-1"])
    tries = [(reading._replace(activation=", ".join(kind), scaling=s), kind) for kind in kinds for s in scalings]
    with np.errstate(all="ignore"):
        tries.sort(key=lambda pair: score_of(candidate, pair[0], pair[1], FEW), reverse=True)
        return max(score_of(candidate, *attempt) for attempt in tries[: len(candidate.thetas)])


def best_reading(candidates: Sequence[Candidate]) -> tuple[Score, list[float]]:
    """The best of all readings, and roughly the best accuracy of each candidate."""
    with np.errstate(all="ignore"):
        rough = [sorted(rough_scores(candidate, k), reverse=True) for k, candidate in enumerate(candidates)]
        ranked = sorted((score for scores in rough for score in scores[:FINALISTS]), reverse=True)[:FINALISTS]
        finalists = [score.reading for score in ranked if score.merit > ranked[0].merit - 10 * MARGIN]
        best = max(
            (score_of(candidates[r.layers], r, [r.activation]) for r in finalists), key=lambda score: score.merit
        )
    return best, [scores[0].accuracy for scores in rough]
