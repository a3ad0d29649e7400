"""Even the best conventions may not give a model its own score. These functions find out why, to tell the user."""

from dataclasses import replace
from itertools import islice, product

import numpy as np

from nncore import ACTIVATIONS, sigmoid
from thetalab.data.files.course import FITS, convert_thetas
from thetalab.data.files.networks.chain import Chain, Layer, with_unknown_activations
from thetalab.data.files.networks.inference import (
    FEW,
    MARGIN,
    MORE,
    Bend,
    Score,
    as_in_lecture,
    best_score,
    first_sums,
    judge,
    last_sums,
    sample,
)
from thetalab.data.files.notes import Note
from thetalab.locale import N_

CONVINCING = 0.8  # A misreading hardly ever gets so many digits right.
GOOD = 0.9  # Weights that score less are searched for a homework slip.
MAX_MIXTURES = 64  # This many ways to give the hidden layers different activations are tried.
# Activations that a network of ours cannot have. They are tried only so that such a file is not taken for another.
FOREIGN: dict[str, Bend] = {
    "LeakyReLU": lambda z: np.maximum(z, 0.2 * z),
    "ELU": lambda z: np.maximum(z, np.expm1(z.clip(max=0))),
    "GELU": lambda z: z * sigmoid(1.702 * z),
    "SiLU": lambda z: z * sigmoid(z),
}
BENDS = {name: activation.g for name, activation in ACTIVATIONS.items()} | FOREIGN

NO_FIT = N_(
    "No convention fits these weights, so the usual ones are the default. They may be untrained, "
    "or trained on other images."
)
WEAK = N_(
    "No reading is clearly right: even the best gets few digits right. The model may need an activation "
    "or pixel values that ThetaLab does not know, or more training."
)
OTHER_BENDS = N_(
    "These weights do better with the hidden activations {names}, so the model may be one that ThetaLab cannot run. "
    "Train it with relu, tanh or sigmoid in every layer."
)
STANDARDISED = N_(
    "Each pixel seems to have been standardised, with numbers that did not come with the weights. Those of the "
    "built-in digits were used, and the model's own may differ."
)
SIGN = N_("These weights score about {score:.0%} with every sign changed. Has your sigmoid its minus sign?")
MOVED = N_("These weights score about {score:.0%} with the outputs moved: the labels are off by one.")


def homework_slip(chain: Chain, best: Score) -> tuple[Score, Note] | None:
    """Return a better score and a note, if undoing a common mistake in the training code clearly helps, or None.

    The mistakes are a sigmoid without its minus sign, and labels that are off by one.
    """
    if best.accuracy >= GOOD:
        return None
    repairs = [([-theta for theta in chain.thetas], SIGN)]
    repairs += [(convert_thetas(chain.thetas, False, roll), MOVED) for roll in (-1, 2)]
    found = []
    for thetas, sentence in repairs:
        layers = (Layer(replace(chain.layers[0].matrix, values=theta), bias_column=0) for theta in thetas)
        repaired = replace(chain, operations=with_unknown_activations(layers), conventions=chain.stated)
        found.append((best_score([repaired])[0], sentence))
    score, sentence = max(found)
    is_better = score.merit > best.merit + 2 * MARGIN and score.accuracy >= max(FITS, best.accuracy)
    return (score, Note(sentence, score=score.accuracy)) if is_better else None


@np.errstate(all="ignore")
def best_with_other_bends(chain: Chain, best: Score) -> Score:
    """Return the chain's best score with hidden activations that we lack, or that differ between the layers.

    The `activation` of that score's conventions lists them.
    """
    mixtures = (names for names in product(ACTIVATIONS, repeat=len(chain.thetas) - 1) if len(set(names)) > 1)
    kinds = [*((name,) for name in FOREIGN), *islice(mixtures, MAX_MIXTURES)]
    scalings = dict.fromkeys([best.conventions.scaling, "0-1"])
    sums = {
        (scaling, step): first_sums(chain, sample(chain.sizes[0], scaling, best.conventions.by_columns, step))
        for scaling, step in product(scalings, (FEW, MORE))
    }

    def score(kind: tuple[str, ...], scaling: str, step: int = FEW) -> Score:
        z = last_sums(chain, [BENDS[name] for name in kind], sums[scaling, step])
        return max(judge(chain, [best.conventions._replace(activation=", ".join(kind), scaling=scaling)], z))

    ranked = sorted(product(kinds, scalings), key=lambda pair: score(*pair), reverse=True)
    return max(score(kind, scaling, MORE) for kind, scaling in ranked[: len(chain.thetas)])


def doubt_about(chain: Chain, best: Score) -> Note | None:
    """Return a note on why the best conventions may not be the ones that were meant, or None if they convince."""
    if "activation" not in chain.stated and best.accuracy < 1 - MARGIN:
        other = best_with_other_bends(chain, best)
        if other.accuracy >= FITS and other.merit > best.merit + MARGIN / 2:
            return Note(OTHER_BENDS, names=other.conventions.activation)
    if best.accuracy < FITS:
        return Note(NO_FIT)
    if best.accuracy < CONVINCING and not as_in_lecture(chain, best.conventions):
        return Note(WEAK)
    return Note(STANDARDISED) if best.conventions.scaling == "each" else None
