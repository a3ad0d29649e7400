"""Models that live in the user's own Python. They are known by their attributes, so no library is imported."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.networks.candidates import Candidate, Scale, Step
from thetalab.data.files.networks.choice import choose
from thetalab.data.files.networks.layer_search import Layer
from thetalab.data.files.networks.modules import Module
from thetalab.data.files.networks.reader import weights_in
from thetalab.data.files.networks.refusals import unsupported
from thetalab.data.files.networks.weights import Weights
from thetalab.data.files.variables import KERAS_CONFIG, Variable, refusal, text_variable
from thetalab.locale import _

TORCH_ACTIVATIONS = {
    "ReLU": "relu",
    "Tanh": "tanh",
    "Sigmoid": "sigmoid",
    "Softmax": "softmax",
    "LogSoftmax": "softmax",
}
TORCH_PASSED = ("Flatten", "Unflatten", "Identity", "Dropout", "Dropout1d", "Dropout2d", "AlphaDropout")
TORCH_WEIGHTED = ("Linear", "BatchNorm1d")
SKLEARN_ACTIVATIONS = {"logistic": "sigmoid", "identity": "linear"}


def from_model(model: Any) -> Weights:
    """A trained Keras, PyTorch or scikit-learn model, or a `state_dict`, as `read_weights` would give it."""
    name = type(model).__name__
    if hasattr(model, "get_weights") and hasattr(model, "layers"):
        variables = list(keras_variables(model, name))
        if variables:
            with suppress(NotImplementedError, TypeError, ValueError):  # A class of the user's own may have no JSON.
                variables.append(replace(text_variable(KERAS_CONFIG, model.to_json()), file=name))
    elif hasattr(model, "state_dict") and hasattr(model, "modules"):
        variables = torch_variables(model.state_dict(), name)
        check_torch_layers(model, name)
        if variables and (steps := torch_steps(model, "model", name)):
            return choose([Candidate(tuple(steps))])
    elif isinstance(model, Mapping):
        variables = torch_variables(model, name)
    elif hasattr(model, "get_params") and hasattr(model, "predict"):
        return choose([Candidate(tuple(sklearn_steps(model, name)))])
    else:
        raise refusal([name], _("it is not a Keras, PyTorch or scikit-learn model. For a file, use read_weights."))
    if not variables:
        raise untrained(name)
    return weights_in(variables)


def untrained(name: str) -> InputError:
    return refusal([name], _("it has no weights yet. Train it first."))


def keras_variables(layer: Any, name: str) -> Iterator[Variable]:
    """Named as in Keras's own .h5."""
    if hasattr(layer, "layers"):
        for inner in layer.layers:
            yield from keras_variables(inner, name)
    else:
        for weight, values in zip(layer.weights, layer.get_weights(), strict=True):
            yield Variable(f"{layer.name}/{getattr(weight, 'path', weight.name)}", np.array(values, float), name)


def torch_variables(state: Mapping[str, Any], name: str) -> list[Variable]:
    """Copies of the tensors, so that further training leaves the result as it is."""
    arrays = {key: x.detach().cpu().double().numpy() if hasattr(x, "detach") else x for key, x in state.items()}
    return [Variable(str(key), x.astype(float), name) for key, x in arrays.items() if isinstance(x, np.ndarray)]


def check_torch_layers(model: Any, name: str) -> None:
    """A layer without weights leaves no trace in a state_dict, but here it can be seen."""
    for module in model.modules():
        kind, home = type(module).__name__, type(module).__module__
        is_layer = home.startswith("torch.nn.modules") and not home.endswith(("container", "loss"))
        if is_layer and kind not in (*TORCH_ACTIVATIONS, *TORCH_PASSED, *TORCH_WEIGHTED):
            raise unsupported([name], kind)


def torch_steps(module: Any, title: str, name: str) -> list[Step] | None:
    """The steps of a Sequential. None if a `forward` of the user's own decides what happens."""
    kind = type(module).__name__
    if kind in TORCH_WEIGHTED:
        parts = {variable.name: variable for variable in torch_variables(module.state_dict(), name)}
        return [Module(title, parts).step(getattr(module, "eps", None))]
    if kind in (*TORCH_ACTIVATIONS, *TORCH_PASSED):
        return [TORCH_ACTIVATIONS.get(kind, "linear")]
    if kind != "Sequential":
        return None
    rows = [torch_steps(inner, f"{title}[{k}]", name) for k, inner in enumerate(module)]
    return None if None in rows else [step for row in rows for step in row or ()]


def sklearn_steps(model: Any, name: str) -> Iterator[Step]:
    """Of an MLPClassifier or a LogisticRegression, also in a Pipeline after a scaler, or found by a search."""
    model = getattr(model, "best_estimator_", model)
    kind = type(model).__name__
    if kind == "Pipeline":
        for _title, inner in model.steps:
            yield from sklearn_steps(inner, name) if inner not in (None, "passthrough") else ()
    elif kind not in ("MLPClassifier", "LogisticRegression", "LogisticRegressionCV", "StandardScaler", "MinMaxScaler"):
        reason = _("ThetaLab cannot run {name}. Train an MLPClassifier or a LogisticRegression.", name=kind)
        raise refusal([name], reason)
    elif not hasattr(model, "n_features_in_"):
        raise untrained(name)
    elif kind == "StandardScaler":
        factor = 1 / model.scale_ if model.with_std else 1.0
        yield Scale(kind, factor, -factor * model.mean_ if model.with_mean else 0.0)
    elif kind == "MinMaxScaler":
        yield Scale(kind, model.scale_.copy(), model.min_.copy())
    elif kind == "MLPClassifier":
        for j, (W, b) in enumerate(zip(model.coefs_, model.intercepts_, strict=True)):
            last = j == len(model.coefs_) - 1
            activation = model.out_activation_ if last else model.activation
            yield dense(f"coefs_[{j}]", W.T, b, name, model.classes_ if last else None)
            yield SKLEARN_ACTIVATIONS.get(activation, activation)
    else:
        one_vs_all = getattr(model, "multi_class", "") == "ovr" or model.solver == "liblinear"
        yield dense("coef_", model.coef_, model.intercept_, name, model.classes_)
        yield "sigmoid" if one_vs_all else "softmax"


def dense(title: str, W: Array, b: Array, name: str, classes: Array | None) -> Layer:
    """scikit-learn sorts its classes, and labels that are text come as "1", "10", "2". We sort them as numbers."""
    order = np.arange(len(W))
    if classes is not None and len(classes) == len(W):
        with suppress(ValueError):
            order = np.argsort(classes.astype(float))
    return Layer(Variable(title, W[order], name), bias=Variable(title, np.broadcast_to(b, len(W))[order], name))
