"""What a function with a known slip would give, worked out from nncore's right parts. `slips` names them."""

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
type Imitations = dict[str, Imitation]  # By the part of the answer.
type Change = Callable[[Array], Array]

SMALL_RATE = 0.25  # Any smaller rate follows nearly the same path.


def targets(c: Case) -> Array:
    return nncore.one_hot(c.y, c.net.sizes[-1])


def penalised(
    lam: Callable[[Case], float] = lambda c: c.lam, first: int = 1, data: Callable[[Case], Case] = lambda c: c
) -> Imitations:
    """J and the gradient with the penalty of `lam(case)`, from column `first` on, and the loss of `data(case)`."""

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
    """The Θ of one-vs-all that an optimiser finds with this cost and gradient."""
    shape = c.net.thetas[0].shape

    def at(flat: Array) -> tuple[float, Array]:
        moved = replace(c, net=c.net.with_thetas([flat.reshape(shape)]))
        return cost(moved), gradient(moved)[0].ravel()

    return minimize(at, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)


def descended(distance: float) -> Imitations:
    """The Θ that gradient descent reaches from 0, when its rate times its number of steps is this distance."""

    def theta(c: Case) -> Array:
        reached = np.zeros_like(c.net.thetas[0])
        for _ in range(round(distance / SMALL_RATE)):
            reached -= SMALL_RATE * nncore.gradient(Network([reached]), c.X, c.y, c.lam)[0]
        return reached

    return {"theta": theta}


def as_if(changed: Callable[[Case], Case]) -> Imitations:
    """The results of the forward pass of `changed(case)`. The penalty is right."""

    def answer(part: str) -> Imitation:
        return lambda c: RIGHT[part](changed(c))

    costs = penalised(data=changed)
    return {"J": costs["J"], "gradient": costs["gradient"], **{p: answer(p) for p in ("classes", "a_out", "h")}}


def with_weights(change: Change, layers: slice = slice(None)) -> Imitations:
    """The results if the forward pass used `change(Θ)` in these layers."""

    def changed(c: Case) -> Case:
        thetas = list(c.net.thetas)
        thetas[layers] = map(change, thetas[layers])
        return replace(c, net=c.net.with_thetas(thetas))

    return as_if(changed)


def with_activation(name: str) -> Imitations:
    return as_if(lambda c: replace(c, net=Network(c.net.thetas, name)))


def with_sigmoid(g: Change) -> Imitations:
    """The results if this g stood wherever the sigmoid should."""

    def h(c: Case) -> Array:
        a = c.X
        for theta in c.net.thetas:
            a = g(weighted_sum(theta, a))
        return a

    def gradient(c: Case) -> list[Array]:
        *_, last = right = RIGHT["gradient"](c)
        return [last + (h(c) - RIGHT["h"](c)).T @ nncore.add_bias(c.X) / len(c.X)] if len(right) == 1 else right

    return {
        "g(z)": lambda c: g(c.X),
        "g′(z)": lambda c: g(c.X) * (1 - g(c.X)),
        "gradient": gradient,
        "classes": lambda c: h(c).argmax(axis=1) if c.net.sizes[-1] > 1 else h(c)[:, 0] >= 0.5,
        "h": h,
    }


def without_bias(theta: Array) -> Array:
    return np.insert(theta[:, 1:], 0, 0, axis=1)


def with_inputs(change: Change) -> Imitations:
    return {"classes": lambda c: c.net.predict(change(c.X))}


def on_their_side(X: Array) -> Array:
    return transposed(X) if X.shape[1] == PIXELS else X


def with_loss(total: Callable[[Array, Array], float]) -> Imitations:
    """J where m times the mean loss is `total(z, Y)`, both (m, K). The penalty is right."""

    def cost(c: Case) -> float:
        z, Y = c.net.forward(c.X).z[-1], targets(c)
        return RIGHT["J"](c) + (total(z, Y) - log_loss(z, Y).sum()) / len(Y)

    return {"J": cost}


def with_terms(yes: float, no: float) -> Imitations:
    """J with the terms for y = 1 and for y = 0 multiplied by these."""
    return with_loss(lambda z, Y: (log_loss(z, Y) * np.where(Y, yes, no)).sum())


def every_pair(z: Array, Y: Array) -> float:
    """The loss of each z against each y, summed, for the first output. It is linear in y, so no m×m array is needed."""
    return len(Y) * log_loss(z[:, 0], Y[:, 0].mean()).sum()


def with_errors(factor: Callable[[Case], float]) -> Imitations:
    """The gradient with every δ multiplied by `factor(case)`. The penalty is right."""

    def gradient(c: Case) -> list[Array]:
        pairs = zip(RIGHT["gradient"](c), RIGHT["gradient"](replace(c, lam=0)), strict=True)
        return [whole + (factor(c) - 1) * of_loss for whole, of_loss in pairs]

    return {"gradient": gradient}


def with_slope(slope: Change) -> Imitations:
    """The gradient if δ went back through the hidden layer with `slope(a)` for g′(z)."""

    def gradient(c: Case) -> list[Array]:
        forward, (first, *rest) = c.net.forward(c.X), RIGHT["gradient"](c)
        if not rest:
            return [first]
        hidden, last = deltas(c.net, forward, targets(c))
        wrong = last @ c.net.thetas[1][:, 1:] * slope(forward.a[1])
        return [first + (wrong - hidden).T @ nncore.add_bias(c.X) / len(c.X), *rest]

    return {"gradient": gradient}
