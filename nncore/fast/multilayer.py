"""Training with hidden layers. J now has many valleys, so the random start decides which one a walk ends in."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_amount, as_sizes, as_whole
from nncore.descent import Step, guarded
from nncore.fast.curvature import from_middle, network_guess
from nncore.fast.lbfgs import Move, direction, remember
from nncore.fast.precondition import Whitening, reduced, shift, too_far, turn
from nncore.fast.stochastic import stochastic_walk
from nncore.fast.storage import by_unit
from nncore.fast.training import bottomless, cost_on, finish, log_odds, prepare, settled
from nncore.fast.tuning import tuning_of
from nncore.learning import backpropagate, cost_of
from nncore.network import Forward, Network, propagate, random_network

QUICK_AXES = 48
GOOD_FIT = 0.2  # A quick run stops once J is below this share of the cost of guessing.
MOST_QUICK_STEPS, MOST_STEPS = 200, 5000
SPOILT = 1.5, 0.05  # Far values may make J on the other examples this many times larger, and this much more.

Descent = Iterator[tuple[Network, float, bool]]  # After each step: the network, its J, and whether it has converged.


def unroll(thetas: Sequence[Array]) -> Array:
    """All weights as one vector, as in the exercise."""
    return np.concatenate([theta.ravel() for theta in thetas], dtype=np.float32)


def walk(data: Whitening, X: Array, Y: Array, start: Network, lam: float) -> Iterator[tuple[Network, float]]:
    """L-BFGS on the centred examples X, without end: the network and its J, from the start on."""
    ends, guess = np.cumsum([theta.size for theta in start.thetas]), network_guess(data, start, lam)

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
        for s in (d / 3**tries for tries in range(10)):
            J_new, g_new = evaluate(x + s)
            if J_new < J:
                x, J, g, moves = x + s, J_new, g_new, remember(moves, s, g_new - g)
                break
        else:
            moves = []  # Nothing along d was lower, so what was learnt of the curvature no longer holds.


def descent(
    data: Whitening, Y: Array, lam: float, good_fit: float, most_steps: int, X: Array, start: Network, J: float
) -> Descent:
    """`walk` from a start whose cost is J, until J is level, has no bottom, or is a good fit."""
    costs = [J]
    if good_fit > J:
        return
    for net, J in islice(walk(data, X, Y, start, lam), 1, 1 + most_steps):
        costs.append(J)
        endless, level = bool(bottomless(J, len(Y), lam)), settled(costs)
        yield net, J, level and not endless
        if level or endless or good_fit > J:
            return


def past_far_values(
    data: Whitening, Y: Array, lam: float, near: Array, net: Network, descend: Callable[..., Descent]
) -> Descent:
    """Down with the far values pulled in, and then with them as they are. It raises if that spoils the `near` rows."""
    if not near.any():
        raise too_far(data)
    exact_cost = partial(cost_on, data.exact, Y, lam)
    near_cost = partial(cost_on, data.centred[near], Y[near], lam * near.mean())
    for moved, _, _ in descend(data.centred, net, cost_on(data.centred, Y, lam, net)):
        net = moved
        yield net, exact_cost(net), False
    most = SPOILT[0] * near_cost(net) + SPOILT[1]
    for moved, J, converged in descend(data.exact, net, exact_cost(net)):
        net = moved
        if converged and near_cost(net) > most:
            break
        yield net, J, converged
    if near_cost(net) > most:
        raise too_far(data)


def random_start(
    data: Whitening, Y: Array, hidden: Sequence[int], rng: np.random.Generator, activation: str, output: str
) -> Network:
    """Random Θs for the centred examples, sized so that z⁽²⁾ is about 1 or 2 whatever the units of x."""
    sizes = [len(data.mean), *as_sizes(hidden, "hidden"), Y.shape[1]]
    net = random_network(sizes, rng, activation=activation, output=output)
    tuning = tuning_of(net)
    first, *rest = thetas = [theta.astype(np.float32) for theta in net.thetas]
    first[:, 1:] *= tuning.start / np.sqrt(np.mean(first[:, 1:] ** 2) * max(data.variances.sum(), 1.0))
    for theta in rest:
        theta *= tuning.gain
    thetas[-1][:, 0] = log_odds(Y)
    return net.sharing([first, *(from_middle(theta, tuning.middle) for theta in rest)])


def with_first(net: Network, theta: Array) -> Network:
    """The network with another Θ⁽¹⁾, as a change of the inputs' variables needs."""
    return net.sharing([theta, *net.thetas[1:]])


def uncentred(net: Network, data: Whitening) -> Network:
    """The network for X, given the one for X − mean."""
    return with_first(net, shift(net.thetas[0], -data.mean))


def quick_axes(data: Whitening, start: Network) -> tuple[Array, Array]:
    """The axes that the stochastic walk keeps to, (n, k), and the examples' scores along them, (m, k)."""
    if tuning_of(start).brief:
        return data.axes, data.scores
    axes = np.linalg.qr(np.hstack([data.axes[:, :QUICK_AXES], start.thetas[0][:, 1:].T])).Q
    return axes, data.centred @ axes


def cost_of_guessing(net: Network, Y: Array, lam: float) -> float:
    """J if the network answered with how common each class is. One example, with the mean target, stands for all."""
    return cost_of(net, Forward([log_odds(Y)[None]], []), Y.mean(axis=0)[None], lam / len(Y))


@guarded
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
    """The steps down from a random start, for examples X (m, n), or `whiten(X)`, and class numbers y (m,).

    A stochastic walk comes first, on a few axes. L-BFGS follows, on all inputs. A quick run stops early, and so not
    `converged`, as soon as it fits well. `quick=False` goes on along the same path to a minimum.
    """
    (data, Y), lam, rng = (
        prepare(X, y, outputs),
        as_amount(lam, "lam"),
        np.random.default_rng(as_whole(seed, "seed", 0)),
    )
    net = random_start(data, Y, hidden, rng, activation, output)
    axes, scores = quick_axes(data, net)
    start = with_first(net, turn(net.thetas[0], axes))
    cost = partial(cost_on, scores if data.far is None else data.far @ axes, Y, lam)
    for small in stochastic_walk(reduced(scores), Y, start, lam, rng):
        net = with_first(small, turn(small.thetas[0], axes.T))
        yield Step(uncentred(net, data), partial(cost, small))

    good_fit = GOOD_FIT * cost_of_guessing(start, Y, lam) if quick else 0
    descend = partial(descent, data, Y, lam, good_fit, MOST_QUICK_STEPS if quick else MOST_STEPS)
    if (near := data.untouched).all():
        steps = descend(data.centred, net, cost(small))
    else:
        steps = past_far_values(data, Y, lam, near, net, descend)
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
    """A network with these hidden layers, from a quick run on examples X (m, n) and class numbers y (m,)."""
    return finish(network_steps(X, y, hidden, lam, seed, activation, output)).net
