"""These limits bound what one reading of files may take in. Sizes are charged before memory is spent on them."""

from dataclasses import dataclass
from math import prod

from thetalab.data.errors import InputError
from thetalab.data.measured import MOST_POINTS
from thetalab.locale import N_, _

MAX_IMAGES = 70_000  # All of MNIST.
NUMBERS_PER_IMAGE = 1_200  # A 32×32 image and its label, with room for a workspace's other variables.
MIN_SIDE, MAX_SIDE = 8, 512
MAX_WEIGHTS = 2_000_000
MAX_UNITS = 4_096  # A layer may have this many units, and a network twice as many.
WORKSPACE_NUMBERS = 16_000_000  # Weights may come in a saved workspace, beside several copies of X.
BYTES_PER_NUMBER = 26  # The longest common spelling: numpy.savetxt's "-1.234567890123456789e-01,".
MAX_CELLS, MAX_COLUMNS = 1_000_000, 200  # Of a table of points.
MAX_VARIABLES = 2_000
MAX_LINES = 5_000_000
MAX_LINE_LENGTH = 2_000_000
MAX_NESTING = 8
MAX_DESCRIPTION = 2_000_000  # Bytes of the JSON or the pickle that says what a model's file holds.
HUGE = 1e30  # No pixel and no weight is larger.


def size_text(shape: tuple[int, ...]) -> str:
    """Return a shape as messages show it: 25×401."""
    return "×".join(map(str, shape)) or "1"


@dataclass
class Budget:
    """A budget counts what the files of one reading hold together, and raises an InputError past its limits."""

    limit: int
    advice: str
    keeps_words: bool = False  # Whether text in tables and arrays is taken in too. Labels of points may be words.
    numbers: int = 0
    unpacked: int = 0
    variables: int = 0
    files: int = 0

    def charge(self, shape: tuple[int, ...]) -> None:
        """Count an array of this shape."""
        if min(shape, default=0) < 0 or len(shape) > 64:
            raise ValueError(shape)
        self.numbers += prod(shape)
        if self.numbers > self.limit:
            reason = N_("it is too large, with more than the limit of {limit:,} numbers. {advice}")
            raise InputError(_(reason, limit=self.limit, advice=self.advice))

    def charge_bytes(self, count: int) -> None:
        """Count text, or what a compressed file unpacks to."""
        self.unpacked += count
        self.check_size(self.unpacked)

    def check_size(self, count: int) -> None:
        if count > (most := self.limit * BYTES_PER_NUMBER):
            reason = N_("it is too large, with more than the limit of {limit:,.0f} MB. {advice}")
            raise InputError(_(reason, limit=most / 1e6, advice=self.advice))

    def charge_variable(self) -> None:
        self.variables += 1
        if self.variables > MAX_VARIABLES:
            raise too_many_variables()

    def charge_file(self, count: int = 1) -> None:
        """Count a file, also one inside an archive."""
        self.files += count
        if self.files > MAX_VARIABLES:
            raise too_many_variables()


def too_many_variables() -> InputError:
    return InputError(
        _("it has more than the limit of {limit:,} variables or files. Save only those you need.", limit=MAX_VARIABLES)
    )


def weights_budget() -> Budget:
    return Budget(WORKSPACE_NUMBERS, _("Save the weights alone. If this is a data set, open it as digits."))


def dataset_budget(max_images: int) -> Budget:
    advice = _(
        "A data set may have up to {n:,} images of 32×32, or fewer larger ones. Save a part of it.", n=max_images
    )
    return Budget(max(max_images, 1_000) * NUMBERS_PER_IMAGE, advice)


def points_budget() -> Budget:
    advice = _("A table may have up to {n:,} points. Save fewer rows, or only the columns you need.", n=MOST_POINTS)
    return Budget(MAX_CELLS, advice, keeps_words=True)


def too_many_points() -> InputError:
    return InputError(_("it has more than the limit of {n:,} points. Save a part of it.", n=MOST_POINTS))


def check_table_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(_("it has more than the limit of {n} columns. Save only those you need.", n=MAX_COLUMNS))
    if rows > MOST_POINTS:
        raise too_many_points()
