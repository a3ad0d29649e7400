"""This finds, by shapes and names, the chains from pixels to 10 digits that a heap of arrays could be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from thetalab.data.digits import CLASSES
from thetalab.data.errors import InputError
from thetalab.data.files.images import looks_like_digits
from thetalab.data.files.limits import MAX_UNITS
from thetalab.data.files.networks.chain import INPUTS, Chain, Layer, with_unknown_activations
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import CONVOLUTIONAL, wrong_outputs
from thetalab.data.files.variables import Variable, counts_up, listing, name_order, notes_on, refusal
from thetalab.locale import N_, _

# These names are of gradients and the like, which training leaves in a workspace in the weights' own shapes.
BY_PRODUCT = re.compile(r"grad|init|delta|optimi[sz]er|momentum|velocity|\b(d|v_?d?|m_)(w|b|theta)?\d", re.IGNORECASE)
MAX_ROWS, MAX_COMPLETE = 3_000, 120  # How many rows of layers are followed, and how many are kept.
MAX_MATRICES = 200
MAX_BIASES = 4  # At most this many vectors are tried as the biases of one matrix.
MAX_KERNEL = 11  # The side of a convolution's window is at most this.
NO_BIASES = N_("No biases were found, so they are all 0. If the model has biases, choose their files too.")
UNROLLED: dict[Literal["F", "C"], str] = {
    "F": N_("{name} was unrolled by columns."),
    "C": N_("{name} was unrolled by rows."),
}
type Row = tuple[Layer, ...]  # The first layer takes the pixels, and each feeds the next.


def tidied(variable: Variable) -> Variable:
    """Return the array without a first column of row numbers. With over two axes, it loses those of length 1."""
    values = variable.values
    if values.ndim == 2 and values.shape[1] > 1 and len(values) > 2 and counts_up(values[:, 0]):
        note = Note(N_("Left out a column of row numbers."))
        return replace(variable, values=values[:, 1:], notes=(*variable.notes, note))
    return replace(variable, values=values.squeeze()) if values.ndim > 2 else variable


def family(variable: Variable) -> str:
    """Return the array's name without its numbers, which is the same for Theta1 and Theta2."""
    return re.sub(r"\d+", "", variable.title)


def families(layers: Sequence[Layer]) -> set[str]:
    return {family(layer.matrix) for layer in layers}


def is_kernel(variable: Variable) -> bool:
    """Tell whether an array is a convolution's weights, as Keras or PyTorch lays them out."""
    shape = variable.values.shape
    return len(shape) == 4 and any(1 < a == b <= MAX_KERNEL for a, b in (shape[:2], shape[2:]))


def bare_layers(arrays: Sequence[Variable]) -> list[Layer]:
    """Return two layers without biases for each matrix: one as it is stored, and one transposed."""
    matrices = islice((array for array in arrays if array.values.ndim == 2 and array.values.size > 1), MAX_MATRICES)
    return [Layer(matrix, transposed) for matrix in matrices for transposed in (False, True)]


def biases_for(layer: Layer, arrays: Sequence[Variable]) -> list[Variable]:
    """Return the vectors that may be a layer's biases: those numbered like it (b2 for W2), or else any that fit."""
    place = arrays.index(layer.matrix)
    vectors = [v for v in (*arrays[place + 1 :], *arrays[:place]) if v.is_vector and v.values.size == layer.units]
    alike = [v for v in vectors if re.findall(r"\d+", v.title) == re.findall(r"\d+", layer.matrix.title)]
    return (alike or vectors)[:MAX_BIASES]


def grow(row: Row, layers: Sequence[Layer]) -> Iterator[Row]:
    """Yield the row, and every longer row that these layers can make of it, whether or not it ends in ten outputs."""
    yield row
    used = {variable for layer in row for variable in layer.variables}
    fitting_inputs = (row[-1].units,) if row else INPUTS
    for layer in layers:
        if layer.inputs in fitting_inputs and used.isdisjoint(layer.variables):
            is_square = len(set(layer.values.shape)) == 1  # Its shape cannot tell, so it lies as the layer before.
            if not (row and is_square and layer.transposed != row[-1].transposed):
                yield from grow((*row, layer), layers)


def rows_of(layers: Sequence[Layer]) -> list[Row]:
    """Return the rows of these layers that lead on from the pixels, to any number of outputs."""
    return list(islice(grow((), layers), 1, MAX_ROWS))


def rows_with_biases(arrays: Sequence[Variable]) -> list[Row]:
    """Return the rows in which every layer has biases: all of them in column 0, or all of them in vectors."""
    bare = bare_layers(arrays)
    thetas = [replace(layer, bias_column=0) for layer in bare]
    return rows_of(thetas) + rows_of([replace(layer, bias=b) for layer in bare for b in biases_for(layer, arrays)])


def strangeness(row: Row) -> tuple[int, ...]:
    """Return a key that sorts the likeliest row first: it has most arrays, alike in name, in order, untransposed."""
    return (
        max(layer.units for layer in row) > MAX_UNITS,  # A workspace's 5000 examples can pass for a layer.
        -sum(len(layer.variables) for layer in row),
        len(families(row)),
        sum(name_order(a.matrix) > name_order(b.matrix) for a, b in pairwise(row)),
        sum(layer.transposed for layer in row),
    )


def complete(rows: Sequence[Row]) -> list[Row]:
    """Return the rows that end in ten outputs, the likeliest first."""
    return sorted((row for row in rows if row[-1].units == CLASSES), key=strangeness)[:MAX_COMPLETE]


def notes_about(layer: Layer) -> Iterator[Note]:
    """Yield notes on how a matrix was turned into a Θ, if it had to be."""
    array = str(layer.matrix)
    if layer.transposed:
        yield Note(N_("{array} was transposed."), array=array)
    if layer.bias:
        yield Note(N_("The biases of {array} are {bias}."), array=array, bias=str(layer.bias))
    elif layer.bias_column is None:
        yield Note(NO_BIASES)
    elif layer.bias_column:
        yield Note(N_("{array} has its biases last."), array=array)
    yield from notes_on(layer.variables)


def chain_of(row: Row) -> Chain:
    names = " → ".join(" + ".join(variable.title for variable in layer.variables) for layer in row)
    label = Note(N_("{layers}, with the biases last"), layers=names) if row[0].bias_column else names
    sources = frozenset(variable for layer in row for variable in layer.variables)
    notes = tuple(note for layer in row for note in notes_about(layer))
    return Chain(with_unknown_activations(row), sources, label, notes, loose=True)


def unrolled(vector: Variable, inputs: int) -> Iterator[Chain]:
    """Yield the chains that a vector may be, as exercise 4's nn_params with one hidden layer of any size, or none.

    Octave unrolls by columns and numpy by rows, so there is a chain for each.
    """
    hidden, rest = divmod(vector.values.size - CLASSES, inputs + 1 + CLASSES)
    if vector.values.size == CLASSES * (inputs + 1):
        shapes = [(CLASSES, inputs + 1)]
    elif hidden > 0 and not rest:
        shapes = [(hidden, inputs + 1), (CLASSES, hidden + 1)]
    else:
        return
    parts = np.split(vector.values.ravel(), [shapes[0][0] * shapes[0][1]])
    for order, sentence in UNROLLED.items():
        note = Note(sentence, name=vector.title)
        matrices = [part.reshape(shape, order=order) for part, shape in zip(parts, shapes, strict=False)]
        layers = [Layer(replace(vector, values=matrix), bias_column=0) for matrix in matrices]
        yield Chain(
            with_unknown_activations(layers), frozenset([vector]), note, (note, *notes_on([vector])), loose=True
        )


def chains_among(arrays: Sequence[Variable]) -> list[Chain]:
    """Return the chains that these arrays can make. Those without biases count only if there is no other."""
    rows = complete(rows_with_biases(arrays))
    biases_last = [tuple(replace(layer, bias_column=-1) for layer in row) for row in rows if not row[0].bias]
    vectors = [chain for array in arrays if array.is_vector for n in INPUTS for chain in unrolled(array, n)]
    chains = [*map(chain_of, rows), *vectors, *map(chain_of, biases_last)]
    return chains or [*map(chain_of, complete(rows_of(bare_layers(arrays))))]


def loose_chains(variables: Sequence[Variable]) -> list[Chain]:
    """Return the chains that the arrays may be, the likeliest first. Gradients and the like are a last resort."""
    origins = {tidied(variable): variable for variable in variables if not looks_like_digits(variable)}
    arrays = sorted(origins, key=name_order)
    chains = chains_among([array for array in arrays if not BY_PRODUCT.search(array.title)]) or chains_among(arrays)
    return [replace(chain, sources=frozenset(origins[array] for array in chain.sources)) for chain in chains]


def no_chain(arrays: Sequence[Variable]) -> InputError:
    """Return the error that says why these arrays are no network."""
    found = listing(arrays)
    if any(map(looks_like_digits, arrays)):
        reason = _("this looks like a data set, not weights: it has {arrays}. Open it as digits.", arrays=found)
        return refusal(arrays, reason)
    if any(map(is_kernel, arrays)):
        return refusal(arrays, _(CONVOLUTIONAL))
    matrices = [array for array in arrays if not array.is_vector]
    if any(row[-1].units == 1 and len(row) > len(matrices) for row in rows_with_biases(arrays)):
        return wrong_outputs(arrays, 1)
    if matrices:
        advice = _("Choose all the matrices of one network together, with the biases of every layer or of none.")
    else:
        advice = _("An unrolled vector for h hidden units has 411h + 10 numbers; save deeper networks as matrices.")
    reason = N_(
        "found {arrays}, which do not chain from 400 or 784 pixels to 10 outputs. Needed are h×401 or h×785, and "
        "10×(h+1), such as 25×401 and 10×26, with any layers between them, or a single 10×401. {advice}"
    )
    return refusal(arrays, _(reason, arrays=found, advice=advice))
