"""What a guide is made of. docs/guides.md describes the file, and `reader` reads it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from thetalab.engine.spotlight import EVERYTHING, Spotlight
from thetalab.lessons.questions.links import page_of
from thetalab.lessons.questions.prediction import Prediction
from thetalab.lessons.questions.question import Question, Sheet


@dataclass(frozen=True)
class GuideStep:
    title: str
    link: str
    say: str
    question: Question | None = None  # Without one, the step is only to be looked at.
    point: tuple[str, ...] = ()
    plain: bool = False
    hint: str = ""
    then: str = ""

    @cached_property
    def page(self) -> str:
        return page_of(self.link)

    def spotlight(self, sheet: Sheet | None, answered: bool = False) -> Spotlight:
        if isinstance(self.question, Prediction) and answered:
            light = Spotlight(given=self.question.cover)
        else:
            light = self.question.spotlight(sheet) if self.question else Spotlight()
        return replace(light, panels=self.point, dims=bool(self.point) and not answered, plain=self.plain)


@dataclass(frozen=True)
class Guide:
    name: str
    title: str
    steps: tuple[GuideStep, ...]

    @cached_property
    def keys(self) -> list[str]:
        """What each step's result is kept under: its title, which outlasts a new step. A repeated one is numbered."""
        titles = [step.title for step in self.steps]
        earlier = (titles[:n].count(title) for n, title in enumerate(titles))
        return [f"{title} #{count + 1}" if count else title for title, count in zip(titles, earlier, strict=True)]

    def covers_ahead(self, number: int) -> frozenset[Hashable]:
        """The covers of the predictions that come next about the very same page. This step must not give them away."""
        if not (own := self.steps[number - 1].question):
            return frozenset()

        def is_about_the_same(question: Question | None) -> bool:
            return (
                isinstance(question, Prediction)
                and question.page == own.page
                and question.first_settings == own.last_settings
            )

        following = takewhile(is_about_the_same, (step.question for step in self.steps[number:]))
        return frozenset(question.cover for question in following if question) - {own.cover, EVERYTHING}
