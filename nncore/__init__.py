"""The lecture's mathematics in numpy. Read it in this order: network, gates, features, learning, descent, metrics.

Fast training builds on those: precondition, curvature, lbfgs, training, one_vs_all, stochastic, multilayer.
"""

from nncore.checks import Array
from nncore.descent import Step, adam, gradient_descent
from nncore.features import count_terms, polynomial_features
from nncore.gates import GATES, build_gate, truth_inputs
from nncore.learning import cost, gradient, one_hot
from nncore.metrics import Report, accuracy, confusion_matrix, report
from nncore.multilayer import network_steps, train_network
from nncore.network import Forward, Network, add_bias, count_weights, random_network, sigmoid
from nncore.one_vs_all import one_vs_all_steps, train_one_vs_all
from nncore.precondition import Whitening, whiten

__all__ = [
    "GATES",
    "Array",
    "Forward",
    "Network",
    "Report",
    "Step",
    "Whitening",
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
    "network_steps",
    "one_hot",
    "one_vs_all_steps",
    "polynomial_features",
    "random_network",
    "report",
    "sigmoid",
    "train_network",
    "train_one_vs_all",
    "truth_inputs",
    "whiten",
]
