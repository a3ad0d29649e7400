"""A workspace holds what one visitor has brought or trained: everything that a link cannot carry."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from thetalab.data.digits import Digits, built_in_digits
from thetalab.data.models import MODELS
from thetalab.data.scored import Model, shipped, templates

if TYPE_CHECKING:
    from thetalab.data.files import Weights
    from thetalab.data.files.points import Reading
    from thetalab.data.handwriting.writing import Writing

MODEL_NAMES = (*MODELS, "templates", "my-one-vs-all", "my-network", "loaded")


@dataclass
class Workspace:
    own_models: dict[str, Model] = field(default_factory=dict)
    own_digits: Digits | None = None
    edition: int = 0  # Counts the changes of digits, so that pages know what to forget.
    weights: Weights | None = None
    picture: Writing | None = None
    table: Reading | None = None  # The last table of points, and the columns that were chosen from it.
    weight_files: str = ""
    digit_files: str = ""

    def copy(self) -> Workspace:
        return replace(self, own_models=dict(self.own_models))

    def use_weights(self, weights: Weights, files: str) -> None:
        self.weights, self.weight_files = weights, files
        self.own_models["loaded"] = weights.model

    @property
    def digits(self) -> Digits:
        return self.own_digits or built_in_digits()

    @property
    def names(self) -> list[str]:
        return [*MODELS, "templates", *self.own_models]

    def model(self, name: str) -> Model:
        if name == "templates":
            return templates()
        return shipped(name) if name in MODELS else self.own_models[name]


STARTING = Workspace()  # What every new tab starts with: the weights of `thetalab --weights`.
