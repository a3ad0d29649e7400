"""A slip is a mistake that students often make. It is known by a symptom, or by giving its imitation's results.

The advice says what went wrong and where to look, and never gives the code. The first slip that fits is the one named.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

import nncore
from nncore.activations import sigmoid_slope
from nncore.learning import log_loss
from thetalab.homework import imitations as like
from thetalab.homework import reading, symptoms
from thetalab.homework.exercises import RIGHT
from thetalab.homework.guard import TooSlow
from thetalab.homework.imitations import Imitations
from thetalab.homework.trials import Run, Trial
from thetalab.locale import N_

AGREEING_CLASSES = 0.95  # This share must match an imitation. A slip can make outputs tie, and rounding then picks.


class Slip(NamedTuple):
    name: str
    advice: str  # The advice may have the places {part} and {globals}.
    imitations: Sequence[Imitations] = ()  # One for each form that the slip takes.
    symptom: Callable[[Trial], object] = lambda trial: False
    page: str = ""  # A link to where the app shows this slip.
    number: int | None = None  # The student's code must have this number, since another slip gives the same results.


def predictor(mistake: str) -> str:
    """Return the link to the Predictor page with this mistake switched on."""
    return f"/predictor?open=mistakes&mistakes={mistake}"


NO_PENALTY = Slip(
    N_("nothing is regularised"),
    N_(
        "{part} is right so far, but the penalty is still missing: λ has no effect. If you did write a penalty and θ "
        "is an np.matrix with one row, theta[1:] is empty."
    ),
    [like.penalised(lambda c: 0)],
)
BROADCASTING = Slip(
    N_("m×m broadcasting"),
    N_("An array of shape (m, 1) meets one of shape (m,), so each h is paired with each y. Print their shapes."),
    [like.with_loss(like.every_pair), like.with_loss(lambda z, Y: like.every_pair(z, Y) / len(Y))],
    symptoms.spread_over_examples,
)
ENTRY_BY_ENTRY = Slip(
    N_("* in place of @"),
    N_("For arrays, * multiplies entry by entry. The matrix product is @."),
    symptom=symptoms.multiplies_entries,
)

SLIPS = [
    Slip(
        N_("it does not finish"),
        N_("One call took too long, and was stopped. Look for a loop whose condition never changes."),
        symptom=lambda trial: isinstance(trial.error, TooSlow),
    ),
    Slip(
        N_("it ends the program"),
        N_("It calls exit. A function hands its result back with return."),
        symptom=lambda trial: isinstance(trial.error, SystemExit),
    ),
    Slip(
        N_("a changed argument"),
        N_("It writes into an array that belongs to its caller, as setting θ₀ to 0 does. Work on a copy."),
        symptom=lambda trial: trial.changed,
    ),
    Slip(
        N_("nothing is returned"),
        N_("It gives no result. Is a blank still empty, or is the return missing?"),
        symptom=symptoms.returns_nothing,
    ),
    Slip(
        N_("an empty blank"),
        N_("Three dots still stand where your code should be."),
        symptom=lambda trial: symptoms.says(trial, "'ellipsis'|type ellipsis"),
    ),
    Slip(
        N_("a name that NumPy has dropped"),
        N_("Older notes use names that NumPy 2 does not have. For np.mat write np.asmatrix, and for np.int write int."),
        symptom=lambda trial: symptoms.says(trial, symptoms.DROPPED),
    ),
    Slip(
        N_("math on an array"),
        N_("math.exp and math.log take one number. NumPy’s functions of the same names take a whole array."),
        symptom=symptoms.gives_math_an_array,
    ),
    Slip(
        N_("a column as the optimiser's start"),
        N_("minimize needs its first θ as a flat vector, of shape (n + 1,). Older versions of SciPy took a column."),
        symptom=lambda trial: symptoms.says(trial, "'x0' must only have one dimension"),
    ),
    Slip(
        N_("the sigmoid's sign"),
        N_("Its sigmoid falls where it should rise, which turns AND into NAND. Look at the sign in the exponent."),
        [like.with_weights(np.negative), like.with_sigmoid(lambda z: nncore.sigmoid(-z))],
        page=predictor("sign"),
    ),
    Slip(
        N_("the sigmoid's brackets"),
        N_("Python divides before it adds, so it works out 1/1 first. The whole denominator needs brackets."),
        [like.with_sigmoid(lambda z: 1 + np.exp(-z))],
    ),
    Slip(
        N_("the bias unit comes last"),
        N_("The column of ones belongs in front of the other columns."),
        [
            like.with_weights(lambda theta: np.roll(theta, 1, axis=1), s)
            for s in (slice(None), slice(1), slice(1, None))
        ],
        page="/forward?exercise=1&slip=bias",
    ),
    Slip(
        N_("the bias is regularised"),
        N_("The penalty must leave out θ₀, and column 0 of each Θ."),
        [like.penalised(first=0)],
        page="/backward?view=check&bugs=bias",
    ),
    Slip(
        N_("the penalty's factor"),
        N_("The penalty has the wrong factor. It is λ/(2m) in J, and λ/m in the gradient. Look at the brackets too."),
        [
            like.penalised(lambda c: c.lam * 2),
            like.penalised(lambda c: c.lam / 2),
            like.penalised(lambda c: c.lam * len(c.y)),
            like.penalised(lambda c: c.lam * len(c.y) ** 2),
            like.penalised(lambda c: c.lam / len(c.y)),
        ],
    ),
    Slip(
        N_("a wrong sign in the cost"),
        N_("Each of the cost’s two terms must add to J, and the logarithm of a number below 1 is negative."),
        [like.with_terms(1, -1), like.with_terms(-1, 1), like.with_terms(-1, -1)],
    ),
    Slip(
        N_("the gradient's sign"),
        N_("The gradient points the wrong way. The error is h − y, and not y − h."),
        [like.with_errors(lambda c: -1)],
        page="/backward",
    ),
    Slip(
        N_("the wrong logarithm"),
        N_("The lecture’s log is the natural one."),
        [like.with_terms(1 / np.log(base), 1 / np.log(base)) for base in (2, 10)],
    ),
    Slip(
        N_("not divided by m"),
        N_("It adds up the examples where it should average them."),
        [
            {
                "J": lambda c: RIGHT["J"](c) * len(c.y),
                "gradient": lambda c: [g * len(c.y) for g in RIGHT["gradient"](c)],
            },
            like.with_loss(lambda z, Y: log_loss(z, Y).sum() * len(Y)) | like.with_errors(lambda c: len(c.y)),
        ],
    ),
    Slip(
        N_("averaged over the outputs"),
        N_("J averages over the examples, but adds up the K outputs."),
        [like.with_loss(lambda z, Y: log_loss(z, Y).mean(axis=1).sum())],
    ),
    Slip(
        N_("a missing g′"),
        N_("δ must pass back through the hidden units’ g too."),
        [like.with_slope(np.ones_like)],
        page="/backward?view=check&bugs=slope",
    ),
    Slip(
        N_("z and a are mixed up"),
        N_("g′ takes the weighted sum z. It equals a (1 − a), where a = g(z)."),
        [{"g′(z)": lambda c: sigmoid_slope(c.X)}, like.with_slope(lambda a: sigmoid_slope(nncore.sigmoid(a)))],
        page="/backward?view=network",
    ),
    Slip(
        N_("unrolled in two orders"),
        N_("It reads the weights in one order, by rows or by columns, and writes their gradient in the other."),
        [{"gradient": lambda c: [g.T for g in RIGHT["gradient"](c)]}],
    ),
    Slip(
        N_("g is not applied"),
        N_("A layer passes on z itself, or uses another g than the one that it is given."),
        [like.with_activation("linear"), like.with_activation("sigmoid"), like.with_sigmoid(lambda z: z)],
        page="/boundaries?data=xor&activation=linear",
    ),
    Slip(
        N_("the scores do not sum to 1"),
        N_("Each score is a share of the whole."),
        [{"scores": lambda c: np.exp(c.X)}, {"scores": lambda c: np.exp(c.X - c.X.max())}],
        page="/forward?preset=vehicles&output=softmax",
    ),
    Slip(
        N_("argmax along the wrong axis"),
        N_("It picks the best example for each class. It should pick the best class for each example."),
        [{"classes": lambda c: c.net.forward(c.X).z[-1].argmax(axis=0)}],
    ),
    Slip(
        N_("outputs in place of classes"),
        N_("It gives the outputs h. It should give one class for each example."),
        symptom=symptoms.gives_outputs,
    ),
    Slip(
        N_("a zero called 10"),
        N_("It counts classes from 0, but answers 10 for the first. In the course’s files, 10 is the last class."),
        [{"classes": lambda c: np.where(c.net.predict(c.X) == 0, 10, c.net.predict(c.X))}],
        page=predictor("labels"),
    ),
    Slip(
        N_("transposed images"),
        N_("It mirrors each image about its diagonal. X and Θ come with their pixels in the same order."),
        [like.with_inputs(like.on_their_side)],
        page=predictor("transposed"),
    ),
    Slip(
        N_("pixels in 0–255"),
        N_("It multiplies or divides X by 255. X comes on the scale that the weights expect."),
        [
            like.with_inputs(lambda X: X / 255),
            like.with_inputs(lambda X: X * 255),
            {"classes": lambda c: c.net.forward(c.X * 255).output.argmax(axis=1)},  # Here many h round to 1.
        ],
        page=predictor("scale"),
        number=255,
    ),
    Slip(
        N_("a global from the notebook"),
        N_("It reads {globals} from outside itself, so other inputs go wrong. Use only its own arguments."),
        symptom=symptoms.stray_globals,
    ),
    NO_PENALTY,
    Slip(
        N_("1 in place of λ"),
        N_("The penalty is that of λ = 1, whatever λ is given. The letter l and the digit 1 look alike."),
        [like.penalised(lambda c: 1)],
    ),
    Slip(
        N_("descent stops too soon"),
        N_(
            "The weights are on their way to the minimum, but not there yet. Use more steps, or a larger learning rate."
        ),
        [like.descended(distance) for distance in (1, 2, 3, 4, 5, 10, 15, 20, 30, 40, 50)],
        page="/backward",
    ),
    Slip(
        N_("a forgotten bias unit"),
        N_("Every layer but the last has one unit a₀ = 1, and column 0 of Θ, or b, holds its weights."),
        [like.with_weights(like.without_bias, layers) for layers in (slice(None), slice(1), slice(1, None))],
        symptoms.one_short,
        predictor("bias"),
    ),
    BROADCASTING,
    ENTRY_BY_ENTRY,
    Slip(
        N_("a forgotten .T"),
        N_(
            "A matrix is the wrong way round: a .T is missing or extra, or two factors are swapped. X has a row for "
            "each example, Θ has a row for each unit, and W has a column for each unit."
        ),
        symptom=symptoms.on_its_side,
        page="/forward?exercise=1&slip=transpose",
    ),
    Slip(
        N_("an array in place of one number"),
        N_("An array stands where one number is needed. If it holds only one, .item() gives that number."),
        symptom=lambda trial: symptoms.says(trial, symptoms.ONE_NUMBER),
    ),
]


def imitated(slip: Slip, run: Run) -> bool:
    """Tell whether every result of a failed run is the one that this slip gives."""
    first = run.failure
    if first is None or first.error or (part := first.part) is None:
        return False
    if slip.number and not reading.mentions(run.function, slip.number):
        return False
    share = AGREEING_CLASSES if part == "classes" else 1.0
    forms = (form[part] for form in slip.imitations if part in form)
    with np.errstate(all="ignore"):
        return any(
            first.gave(part, form, share) and all(trial.gave(part, form, share) for trial in run) for form in forms
        )
