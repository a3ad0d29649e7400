"""Every format is read into variables, which are arrays with names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.limits import size_text
from thetalab.data.files.notes import Note
from thetalab.locale import N_, _

KERAS_CONFIG = "model_config"  # The name of the JSON in which Keras describes a model.
# Under such a name, users note a model's hidden activation beside its weights.
ACTIVATION_KEY = re.compile(r"(?i)(^|[./])(hidden_)?(activation|nonlinearity)(_fn|_function|_name)?$")
ABOUT = N_("{file}: {message}")


@dataclass(frozen=True, eq=False)
class Variable:
    """A variable is one array of a file. A table or a lone array has no name of its own."""

    name: str
    values: Array
    file: str = ""
    from_table: bool = False
    columns: tuple[str, ...] = ()  # A table's header.
    notes: tuple[Note, ...] = ()  # What was left out on the way.
    exported: bool = False  # From a .mat file of ours, so certainly in the course's conventions.
    text: str = ""  # What it holds instead of numbers.
    lines: tuple[int, ...] = ()  # For a table that keeps its words: the line of each row, and what parts its cells.
    delimiter: str | None = None

    @property
    def title(self) -> str:
        """Return the variable's name, or its file's if it has none."""
        return self.name or self.file

    @property
    def is_vector(self) -> bool:
        return self.values.size == max(self.values.shape, default=1)

    def __str__(self) -> str:
        return f"{self.title} ({size_text(self.values.shape)})"


def text_variable(name: str, text: str) -> Variable:
    return Variable(name, np.empty(0), text=text)


def not_real(shape: tuple[int, ...]) -> Array:
    """Return NaNs in place of a complex array, so that the array is refused only if it turns out to be needed."""
    return np.broadcast_to(np.nan, shape)


def counts_up(values: Array) -> bool:
    """Tell whether these are row or column numbers: 0, 1, 2, … or 1, 2, 3, …"""
    return len(values) > 1 and values[0] in (0, 1) and np.array_equal(values, np.arange(len(values)) + int(values[0]))


def natural(name: str) -> list[str]:
    """Return a sort key that puts Theta2 before Theta10."""
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def name_order(variable: Variable) -> list[str]:
    return natural(variable.title)


def listing(variables: Sequence[Variable], most: int = 8) -> str:
    """Return the names and shapes of these arrays for a message. Of too many, only the largest are named."""
    shown = sorted(variables, key=lambda variable: -variable.values.size)[:most]
    more = f", … (+{len(variables) - most})" if len(variables) > most else ""
    return ", ".join(str(variable) for variable in variables if variable in shown) + more


def notes_on(variables: Iterable[Variable]) -> list[Note]:
    """Return the notes on what was left out of these variables, each with the name of its file."""
    return [Note(ABOUT, file=variable.file, message=note) for variable in variables for note in variable.notes]


def refusal(culprits: Iterable[Variable | str], reason: str) -> InputError:
    """Return an error that starts with the names of these files, or of these variables' files."""
    files = dict.fromkeys(culprit.file if isinstance(culprit, Variable) else culprit for culprit in culprits)
    return InputError(_(ABOUT, file=", ".join(files), message=reason))


@contextmanager
def enough_memory(files: Iterable[str]) -> Iterator[None]:
    """Turn a MemoryError in this block into an InputError. A small computer may not hold what the limits allow."""
    try:
        yield
    except MemoryError:
        reason = _("there is not enough free memory to read it. Close other programs, or save a smaller part of it.")
        raise refusal(files, reason) from None


def check_finite(variable: Variable, advice: str) -> None:
    """Raise an InputError, with this advice, that names the array's first row with NaN or infinity."""
    finite = np.isfinite(variable.values)
    if not finite.all():
        row = np.unravel_index(finite.argmin(), finite.shape or (1,))[0] + 1
        reason = N_("{array} has a NaN, infinite or complex value in row {row}. {advice}")
        raise refusal([variable], _(reason, array=variable, row=row, advice=advice))
