"""One accuracy hides which classes a model confuses. These tables show it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nncore.checks import Array, as_whole, paired
from nncore.tables import table


def accuracy(y: ArrayLike, answers: ArrayLike) -> float:
    """Return the share of answers that equal their label."""
    return float(np.mean(np.equal(*paired(y, answers))))


def confusion_matrix(y: ArrayLike, answers: ArrayLike, classes: int) -> Array:
    """C, (K, K): C[i, j] counts the examples of class i that were answered j."""
    labels, given = paired(y, answers, as_whole(classes, "classes"))
    return np.bincount(labels * classes + given, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True, repr=False)
class Report:
    """A report has four figures for each class, each (K,). A share of nothing counts as 0."""

    precision: Array
    recall: Array
    f1: Array
    support: Array

    def __repr__(self) -> str:
        shares = np.column_stack([self.precision, self.recall, self.f1])
        rows = ([k, *map("{:.3f}".format, shares[k]), support] for k, support in enumerate(self.support))
        return table(["class", "precision", "recall", "F1", "support"], rows)

    _repr_markdown_ = __repr__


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
