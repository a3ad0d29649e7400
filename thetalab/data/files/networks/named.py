"""This reads arrays that a library has named after their layer and role, such as fc1.weight or dense/kernel:0.

Such a file tells which arrays belong together, but neither the order of its layers nor what lies between them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from thetalab.data.digits import CLASSES
from thetalab.data.files.networks.chain import INPUTS, UNKNOWN, Chain, Layer, Operation, Scale
from thetalab.data.files.networks.loose import MAX_MATRICES, Row, rows_of
from thetalab.data.files.notes import Note
from thetalab.data.files.refusals import CONVOLUTIONAL, damaged, no_place, unsupported
from thetalab.data.files.variables import Variable, listing, natural, refusal
from thetalab.locale import N_, _

# This splits an array's name into its layer's name and its own name in that layer.
PART = re.compile(r"(?s)(.*?)(?:/vars/|\.parametrizations\.|[./](?=[^./]*$))([^/]*?)(?::0)?")
ROLES = {"kernel": "weight", "weight": "weight", "gamma": "weight", "bias": "bias", "beta": "bias"}
ROLES |= dict.fromkeys(["mean", "moving_mean", "running_mean"], "mean")
ROLES |= dict.fromkeys(["variance", "moving_variance", "running_var"], "variance")
ROLES |= dict.fromkeys(["count", "num_batches_tracked"], "count")
EPSILON = {"running_var": 1e-5, "moving_variance": 1e-3, "variance": 1e-14}  # Each library's default.
# Newer Keras files number a layer's arrays instead of naming them.
NUMBERED = {
    "Dense": ["kernel", "bias"],
    "Normalization": ["mean", "variance", "count"],
    "BatchNormalization": ["gamma", "beta", "moving_mean", "moving_variance"],
}
# PyTorch keeps a pruned array as the whole and a mask, and normalised weights as lengths and directions.
PRUNED = {"weight": ("weight_orig", "weight_mask"), "bias": ("bias_orig", "bias_mask")}
NORMALISED = [("weight_g", "weight_v"), ("weight.original0", "weight.original1")]
MATRICES = {"kernel", "weight", "weight_orig", "weight.original", *(directions for _lengths, directions in NORMALISED)}
MAX_MODELS = 4  # At most this many models of one checkpoint are read.
MAX_ORDERS = 24  # At most this many orders of one model's layers are tried.


def home_of(array: Variable) -> tuple[str, str]:
    """Return the file and the dictionary that hold an array's model. A checkpoint may hold several models."""
    folder, slash, name = array.name.rpartition("/")
    return array.file, folder + slash if "." in name else ""


@dataclass(frozen=True, eq=False)
class Module:
    """A module holds one layer's arrays, by the last part of their names."""

    name: str
    parts: dict[str, Variable]

    @property
    def title(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_numbered(self) -> bool:
        """Tell whether the arrays have numbers in place of names, as in a newer Keras file."""
        return any(part.name.endswith(f"/vars/{key}") for key, part in self.parts.items())

    @property
    def home(self) -> tuple[str, str]:
        return home_of(next(iter(self.parts.values())))

    def with_names(self, roles: Sequence[str] | None = None) -> Module:
        """Return the module with names for its numbered arrays: `roles`, or else those that their shapes suggest."""
        if not self.is_numbered:
            return self
        arrays = [self.parts[key] for key in sorted(self.parts, key=natural)]
        if roles is None:
            kind = "Normalization" if arrays[-1].values.ndim == 0 else "BatchNormalization"
            roles = NUMBERED["Dense"][: len(arrays)] if arrays[0].values.ndim > 1 else NUMBERED[kind]
        if len(roles) != len(arrays) or not all(key.isdigit() for key in self.parts):
            raise unsupported(arrays, f"{self.title}: {listing(arrays)}")
        return Module(self.name, dict(zip(roles, arrays, strict=True)))

    def plain_parts(self) -> dict[str, Variable]:
        """Return the arrays as the layer computes with them, after any pruning or weight normalisation."""
        parts = dict(self.parts)
        for key, pair in PRUNED.items():
            if parts.keys() >= {*pair} and key not in parts:
                whole, mask = map(parts.pop, pair)
                parts[key] = replace(whole, values=whole.values * mask.values)
        for pair in NORMALISED:
            if parts.keys() >= {*pair} and "weight" not in parts:
                g, v = map(parts.pop, pair)
                axes = tuple(k for k, length in enumerate(g.values.shape) if length == 1) or None
                lengths = np.sqrt(np.square(v.values, dtype=float).sum(axes, keepdims=True))
                parts["weight"] = replace(v, values=g.values * v.values / lengths)
        return parts

    @np.errstate(all="ignore")
    def operation(self, epsilon: float | None = None) -> Layer | Scale:
        """Return the dense layer or the normalisation that these arrays make, or raise an InputError."""
        arrays = list(self.parts.values())
        if any(self.parts[key].values.ndim > 2 for key in self.parts.keys() & MATRICES):
            raise refusal(arrays, _(CONVOLUTIONAL))
        try:
            named = self.plain_parts()
        except ValueError:
            raise damaged(arrays) from None
        parts = {ROLES[key]: part for key, part in named.items() if key in ROLES}
        if len(parts) < len(named):
            raise no_place([part for key, part in named.items() if key not in ROLES] or arrays)
        if "weight" in parts and parts["weight"].values.ndim == 2 and parts.keys() <= {"weight", "bias"}:
            layer = Layer(replace(parts["weight"], name=self.title), "kernel" in named, parts.get("bias"))
            if layer.bias and layer.bias.values.size != layer.units:
                raise damaged(arrays)
            return layer
        if not parts.keys() >= {"mean", "variance"}:
            raise unsupported(arrays, f"{self.title}: {listing(arrays)}")
        values = {role: part.values.astype(float).ravel() for role, part in parts.items() if role != "count"}
        if len({len(vector) for vector in values.values()}) > 1:
            raise damaged(arrays)
        default = next(EPSILON[key] for key in named if key in EPSILON)
        factor = values.get("weight", 1) / np.sqrt(values["variance"] + (default if epsilon is None else epsilon))
        return Scale(self.title, factor, values.get("bias", 0) - factor * values["mean"])


def find_modules(arrays: Sequence[Variable]) -> list[Module]:
    """Return the arrays grouped by their layer, in the order of the file."""
    groups: dict[tuple[str, str], dict[str, Variable]] = {}
    for array in arrays:
        if match := PART.fullmatch(array.name.replace("\\", "/")):
            groups.setdefault((array.file, match[1]), {})[match[2]] = array
    modules = [Module(name, parts) for (_file, name), parts in groups.items()]
    return [module for module in modules if module.is_numbered or module.parts.keys() & {*MATRICES, *EPSILON}]


def placings(scales: Sequence[Scale], sizes: Sequence[int], taken: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Yield each way to give every normalisation a layer of its size, 0 being the input.

    Equal sizes keep their order.
    """
    if len(taken) == len(scales):
        yield taken
        return
    size = np.size(scales[len(taken)].factor)
    fitting = [j for j, units in enumerate(sizes) if units == size]
    last_taken = max((j for j in taken if j in fitting), default=-1)
    free = [j for j in fitting if j > last_taken]
    later = sum(np.size(scale.factor) == size for scale in scales[len(taken) + 1 :])
    for j in free[: max(len(free) - later, 0)]:
        yield from placings(scales, sizes, (*taken, j))


def arrangements(row: Row, scales: Sequence[Scale]) -> Iterator[tuple[Operation, ...]]:
    """Yield each way to put the normalisations among the layers: all before their activations, or all after."""
    sizes = [row[0].inputs, *(layer.units for layer in row)]
    overall = [scale for scale in scales if np.size(scale.factor) == 1]  # One mean for all pixels.
    scales = [scale for scale in scales if scale not in overall]
    lengths = [np.size(scale.factor) for scale in scales]
    for scale, length in zip(scales, lengths, strict=True):
        if lengths.count(length) > sizes.count(length):
            raise unsupported(row[0].variables, scale.name)
    for places in placings(scales, sizes):
        at = {j: [scale] for j, scale in zip(places, scales, strict=True)}
        for after in dict.fromkeys([(), tuple(j for j in at if 0 < j < len(row))]):
            operations: list[Operation] = [*overall, *at.get(0, [])]
            for j, layer in enumerate(row, 1):
                scale_here = at.get(j, [])
                operations += [layer, UNKNOWN, *scale_here] if j in after else [layer, *scale_here, UNKNOWN]
            yield tuple(operations)


def label_of(operations: Sequence[Operation]) -> str:
    """Return the names of the operations as one line, such as fc1 → bn1 → g → fc2."""
    return " → ".join(s.matrix.title if isinstance(s, Layer) else getattr(s, "name", str(s)) for s in operations[:-1])


def orders(modules: Sequence[Module]) -> Iterator[Chain]:
    """Yield a chain for each way to line up all the layers of one model. The file's own order comes first."""
    operations = {module.with_names().operation(): module for module in modules}
    layers = [each for each in operations if isinstance(each, Layer)]
    scales = [each for each in operations if isinstance(each, Scale)]
    if not (rows := rows_of(layers[:MAX_MATRICES])):
        return
    longest = max(rows, key=lambda row: (row[-1].units == CLASSES, len(row)))
    if len(longest) < len(layers):
        raise no_place([part for layer in layers if layer not in longest for part in operations[layer].parts.values()])
    sources = frozenset(part for module in modules for part in module.parts.values())
    pruned = ", ".join(module.title for module in modules if "weight_mask" in module.parts)
    notes = (Note(N_("Pruned by their masks, as in PyTorch: {layers}."), layers=pruned),) if pruned else ()
    for row in rows:
        if len(row) == len(layers):
            for arranged in arrangements(row, scales):
                yield Chain(arranged, sources, modules[0].home[1] + label_of(arranged), notes)


def is_first_layer(module: Module) -> bool:
    """Tell whether the module takes the pixels, as a dense layer or a convolution.

    Its name alone does not show that: a struct of the user's own may have a field `weight` too.
    """
    arrays = (part for key, part in module.parts.items() if key in MATRICES)
    return any(array.values.ndim > 2 or not {*array.values.shape}.isdisjoint(INPUTS) for array in arrays)


def named_chains(modules: Sequence[Module]) -> list[Chain]:
    """Return a chain for each model that takes the pixels, in each order. Those with ten outputs come first."""
    models: dict[tuple[str, str], list[Module]] = {}
    for module in modules:
        models.setdefault(module.home, []).append(module)
    usable = [model for model in models.values() if any(m.is_numbered or is_first_layer(m) for m in model)]
    chains = [chain for model in usable[:MAX_MODELS] for chain in islice(orders(model), MAX_ORDERS)]
    return sorted(chains, key=lambda chain: chain.sizes[-1] != CLASSES)
