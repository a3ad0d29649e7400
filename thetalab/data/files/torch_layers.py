"""These are the PyTorch layers that ThetaLab understands, whether they live in Python or are named in a pickle."""

import re

TORCH_ACTIVATIONS = {
    "ReLU": "relu",
    "Tanh": "tanh",
    "Sigmoid": "sigmoid",
    "Softmax": "softmax",
    "LogSoftmax": "log_softmax",
}
TORCH_PASSED = ("Flatten", "Unflatten", "Identity", "Dropout", "Dropout1d", "Dropout2d", "AlphaDropout")
TORCH_WEIGHTED = ("Linear", "BatchNorm1d")
LAYER = re.compile(r"(__torch__\.)?torch\.nn\.modules\.(?!container|loss|module)")


def unknown_layers(classes: list[str]) -> list[str]:
    """Return the short names of the PyTorch layers among these classes that we cannot run, convolutions first."""
    kinds = [name.rpartition(".")[2] for name in classes if LAYER.match(name)]
    unknown = [kind for kind in kinds if kind not in (*TORCH_ACTIVATIONS, *TORCH_PASSED, *TORCH_WEIGHTED)]
    return sorted(unknown, key=lambda kind: "Conv" not in kind)
