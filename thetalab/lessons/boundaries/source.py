"""Where the page's points come from: a pattern, Iris, the link, or a table that the visitor has brought."""

from typing import TYPE_CHECKING

from thetalab.data.measured import IRIS_COLUMNS, PLAIN_NAMES, Measured, iris
from thetalab.data.points import EMPTY, MOST_CLASSES, PATTERNS, VEHICLES
from thetalab.engine import fields
from thetalab.engine.fields import Field
from thetalab.lessons.activations import Activations
from thetalab.lessons.boundaries import linked
from thetalab.locale import _

if TYPE_CHECKING:
    from thetalab.data.files.points import Reading

IRIS, OWN = "iris", "own"


class PointSource(Activations):
    data = fields.choice("circle", *PATTERNS, IRIS, EMPTY, OWN)
    classes = fields.whole(2, 2, MOST_CLASSES)
    columns = fields.wholes((2, 3), 0, len(IRIS_COLUMNS) - 1, [2])  # Of Iris.
    points = Field[linked.Rows]((), linked.read_rows, linked.write_rows)
    names = Field[tuple[str, ...]]((), linked.read_names, linked.write_names)
    table = Field("", linked.read_digest)  # Stands for points that are too many for a link.
    set_aside: Measured | None = None  # A link's points, while the visitor looks at others.

    @property
    def reading(self) -> Reading | None:
        """The visitor's table. A teacher's or a guide's page has it only if its link asks for those very points."""
        reading = self.visitor.workspace.table
        return reading if reading and (not self.borrowed or reading.points.digest == self.table) else None

    @property
    def measured(self) -> Measured | None:
        """The points on show, unless they are a pattern or are missing."""
        if self.data == IRIS:
            return iris(*self.columns)
        if self.points:
            return linked.put_together(self.points, self.names)
        return self.reading.points if self.reading and self.reading.points.digest == self.table else None

    @property
    def shown_reading(self) -> Reading | None:
        """The visitor's table, if the points on show are from it."""
        return self.reading if self.reading and self.reading.points == self.measured else None

    @property
    def is_missing(self) -> bool:
        """Whether the link was made with a table that this tab does not have."""
        return self.data == OWN and not self.measured

    @property
    def source(self) -> str | Measured:
        return self.measured or (EMPTY if self.is_missing else self.data)

    @property
    def input_names(self) -> tuple[str, ...]:
        if measured := self.measured:
            return measured.columns
        return (_("size"), _("speed")) if self.data == "vehicles" else PLAIN_NAMES[:2]

    @property
    def class_names(self) -> tuple[str, ...]:
        if measured := self.measured:
            return measured.classes
        return tuple(map(_, VEHICLES) if self.data == "vehicles" else map(str, range(self.classes)))

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    def query(self) -> dict[str, str]:
        """The fields as text, beginning with those that say which points are on show."""
        return dict(sorted(super().query().items(), key=lambda pair: pair[0] != "data"))

    def is_all_in_its_link(self) -> bool:
        return not (self.reading or self.set_aside) and super().is_all_in_its_link()

    def settle(self) -> None:
        if self.points or self.table:
            self.data = OWN
        elif self.data == OWN:
            self.reject("data", _("The link has no points."))
        if self.points:
            self.table = ""
        else:
            self.names = ()
        if self.columns[0] == self.columns[1]:
            self.reject("columns", _("The two inputs must differ."))

    def take(self, source: str | Measured) -> None:
        """Show this pattern or these points. Points that came in a link are kept within reach."""
        if self.points and not self.shown_reading:
            self.set_aside = self.measured
        self.points, self.names, self.table = (), (), ""
        if isinstance(source, str):
            self.set("data", source)
        elif len(source.y) <= linked.MOST_IN_A_LINK:
            self.data, (self.points, self.names) = OWN, linked.taken_apart(source)
        else:
            self.data, self.table = OWN, source.digest
        if source == self.set_aside:
            self.set_aside = None
