"""Training with hidden layers. J now has many valleys, so the random start decides which one a walk ends in."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_lambda, as_size
from nncore.descent import Step, guarded
from nncore.fast.curvature import from_half, network_guess
from nncore.fast.lbfgs import Move, direction, remember
from nncore.fast.precondition import Whitening, reduced, shift, turn
from nncore.fast.stochastic import cost_on, stochastic_walk
from nncore.fast.storage import by_unit
from nncore.fast.training import bottomless, finish, log_odds, prepare, settled
from nncore.learning import backpropagate, cost_of
from nncore.network import Network, propagate, random_network

QUICK_AXES = 48
GOOD_FIT = 0.2  # A quick run stops once J is below this share of where it began.
MOST_QUICK_STEPS, MOST_STEPS = 200, 5000


def unroll(thetas: Sequence[Array]) -> Array:
    """All weights as one vector, as in the exercise."""
    return np.concatenate([theta.ravel() for theta in thetas], dtype=np.float32)


def walk(data: Whitening, Y: Array, start: Network, lam: float) -> Iterator[tuple[Network, float]]:
    """L-BFGS on the centred examples, without end: the network and its J, from the start on."""
    ends, guess = np.cumsum([theta.size for theta in start.thetas]), network_guess(data, start, lam)

    def roll(x: Array) -> list[Array]:
        return [x[end - theta.size : end].reshape(theta.shape) for theta, end in zip(start.thetas, ends, strict=True)]

    def evaluate(x: Array) -> tuple[float, Array]:
        net = start.sharing(roll(x))
        forward = propagate(net, by_unit(data.centred))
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


def random_start(
    data: Whitening, Y: Array, hidden: Sequence[int], rng: np.random.Generator, activation: str, output: str
) -> Network:
    """Random Θs for the centred examples, sized so that z⁽²⁾ is about ±2 whatever the units of x."""
    middle = [as_size(units, "Each hidden layer") for units in np.atleast_1d(hidden).tolist()]
    sizes = [len(data.mean), *middle, Y.shape[1]]
    net = random_network(sizes, rng, activation=activation, output=output)
    first, *rest = thetas = [theta.astype(np.float32) for theta in net.thetas]
    first[:, 1:] *= 2 / np.sqrt(np.mean(first[:, 1:] ** 2) * max(data.variances.sum(), 1.0))
    thetas[-1][:, 0] = log_odds(Y)
    return net.sharing([first, *map(from_half, rest)])


def with_first(net: Network, theta: Array) -> Network:
    """The network with another Θ⁽¹⁾, as a change of the inputs' variables needs."""
    return net.sharing([theta, *net.thetas[1:]])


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

    A stochastic walk comes first, on the leading axes and the directions that the start points in. L-BFGS follows,
    on all inputs. A quick run stops early, and so not `converged`, as soon as it fits well.
    `quick=False` goes on along the same path to a minimum.
    """
    (data, Y), lam, rng = prepare(X, y, outputs), as_lambda(lam), np.random.default_rng(seed)
    net = random_start(data, Y, hidden, rng, activation, output)
    first = net.thetas[0]
    axes = np.linalg.qr(np.hstack([data.axes[:, :QUICK_AXES], first[:, 1:].T])).Q
    small, start = reduced(data.centred @ axes), with_first(net, turn(first, axes))
    cost = partial(cost_on, small.centred, Y, lam)
    for net in stochastic_walk(small, Y, start, lam, rng):
        first = turn(net.thetas[0], axes.T)
        yield Step(with_first(net, shift(first, -data.mean)), partial(cost, net))

    costs = [cost(net)]
    good_fit = GOOD_FIT * cost(start) if quick else 0
    if costs[-1] < good_fit:
        return
    steps = islice(walk(data, Y, with_first(net, first), lam), 1, 1 + (MOST_QUICK_STEPS if quick else MOST_STEPS))
    for net, J in steps:
        costs.append(J)
        endless, level = bool(bottomless(J, len(Y), lam)), settled(costs)
        yield Step(with_first(net, shift(net.thetas[0], -data.mean)), J, converged=level and not endless)
        if level or endless or costs[-1] < good_fit:
            return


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
    return finish(network_steps(X, y, hidden, lam, seed, activation, output))
