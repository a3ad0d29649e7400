"""A model is a chain of operations, which fold into the Θ matrices of one ordinary network.

A dense layer computes z = W a + b. If its input is first scaled, a ← f a + s, that is the layer (W f) a + (b + W s).
If z is scaled afterwards, it is (f W) a + (f b + s). So batch normalisation needs no layer of its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from nncore import ACTIVATIONS, OUTPUTS, Array, count_weights
from thetalab.data.digits import CLASSES, MNIST_SIDE, PIXELS
from thetalab.data.files.limits import HUGE, MAX_UNITS, MAX_WEIGHTS
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import damaged, unknown_activation, unsupported, wrong_outputs
from thetalab.data.files.variables import Variable, check_finite, refusal
from thetalab.locale import N_, _

INPUTS = (PIXELS, MNIST_SIDE**2)
UNKNOWN = "g"  # An activation that the file does not name.


@dataclass(frozen=True, eq=False)
class Layer:
    """This is a dense layer. Its biases are a vector of their own, or a column of the matrix, or else it has none."""

    matrix: Variable
    transposed: bool = False
    bias: Variable | None = None
    bias_column: int | None = None  # 0 as in the lecture's Θ, or −1 for the last.

    @property
    def values(self) -> Array:
        """Return the matrix with a row for each unit."""
        return self.matrix.values.T if self.transposed else self.matrix.values

    @property
    def inputs(self) -> int:
        return self.values.shape[1] - (self.bias_column is not None)

    @property
    def units(self) -> int:
        return len(self.values)

    @property
    def variables(self) -> list[Variable]:
        return [self.matrix, self.bias] if self.bias else [self.matrix]

    @property
    def theta(self) -> Array:
        """Return the layer as the lecture's Θ, with the biases in column 0."""
        if self.bias_column is not None:
            return np.roll(self.values, -self.bias_column, axis=1)
        return np.column_stack([self.bias.values.ravel() if self.bias else np.zeros(self.units), self.values])


@dataclass(frozen=True, eq=False)
class Scale:
    """A scale computes a ← factor · a + shift, with one number for each unit or one for all."""

    name: str
    factor: Array | float
    shift: Array | float


type Operation = Layer | Scale | str  # A string is the name of an activation.


def on_scaled_input(theta: Array, factor: Array | float, shift: Array | float) -> Array:
    """Return the Θ that acts on a as `theta` acts on factor · a + shift."""
    weights = theta[:, 1:]
    return np.column_stack([theta[:, 0] + weights @ np.broadcast_to(shift, weights.shape[1]), weights * factor])


def with_unknown_activations(layers: Iterable[Layer]) -> tuple[Operation, ...]:
    """Return the layers as operations, each followed by an activation that the file does not name."""
    return tuple(operation for layer in layers for operation in (layer, UNKNOWN))


def fold(operations: Sequence[Operation]) -> list[Array]:
    """Return a Θ for each dense layer, with the scales beside that layer multiplied into it."""
    layers = [operation for operation in operations if isinstance(operation, Layer)]
    thetas: list[Array] = []
    waiting: list[Scale] = []  # Scales that follow an activation wait to be folded into the next layer.
    bent, units = True, layers[0].inputs
    for operation in operations:
        if isinstance(operation, Layer):
            theta = operation.theta.astype(np.float64)
            while waiting:
                scale = waiting.pop()
                theta = on_scaled_input(theta, scale.factor, scale.shift)
            thetas.append(theta)
            bent, units = False, len(theta)
        elif isinstance(operation, str):
            bent = bent or operation != "linear"
        elif not {np.shape(operation.factor), np.shape(operation.shift)} <= {(), (1,), (units,)}:
            raise unsupported(layers[0].variables, operation.name)
        elif bent:
            waiting.append(operation)
        else:
            thetas[-1] *= np.reshape(operation.factor, (-1, 1))
            thetas[-1][:, 0] += operation.shift
    if waiting:
        raise unsupported(layers[0].variables, waiting[0].name)
    return thetas


@dataclass(frozen=True, eq=False)
class Chain:
    """A chain is one way in which a file's arrays may be a network. `thetas` raises an InputError if they are none."""

    operations: tuple[Operation, ...]
    sources: frozenset[Variable] = frozenset()  # The file's arrays that the chain uses.
    label: Note | str = ""  # The words by which a user tells it from the file's other chains.
    notes: tuple[Note, ...] = ()
    conventions: Mapping[str, Any] = field(default_factory=dict)  # The conventions that the file itself states.
    loose: bool = False  # Its arrays were found by their shapes, and are not a library's named layers.

    @cached_property
    def layers(self) -> list[Layer]:
        return [operation for operation in self.operations if isinstance(operation, Layer)]

    @property
    def variables(self) -> list[Variable]:
        return [variable for layer in self.layers for variable in layer.variables]

    @property
    def sizes(self) -> list[int]:
        return [self.layers[0].inputs, *(layer.units for layer in self.layers)]

    @cached_property
    def activations(self) -> list[str]:
        """Return the name of the activation after each layer, which is "linear" where there is none."""
        found: list[str] = []
        for operation in self.operations:
            if isinstance(operation, Layer):
                found.append("linear")
            elif isinstance(operation, str) and operation != "linear":
                if found[-1:] != ["linear"]:
                    raise unsupported(self.variables, operation)
                found[-1] = operation
        return found

    @cached_property
    def stated(self) -> dict[str, Any]:
        """Return the fields of `Conventions` that the file settles.

        Raise an InputError for activations that we lack.
        """
        *hidden, last = self.activations
        output = "softmax" if last in ("linear", "log_softmax") else last  # Both are logits.
        bends = list(dict.fromkeys(name for name in hidden if name != "linear"))
        if not bends:
            bends = ["linear" if hidden else "sigmoid"]
        for name in bends:
            if name not in (*ACTIVATIONS, UNKNOWN):
                raise unknown_activation(self.variables, name)
        if len(bends) > 1:
            reason = N_("its hidden layers have different activations: {names}. Train it with the same one in all.")
            raise refusal(self.variables, _(reason, names=", ".join(bends)))
        if output not in (*OUTPUTS, UNKNOWN):
            reason = N_("its last layer uses {name}. Train it with softmax, sigmoid or no activation there.")
            raise refusal(self.variables, _(reason, name=output))
        known = {key: name for key, name in (("activation", bends[0]), ("output", output)) if name != UNKNOWN}
        return {**known, **self.conventions}

    @property
    def merged(self) -> list[int]:
        """Return the hidden layers that have no activation, where others have one. Each is multiplied into the next."""
        bare = [j for j, name in enumerate(self.activations[:-1]) if name == "linear"]
        return [] if self.stated.get("activation") == "linear" else bare

    @cached_property
    def thetas(self) -> list[Array]:
        """Return the Θ matrices, still in the file's own conventions and with its own number of inputs."""
        self.check()
        with np.errstate(all="ignore"):
            thetas = fold(self.operations)
            for j in self.merged:
                product = thetas[j + 1][:, 1:] @ thetas[j]
                product[:, 0] += thetas[j + 1][:, 0]
                thetas[j + 1] = product
        if not all(np.abs(theta).max() <= HUGE for theta in thetas):
            raise damaged(self.variables)
        return [theta for j, theta in enumerate(thetas) if j not in self.merged]

    def check(self) -> None:
        """Raise an InputError unless the layers lead from pixels to ten outputs, with sizes and weights in bounds."""
        sizes, variables = self.sizes, self.variables
        if any(a.units != b.inputs for a, b in pairwise(self.layers)):
            raise damaged(variables)
        if sizes[0] not in INPUTS:
            reason = N_("its first layer has an input size of {n}. Train it on the 400 or 784 pixels of each digit.")
            raise refusal(variables, _(reason, n=sizes[0]))
        if sizes[-1] != CLASSES:
            raise wrong_outputs(variables, sizes[-1])
        if max(sizes) > MAX_UNITS or sum(sizes[1:]) > 2 * MAX_UNITS:
            reason = N_("it has too many units: the limit is {most:,} in a layer, and twice that in all. Use fewer.")
            raise refusal(variables, _(reason, most=MAX_UNITS))
        made_by_merging = sum(sizes[j + 2] * max(sizes[: j + 1]) for j in self.merged)
        if (count := count_weights(sizes) + made_by_merging) > MAX_WEIGHTS:
            reason = N_("it has {n:,} weights, and the limit is {most:,}. Use smaller layers.")
            raise refusal(variables, _(reason, n=count, most=MAX_WEIGHTS))
        advice = _("Training has diverged: look for log(0) in the cost, or lower the learning rate.")
        for variable in variables:
            check_finite(variable, advice)
            if max(float(variable.values.max()), -float(variable.values.min())) > HUGE:
                reason = N_("{array} has a weight beyond ±{most:g}. {advice}")
                raise refusal([variable], _(reason, array=variable, most=HUGE, advice=advice))
