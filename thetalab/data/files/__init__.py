"""Users' weights and digits, in and out. docs/files.md lists the formats, conventions and limits.

`formats` turns any file into named arrays. `networks` and `datasets` find what they need among those arrays and
work out its conventions. `exports` writes.
"""

from thetalab.data.files.datasets import Dataset, read_dataset
from thetalab.data.files.exports import (
    dataset_bytes,
    predictions_csv,
    report_csv,
    weight_formats,
    weights_bytes,
    write_weights,
)
from thetalab.data.files.limits import MAX_IMAGES
from thetalab.data.files.networks.live import from_model
from thetalab.data.files.networks.reader import read_weights
from thetalab.data.files.networks.weights import Option, Weights

__all__ = [
    "MAX_IMAGES",
    "Dataset",
    "Option",
    "Weights",
    "dataset_bytes",
    "from_model",
    "predictions_csv",
    "read_dataset",
    "read_weights",
    "report_csv",
    "weight_formats",
    "weights_bytes",
    "write_weights",
]
