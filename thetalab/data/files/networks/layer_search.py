"""The ways in which a heap of arrays could be a network from pixels to 10 digits, going by shapes and names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from nncore import Array
from thetalab.data.digits import CLASSES, MNIST_SIDE, PIXELS
from thetalab.data.files.limits import MAX_UNITS
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable, counts_up, name_order, notes_on
from thetalab.locale import N_

# What training leaves in a workspace in the same shapes as the weights.
BY_PRODUCT = re.compile(r"grad|init|delta|optimi[sz]er|momentum|velocity|\b(d|v_?d?|m_)(w|b|theta)?\d", re.IGNORECASE)
INPUTS = (PIXELS, MNIST_SIDE**2)
MAX_STEPS = 3_000
MAX_MATRICES = 200


@dataclass(frozen=True, eq=False)
class Layer:
    """One way to read a matrix as a Θ. Its biases are a vector of their own, or else its first or last column."""

    matrix: Variable
    transposed: bool = False
    bias: Variable | None = None
    bias_last: bool = False
    unrolled: bool = False  # The matrix was cut out of a vector.

    @property
    def values(self) -> Array:
        return self.matrix.values.T if self.transposed else self.matrix.values

    @property
    def inputs(self) -> int:
        return self.values.shape[1] - (self.bias is None)

    @property
    def units(self) -> int:
        return len(self.values)

    @property
    def variables(self) -> list[Variable]:
        return [self.matrix, self.bias] if self.bias else [self.matrix]

    @property
    def theta(self) -> Array:
        if self.bias:
            return np.column_stack([self.bias.values.ravel(), self.values])
        return np.roll(self.values, 1, axis=1) if self.bias_last else self.values

    @property
    def notes(self) -> list[Note]:
        """How the matrix was turned into a Θ, if it had to be."""
        array = str(self.matrix)
        notes = [Note(N_("{array} was transposed."), array=array)] if self.transposed else []
        if self.bias:
            notes.append(Note(N_("The biases of {array} are {bias}."), array=array, bias=str(self.bias)))
        elif self.bias_last:
            notes.append(Note(N_("{array} has its biases last."), array=array))
        return notes + notes_on(self.variables)


type Chain = tuple[Layer, ...]


def without_index(variable: Variable) -> Variable:
    """Drop a first column of row numbers, which trained weights never are, and any axes of length 1."""
    values = variable.values
    if values.ndim == 2 and values.shape[1] > 1 and len(values) > 2 and counts_up(values[:, 0]):
        note = Note(N_("Left out a column of row numbers."))
        return replace(variable, values=values[:, 1:], notes=(*variable.notes, note))
    return replace(variable, values=values.squeeze()) if values.ndim > 2 else variable


def biases_for(matrix: Variable, units: int, variables: Sequence[Variable]) -> list[Variable]:
    """Vectors of the right length: those numbered like the matrix (W2 and b2), or else all, the next ones first."""
    place = variables.index(matrix)
    vectors = [v for v in (*variables[place + 1 :], *variables[:place]) if v.is_vector and v.values.size == units]
    alike = [v for v in vectors if re.findall(r"\d+", v.title) == re.findall(r"\d+", matrix.title)]
    return (alike or vectors)[:4]


def possible_layers(variables: Sequence[Variable]) -> list[Layer]:
    matrices = (v for v in variables if v.values.ndim == 2 and v.values.size > 1)
    layers = []
    for matrix in islice(matrices, MAX_MATRICES):
        for layer in Layer(matrix), Layer(matrix, transposed=True):
            if layer.units <= MAX_UNITS:
                layers += [replace(layer, bias=bias) for bias in biases_for(matrix, layer.units, variables)]
                layers += [layer] if layer.inputs else []
    return layers


def grow(chain: Chain, layers: Sequence[Layer]) -> Iterator[Chain]:
    """The chain and all its continuations, complete or not."""
    yield chain
    used = {variable for layer in chain for variable in layer.variables}
    for layer in layers:
        if layer.inputs in ((chain[-1].units,) if chain else INPUTS) and used.isdisjoint(layer.variables):
            is_square = len(set(layer.values.shape)) == 1  # Its shape cannot tell, so it lies as the layer before.
            if not (chain and is_square and layer.transposed != chain[-1].transposed):
                yield from grow((*chain, layer), layers)


def chains_of(layers: Sequence[Layer]) -> list[Chain]:
    """The ways in which these layers lead on from the pixels, to any number of outputs."""
    return list(islice(grow((), layers), 1, MAX_STEPS))


def complete(chains: Sequence[Chain], outputs: int = CLASSES) -> list[Chain]:
    return [chain for chain in chains if chain[-1].units == outputs]


def unrolled(vector: Variable, inputs: int) -> Iterator[Chain]:
    """Exercise 4's nn_params with one hidden layer of any size, or none. Octave unrolls by columns, numpy by rows."""
    values = vector.values.ravel()
    hidden, rest = divmod(len(values) - CLASSES, inputs + 1 + CLASSES)
    if len(values) == CLASSES * (inputs + 1):
        shapes = [(CLASSES, inputs + 1)]
    elif 0 < hidden <= MAX_UNITS and not rest:
        shapes = [(hidden, inputs + 1), (CLASSES, hidden + 1)]
    else:
        return
    parts = np.split(values, [shapes[0][0] * shapes[0][1]])
    orders: dict[Literal["F", "C"], Note] = {
        "F": Note(N_("{name} was unrolled by columns."), name=vector.title),
        "C": Note(N_("{name} was unrolled by rows."), name=vector.title),
    }
    for order, note in orders.items():
        yield tuple(
            Layer(replace(vector, values=part.reshape(shape, order=order), notes=(*vector.notes, note)), unrolled=True)
            for part, shape in zip(parts, shapes, strict=False)
        )


def family(variable: Variable) -> str:
    """The name without its numbers, which Theta1 and Theta2 share."""
    return re.sub(r"\d+", "", variable.title)


def families(chain: Chain) -> set[str]:
    return {family(layer.matrix) for layer in chain}


def left_out(chain: Chain, variables: Sequence[Variable]) -> list[Variable]:
    """Matrices that are named like the chain's own but are not in it."""
    own, used = families(chain), {v.title for x in chain for v in x.variables}
    return [v for v in variables if family(v) in own and v.title not in used and not v.is_vector]


def strangeness(chain: Chain) -> tuple[int, ...]:
    """A sort key. The likeliest chain uses the most arrays, under names of one family, in order and as they lie."""
    matrices = [layer.matrix for layer in chain]
    return (
        -sum(len(layer.variables) for layer in chain),
        len(families(chain)),
        sum(name_order(a) > name_order(b) for a, b in pairwise(matrices)),
        sum(layer.transposed for layer in chain),
    )


def find_networks(variables: Sequence[Variable]) -> list[Chain]:
    """Complete chains, the likeliest first. Gradients and starting values count only if there is nothing else."""
    everything = sorted(map(without_index, variables), key=name_order)
    for pool in [v for v in everything if not BY_PRODUCT.search(v.title)], everything:
        chains = sorted(complete(chains_of(possible_layers(pool))), key=strangeness)
        last = [tuple(replace(layer, bias_last=True) for layer in c) for c in chains if not any(x.bias for x in c)]
        chains += [chain for vector in pool if vector.is_vector for n in INPUTS for chain in unrolled(vector, n)]
        if chains:
            return chains + last
    return []
