"""The JSON in which Keras 2 and 3 describe a model: its layers in order, with their activations."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_NESTING
from thetalab.data.files.networks.candidates import Candidate, Scale, Step
from thetalab.data.files.networks.layer_search import Layer
from thetalab.data.files.networks.modules import EPSILON, NUMBERED, Module
from thetalab.data.files.networks.refusals import damaged, unsupported
from thetalab.data.files.variables import Variable, natural, refusal
from thetalab.locale import N_, _

# These change nothing once training is over.
PASSED = re.compile(r"InputLayer|Flatten|Reshape|Identity|\w*Dropout\w*|GaussianNoise|Random\w+|ActivityRegularization")
OPTIONAL = {"bias": "use_bias", "gamma": "scale", "beta": "center"}  # The setting that says whether an array exists.
MAX_CLASSES = 3_000  # Each layer names about five: its own, and those of its settings.
LISTS = ("layers", "_layer_checkpoint_dependencies")
type Path = tuple[str, ...]


def layers_of(model: Any) -> list[Any]:
    """Empty for a single layer, and for a model that is a class of the user's own."""
    config = model["config"]
    layers = config if isinstance(config, list) else config.get("layers", [])
    return [layer for layer in layers if isinstance(layer, dict)]


def activation_of(setting: Any) -> str:
    """An activation is given by name, as a function or as a layer."""
    if isinstance(setting, dict):
        return activation_of(setting["config"] if setting["class_name"] == "function" else layer_activation(setting))
    return str(setting or "linear").removesuffix("_v2").removeprefix("log_")[:80]


def layer_activation(layer: Any) -> str:
    kind, config = layer["class_name"], layer["config"]
    if kind == "ReLU" and (
        config.get("max_value") is not None or config.get("negative_slope") or config.get("threshold")
    ):
        return "ReLU(max_value, negative_slope, threshold)"
    return {"ReLU": "relu", "Softmax": "softmax"}.get(kind, kind)


def numbers_of(setting: Any) -> Any:
    while isinstance(setting, dict):
        setting = setting["config"]["value"]
    return np.array(setting, float).ravel()


class Description:
    """A model's JSON beside its arrays."""

    def __init__(self, source: Variable, modules: Sequence[Module]) -> None:
        self.source = source
        self.modules = {self.path_of(module): module for module in modules}

    @staticmethod
    def path_of(module: Module) -> Path:
        parts = module.name.split("/")
        start = next((k for k, part in enumerate(parts) if part in LISTS), 0) if module.is_numbered else 0
        return tuple(part for part in parts[start:] if not (module.is_numbered and part in LISTS))

    def places(self, within: Path, kind: str) -> list[Path]:
        """A .keras file keeps arrays by their layer's class, not by its name: dense, dense_1, dense_2."""
        names = {path[len(within)] for path in self.modules if path[: len(within)] == within != path}
        return [(*within, name) for name in sorted(names, key=natural) if re.sub(r"[\d_]", "", name) == kind.lower()]

    def module(self, layer: Any, place: Path) -> Module:
        config = layer["config"]
        if place in self.modules and self.modules[place].is_numbered:
            roles = [role for role in NUMBERED[layer["class_name"]] if config.get(OPTIONAL.get(role), True)]
            return Module(config["name"], self.modules.pop(place).named(roles).parts)
        path = min((p for p in self.modules if config["name"] in p), key=lambda p: p.index(config["name"]))
        return Module(config["name"], self.modules.pop(path).parts)

    def check_row(self, model: Any) -> None:
        """In a functional model each layer must take the one before it, and nothing else."""
        layers = layers_of(model)
        if not isinstance(model["config"], dict) or "output_layers" not in model["config"]:
            return
        takers = [*(layer["inbound_nodes"] for layer in layers[1:]), model["config"]["output_layers"]]
        for layer, taker in zip(layers, takers, strict=True):
            taken = re.findall(r'\[("(?:[^"\\]|\\.)*"), \d+, \d+', json.dumps(taker))
            if set(taken) != {json.dumps(layer["name"])} or (len(taken) > 1 and not layers_of(layer)):
                reason = N_("its layers branch or join at {name}. Train a model in which each layer feeds the next.")
                raise refusal([self.source], _(reason, name=str(layer["name"])[:80]))

    def steps(self, model: Any, within: Path = (), depth: int = 0) -> Iterator[Step]:
        self.check_row(model)
        seen = Counter[str]()
        for layer in layers_of(model):
            kind, config = layer["class_name"], layer["config"]
            place = next(iter(self.places(within, kind)[seen[kind] :]), (*within, ""))
            if layers_of(layer) and depth < MAX_NESTING:
                seen[kind] += 1
                yield from self.steps(layer, place, depth + 1)
            elif kind == "Dense":
                dense = self.module(layer, place).step()
                if not isinstance(dense, Layer) or dense.units != config["units"]:
                    raise ValueError(kind)
                yield from (dense, activation_of(config["activation"]))
            elif kind == "Normalization" and config.get("mean") is not None and not config.get("invert"):
                factor = 1 / np.sqrt(numbers_of(config["variance"]) + EPSILON["variance"])
                yield Scale(config["name"], factor, -factor * numbers_of(config["mean"]))
            elif kind in NUMBERED and not config.get("invert"):
                yield self.module(layer, place).step(config.get("epsilon"))
            elif kind == "Rescaling":
                yield Scale(config["name"], numbers_of(config["scale"]), numbers_of(config["offset"]))
            elif kind in ("Activation", "ReLU", "Softmax"):
                yield activation_of(config["activation"] if kind == "Activation" else layer)
            elif not PASSED.fullmatch(kind):
                raise unsupported([self.source], kind)


def keras_candidates(source: Variable, modules: Sequence[Module]) -> list[Candidate]:
    """The one network that the JSON describes. There is none if the model is a class of the user's own."""
    try:
        model = json.loads(source.text)
        if source.text.count('"class_name"') > MAX_CLASSES:
            raise refusal([source], _("it describes too many layers. Use a smaller model."))
        kinds = [layer["class_name"] for layer in layers_of(model)]
        if convolution := next((kind for kind in kinds if "Conv" in kind), None):
            raise unsupported([source], convolution)
        with np.errstate(all="ignore"):
            candidate = Candidate(tuple(Description(source, modules).steps(model)))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise damaged([source]) from error
    return [candidate] if candidate.layers else []
