"""ThetaLab's digits, models and file readers, for use from Python. Importing it does not import Streamlit."""

from importlib import import_module
from typing import TYPE_CHECKING

from thetalab.data.digits import load_digits
from thetalab.data.errors import InputError
from thetalab.data.models import load_model

if TYPE_CHECKING:
    from thetalab.data.files import read_dataset, read_weights, write_weights
    from thetalab.data.handwriting.pictures import read_picture

__all__ = ["InputError", "load_digits", "load_model", "read_dataset", "read_picture", "read_weights", "write_weights"]


def __getattr__(name: str) -> object:
    """The readers load when they are first used, so that the app starts without them."""
    if name not in __all__:
        raise AttributeError(f"module 'thetalab' has no attribute {name!r}")
    return getattr(
        import_module(f"thetalab.data.{'handwriting.pictures' if name == 'read_picture' else 'files'}"), name
    )
