"""This trains networks with hidden layers. Their J has many valleys, and the random start decides which is found."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_amount, as_sizes, as_whole
from nncore.fast.curvature import from_middle, network_guess
from nncore.fast.far.two_stages import descend_in_two_stages, ordinary_rows
from nncore.fast.lbfgs import Move, direction, remember
from nncore.fast.precondition import Whitening, reduced, shift, turn
from nncore.fast.stochastic import stochastic_walk
from nncore.fast.storage import by_unit
from nncore.fast.training import Descent, bottomless, cost_on, finish, log_odds, prepare, settled
from nncore.fast.tuning import tuning_of
from nncore.learning import backpropagate, cost_of
from nncore.network import Forward, Network, propagate, random_network
from nncore.steps import Step, raises_if_diverged

GOOD_FIT = 0.2  # A quick run stops once J is below this share of the cost of guessing.
MOST_QUICK_STEPS, MOST_STEPS = 200, 5000
MOST_SHORTENINGS = 10  # A step that does not lower J is cut to a third, and tried this many times in all.


def unroll(thetas: Sequence[Array]) -> Array:
    """Return all weights as one vector, as in the exercise."""
    return np.concatenate([theta.ravel() for theta in thetas], dtype=np.float32)


def walk(data: Whitening, X: Array, Y: Array, start: Network, lam: float) -> Iterator[tuple[Network, float]]:
    """Yield the network and its J at the start and after each step of L-BFGS on the centred X, without end."""
    ends = np.cumsum([theta.size for theta in start.thetas])
    guess = network_guess(data, start, lam)

    def roll(x: Array) -> list[Array]:
        return [x[end - theta.size : end].reshape(theta.shape) for theta, end in zip(start.thetas, ends, strict=True)]

    def evaluate(x: Array) -> tuple[float, Array]:
        net = start.sharing(roll(x))
        forward = propagate(net, by_unit(X))
        return cost_of(net, forward, Y, lam), unroll(backpropagate(net, forward, Y, lam))

    x = unroll(start.thetas)
    J, g = evaluate(x)
    moves: list[Move] = []
    while True:
        yield start.sharing(roll(x)), J
        d = direction(g, moves, lambda v: unroll(guess(roll(v))))
        for tries in range(MOST_SHORTENINGS):
            s = d / 3**tries
            J_new, g_new = evaluate(x + s)
            if J_new < J:
                moves = remember(moves, s, g_new - g)
                x, J, g = x + s, J_new, g_new
                break
        else:
            moves = []  # Nothing along d was lower, so what was learnt of the curvature no longer holds.


def descent(
    data: Whitening, Y: Array, lam: float, good_fit: float, most_steps: int, X: Array, start: Network, J: float
) -> Descent:
    """Yield each step of L-BFGS on the centred X, from a `start` whose cost is J.

    Stop when J is level, has no minimum or is below `good_fit`, or after `most_steps`.
    """
    costs = [J]
    if good_fit > J:
        return
    for net, J in islice(walk(data, X, Y, start, lam), 1, 1 + most_steps):
        costs.append(J)
        endless, level = bool(bottomless(J, len(Y), lam)), settled(costs)
        yield net, J, level and not endless
        if level or endless or good_fit > J:
            return


def random_start(
    data: Whitening, Y: Array, hidden: Sequence[int], rng: np.random.Generator, activation: str, output: str
) -> Network:
    """Return a random network for the centred examples, whose z⁽²⁾ has its tuned size whatever the units of x."""
    sizes = [len(data.mean), *as_sizes(hidden, "hidden"), Y.shape[1]]
    net = random_network(sizes, rng, activation=activation, output=output)
    tuning = tuning_of(net)
    thetas = [theta.astype(np.float32) for theta in net.thetas]
    first, *rest = thetas
    typical_z = np.sqrt(np.mean(first[:, 1:] ** 2) * max(data.variances.sum(), 1.0))
    first[:, 1:] *= tuning.start / typical_z
    for theta in rest:
        theta *= tuning.gain
    thetas[-1][:, 0] = log_odds(Y)
    return net.sharing([first, *(from_middle(theta, tuning.middle) for theta in rest)])


def with_first(net: Network, theta: Array) -> Network:
    """Return the network with `theta` in place of Θ⁽¹⁾."""
    return net.sharing([theta, *net.thetas[1:]])


def uncentred(net: Network, data: Whitening) -> Network:
    """Return the network that takes X, given the one that takes X − mean."""
    return with_first(net, shift(net.thetas[0], -data.mean))


def cost_of_guessing(net: Network, Y: Array, lam: float) -> float:
    """Return the J of a network that ignores x and answers with how common each class is.

    One example, with the mean target, stands for all.
    """
    return cost_of(net, Forward([log_odds(Y)[None]], []), Y.mean(axis=0)[None], lam / len(Y))


@raises_if_diverged
def network_steps(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    hidden: Sequence[int] = (25,),
    lam: float = 1.0,
    seed: int = 0,
    activation: str = "sigmoid",
    output: str = "sigmoid",
    *,
    outputs: int | None = None,
    quick: bool = True,
) -> Iterator[Step]:
    """Yield the steps of training from a random start, for examples X (m, n), or `whiten(X)`, and classes y (m,).

    A stochastic walk comes first, on a few axes. L-BFGS follows, on all inputs. A quick run stops early, and so not
    `converged`, as soon as it fits well. `quick=False` goes on along the same path to a minimum.
    """
    data, Y = prepare(X, y, outputs)
    lam = as_amount(lam, "lam")
    rng = np.random.default_rng(as_whole(seed, "seed", 0))
    net = random_start(data, Y, hidden, rng, activation, output)
    axes, scores = tuning_of(net).schedule.axes_and_scores(data, net)
    start = with_first(net, turn(net.thetas[0], axes))
    true_scores = scores if data.far is None else data.exact @ axes
    cost = partial(cost_on, true_scores, Y, lam)
    for small in stochastic_walk(reduced(scores), Y, start, lam, rng):
        net = with_first(small, turn(small.thetas[0], axes.T))
        yield Step(uncentred(net, data), partial(cost, small))

    good_fit = GOOD_FIT * cost_of_guessing(start, Y, lam) if quick else 0
    descend = partial(descent, data, Y, lam, good_fit, MOST_QUICK_STEPS if quick else MOST_STEPS)
    if ordinary_rows(data).all():
        steps = descend(data.centred, net, cost(small))
    else:
        steps = descend_in_two_stages(data, Y, lam, net, descend)
    for moved, J, converged in steps:
        yield Step(uncentred(moved, data), J, converged)


def train_network(
    X: ArrayLike | Whitening,
    y: ArrayLike,
    hidden: Sequence[int] = (25,),
    lam: float = 1.0,
    seed: int = 0,
    activation: str = "sigmoid",
    output: str = "sigmoid",
) -> Network:
    """Return a network with these hidden layers, from a quick run on examples X (m, n) and class numbers y (m,)."""
    return finish(network_steps(X, y, hidden, lam, seed, activation, output)).net
