"""Which conventions were meant: all are tried on a few built-in digits, and the best few on more."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from nncore import ACTIVATIONS, Array, sigmoid, softmax
from nncore.network import weighted_sum
from thetalab.data.digits import CLASSES, PIXELS, built_in_digits
from thetalab.data.files.course import FITS
from thetalab.data.files.networks.chain import Chain
from thetalab.data.files.networks.conventions import SCALINGS, Conventions, as_trained
from thetalab.data.files.networks.loose import families
from thetalab.data.once import once
from thetalab.data.own_model import built_in_images

FEW, MORE = 50, 5  # Every 50th digit, and every 5th.
FINALISTS = 6
MARGIN = 0.01  # What each departure from the usual must gain in accuracy.
WITHIN_REACH = 10 * MARGIN  # Whatever is further behind on a few digits will not lead on more.
CONFIDENCE = 0.02  # The accuracy that an e times smaller cost is worth. ReLUs give the same answers at any scale.
LEAST_COST = 0.05
LEAST_SHARE = 1e-30  # Keeps the cost of a sure wrong answer finite.
BENEFIT = 0.25  # Of its errors, forgiven to the exercise's conventions: undertrained weights may do better misread.
MIXED_NAMES = 1.5  # Margins for each family of names. A confusion matrix chains on, and hardly changes the score.
MOST_YESES = 2.5  # Ten sigmoids that each answer "is it this digit?" add up to about 1. Those of logits seldom do.
type Bend = Callable[[Array], Array]


class Score(NamedTuple):
    merit: float
    accuracy: float
    conventions: Conventions


def usual(chain: Chain, k: int = 0) -> Conventions:
    """What such a file most often means: the course's conventions, or else those of today's tutorials."""
    if chain.loose:
        course = chain.layers[0].inputs == PIXELS
        return Conventions(k, by_columns=course, zero_last=course)._replace(**chain.stated)
    return Conventions(k, "relu", "softmax")._replace(**chain.stated)


def as_in_lecture(chain: Chain, conventions: Conventions) -> bool:
    return chain.loose and (conventions.activation, conventions.scaling) == ("sigmoid", "0-1")


def sample(inputs: int, scaling: str, by_columns: bool, step: int) -> Array:
    """Single precision is enough to compare conventions, and takes half the time."""
    images = built_in_images(inputs, slice(None, None, step))
    return as_trained(images, scaling, by_columns).astype(np.float32)


shared_sample = once(sample)


def first_sums(chain: Chain, X: Array) -> Array:
    return weighted_sum(chain.thetas[0].astype(np.float32), X)


def last_sums(chain: Chain, bends: Sequence[Bend], z: Array) -> Array:
    """The last layer's z from the first layer's. It takes an activation for each hidden layer, or one for all."""
    for theta, bend in zip(chain.thetas[1:], cycle(bends)):
        z = weighted_sum(theta.astype(np.float32), bend(z))
    return np.nan_to_num(z)


def judge(chain: Chain, conventions: Conventions, z: Array) -> Score:
    """The score of the last layer's z for a sample, with the digit 0 first or last, whichever is better."""
    y, expected = built_in_digits().y, usual(chain)
    departures = sum(getattr(conventions, key) != getattr(expected, key) for key in ("layers", "activation", "scaling"))
    departures += conventions.activation == "linear" != expected.activation  # Seldom meant, and much like a weak tanh.
    handicap = MARGIN * (departures + MIXED_NAMES * chain.loose * len(families(chain.layers)))
    one_vs_all = chain.loose and conventions.activation == "sigmoid" and np.median(sigmoid(z).sum(axis=1)) < MOST_YESES
    output = chain.stated.get("output", "sigmoid" if one_vs_all else "softmax")
    h, answers, scores = softmax(z), z.argmax(axis=1), []
    for zero_last in False, True:
        right = (y[:: len(y) // len(z)] - zero_last) % CLASSES
        accuracy, cost = np.mean(answers == right), -np.log(h[np.arange(len(z)), right] + LEAST_SHARE).mean()
        merit = accuracy - CONFIDENCE * np.log(cost + LEAST_COST) - handicap
        merit += BENEFIT * (1 - accuracy) * (accuracy >= FITS and as_in_lecture(chain, conventions))
        scores.append(Score(float(merit), float(accuracy), conventions._replace(output=output, zero_last=zero_last)))
    return max(scores)


def rough_scores(chain: Chain, k: int) -> Iterator[Score]:
    """The scores of all conventions on a few digits."""
    activations = [chain.stated["activation"]] if "activation" in chain.stated else list(ACTIVATIONS)
    pixels = list(product(SCALINGS, (False, True)))
    sums = first_sums(chain, np.vstack([shared_sample(chain.sizes[0], *pair, FEW) for pair in pixels]))
    for activation in activations:
        parts = np.split(last_sums(chain, [ACTIVATIONS[activation].g], sums), len(pixels))
        for (scaling, by_columns), z in zip(pixels, parts, strict=True):
            yield judge(chain, Conventions(k, activation, scaling=scaling, by_columns=by_columns), z)


def fine_score(chain: Chain, conventions: Conventions) -> Score:
    sums = first_sums(chain, sample(chain.sizes[0], conventions.scaling, conventions.by_columns, MORE))
    return judge(chain, conventions, last_sums(chain, [ACTIVATIONS[conventions.activation].g], sums))


@np.errstate(all="ignore")
def best_score(chains: Sequence[Chain]) -> tuple[Score, list[float]]:
    """The best of all chains in all conventions, and roughly the best accuracy of each chain."""
    rough = [sorted(rough_scores(chain, k), reverse=True) for k, chain in enumerate(chains)]
    ranked = sorted((score for scores in rough for score in scores), reverse=True)[:FINALISTS]
    finalists = [score.conventions for score in ranked if score.merit > ranked[0].merit - WITHIN_REACH]
    best = max((fine_score(chains[c.layers], c) for c in finalists), key=lambda score: score.merit)
    return best, [scores[0].accuracy for scores in rough]
