"""The slips that students make. One is recognised by a symptom of a call, or because every result is its imitation's.

The advice says what went wrong and where to look, and never gives the code.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

import nncore
from thetalab.homework import imitations as like
from thetalab.homework.cases import LARGE_Z, UINT8
from thetalab.homework.exercises import RIGHT
from thetalab.homework.imitations import Imitations
from thetalab.homework.trials import Trial, numbers


class Slip(NamedTuple):
    name: str
    advice: str
    imitations: Sequence[Imitations] = ()  # One for each form that the slip takes.
    symptom: Callable[[Trial], bool] = lambda trial: False


def not_finite(trial: Trial) -> bool:
    got = numbers(trial.got.get(trial.part or ""))
    overflowed = isinstance(trial.error, OverflowError) or "domain" in str(trial.error)
    return trial.case.trap == LARGE_Z and (overflowed or (got is not None and not np.isfinite(got).all()))


def one_short(trial: Trial) -> bool:
    """Whether numpy refused a product because one side has one column too few, or Θ comes back with one too few."""
    if trial.part == "all_theta":
        return getattr(numbers(trial.result), "shape", None) == trial.case.net.sizes[::-1]
    sizes = re.search(r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)", str(trial.error))
    found = sorted(int(size) for size in sizes.groups() if size) if sizes else [0, 0]
    return trial.exercise.part == "classes" and found[0] + 1 == found[1] and found[0] in trial.case.net.sizes[:-1]


def spread_over_examples(trial: Trial) -> bool:
    """Whether a result, or an array that numpy refused, has a column for each example."""
    if trial.exercise.part not in ("J", "gradient"):
        return False
    m, got = len(trial.case.y), numbers(trial.got.get(trial.part or ""))
    if trial.error:
        return len(trial.case.net.thetas) == 1 and bool(re.search(rf"broadcast.*\(\d+, ?{m}\)", str(trial.error)))
    return got is not None and got.shape in [(m, m), (trial.case.net.thetas[0].size, m)]


SLIPS = [
    Slip(
        "a changed argument",
        "It writes into an array that belongs to its caller, as setting θ₀ to 0 does. Work on a copy.",
        symptom=lambda trial: bool(trial.changed),
    ),
    Slip(
        "nothing is returned",
        "It gives None. Is a blank still empty, or the return missing?",
        symptom=lambda trial: trial.error is None and (trial.result is None or trial.result is ...),
    ),
    Slip(
        "NaN at large z",
        "It is right for moderate z. But h rounds to 1 once z > 37, so that log(1 − h) is log 0, and e^z overflows "
        "from z = 710. Keep the arguments of log away from 0, and those of exp small.",
        symptom=not_finite,
    ),
    Slip(
        "uint8 labels wrap around",
        "It is right for other labels. But loadmat gives y as uint8, in which −1 is 255. Convert y first.",
        symptom=lambda trial: trial.case.trap == UINT8,
    ),
    Slip(
        "the sigmoid's sign",
        "Its sigmoid falls where it should rise, which turns AND into NAND. Look at the sign in the exponent.",
        [{"g(z)": lambda c: nncore.sigmoid(-c.X), **like.with_weights(np.negative)}],
    ),
    Slip(
        "a forgotten bias unit",
        "Every layer but the last has a unit a₀ = 1, and column 0 of Θ, or b, holds its weights.",
        [like.with_weights(like.without_bias, layers) for layers in (slice(None), slice(1), slice(1, None))],
        one_short,
    ),
    Slip(
        "the bias unit comes last",
        "The column of ones belongs in front of the other columns.",
        [like.with_weights(lambda theta: np.roll(theta, 1, axis=1))],
    ),
    Slip(
        "m×m broadcasting",
        "An array of shape (m, 1) meets one of shape (m,), so each h is paired with each y. Print their shapes.",
        [
            like.with_loss(lambda z, Y: like.every_pair(z, Y).sum()),
            like.with_loss(lambda z, Y: like.every_pair(z, Y).mean(axis=1).sum()),
        ],
        spread_over_examples,
    ),
    Slip("the bias is regularised", "The penalty leaves out θ₀, and column 0 of each Θ.", [like.penalised(first=0)]),
    Slip(
        "nothing is regularised",
        "λ has no effect. If θ is an np.matrix with one row, theta[1:] is empty: it drops the row, and not θ₀.",
        [like.penalised(0)],
    ),
    Slip(
        "the penalty's factor",
        "The penalty is twice or half what it should be. J has a 2 beside m, which its derivative cancels.",
        [like.penalised(2), like.penalised(0.5)],
    ),
    Slip(
        "a wrong sign in the cost",
        "Each of the cost's two terms must add to J, and the logarithm of a number below 1 is negative.",
        [like.with_terms(1, -1), like.with_terms(-1, 1), like.with_terms(-1, -1)],
    ),
    Slip(
        "the wrong logarithm",
        "The lecture's log is the natural one.",
        [like.with_terms(1 / np.log(base), 1 / np.log(base)) for base in (2, 10)],
    ),
    Slip(
        "not divided by m",
        "It adds up the examples where it should average them.",
        [
            {"J": lambda c: RIGHT["J"](c) * len(c.y), "gradient": like.summed},
            like.with_loss(lambda z, Y: nncore.learning.log_loss(z, Y).sum() * len(Y)),
        ],
    ),
    Slip(
        "averaged over the outputs",
        "J averages over the examples, but adds up the K outputs.",
        [like.with_loss(lambda z, Y: nncore.learning.log_loss(z, Y).mean(axis=1).sum())],
    ),
    Slip("a missing g′", "δ must pass back through the hidden units' g too.", [{"gradient": like.without_slope}]),
    Slip(
        "g is not applied",
        "A layer passes on z itself, or uses another g than the one that it is given.",
        [like.with_activation("linear"), like.with_activation("sigmoid")],
    ),
    Slip(
        "the scores do not sum to 1",
        "Each score is a share of the whole.",
        [{"scores": lambda c: np.exp(c.X)}, {"scores": lambda c: np.exp(c.X - c.X.max())}],
    ),
    Slip(
        "argmax along the wrong axis",
        "It picks the best example for each class. It should pick the best class for each example.",
        [{"classes": lambda c: c.net.forward(c.X).z[-1].argmax(axis=0)}],
    ),
    Slip(
        "a zero called 10",
        "It counts classes from 0, but answers 10 for the first. In the course's files, 10 is the last class.",
        [{"classes": lambda c: np.where(c.net.predict(c.X) == 0, 10, c.net.predict(c.X))}],
    ),
    Slip(
        "transposed images",
        "It mirrors each image about its diagonal. X and Θ come with their pixels in the same order.",
        [like.with_inputs(like.on_their_side)],
    ),
    Slip(
        "pixels in 0–255",
        "It multiplies or divides X by 255. X comes on the scale that the weights expect.",
        [
            like.with_inputs(lambda X: X / 255),
            like.with_inputs(lambda X: X * 255),
            {"classes": lambda c: c.net.forward(c.X * 255).output.argmax(axis=1)},  # Here many h round to 1.
        ],
    ),
]


def imitated(slip: Slip, trials: list[Trial]) -> Trial | None:
    """The smallest wrong result, if every ordinary result is the one that this slip gives."""
    results = [trial for trial in trials if not trial.error and not trial.case.trap]
    wrong = next((trial for trial in results if trial.part), None)
    if wrong is None or (part := wrong.part) is None:
        return None
    forms = [form[part] for form in slip.imitations if part in form]
    share = 0.95 if part == "classes" else 1.0  # A slip can make outputs tie, and then rounding picks the class.
    matches = (all(trial.gave(part, form(trial.case), share) for trial in results) for form in forms)
    return wrong if any(matches) else None


def recognise(trials: list[Trial]) -> tuple[Slip, Trial] | None:
    """The slip behind these trials, of which one or more failed, and the smallest that shows it."""
    first = next(trial for trial in trials if not trial.passed)
    for slip in SLIPS:
        if shown := first if slip.symptom(first) else imitated(slip, trials):
            return slip, shown
    return None
