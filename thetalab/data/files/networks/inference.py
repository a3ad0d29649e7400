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
WAYS = list(product(SCALINGS, (False, True)))  # Of giving a model its pixels: a scaling, and `by_columns`.
FINALISTS = 4
MARGIN = 0.01  # What each departure from the usual must gain in accuracy.
RARE = ("linear", "0.01-1")  # They count twice: each is seldom meant, and is much like a common one.
WITHIN_REACH = 10 * MARGIN  # Whatever is further behind on a few digits will not lead on more.
CONFIDENCE = 0.05  # The accuracy that an e times smaller cost is worth. ReLUs give the same answers at any scale.
BOLDER = 2  # An undertrained model is timid, so its cost is also tried with z so many times larger.
FAIRNESS = 0.1  # The accuracy that it costs to lean towards some digits, for each unit of misplaced share.
LEAST_COST = 0.05
LEAST_SHARE = 1e-3  # Limits the cost of a sure wrong answer, since an overtrained model gives some.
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
    images = built_in_images(inputs, slice(None, None, step)).astype(np.float32)
    return as_trained(images, scaling, by_columns)


@once
def few_in_every_way(inputs: int) -> Array:
    return np.vstack([sample(inputs, scaling, by_columns, FEW) for scaling, by_columns in WAYS])


def first_sums(chain: Chain, X: Array) -> Array:
    return weighted_sum(chain.thetas[0].astype(np.float32), X)


def last_sums(chain: Chain, bends: Sequence[Bend], z: Array) -> Array:
    """The last layer's z from the first layer's. It takes an activation for each hidden layer, or one for all."""
    for theta, bend in zip(chain.thetas[1:], cycle(bends)):
        z = weighted_sum(theta.astype(np.float32), bend(z))
    return np.nan_to_num(z)


def allowance(chain: Chain, conventions: Conventions, accuracy: float) -> float:
    """What is added to a score for being likely, or taken from it for being unusual."""
    expected = usual(chain)
    keys = ("layers", "activation", "scaling")
    departures: float = sum(getattr(conventions, key) != getattr(expected, key) for key in keys)
    departures += (conventions.activation in RARE) + (conventions.scaling in RARE)
    departures += MIXED_NAMES * len(families(chain.layers)) if chain.loose else 0
    benefit = BENEFIT * (1 - accuracy) if accuracy >= FITS and as_in_lecture(chain, conventions) else 0
    return benefit - MARGIN * departures


def judge(chain: Chain, tried: Sequence[Conventions], z: Array) -> list[Score]:
    """The last layer's z for one sample after another, as a score for each. The digit 0 may be first or last."""
    z, y = z.reshape(len(tried), -1, CLASSES), built_in_digits().y
    y, answers = y[:: len(y) // z.shape[1]], z.argmax(axis=2)
    h, bolder = softmax(z), softmax(BOLDER * z)
    # A trained model, rightly read, gives each digit its fair share. A misread one leans towards some.
    leanings = np.abs(h.mean(axis=1) - 1 / CLASSES).sum(axis=1)
    scores = []
    for zero_last in False, True:
        right = (y - zero_last) % CLASSES
        accuracies = np.mean(answers == right, axis=1)
        costs = np.minimum(*(-np.log(p[:, np.arange(len(y)), right] + LEAST_SHARE).mean(axis=1) for p in (h, bolder)))
        merits = accuracies - CONFIDENCE * np.log(costs + LEAST_COST) - FAIRNESS * leanings
        for conventions, merit, accuracy in zip(tried, merits.tolist(), accuracies.tolist(), strict=True):
            merit += allowance(chain, conventions, accuracy)
            scores.append(Score(merit, accuracy, conventions._replace(zero_last=zero_last)))
    return scores


def rough_scores(chain: Chain, k: int) -> Iterator[Score]:
    """The scores of all conventions on a few digits."""
    activations = [chain.stated["activation"]] if "activation" in chain.stated else list(ACTIVATIONS)
    sums = first_sums(chain, few_in_every_way(chain.sizes[0]))
    for activation in activations:
        tried = [Conventions(k, activation, scaling=scaling, by_columns=by_columns) for scaling, by_columns in WAYS]
        yield from judge(chain, tried, last_sums(chain, [ACTIVATIONS[activation].g], sums))


def fine_score(chain: Chain, conventions: Conventions) -> Score:
    """The score on more digits, with the kind of output that their z suggests."""
    sums = first_sums(chain, sample(chain.sizes[0], conventions.scaling, conventions.by_columns, MORE))
    z = last_sums(chain, [ACTIVATIONS[conventions.activation].g], sums)
    one_vs_all = chain.loose and conventions.activation == "sigmoid" and np.median(sigmoid(z).sum(axis=1)) < MOST_YESES
    output = chain.stated.get("output", "sigmoid" if one_vs_all else "softmax")
    return max(judge(chain, [conventions._replace(output=output)], z))


@np.errstate(all="ignore")
def best_score(chains: Sequence[Chain]) -> tuple[Score, dict[Chain, float]]:
    """The best of all chains in all conventions, and roughly the best accuracy of each chain."""
    rough = [sorted(rough_scores(chain, k), reverse=True) for k, chain in enumerate(chains)]
    ranked = sorted((score for scores in rough for score in scores), reverse=True)[:FINALISTS]
    finalists = [score.conventions for score in ranked if score.merit > ranked[0].merit - WITHIN_REACH]
    best = max((fine_score(chains[c.layers], c) for c in finalists), key=lambda score: score.merit)
    return best, {chain: scores[0].accuracy for chain, scores in zip(chains, rough, strict=True)}
