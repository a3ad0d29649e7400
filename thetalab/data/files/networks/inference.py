"""To infer which conventions were meant, all are tried on a few built-in digits, and the best few on more."""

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

FEW, MORE = 50, 5  # A rough score takes every 50th built-in digit, and a fine score every 5th.
WAYS = list(product(SCALINGS, (False, True)))  # Each way to give a model its pixels is a scaling and a `by_columns`.
FINALISTS = 4  # At most this many conventions get a fine score.

# A merit is an accuracy with these corrections, which are in units of accuracy too.
MARGIN = 0.01  # Each departure from the usual conventions costs this much.
RARE = ("linear", "0.01-1")  # These cost a second MARGIN: each is seldom meant, and is much like a common one.
MIXED_NAMES = 1.5  # Each family of names in a chain costs this many MARGINs, so that no confusion matrix joins it.
CONFIDENCE = 0.05  # An e times smaller cost J gains this much. Accuracy cannot tell the scale of a ReLU's pixels.
FAIRNESS = 0.1  # Leaning towards some digits costs this much, for each unit of misplaced share.
BENEFIT = 0.25  # The lecture's conventions are forgiven this share of their errors: weak weights may gain by a misread.
WITHIN_REACH = 10 * MARGIN  # Conventions that are further behind the best on a rough score get no fine one.

BOLDER = 2  # An undertrained model is timid, so its cost is also tried with z this many times larger.
LEAST_COST = 0.05  # This is added to each cost, so that differences between tiny costs decide nothing.
LEAST_SHARE = 1e-3  # This is added to each output, to limit the cost of an overtrained model's sure wrong answers.
MOST_YESES = 2.5  # Ten sigmoids that each answer "is it this digit?" sum to less than this. Those of logits seldom do.

type Bend = Callable[[Array], Array]


class Score(NamedTuple):
    """A score says how well some conventions suit a chain. Scores are ranked by merit, a corrected accuracy."""

    merit: float
    accuracy: float
    conventions: Conventions


def usual(chain: Chain, k: int = 0) -> Conventions:
    """Return the conventions that such a chain most often has: the course's, or else those of today's tutorials.

    `k` is the chain's index among the file's chains.
    """
    if chain.loose:
        course = chain.layers[0].inputs == PIXELS
        return Conventions(k, by_columns=course, zero_last=course)._replace(**chain.stated)
    return Conventions(k, "relu", "softmax")._replace(**chain.stated)


def as_in_lecture(chain: Chain, conventions: Conventions) -> bool:
    """Tell whether this reads loose arrays as the lecture would, with sigmoids and pixels from 0 to 1."""
    return chain.loose and (conventions.activation, conventions.scaling) == ("sigmoid", "0-1")


def sample(inputs: int, scaling: str, by_columns: bool, step: int) -> Array:
    """Return every `step`-th built-in digit as a row in these conventions.

    The rows are float32, which is enough to compare conventions and takes half the time.
    """
    images = built_in_images(inputs, slice(None, None, step)).astype(np.float32)
    return as_trained(images, scaling, by_columns)


@once
def few_in_every_way(inputs: int) -> Array:
    """Return the small sample of digits once for each of WAYS, stacked in that order."""
    return np.vstack([sample(inputs, scaling, by_columns, FEW) for scaling, by_columns in WAYS])


def first_sums(chain: Chain, X: Array) -> Array:
    """Return the z of the chain's first layer for the rows X."""
    return weighted_sum(chain.thetas[0].astype(np.float32), X)


def last_sums(chain: Chain, bends: Sequence[Bend], z: Array) -> Array:
    """Return the last layer's z from the first layer's. `bends` has a g for each hidden layer, or one for all."""
    for theta, bend in zip(chain.thetas[1:], cycle(bends)):
        z = weighted_sum(theta.astype(np.float32), bend(z))
    return np.nan_to_num(z)


def allowance(chain: Chain, conventions: Conventions, accuracy: float) -> float:
    """Return what these conventions gain in merit for being likely, or lose for being unusual."""
    expected = usual(chain)
    keys = ("layers", "activation", "scaling")
    departures: float = sum(getattr(conventions, key) != getattr(expected, key) for key in keys)
    departures += (conventions.activation in RARE) + (conventions.scaling in RARE)
    departures += MIXED_NAMES * len(families(chain.layers)) if chain.loose else 0
    benefit = BENEFIT * (1 - accuracy) if accuracy >= FITS and as_in_lecture(chain, conventions) else 0
    return benefit - MARGIN * departures


def judge(chain: Chain, tried: Sequence[Conventions], z: Array) -> list[Score]:
    """Return two scores for each of the conventions tried: with the digit 0 as the first output, and as the last.

    `z` is the last layer's, with the rows of one sample of digits for each of those conventions, stacked in order.
    """
    z = z.reshape(len(tried), -1, CLASSES)
    labels = built_in_digits().y
    y = labels[:: len(labels) // z.shape[1]]
    answers = z.argmax(axis=2)
    h, bolder = softmax(z), softmax(BOLDER * z)
    # A trained model, rightly read, gives each digit its fair share. A misread one leans towards some.
    leanings = np.abs(h.mean(axis=1) - 1 / CLASSES).sum(axis=1)
    scores = []
    for zero_last in False, True:
        right = (y - zero_last) % CLASSES
        accuracies = np.mean(answers == right, axis=1)
        right_outputs = [outputs[:, np.arange(len(y)), right] for outputs in (h, bolder)]
        costs = np.minimum(*(-np.log(outputs + LEAST_SHARE).mean(axis=1) for outputs in right_outputs))
        merits = accuracies - CONFIDENCE * np.log(costs + LEAST_COST) - FAIRNESS * leanings
        for conventions, merit, accuracy in zip(tried, merits.tolist(), accuracies.tolist(), strict=True):
            merit += allowance(chain, conventions, accuracy)
            scores.append(Score(merit, accuracy, conventions._replace(zero_last=zero_last)))
    return scores


def rough_scores(chain: Chain, k: int) -> Iterator[Score]:
    """Yield the score of every set of conventions on a few digits. `k` is the chain's index in its file."""
    activations = [chain.stated["activation"]] if "activation" in chain.stated else list(ACTIVATIONS)
    sums = first_sums(chain, few_in_every_way(chain.sizes[0]))
    for activation in activations:
        tried = [Conventions(k, activation, scaling=scaling, by_columns=by_columns) for scaling, by_columns in WAYS]
        yield from judge(chain, tried, last_sums(chain, [ACTIVATIONS[activation].g], sums))


def fine_score(chain: Chain, conventions: Conventions) -> Score:
    """Return the score of these conventions on more digits, with the kind of output that their z suggests."""
    sums = first_sums(chain, sample(chain.sizes[0], conventions.scaling, conventions.by_columns, MORE))
    z = last_sums(chain, [ACTIVATIONS[conventions.activation].g], sums)
    one_vs_all = chain.loose and conventions.activation == "sigmoid" and np.median(sigmoid(z).sum(axis=1)) < MOST_YESES
    output = chain.stated.get("output", "sigmoid" if one_vs_all else "softmax")
    return max(judge(chain, [conventions._replace(output=output)], z))


@np.errstate(all="ignore")
def best_score(chains: Sequence[Chain]) -> tuple[Score, dict[Chain, float]]:
    """Return the best score of any chain in any conventions, and roughly the best accuracy of each chain."""
    rough = [sorted(rough_scores(chain, k), reverse=True) for k, chain in enumerate(chains)]
    ranked = sorted((score for scores in rough for score in scores), reverse=True)[:FINALISTS]
    finalists = [score.conventions for score in ranked if score.merit > ranked[0].merit - WITHIN_REACH]
    best = max((fine_score(chains[c.layers], c) for c in finalists), key=lambda score: score.merit)
    return best, {chain: scores[0].accuracy for chain, scores in zip(chains, rough, strict=True)}
