"""An imitation works out, from nncore's right parts, what a function with a known slip gives. `slips` names them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

import nncore
from nncore import Array, Network
from nncore.learning import deltas, log_loss
from nncore.network import weighted_sum
from thetalab.data.digits import PIXELS, transposed
from thetalab.homework.cases import Case
from thetalab.homework.exercises import RIGHT

type Imitation = Callable[[Case], Any]
type Imitations = dict[str, Imitation]  # Each key is a part of the answer, as in RIGHT.
type Change = Callable[[Array], Array]

SMALL_RATE = 0.25  # Any smaller rate follows nearly the same path.


def targets(c: Case) -> Array:
    """Return the case's one-hot targets Y, (m, K)."""
    return nncore.one_hot(c.y, c.net.sizes[-1])


def penalised(
    lam: Callable[[Case], float] = lambda c: c.lam, first: int = 1, data: Callable[[Case], Case] = lambda c: c
) -> Imitations:
    """Imitate J, the gradient and the trained Θ of a function with another penalty.

    The penalty uses λ = `lam(case)` and the columns of Θ from `first` on. The loss is that of `data(case)`.
    """

    def weights(c: Case) -> list[Array]:
        return [theta * (np.arange(theta.shape[1]) >= first) for theta in c.net.thetas]

    def cost(c: Case) -> float:
        squares = sum(np.square(theta).sum() for theta in weights(c))
        return RIGHT["J"](replace(data(c), lam=0)) + lam(c) * squares / (2 * len(c.y))

    def gradient(c: Case) -> list[Array]:
        slopes = RIGHT["gradient"](replace(data(c), lam=0))
        return [g + lam(c) * theta / len(c.y) for g, theta in zip(slopes, weights(c), strict=True)]

    return {"J": cost, "gradient": gradient, "theta": lambda c: minimum(c, cost, gradient)}


def minimum(c: Case, cost: Imitation, gradient: Imitation) -> Array:
    """Return the Θ of one-vs-all that an optimiser finds with this cost and gradient."""
    shape = c.net.thetas[0].shape

    def at(flat: Array) -> tuple[float, Array]:
        moved = replace(c, net=c.net.with_thetas([flat.reshape(shape)]))
        return cost(moved), gradient(moved)[0].ravel()

    return minimize(at, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)


def descended(distance: float) -> Imitations:
    """Imitate the Θ that gradient descent reaches from 0, when its rate times its number of steps is `distance`."""

    def theta(c: Case) -> Array:
        reached = np.zeros_like(c.net.thetas[0])
        for _ in range(round(distance / SMALL_RATE)):
            reached -= SMALL_RATE * nncore.gradient(Network([reached]), c.X, c.y, c.lam)[0]
        return reached

    return {"theta": theta}


def as_if(changed: Callable[[Case], Case]) -> Imitations:
    """Imitate a function whose forward pass works on `changed(case)`, and whose penalty is right."""

    def answer(part: str) -> Imitation:
        return lambda c: RIGHT[part](changed(c))

    costs = penalised(data=changed)
    return {"J": costs["J"], "gradient": costs["gradient"], **{p: answer(p) for p in ("classes", "a_out", "h")}}


def with_weights(change: Change, layers: slice = slice(None)) -> Imitations:
    """Imitate a forward pass that uses `change(Θ)` in these layers."""

    def changed(c: Case) -> Case:
        thetas = list(c.net.thetas)
        thetas[layers] = map(change, thetas[layers])
        return replace(c, net=c.net.with_thetas(thetas))

    return as_if(changed)


def with_activation(name: str) -> Imitations:
    """Imitate a forward pass whose hidden layers use the activation of this name."""
    return as_if(lambda c: replace(c, net=Network(c.net.thetas, name)))


def with_sigmoid(g: Change) -> Imitations:
    """Imitate a function that uses this g wherever it should use the sigmoid."""

    def h(c: Case) -> Array:
        a = c.X
        for theta in c.net.thetas:
            a = g(weighted_sum(theta, a))
        return a

    def gradient(c: Case) -> list[Array]:
        right = RIGHT["gradient"](c)
        if len(right) > 1:
            return right
        extra_error = h(c) - RIGHT["h"](c)
        return [right[0] + extra_error.T @ nncore.add_bias(c.X) / len(c.X)]

    return {
        "g(z)": lambda c: g(c.X),
        "g′(z)": lambda c: g(c.X) * (1 - g(c.X)),
        "gradient": gradient,
        "classes": lambda c: h(c).argmax(axis=1) if c.net.sizes[-1] > 1 else h(c)[:, 0] >= 0.5,
        "h": h,
    }


def without_bias(theta: Array) -> Array:
    """Return Θ with its biases set to 0."""
    return np.insert(theta[:, 1:], 0, 0, axis=1)


def with_inputs(change: Change) -> Imitations:
    """Imitate a function that predicts the classes of `change(X)`."""
    return {"classes": lambda c: c.net.predict(change(c.X))}


def on_their_side(X: Array) -> Array:
    """Return each 20×20 image mirrored about its diagonal. Examples of another size are left as they are."""
    return transposed(X) if X.shape[1] == PIXELS else X


def with_loss(total: Callable[[Array, Array], float]) -> Imitations:
    """Imitate a J whose summed loss is `total(z, Y)`, for z and Y of shape (m, K), and whose penalty is right."""

    def cost(c: Case) -> float:
        z, Y = c.net.forward(c.X).z[-1], targets(c)
        return RIGHT["J"](c) + (total(z, Y) - log_loss(z, Y).sum()) / len(Y)

    return {"J": cost}


def with_terms(yes: float, no: float) -> Imitations:
    """Imitate a J whose terms for y = 1 are multiplied by `yes`, and whose terms for y = 0 by `no`."""
    return with_loss(lambda z, Y: (log_loss(z, Y) * np.where(Y, yes, no)).sum())


def every_pair(z: Array, Y: Array) -> float:
    """Return the first output's loss summed over every z paired with every y, as wrong broadcasting gives it.

    The loss is linear in y, so no m×m array is needed.
    """
    return len(Y) * log_loss(z[:, 0], Y[:, 0].mean()).sum()


def with_errors(factor: Callable[[Case], float]) -> Imitations:
    """Imitate a gradient whose every δ is multiplied by `factor(case)`, and whose penalty is right."""

    def gradient(c: Case) -> list[Array]:
        pairs = zip(RIGHT["gradient"](c), RIGHT["gradient"](replace(c, lam=0)), strict=True)
        return [whole + (factor(c) - 1) * of_loss for whole, of_loss in pairs]

    return {"gradient": gradient}


def with_slope(slope: Change) -> Imitations:
    """Imitate a gradient whose δ goes back through the hidden layer with `slope(a)` in place of g′(z)."""

    def gradient(c: Case) -> list[Array]:
        forward = c.net.forward(c.X)
        first, *rest = RIGHT["gradient"](c)
        if not rest:
            return [first]
        hidden, last = deltas(c.net, forward, targets(c))
        wrong = last @ c.net.thetas[1][:, 1:] * slope(forward.a[1])
        return [first + (wrong - hidden).T @ nncore.add_bias(c.X) / len(c.X), *rest]

    return {"gradient": gradient}
