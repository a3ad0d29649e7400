"""Users' weights and digits, in and out. docs/files.md lists the formats, conventions and limits.

`formats` turns any file into named arrays. `networks` and `datasets` find what they need among those arrays and
work out its conventions. `exports` writes.
"""

from thetalab.data.files.datasets import Dataset, read_dataset
from thetalab.data.files.exports import dataset_bytes, predictions_csv, report_csv, weights_bytes, write_weights
from thetalab.data.files.limits import MAX_IMAGES
from thetalab.data.files.networks.weights import Weights, read_weights

__all__ = [
    "MAX_IMAGES",
    "Dataset",
    "Weights",
    "dataset_bytes",
    "predictions_csv",
    "read_dataset",
    "read_weights",
    "report_csv",
    "weights_bytes",
    "write_weights",
]
