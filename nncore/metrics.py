"""One accuracy hides which classes a model confuses. These tables show it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_labels, as_size


def accuracy(y: ArrayLike, answers: ArrayLike) -> float:
    """The share of answers that equal their label."""
    labels = as_labels(y)
    return float(np.mean(labels == as_labels(answers, len(labels), name="answers")))


def confusion_matrix(y: ArrayLike, answers: ArrayLike, classes: int) -> Array:
    """C, (K, K): C[i, j] counts the examples of class i that were answered j."""
    labels = as_labels(y, classes=as_size(classes, "classes"))
    cells = labels * classes + as_labels(answers, len(labels), classes, "answers")
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True)
class Report:
    """Four figures for each class, each (K,). A share of nothing counts as 0."""

    precision: Array
    recall: Array
    f1: Array
    support: Array


def report(y: ArrayLike, answers: ArrayLike, classes: int) -> Report:
    """precision = right / answered, recall = right / support, and F1 is their harmonic mean."""
    C = confusion_matrix(y, answers, classes)
    right, answered, support = C.diagonal(), C.sum(axis=0), C.sum(axis=1)
    return Report(
        precision=right / np.maximum(answered, 1),
        recall=right / np.maximum(support, 1),
        f1=2 * right / np.maximum(answered + support, 1),
        support=support,
    )
