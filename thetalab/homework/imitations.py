"""What a function with a known slip would give, worked out from nncore's right parts. `slips` names them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize

import nncore
from nncore import Array, Network
from nncore.learning import log_loss
from thetalab.data.digits import PIXELS, transposed
from thetalab.homework.cases import Case
from thetalab.homework.exercises import RIGHT

type Imitation = Callable[[Case], Any]
type Imitations = dict[str, Imitation]  # By the part of the answer.
type Change = Callable[[Array], Array]


def penalised(share: float = 1.0, first: int = 1, data: Callable[[Case], Case] = lambda c: c) -> Imitations:
    """J and the gradient with `share` of the penalty, taken from column `first` on, and the loss of `data(case)`."""

    def weights(c: Case) -> list[Array]:
        return [theta * (np.arange(theta.shape[1]) >= first) for theta in c.net.thetas]

    def cost(c: Case) -> float:
        squares = sum(np.square(theta).sum() for theta in weights(c))
        return RIGHT["J"](data(c)._replace(lam=0)) + share * c.lam * squares / (2 * len(c.y))

    def gradient(c: Case) -> list[Array]:
        slopes = RIGHT["gradient"](data(c)._replace(lam=0))
        return [g + share * c.lam * theta / len(c.y) for g, theta in zip(slopes, weights(c), strict=True)]

    return {"J": cost, "gradient": gradient, "all_theta": lambda c: minimum(c, cost, gradient)}


def minimum(c: Case, cost: Imitation, gradient: Imitation) -> Array:
    """The Θ of one-vs-all that an optimiser finds with this cost and gradient."""
    shape = c.net.thetas[0].shape

    def at(flat: Array) -> tuple[float, Array]:
        moved = c._replace(net=c.net.with_thetas([flat.reshape(shape)]))
        return cost(moved), gradient(moved)[0].ravel()

    return minimize(at, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)


def as_if(changed: Callable[[Case], Case]) -> Imitations:
    """The results of the forward pass of `changed(case)`. The penalty is right."""
    costs = penalised(data=changed)
    answers = {"classes": lambda c: RIGHT["classes"](changed(c)), "a_out": lambda c: RIGHT["a_out"](changed(c))}
    return {"J": costs["J"], "gradient": costs["gradient"], **answers}


def with_weights(change: Change, layers: slice = slice(None)) -> Imitations:
    """As if the forward pass used `change(Θ)` in these layers."""

    def changed(c: Case) -> Case:
        thetas = list(c.net.thetas)
        thetas[layers] = map(change, thetas[layers])
        return c._replace(net=c.net.with_thetas(thetas))

    return as_if(changed)


def without_bias(theta: Array) -> Array:
    return np.insert(theta[:, 1:], 0, 0, axis=1)


def with_inputs(change: Change) -> Imitations:
    return {"classes": lambda c: c.net.predict(change(c.X))}


def on_their_side(X: Array) -> Array:
    return transposed(X) if X.shape[1] == PIXELS else X


def with_loss(total: Callable[[Array, Array], float]) -> Imitations:
    """J where m times the mean loss is `total(z, Y)`, both (m, K). The penalty is right."""

    def cost(c: Case) -> float:
        z, Y = c.net.forward(c.X).z[-1], nncore.one_hot(c.y, c.net.sizes[-1])
        return RIGHT["J"](c) + (total(z, Y) - log_loss(z, Y).sum()) / len(Y)

    return {"J": cost}


def with_terms(yes: float, no: float) -> Imitations:
    """J with the terms for y = 1 and for y = 0 multiplied by these."""
    return with_loss(lambda z, Y: (log_loss(z, Y) * np.where(Y, yes, no)).sum())


def every_pair(z: Array, Y: Array) -> Array:
    """The loss of each z against each y, (m, m), for the first output."""
    return log_loss(z[:, 0], Y[:, :1])


def summed(c: Case) -> list[Array]:
    return [g * len(c.y) for g in RIGHT["gradient"](c)]


def without_slope(c: Case) -> list[Array]:
    """The gradient if δ went back through the hidden layer as if it were linear."""
    straight, Y = Network(c.net.thetas, "linear"), nncore.one_hot(c.y, c.net.sizes[-1])
    return nncore.learning.backpropagate(straight, c.net.forward(c.X), Y, c.lam)


def with_activation(name: str) -> Imitations:
    return as_if(lambda c: c._replace(net=Network(c.net.thetas, name)))
