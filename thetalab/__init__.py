"""ThetaLab's digits, models, file readers and homework checks, for use from Python. It does not import Streamlit."""

from importlib import import_module
from typing import TYPE_CHECKING

from thetalab.data.digits import load_digits
from thetalab.data.errors import InputError
from thetalab.data.models import load_model

if TYPE_CHECKING:
    from thetalab.data.files import from_model, read_dataset, read_points, read_weights, write_weights
    from thetalab.data.handwriting.pictures import read_lines, read_picture
    from thetalab.homework.checker import check
    from thetalab.notebook import show

__all__ = [
    "InputError", "check", "from_model", "load_digits", "load_model", "read_dataset", "read_lines", "read_picture",
    "read_points", "read_weights", "show", "write_weights",
]  # fmt: skip

_HOMES = {
    "check": "homework.checker",
    "show": "notebook",
    **dict.fromkeys(["from_model", "read_dataset", "read_points", "read_weights", "write_weights"], "data.files"),
    **dict.fromkeys(["read_lines", "read_picture"], "data.handwriting.pictures"),
}


def __getattr__(name: str) -> object:
    """These load when they are first used, so that the app starts without them."""
    if name not in _HOMES:
        raise AttributeError(f"module 'thetalab' has no attribute {name!r}")
    return getattr(import_module(f"thetalab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """So that a notebook can complete the names that have not loaded yet."""
    return [*globals(), *_HOMES]
