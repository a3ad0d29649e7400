"""These are the Keras layers that ThetaLab understands, with every setting that they may have."""

import json
import re
from typing import Any

import numpy as np

from nncore import Array
from thetalab.data.files.refusals import MAX_NAME, unknown_setting, unsupported
from thetalab.data.files.variables import Variable

BLOCKS = ("Sequential", "Functional", "Model", "Pipeline")
AUGMENTATIONS = (
    *("Brightness", "Contrast", "ElasticTransform", "Erasing", "Flip", "GaussianBlur", "Height", "Invert"),
    *("Perspective", "Rotation", "Sharpness", "Shear", "Translation", "Width", "Zoom"),
)
# These do nothing once training is over, whatever their settings. RandomCrop is not among them: it still crops.
TRAINING_ONLY = (
    *("Dropout", "AlphaDropout", "GaussianDropout", "SpatialDropout1D", "SpatialDropout2D", "GaussianNoise"),
    *("ActivityRegularization", *(f"Random{name}" for name in AUGMENTATIONS)),
)
# These pass their input on with its numbers unchanged.
PASSED = (*TRAINING_ONLY, "InputLayer", "Flatten", "Reshape", "Identity")
# For each other layer, the settings that are used or that make no difference to a trained model.
SETTINGS = {
    "InputLayer": {"shape", "input_shape", "optional"},
    "Flatten": {"data_format"},
    "Reshape": {"target_shape"},
    "Identity": set(),
    "Dense": {"units", "activation", "use_bias", "input_dim"},
    "Activation": {"activation"},
    "ReLU": set(),
    "Softmax": set(),
    "Rescaling": {"scale", "offset"},
    "Normalization": {"axis", "mean", "variance"},
    "BatchNormalization": {"axis", "epsilon", "center", "scale", "momentum", "renorm_momentum", "synchronized"},
} | {block: {"layers", "input_layers", "output_layers", "build_input_shape"} for block in BLOCKS}
ANY_LAYER = re.compile(r"name|trainable|batch_(input_)?shape|\w+_(initializer|regularizer|constraint)")
NUMBER_TYPES = re.compile(r"(mixed_)?b?float(16|32|64)")


def numbers_of(setting: Any) -> Array:
    """Return a setting's numbers as a vector, whether Keras wrote them plainly or wrapped them as a tensor."""
    while isinstance(setting, dict):
        setting = setting["config"]["value"]
    return np.array(setting, float).ravel()


def number_type(policy: Any) -> Any:
    """Return the name in a layer's `dtype`, which is a name already, or a policy with a name or a mode."""
    return policy["config"].get("mode", policy["config"].get("name")) if isinstance(policy, dict) else policy


def is_understood(kind: str, key: str, value: Any) -> bool:
    """Tell whether ThetaLab can run a layer of this kind that has the setting `key` at this value."""
    if key == "dtype":  # A policy such as int8_from_float32 rounds the weights and the activations.
        return kind == "InputLayer" or not value or bool(NUMBER_TYPES.fullmatch(str(value)))
    if (kind, key) == ("Softmax", "axis"):
        return value in (-1, 1, [-1], [1])
    if kind == "ReLU" and key in ("negative_slope", "threshold"):
        return not numbers_of(value).any()
    is_off = value is None or value is False  # Each release of Keras adds a few settings, all switched off.
    return is_off or key in SETTINGS[kind] or bool(ANY_LAYER.fullmatch(key))


def check_layer(layer: Any, source: Variable) -> None:
    """Refuse a layer that we do not know, or that has a setting which we do not know."""
    kind, config = layer["class_name"], layer["config"]
    is_from_keras = "keras" in str(layer.get("module", "keras"))  # A class of the user's own may have any name.
    if not is_from_keras or kind not in (*SETTINGS, *TRAINING_ONLY):
        raise unsupported([source], kind)
    # Some releases write this for every augmentation, and then overrule it.
    if '"training": true' in json.dumps(layer.get("inbound_nodes")) and not kind.startswith("Random"):
        raise unknown_setting([source], kind, "training", True)
    if kind in SETTINGS and isinstance(config, dict):
        for key, value in (config | {"dtype": number_type(config.get("dtype"))}).items():
            if not is_understood(kind, key, value):
                raise unknown_setting([source], kind, key, value)


def activation_of(setting: Any, source: Variable) -> str:
    """Return the name of an activation that the JSON gives by name, as a function or as a layer."""
    if not isinstance(setting, dict):
        return str(setting or "linear").removesuffix("_v2")[:MAX_NAME]
    if setting["class_name"] == "function":
        return activation_of(setting["config"], source)
    check_layer(setting, source)
    kind = setting["class_name"]
    return activation_of(setting["config"]["activation"], source) if kind == "Activation" else kind.lower()
