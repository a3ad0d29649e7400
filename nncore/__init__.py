"""The lecture's mathematics in numpy.

Read it in this order: activations, network, gates, features, learning, descent, metrics.
A student may skip the rest. `checks`, `steps` and `tables` check arguments, watch a run and print results.
`explain`, and the trainers in `fast`, build on the lecture.
"""

from nncore import explain
from nncore.activations import ACTIVATIONS, OUTPUTS, sigmoid, softmax
from nncore.checks import Array
from nncore.descent import adam, gradient_descent
from nncore.fast.multilayer import network_steps, train_network
from nncore.fast.one_vs_all import one_vs_all_steps, train_one_vs_all
from nncore.fast.precondition import Whitening, whiten
from nncore.features import count_terms, polynomial_features
from nncore.gates import GATES, build_gate, truth_inputs
from nncore.learning import cost, gradient, numerical_gradient, one_hot
from nncore.metrics import Report, accuracy, confusion_matrix, report
from nncore.network import Forward, Network, add_bias, count_weights, fires, random_network
from nncore.steps import Diverged, Step

__all__ = [
    "ACTIVATIONS", "GATES", "OUTPUTS", "Array", "Diverged", "Forward", "Network", "Report", "Step", "Whitening",
    "accuracy", "adam", "add_bias", "build_gate", "confusion_matrix", "cost", "count_terms", "count_weights", "explain",
    "fires", "gradient", "gradient_descent", "network_steps", "numerical_gradient", "one_hot", "one_vs_all_steps",
    "polynomial_features", "random_network", "report", "sigmoid", "softmax", "train_network", "train_one_vs_all",
    "truth_inputs", "whiten",
]  # fmt: skip
