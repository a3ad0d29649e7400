"""Arrays that a library has named after their layer and their role, such as fc1.weight or dense/kernel:0.

Such a file tells which arrays belong together, but neither the order of its layers nor what lies between them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np

from thetalab.data.files.networks.candidates import UNKNOWN, Candidate, Scale, Step
from thetalab.data.files.networks.layer_search import MAX_MATRICES, Chain, Layer, chains_of, complete
from thetalab.data.files.networks.refusals import convolutional, damaged, unsupported
from thetalab.data.files.notes import Note
from thetalab.data.files.variables import Variable, listing, natural
from thetalab.locale import N_

PART = re.compile(r"(?s)(.*?)(?:/vars/|[./](?=[^./]*$))([^./]*?)(?::0)?")
ROLES = {"kernel": "weight", "weight": "weight", "gamma": "weight", "bias": "bias", "beta": "bias"}
ROLES |= dict.fromkeys(["mean", "moving_mean", "running_mean"], "mean")
ROLES |= dict.fromkeys(["variance", "moving_variance", "running_var"], "variance")
ROLES |= dict.fromkeys(["count", "num_batches_tracked"], "count")
# Newer Keras files number a layer's arrays instead of naming them.
NUMBERED = {
    "Dense": ["kernel", "bias"],
    "Normalization": ["mean", "variance", "count"],
    "BatchNormalization": ["gamma", "beta", "moving_mean", "moving_variance"],
}
EPSILON = {"running_var": 1e-5, "moving_variance": 1e-3, "variance": 1e-14}  # Each library's default.
TRAINING = re.compile(r"(^|[./])_?(optimizer|metrics|seed_generator|criterion|loss)")
MAX_ORDERS = 24
MAX_MIXED = 6


@dataclass(frozen=True, eq=False)
class Module:
    """One layer's arrays, by the last part of their names."""

    name: str
    parts: dict[str, Variable]

    @property
    def title(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_numbered(self) -> bool:
        return any(part.name.endswith(f"/vars/{key}") for key, part in self.parts.items())

    @property
    def owner(self) -> tuple[str, str]:
        """The file and the dictionary that hold it: a checkpoint may have several models."""
        key, part = next(iter(self.parts.items()))
        return part.file, self.name.rpartition("/")[0] if part.name.endswith(f".{key}") else ""

    def named(self, roles: Sequence[str] | None = None) -> Module:
        """With names for numbered arrays: those given, or else those that their shapes suggest."""
        if not self.is_numbered:
            return self
        arrays = [self.parts[key] for key in sorted(self.parts, key=natural)]
        if roles is None:
            kind = "Normalization" if arrays[-1].values.ndim == 0 else "BatchNormalization"
            roles = NUMBERED["Dense"][: len(arrays)] if arrays[0].values.ndim > 1 else NUMBERED[kind]
        if len(roles) != len(arrays):
            raise unsupported(arrays, f"{self.title}: {listing(arrays)}")
        return Module(self.name, dict(zip(roles, arrays, strict=True)))

    def step(self, epsilon: float | None = None) -> Layer | Scale:
        """A dense layer, or a normalisation."""
        arrays, parts = list(self.parts.values()), {ROLES.get(key): part for key, part in self.parts.items()}
        dimensions = parts["weight"].values.ndim if "weight" in parts else 0
        if dimensions > 2:
            raise convolutional(arrays)
        if dimensions == 2 and parts.keys() <= {"weight", "bias"}:
            layer = Layer(replace(parts["weight"], name=self.title), transposed="kernel" in self.parts)
            bias = parts.get("bias") or replace(layer.matrix, values=np.zeros(layer.units))
            if bias.values.size != layer.units:
                raise damaged(arrays)
            return replace(layer, bias=bias)
        if None in parts or not parts.keys() >= {"mean", "variance"}:
            raise unsupported(arrays, f"{self.title}: {listing(arrays)}")
        values = {role: part.values.astype(float).ravel() for role, part in parts.items() if role != "count"}
        if len({len(vector) for vector in values.values()}) > 1:
            raise damaged(arrays)
        default = next(EPSILON[key] for key in self.parts if key in EPSILON)
        with np.errstate(all="ignore"):
            factor = values.get("weight", 1) / np.sqrt(values["variance"] + (default if epsilon is None else epsilon))
            return Scale(self.title, factor, values.get("bias", 0) - factor * values["mean"])


def find_modules(variables: Sequence[Variable]) -> list[Module]:
    """The layers, in the order of the file. What only training needs is passed over."""
    groups: dict[tuple[str, str], dict[str, Variable]] = {}
    for variable in variables:
        if (match := PART.fullmatch(variable.name.replace("\\", "/"))) and not TRAINING.search(variable.name):
            groups.setdefault((variable.file, match[1]), {})[match[2]] = variable
    modules = [Module(name, parts) for (_file, name), parts in groups.items()]
    return [module for module in modules if module.is_numbered or module.parts.keys() & {"kernel", *EPSILON, "weight"}]


def placings(scales: Sequence[Scale], sizes: Sequence[int], taken: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """For each normalisation a layer of its size, where 0 is the input. Those of one size keep their order."""
    if len(taken) == len(scales):
        yield taken
        return
    size = np.size(scales[len(taken)].factor)
    free = [j for j, units in enumerate(sizes) if units == size]
    free = [j for j in free if j > max((k for k in taken if k in free), default=-1)]
    later = sum(np.size(scale.factor) == size for scale in scales[len(taken) + 1 :])
    for j in free[: max(len(free) - later, 0)]:
        yield from placings(scales, sizes, (*taken, j))


def arrangements(chain: Chain, scales: Sequence[Scale]) -> Iterator[tuple[Step, ...]]:
    """The normalisations among the layers, each before its activation or after it. First come those that are alike."""
    sizes = [chain[0].inputs, *(layer.units for layer in chain)]
    overall = [scale for scale in scales if np.size(scale.factor) == 1]  # One mean for all pixels.
    scales = [scale for scale in scales if scale not in overall]
    if not Counter(np.size(scale.factor) for scale in scales) <= Counter(sizes):
        return
    for places in placings(scales, sizes):
        at = {j: [scale] for j, scale in zip(places, scales, strict=True)}
        hidden = [j for j in at if 0 < j < len(chain)]
        mixed = (some for count in range(1, len(hidden)) for some in combinations(hidden, count))
        for after in dict.fromkeys([(), tuple(hidden), *islice(mixed, MAX_MIXED)]):
            steps: list[Step] = [*overall, *at.get(0, [])]
            for j, layer in enumerate(chain, 1):
                scale = at.get(j, [])
                steps += [layer, UNKNOWN, *scale] if j in after else [layer, *scale, UNKNOWN]
            yield tuple(steps)


def label_of(steps: Sequence[Step]) -> str:
    """Such as fc1 → bn1 → g → fc2."""
    return " → ".join(s.matrix.title if isinstance(s, Layer) else getattr(s, "name", str(s)) for s in steps[:-1])


def orders(modules: Sequence[Module]) -> Iterator[Candidate]:
    """The ways to line up one model's layers: first those that use all of them, in the order of the file."""
    steps = [module.named().step() for module in modules]
    layers, scales = [s for s in steps if isinstance(s, Layer)], [s for s in steps if isinstance(s, Scale)]
    grown = chains_of(layers[:MAX_MATRICES])
    # A chain with other outputs than ten is kept only so that it is refused for that reason.
    chains = complete(grown) or [chain for chain in grown if len(chain) == len(layers)][:1]
    for chain in sorted(chains, key=len, reverse=True)[:MAX_ORDERS]:
        unused = ", ".join(layer.matrix.title for layer in layers if layer not in chain)
        sentence = N_("This reading has no place for {layers}, so the model may not be a plain row of layers.")
        for row in islice(arrangements(chain, scales), MAX_ORDERS):
            label = " ".join([modules[0].owner[1], label_of(row)]).strip()
            yield Candidate(row, label, doubt=Note(sentence, layers=unused) if unused else None)


def module_candidates(modules: Sequence[Module]) -> list[Candidate]:
    if not all(module.is_numbered or module.parts.keys() <= ROLES.keys() for module in modules):
        return []  # A struct of the user's own, with a field called weight.
    models: dict[tuple[str, str], list[Module]] = {}
    for module in modules:
        models.setdefault(module.owner, []).append(module)
    return [candidate for model in islice(models.values(), 4) for candidate in islice(orders(model), MAX_ORDERS)]
