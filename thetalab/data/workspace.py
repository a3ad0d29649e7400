"""What one visitor has brought or trained: everything that a link cannot carry."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from thetalab.data.digits import Digits, built_in_digits
from thetalab.data.models import MODELS
from thetalab.data.scored import Model, shipped

if TYPE_CHECKING:
    from thetalab.data.files import Weights
    from thetalab.data.handwriting.framing import Ink

MODEL_NAMES = (*MODELS, "my-one-vs-all", "my-network", "loaded")


@dataclass
class Workspace:
    own_models: dict[str, Model] = field(default_factory=dict)
    own_digits: Digits | None = None
    edition: int = 0  # Counts the changes of digits, so that pages know what to forget.
    weights: "Weights | None" = None
    picture: "Ink | None" = None
    weight_files: str = ""
    digit_files: str = ""

    def copy(self) -> "Workspace":
        return replace(self, own_models=dict(self.own_models))

    @property
    def digits(self) -> Digits:
        return self.own_digits or built_in_digits()

    @property
    def names(self) -> list[str]:
        return [*MODELS, *self.own_models]

    def model(self, name: str) -> Model:
        return shipped(name) if name in MODELS else self.own_models[name]
