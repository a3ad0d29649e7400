"""Users' weights, digits and points, in and out. docs/files.md lists the formats, conventions and limits.

`formats` turns any file into named arrays. `networks`, `datasets` and `points` find what they need among those
arrays and work out its conventions. `exports` writes.
"""

from thetalab.data.files.datasets import Dataset, read_dataset
from thetalab.data.files.exports import (
    dataset_bytes,
    points_csv,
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
from thetalab.data.files.points import read_points

__all__ = [
    "MAX_IMAGES",
    "Dataset",
    "Option",
    "Weights",
    "dataset_bytes",
    "from_model",
    "points_csv",
    "predictions_csv",
    "read_dataset",
    "read_points",
    "read_weights",
    "report_csv",
    "weight_formats",
    "weights_bytes",
    "write_weights",
]
