"""ThetaLab's digits, models and file readers, for use from Python. Importing it does not import Streamlit."""

from thetalab.data.digits import load_digits
from thetalab.data.errors import InputError
from thetalab.data.files import read_dataset, read_weights, write_weights
from thetalab.data.handwriting.pictures import read_picture
from thetalab.data.models import load_model

__all__ = ["InputError", "load_digits", "load_model", "read_dataset", "read_picture", "read_weights", "write_weights"]
