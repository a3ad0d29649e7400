"""The state of the Files page, and what each control does to it. What was read belongs to the workspace."""

from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from thetalab.data import files
from thetalab.data.digits import Digits
from thetalab.data.errors import InputError
from thetalab.data.files.limits import MIN_SIDE, too_many_points
from thetalab.data.files.points import Reading, choose, read_columns
from thetalab.data.measured import PLAIN_NAMES
from thetalab.data.upload import NamedFile
from thetalab.data.workspace import MODEL_NAMES
from thetalab.engine import fields, room
from thetalab.engine.fields import Field
from thetalab.homework.questions import TOPICS
from thetalab.lessons.digit_pages import DigitLesson
from thetalab.locale import _
from thetalab.locations import IN_BROWSER

MODEL_ENDINGS = {".keras", ".pt", ".pth", ".safetensors"}  # Only models are saved so.
WORKSPACE_ENDINGS = {".mat", ".npz", ".h5"}
LONG_TABLE = 3  # With more rows than this for each column, a matrix is not a layer's weights.
_DATASETS: WeakValueDictionary[object, Digits] = WeakValueDictionary()


def _read_digits(sources: list[NamedFile]) -> Digits:
    """A class brings the same file, so it is read and held once. The names count, since the notes speak of them."""
    if not room.ADDRESSES:
        return files.read_dataset(*sources, max_images=room.MAX_IMAGES if IN_BROWSER else files.MAX_IMAGES)
    key = tuple((source.name, source.digest()) for source in sources)
    return _DATASETS.get(key) or _DATASETS.setdefault(key, files.read_dataset(*sources, max_images=room.MAX_IMAGES))


def _weights_or_digits(sources: list[NamedFile]) -> tuple[files.Weights | None, Digits | None]:
    """What the files hold. A saved workspace may hold both. With neither, the error gives the cause for each."""
    endings = {Path(source.name).suffix.lower() for source in sources}
    if endings & MODEL_ENDINGS:
        return files.read_weights(*sources), None
    try:
        digits = _read_digits(sources)
    except InputError as not_digits:
        try:
            return files.read_weights(*sources), None
        except InputError as not_weights:
            if str(not_weights) == str(not_digits):
                raise
            causes = _("As weights: {weights} As digits: {digits}", weights=not_weights, digits=not_digits)
            raise InputError(causes) from None
    if endings & WORKSPACE_ENDINGS:
        with suppress(InputError):
            if (weights := files.read_weights(*sources)).sure:
                return weights, digits
    return None, digits


def _points(sources: list[NamedFile]) -> Reading | None:
    """The points in these files. Files that were probably meant as images or weights give None, and no error."""
    if any(Path(source.name).suffix.lower() in MODEL_ENDINGS for source in sources):
        return None
    try:
        table = read_columns(*sources)
    except InputError as error:
        if str(too_many_points()) in str(error):
            raise
        return None
    width = len(table.columns)
    if not len(PLAIN_NAMES) <= width < MIN_SIDE**2:
        return None
    try:
        return choose(table)
    except InputError:
        if table.columns[-1].name or len(table.lines) > LONG_TABLE * width:
            raise
        return None


class FileState(DigitLesson):
    path = "files"

    open = fields.choice("", "why")
    model = fields.choice("network", *MODEL_NAMES)  # The one to download.
    seed = fields.whole(1, 0, 10**6)  # The worksheet's.
    variants = fields.whole(1, 1, 60)
    topics = Field[tuple[str, ...]](
        TOPICS[:3], lambda text: fields.read_list(text, fields.choice(*TOPICS).read, range(1, 5)), ",".join
    )
    loaded = fields.flag()  # The link was made with weights, which it cannot carry.

    @property
    def dataset(self) -> files.Dataset | None:
        return self.digits if isinstance(self.digits, files.Dataset) else None

    def is_all_in_its_link(self) -> bool:
        return False

    def settle(self) -> None:
        super().settle()
        if (self.loaded and not self.workspace.weights) or self.model not in self.workspace.names:
            self.visitor.notify(_("This link was made with someone’s own model, which a link cannot carry."))
        if self.model not in self.workspace.names:
            self.model = FileState.model.default
        self.loaded = self.workspace.weights is not None

    def on_upload(self, what: str, upload: str) -> None:
        """The files say what they are. A guide never comes here: its companion takes it first."""
        with self.visitor.inbox.read(upload) as sources:
            names = ", ".join(source.name for source in sources)
            try:
                weights, digits = _weights_or_digits(sources)
            except InputError:
                if not (reading := _points(sources)):
                    raise
                self.workspace.table = reading
                self.visitor.go("boundaries", bring="table")
                return
        if weights:
            self.workspace.use_weights(weights, names)
            self.model = "loaded"
        if digits:
            self.use_digits(digits)
            self.workspace.digit_files = names

    def use_digits(self, digits: Digits) -> None:
        self.visitor.use_digits(digits)
        for name in self.workspace.names:  # Now, so that the predictor opens as quickly as before.
            self.workspace.model(name).answers(digits)

    def on_convention(self, name: str, text: str) -> None:
        if (weights := self.workspace.weights) and (option := weights.options.get(name)):
            value = list(option.choices)[fields.read_whole(text, 0, len(option.choices) - 1)]
            self.workspace.use_weights(weights.reread(**{name: value}), self.workspace.weight_files)

    def on_reading(self, name: str, text: str) -> None:
        if dataset := self.dataset:
            self.use_digits(
                dataset.reread(label_shift=int(text))
                if name == "label_shift"
                else dataset.reread(**{name: text == "1"})
            )

    def on_predict(self, text: str) -> None:
        deep = len(self.workspace.model("loaded").net.thetas) > 1
        self.visitor.go("predictor", **{"model:right" if deep else "model:left": "loaded"})

    def on_topic(self, name: str, text: str) -> None:
        self.topics = fields.switched(self.topics, TOPICS, name, text) or self.topics  # One at least stays on.

    def on_browse(self, text: str) -> None:
        self.visitor.go("digits")
