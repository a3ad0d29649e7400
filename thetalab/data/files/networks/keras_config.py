"""This reads the JSON in which Keras 2 and 3 describe a model: its layers in order, with their settings."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_NESTING
from thetalab.data.files.networks.chain import Chain, Layer, Operation, Scale
from thetalab.data.files.networks.keras_layers import BLOCKS, PASSED, activation_of, check_layer, numbers_of
from thetalab.data.files.networks.named import EPSILON, NUMBERED, Module
from thetalab.data.files.refusals import CONVOLUTION, MAX_NAME, damaged, unsupported
from thetalab.data.files.variables import KERAS_CONFIG, Variable, natural, refusal
from thetalab.locale import N_, _

OPTIONAL = {"bias": "use_bias", "gamma": "scale", "beta": "center"}  # The setting that says whether an array exists.
MAX_CLASSES = 3_000  # Each layer names about five: its own, and those of its settings.
LISTS = ("layers", "_layer_checkpoint_dependencies")  # Keras keeps a block's layers in a folder of such a name.
type Path = tuple[str, ...]


def layers_of(block: Any) -> list[Any]:
    """Return the layers inside a block's JSON. A single layer has none, nor has a class of the user's own."""
    config = block["config"]
    layers = config if isinstance(config, list) else config.get("layers", [])
    return [layer for layer in layers if isinstance(layer, dict)]


def path_of(module: Module) -> Path:
    """Return the folders that lead to a module's arrays, without those that Keras adds to hold lists of layers."""
    parts = module.name.split("/")
    if not module.is_numbered:
        return tuple(parts)
    start = next((k for k, part in enumerate(parts) if part in LISTS), 0)
    return tuple(part for part in parts[start:] if part not in LISTS)


class Description:
    """This pairs a model's JSON with its arrays. Each layer takes its own out of those that are `left`."""

    def __init__(self, source: Variable, modules: Sequence[Module]) -> None:
        self.source = source
        self.left = {path_of(module): module for module in modules}
        self.used: set[Variable] = set()

    def next_place(self, within: Path, kind: str) -> Path:
        """Return the path of the next unused layer of this kind in the block `within`.

        A .keras file keeps arrays by their layer's class, not by its name: dense, dense_1, dense_2.
        """
        depth = len(within)
        names = {path[depth] for path in self.left if len(path) > depth and path[:depth] == within}
        alike = [name for name in names if re.sub(r"[\d_]", "", name) == kind.lower()]
        return (*within, min(alike, key=natural, default=""))

    def take(self, layer: Any, place: Path, blocks: Sequence[str]) -> Layer | Scale:
        """Return the operation that this layer of the JSON describes, and mark its arrays as used.

        In a .keras file they are at `place`. In an .h5 file their path has the names of the layer and of its `blocks`.
        """
        config, name = layer["config"], layer["config"]["name"]
        roles = [role for role in NUMBERED[layer["class_name"]] if config.get(OPTIONAL.get(role), True)]
        if not (place in self.left and self.left[place].is_numbered):
            paths = [path for path in self.left if name in path]
            place = min(paths, key=lambda path: (-sum(block in path for block in blocks), path.index(name)))
        module = Module(name, self.left.pop(place).with_names(roles).parts)
        operation = module.operation(config.get("epsilon"))
        if module.parts.keys() != {*roles} or (isinstance(operation, Layer) and operation.units != config["units"]):
            raise damaged([self.source])
        self.used.update(module.parts.values())
        return operation

    def check_links(self, block: Any) -> None:
        """Raise an InputError unless each layer of a functional model takes the one before it, and nothing else."""
        layers = layers_of(block)
        if not isinstance(block["config"], dict) or "output_layers" not in block["config"]:
            return
        takers = [*(layer["inbound_nodes"] for layer in layers[1:]), block["config"]["output_layers"]]
        for layer, taker in zip(layers, takers, strict=True):
            taken = re.findall(r'\[("(?:[^"\\]|\\.)*"), \d+, \d+', json.dumps(taker))
            if set(taken) != {json.dumps(layer["name"])} or (len(taken) > 1 and not layers_of(layer)):
                reason = N_("its layers branch or join at {name}. Train a model in which each layer feeds the next.")
                raise refusal([self.source], _(reason, name=str(layer["name"])[:MAX_NAME]))

    def operations(self, block: Any, within: Path = (), blocks: tuple[str, ...] = ()) -> Iterator[Operation]:
        """Yield the operations of a block in order. `within` is its path, and `blocks` names the blocks around it."""
        self.check_links(block)
        for layer in layers_of(block):
            check_layer(layer, self.source)
            kind, config = layer["class_name"], layer["config"]
            place = self.next_place(within, kind)
            if kind in BLOCKS:
                if len(blocks) == MAX_NESTING:
                    raise unsupported([self.source], kind)
                yield from self.operations(layer, place, (*blocks, config["name"]))
            elif kind == "Normalization" and config.get("mean") is not None:
                factor = 1 / np.sqrt(numbers_of(config["variance"]) + EPSILON["variance"])
                yield Scale(config["name"], factor, -factor * numbers_of(config["mean"]))
            elif kind == "Rescaling":
                yield Scale(config["name"], numbers_of(config["scale"]), numbers_of(config["offset"]))
            elif kind in NUMBERED:
                yield from (self.take(layer, place, blocks), activation_of(config.get("activation"), self.source))
            elif kind not in PASSED:
                yield activation_of(layer, self.source)


def keras_chains(variables: Sequence[Variable], modules: Sequence[Module]) -> list[Chain]:
    """Return the one network that Keras's JSON describes, as a list. It is empty if no JSON lists the layers."""
    if not (source := next((v for v in variables if v.text and v.name.endswith(KERAS_CONFIG)), None)):
        return []
    if source.text.count('"class_name"') > MAX_CLASSES:
        raise refusal([source], _("it describes too many layers. Use a smaller model."))
    description = Description(source, modules)
    try:
        model = json.loads(source.text)
        for layer in layers_of(model):  # Whatever else is wrong with a convolutional model, this is the cause.
            if CONVOLUTION.search(layer["class_name"]):
                raise unsupported([source], layer["class_name"])
        if model["class_name"] not in BLOCKS:
            return []
        check_layer(model, source)
        with np.errstate(all="ignore"):
            operations = tuple(description.operations(model))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise damaged([source]) from error
    chain = Chain(operations, frozenset(description.used))
    return [chain] if chain.layers else []
