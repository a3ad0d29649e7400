"""The pages, in the order of the lecture. Each is a folder whose `view.py` has the lesson named here."""

from importlib import import_module

import nncore
from thetalab.engine.lesson import Page
from thetalab.engine.tab import Tab
from thetalab.lessons.language import LanguageSwitch
from thetalab.lessons.welcome import Welcome
from thetalab.locale import N_


def _page(folder: str, lesson: str, title: str, address: str = "") -> tuple[str, Page]:
    return folder, Page(
        title, address or f"/{folder}", lambda: getattr(import_module(f"{__name__}.{folder}.view"), lesson)
    )


PAGES = dict(
    [
        _page("gates", "Gates", N_("Gates"), "/"),
        _page("forward", "Forward", N_("Forward")),
        _page("backward", "Backward", N_("Backward")),
        _page("boundaries", "Boundaries", N_("Boundaries")),
        _page("digits", "DigitGrid", N_("Digits")),
        _page("predictor", "Predictor", N_("Predictor")),
        _page("train", "Train", N_("Train")),
        _page("files", "Files", N_("Files")),
    ]
)


def new_tab() -> Tab:
    """A tab with every page and companion. They hear of an event in this order, so a class comes before the guide."""
    from thetalab.lessons.classroom.invitation import Invitation  # These need PAGES.
    from thetalab.lessons.classroom.review import Review
    from thetalab.lessons.classroom.student_bar import Student
    from thetalab.lessons.classroom.teacher_bar import Teacher
    from thetalab.lessons.guide.strip import GuideStrip

    return Tab(PAGES, [LanguageSwitch, Welcome, Teacher, Student, GuideStrip, Review, Invitation])


def load_pages() -> None:
    """Load ahead what any page may need."""
    from thetalab.data import scored
    from thetalab.data.digits import built_in_digits
    from thetalab.data.models import MODELS
    from thetalab.engine import folds

    for page in PAGES.values():
        page.load()
    for name in MODELS:
        scored.shipped(name).answers(built_in_digits())
    folds.listing(nncore.sigmoid)
