"""A user's network, with the way in which its file was read and the ways in which it could be read instead."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from markupsafe import Markup

from nncore import Network
from thetalab.data.digits import PIXELS, built_in_digits
from thetalab.data.files.networks.candidates import Candidate, Scale
from thetalab.data.files.networks.readings import SCALINGS, Reading, network_of
from thetalab.data.files.notes import Note, sentences
from thetalab.locale import N_, _

CONVINCING = 0.8  # A misreading hardly ever gets so many digits right.
READ = {  # By `by_columns` and `zero_last`.
    (True, True): N_("Read column by column, with the last output as 0: {score:.2%} of the 5000 digits."),
    (True, False): N_("Read column by column, with the first output as 0: {score:.2%} of the 5000 digits."),
    (False, True): N_("Read row by row, with the last output as 0: {score:.2%} of the 5000 digits."),
    (False, False): N_("Read row by row, with the first output as 0: {score:.2%} of the 5000 digits."),
}
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "by_columns": (N_("Pixels"), {False: N_("Row by row"), True: N_("Column by column")}),
    "zero_last": (N_("0 is output"), {False: N_("first"), True: N_("last")}),
    "scaling": (N_("Pixel values"), {key: label for key, (label, *_numbers) in SCALINGS.items()}),
    "activation": (
        N_("Hidden units"),
        {"sigmoid": N_("sigmoid"), "tanh": N_("tanh"), "relu": N_("ReLU"), "linear": N_("linear")},
    ),
    "output": (N_("Outputs"), {"sigmoid": N_("sigmoid"), "softmax": N_("softmax")}),
    "layers": (N_("Layers"), {}),
}
ASSUMED = {
    "activation": N_("The file does not name the activation of its hidden units. Assumed: {choice}."),
    "output": N_("The file does not name the activation of its outputs. Assumed: {choice}."),
    "scaling": N_("The file does not say which pixel values it was trained on. Assumed: {choice}."),
    "layers": N_("The file does not give the order of its layers. Assumed: {choice}."),
}


@dataclass(frozen=True)
class Option:
    """One keyword of `Weights.reread`, ready to be shown as a list to choose from."""

    label: str
    choices: Mapping[Any, str]
    chosen: Any
    assumed: bool  # It was inferred: neither the file nor the user has stated it.


@dataclass(eq=False, repr=False)
class Weights:
    """A network in the program's conventions, with the conventions in which its file was read."""

    candidates: tuple[Candidate, ...]
    reading: Reading
    findings: tuple[Note, ...] = ()
    doubt: Note | None = None  # Why the first reading may not be the one that was meant.
    changed: frozenset[str] = frozenset()  # What the user has set.
    network: Network = field(init=False)
    accuracy: float = field(init=False)  # On the 5000 built-in digits, which the weights may have been trained on.

    def __post_init__(self) -> None:
        digits = built_in_digits()
        self.network = network_of(self.candidate.thetas, self.reading)
        with np.errstate(all="ignore"):
            self.accuracy = float(np.mean(self.network.predict(digits.X) == digits.y))

    @property
    def candidate(self) -> Candidate:
        return self.candidates[self.reading.layers]

    @property
    def by_columns(self) -> bool:
        return self.reading.by_columns

    @property
    def zero_last(self) -> bool:
        return self.reading.zero_last

    @property
    def sure(self) -> bool:
        """False where no reading is clearly best. The accuracy is then only this reading's, not the model's."""
        return not self.candidate.doubt and (not self.doubt or (bool(self.changed) and self.accuracy >= CONVINCING))

    @property
    def options(self) -> dict[str, Option]:
        """What `reread` can change for this file."""
        options = {}
        for key, (label, labels) in OPTIONS.items():
            choices = {value: _(text) for value, text in labels.items()}
            if key == "layers":
                choices = {k: str(candidate.label) for k, candidate in enumerate(self.candidates)}
            if len(choices) > 1 and (key != "activation" or len(self.candidate.thetas) > 1):
                assumed = key not in self.candidate.stated and key not in self.changed
                options[key] = Option(_(label), choices, getattr(self.reading, key), assumed)
        return options

    @property
    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        candidate, options, doubt = self.candidate, self.options, self.candidate.doubt or self.doubt
        first = doubt if doubt and not self.sure else _(READ[self.by_columns, self.zero_last], score=self.accuracy)
        arrays = ", ".join(dict.fromkeys(str(layer.matrix) for layer in candidate.layers))
        notes = [first, _("A {shape} network from {arrays}.", shape="-".join(map(str, candidate.sizes)), arrays=arrays)]
        if not self.sure:
            notes.append(
                _(
                    "This guess gets {score:.2%} of the 5000 digits, which says nothing about the model.",
                    score=self.accuracy,
                )
            )
        for key, sentence in ASSUMED.items():  # The lecture's own choices go without saying.
            option = options.get(key)
            is_news = (
                not candidate.by_hand if key == "layers" else getattr(self.reading, key) != getattr(Reading(), key)
            )
            if option and option.assumed and is_news:
                notes.append(_(sentence, choice=option.choices[option.chosen]))
        if candidate.sizes[0] != PIXELS:
            notes.append(_("It was trained on 28×28 images. Its first layer was converted to take 20×20."))
        if scales := [step.name for step in candidate.steps if isinstance(step, Scale)]:
            notes.append(_("Folded into the weights: {layers}.", layers=", ".join(map(str, scales))))
        if candidate.merged:
            notes.append(_("Each hidden layer without an activation was multiplied into the next layer."))
        return sentences([*notes, *candidate.notes, *self.findings])

    def reread(self, **changes: Any) -> Weights:
        """The same file in other conventions: `options` has the keywords. What is not given stays as it is."""
        changes, options = {key: value for key, value in changes.items() if value is not None}, self.options
        for key, value in changes.items():
            if key not in options:
                raise ValueError(f"These weights have no option {key!r}. They have {', '.join(options)}.")
            if value not in options[key].choices:
                raise ValueError(f"{key} must be one of {list(options[key].choices)}, but it is {value!r}.")
        reading = self.reading._replace(**{key: type(options[key].chosen)(value) for key, value in changes.items()})
        return replace(self, reading=reading, changed=self.changed | changes.keys())

    def __repr__(self) -> str:
        return "\n".join([repr(self.network), *(f"- {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        notes = Markup().join(Markup("<li>{}</li>").format(note) for note in self.notes)
        return Markup("<div><b><code>{}</code></b><ul>{}</ul></div>").format(repr(self.network), notes)
