"""This reads models that live in the user's own Python. They are known by their attributes, so nothing is imported."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.networks.chain import Chain, Layer, Operation, Scale, fold
from thetalab.data.files.networks.named import Module
from thetalab.data.files.networks.reader import SYNONYMS, weights_in, weights_of
from thetalab.data.files.networks.weights import Weights
from thetalab.data.files.refusals import unknown_numbers, unknown_setting, unsupported
from thetalab.data.files.torch_layers import TORCH_ACTIVATIONS, TORCH_PASSED, TORCH_WEIGHTED, unknown_layers
from thetalab.data.files.variables import KERAS_CONFIG, Variable, refusal, text_variable
from thetalab.locale import _

REGRESSIONS = ("LogisticRegression", "LogisticRegressionCV")
ESTIMATORS = (*REGRESSIONS, "MLPClassifier", "OneVsRestClassifier", "StandardScaler", "MinMaxScaler")
KNOWN_HOOKS = ("torch.nn.utils.prune", "torch.nn.utils.weight_norm")  # What they do shows in the state_dict.


def from_model(model: Any) -> Weights:
    """Read a trained Keras, PyTorch or scikit-learn model, or a `state_dict`, as `read_weights` reads a file."""
    name = type(model).__name__
    if hasattr(model, "get_weights") and hasattr(model, "layers"):
        variables = list(keras_variables(model, "", name))
        if variables:
            with suppress(NotImplementedError, TypeError, ValueError):  # A class of the user's own may have no JSON.
                variables.append(replace(text_variable(KERAS_CONFIG, model.to_json()), file=name))
    elif hasattr(model, "state_dict") and hasattr(model, "modules"):
        check_torch_layers(list(model.modules()), name)
        variables = list(torch_variables(model.state_dict(), name))
        if variables and (operations := torch_operations(model, "model", name)):
            return weights_of_operations(operations, name)
    elif isinstance(model, Mapping):
        variables = list(torch_variables(model, name))
    elif hasattr(model, "get_params") and hasattr(model, "predict"):
        return weights_of_operations(list(sklearn_operations(model, name)), name)
    else:
        raise refusal([name], _("it is not a Keras, PyTorch or scikit-learn model. For a file, use read_weights."))
    if not variables:
        raise untrained(name)
    return weights_in(variables)


def untrained(name: str) -> InputError:
    return refusal([name], _("it has no weights yet. Train it first."))


def weights_of_operations(operations: list[Operation], name: str) -> Weights:
    if not (chain := Chain(tuple(operations))).layers:
        raise untrained(name)
    return weights_of([chain])


def keras_variables(layer: Any, path: str, name: str) -> Iterator[Variable]:
    """Yield the arrays of a Keras layer or block, and of the layers inside it, named as in Keras's own .h5."""
    inner_layers = getattr(layer, "layers", [])
    for inner in inner_layers:
        yield from keras_variables(inner, f"{path}{inner.name}/", name)
    theirs = {id(weight) for inner in inner_layers for weight in getattr(inner, "weights", ())}
    for k, weight in enumerate(getattr(layer, "weights", ())):
        if id(weight) not in theirs:
            yield Variable(path + getattr(weight, "path", weight.name), np.array(layer.get_weights()[k], float), name)


def torch_variables(state: Mapping[str, Any], name: str) -> Iterator[Variable]:
    """Yield a copy of each tensor in a `state_dict`, so that further training leaves the result as it is."""
    for key, x in state.items():
        if "_packed_params" in str(key):  # What quantisation makes of a layer's weights.
            raise refusal([name], str(unknown_numbers("qint8")))
        values = x.detach().cpu().double().numpy() if hasattr(x, "detach") else x
        if isinstance(values, np.ndarray | np.number):
            yield Variable(str(key), np.array(values, float), name)
        elif isinstance(values, str):
            yield replace(text_variable(str(key), values), file=name)


def check_torch_layers(modules: list[Any], name: str) -> None:
    """Raise an InputError for a layer, a setting or a hook that we cannot run. A state_dict would hide these."""
    if unknown := unknown_layers([f"{type(module).__module__}.{type(module).__name__}" for module in modules]):
        raise unsupported([name], unknown[0])
    for module in modules:
        kind = type(module).__name__
        if kind.endswith("Softmax") and getattr(module, "dim", None) not in (None, 1, -1):
            raise unknown_setting([name], kind, "dim", module.dim)
        hooks = [hook for key in ("_forward_pre_hooks", "_forward_hooks") for hook in getattr(module, key, {}).values()]
        for hook in hooks:
            if type(hook).__module__ not in KNOWN_HOOKS:
                raise unknown_setting([name], kind, "hook", getattr(hook, "__name__", type(hook).__name__))


def torch_operations(module: Any, title: str, name: str) -> list[Operation] | None:
    """Return the operations of a PyTorch layer or Sequential, or None if the user's own `forward` decides them."""
    kind = type(module).__name__ if type(module).__module__.startswith("torch.nn.") else ""
    if kind.removeprefix("Parametrized") in TORCH_WEIGHTED:
        parts = {v.name.removeprefix("parametrizations."): v for v in torch_variables(module.state_dict(), name)}
        return [Module(title, parts).operation(getattr(module, "eps", None))]
    if kind in (*TORCH_ACTIVATIONS, *TORCH_PASSED):
        return [TORCH_ACTIVATIONS.get(kind, "linear")]
    if kind != "Sequential":
        return None
    rows = [torch_operations(inner, f"{title}[{k}]", name) for k, inner in enumerate(module)]
    return None if None in rows else [operation for row in rows for operation in row or ()]


def sklearn_operations(model: Any, name: str) -> Iterator[Operation]:
    """Yield the operations of a scikit-learn classifier or scaler, of a Pipeline, or of a search's best model."""
    model = getattr(model, "best_estimator_", model)
    kind = type(model).__name__
    if kind == "Pipeline":
        for _title, inner in model.steps:
            if inner not in (None, "passthrough"):
                yield from sklearn_operations(inner, name)
    elif kind not in ESTIMATORS or not type(model).__module__.startswith("sklearn."):
        raise other_estimator(name, kind)
    elif not hasattr(model, "n_features_in_"):
        raise untrained(name)
    elif kind == "StandardScaler":
        factor = 1 / model.scale_ if model.with_std else 1.0
        yield Scale(kind, factor, -factor * model.mean_ if model.with_mean else 0.0)
    elif kind == "MinMaxScaler":
        if model.clip:
            raise unknown_setting([name], kind, "clip", True)
        yield Scale(kind, model.scale_.copy(), model.min_.copy())
    elif kind == "MLPClassifier":
        for j, (W, b) in enumerate(zip(model.coefs_, model.intercepts_, strict=True)):
            last = j == len(model.coefs_) - 1
            activation = model.out_activation_ if last else model.activation
            yield dense(f"coefs_[{j}]", W.T, b, name, model.classes_ if last else None)
            yield SYNONYMS.get(activation, activation)
    elif kind == "OneVsRestClassifier":
        theta = np.vstack([one_classifier(estimator, name) for estimator in model.estimators_])
        yield from (dense("estimators_", theta[:, 1:], theta[:, 0], name, model.classes_), "sigmoid")
    else:
        one_vs_all = getattr(model, "multi_class", "") == "ovr" or model.solver == "liblinear"
        W = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_  # After `sparsify`.
        yield from (dense("coef_", W, model.intercept_, name, model.classes_), "sigmoid" if one_vs_all else "softmax")


def other_estimator(name: str, kind: str) -> InputError:
    return refusal([name], _("ThetaLab cannot run {name}. Train an MLPClassifier or a LogisticRegression.", name=kind))


def one_classifier(estimator: Any, name: str) -> Array:
    """Return the θ of one of ten yes-or-no classifiers, which must be a logistic regression."""
    thetas = fold(list(sklearn_operations(estimator, name)))
    if len(thetas) > 1:
        raise other_estimator(name, f"OneVsRestClassifier({type(estimator).__name__})")
    return thetas[0]


def dense(title: str, W: Array, b: Array, file: str, classes: Array | None) -> Layer:
    """Return the layer `title` of this file, with weights W, biases b, and its units in the order of any `classes`.

    scikit-learn sorts labels that are text as "1", "10", "2".
    """
    order = np.arange(len(W))
    if classes is not None and len(classes) == len(W):
        with suppress(ValueError):
            order = np.argsort(classes.astype(float))
    return Layer(Variable(title, W[order], file), bias=Variable(title, np.broadcast_to(b, len(W))[order], file))
