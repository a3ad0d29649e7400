"""The lecture's mathematics in numpy. Read it in this order: network, gates, features, learning, descent, metrics."""

from nncore.checks import Array
from nncore.descent import Step, adam, gradient_descent
from nncore.features import count_terms, polynomial_features
from nncore.gates import GATES, build_gate, truth_inputs
from nncore.learning import cost, gradient, one_hot
from nncore.metrics import Report, accuracy, confusion_matrix, report
from nncore.network import Forward, Network, add_bias, count_weights, random_network, sigmoid

__all__ = [
    "GATES",
    "Array",
    "Forward",
    "Network",
    "Report",
    "Step",
    "accuracy",
    "adam",
    "add_bias",
    "build_gate",
    "confusion_matrix",
    "cost",
    "count_terms",
    "count_weights",
    "gradient",
    "gradient_descent",
    "one_hot",
    "polynomial_features",
    "random_network",
    "report",
    "sigmoid",
    "truth_inputs",
]
