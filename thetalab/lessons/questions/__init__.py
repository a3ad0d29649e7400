"""The kinds of question that a guide or a class asks. Each reads itself, draws its answer box, judges and tallies."""

from thetalab.lessons.questions.choice import Choice
from thetalab.lessons.questions.gate import Gate
from thetalab.lessons.questions.number import Number
from thetalab.lessons.questions.question import Question
from thetalab.lessons.questions.reach import Reach
from thetalab.lessons.questions.reads import Reads
from thetalab.lessons.questions.table import Table

KINDS: dict[str, type[Question]] = {kind.check: kind for kind in (Choice, Number, Table, Gate, Reach, Reads)}
